// Package blobs stores bytes under their SHA-256 hash: source files, assets and the definitions of revisions.
// A blob is kept in compressed chunks, so writing or reading one of any size takes the same memory.
//
// Each setting has its own blobs. So a setting can name only bytes that were uploaded for it, and
// learns nothing about another. The service checks no caller: whoever calls it has done that.
package blobs

import (
	"context"
	"hash/crc32"
	"log/slog"
	"slices"
	"strconv"

	"github.com/lorekeep/lorekeep/db"
	"github.com/lorekeep/lorekeep/model"
)

// chunkBytes is the uncompressed size of every chunk but a blob's last. It is part of the stored format.
const chunkBytes = 256 << 10

// checksum covers a chunk's place as well as its bytes, so that a chunk of another blob does not pass.
func checksum(hash string, number int64, plain []byte) int64 {
	place := crc32.ChecksumIEEE(strconv.AppendInt([]byte(hash), number, 10))
	return int64(crc32.Update(place, crc32.IEEETable, plain))
}

// Service stores, reads and prunes blobs.
type Service struct {
	database *db.DB
	now      model.Clock
	log      *slog.Logger
	users    []User
}

// New returns the service.
func New(database *db.DB, now model.Clock, log *slog.Logger) *Service {
	return &Service{database: database, now: now, log: log}
}

// Sizes returns the size in bytes of each of these blobs that the setting has, and that is not known to be damaged.
func (s *Service) Sizes(ctx context.Context, setting string, hashes []string) (map[string]int64, error) {
	return db.Query(ctx, s.database, func(session *db.Session) (map[string]int64, error) { return session.Blobs(setting).Sizes(hashes) })
}

// Require must be called by every transaction that stores a reference to blobs. It keeps them from being
// pruned until the transaction ends, and fails if one is gone. From then on a User must report them.
// It takes a lock that comes before the world's.
func Require(tx *db.Session, setting string, hashes ...string) error {
	store := tx.Blobs(setting)
	if err := store.Lock(); err != nil {
		return err
	}
	sizes, err := store.Sizes(hashes)
	if err != nil {
		return err
	}
	if i := slices.IndexFunc(hashes, func(hash string) bool { return !has(sizes, hash) }); i >= 0 {
		return notFound(hashes[i])
	}
	return store.MarkUsed(hashes)
}

func has(sizes map[string]int64, hash string) bool {
	_, found := sizes[hash]
	return found
}

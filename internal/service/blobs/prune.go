package blobs

import (
	"context"
	"fmt"
	"slices"

	"github.com/lorekeep/lorekeep/db"
)

// User reports the blobs of one setting that some part of the program refers to, so that pruning keeps them.
type User func(session *db.Session, usage *Usage) error

// AddUser adds a user of blobs. Package app adds them all, before it serves.
func (s *Service) AddUser(user User) { s.users = append(s.users, user) }

// Usage collects the blobs that are in use.
type Usage struct {
	Setting string
	// PrunedRevisions are to be taken as deleted, with their releases. A dry run sets it.
	PrunedRevisions []string

	used, listsRead map[string]bool
}

// Keep reports that blobs are in use.
func (u *Usage) Keep(hashes ...string) {
	for _, hash := range hashes {
		u.used[hash] = true
	}
}

// KeepList reports that a blob is in use, and so are the blobs that parse finds named in it.
func (u *Usage) KeepList(session *db.Session, hash string, parse func([]byte) ([]string, error)) error {
	if u.listsRead[hash] {
		return nil
	}
	data, err := ReadIn(session, u.Setting, hash)
	if err != nil {
		return err
	}
	listed, err := parse(data)
	if err != nil {
		return fmt.Errorf("read the list %s: %w", hash, err)
	}
	u.listsRead[hash] = true
	u.Keep(append(listed, hash)...)
	return nil
}

// Pruned counts deleted blobs, and their bytes before compression.
type Pruned struct{ Count, Bytes int64 }

// Prune deletes the blobs of a setting that no User reports, except those that were uploaded lately and wait for their first use.
func (s *Service) Prune(ctx context.Context, setting string) (Pruned, error) {
	usage := newUsage(setting, nil)
	// This reads the lists before the lock is taken. Under the lock, only lists that are newer remain to be read.
	if _, err := s.findUnused(ctx, usage); err != nil {
		return Pruned{}, err
	}
	unused, err := db.Transact(ctx, s.database, func(tx *db.Session) ([]db.ListedBlob, error) {
		store := tx.Blobs(setting)
		if err := store.Lock(); err != nil {
			return nil, err
		}
		unused, err := s.unused(tx, usage)
		if err != nil {
			return nil, err
		}
		return unused, store.RemoveHashes(idsOf(unused))
	})
	for rest := unused; err == nil && len(rest) > 0; {
		count, bytes := 0, int64(0)
		for ; count < min(len(rest), blobsPerTransaction) && bytes < bytesPerTransaction; count++ {
			bytes += rest[count].Bytes
		}
		err = s.database.Write(ctx, func(tx *db.Session) error { return tx.Blobs(setting).Delete(idsOf(rest[:count])...) })
		rest = rest[count:]
	}
	return total(unused), err
}

// WouldPrune counts what Prune would delete once these revisions were deleted.
func (s *Service) WouldPrune(ctx context.Context, setting string, prunedRevisions []string) (Pruned, error) {
	unused, err := s.findUnused(ctx, newUsage(setting, prunedRevisions))
	return total(unused), err
}

func newUsage(setting string, prunedRevisions []string) *Usage {
	return &Usage{Setting: setting, PrunedRevisions: prunedRevisions, used: map[string]bool{}, listsRead: map[string]bool{}}
}

func (s *Service) findUnused(ctx context.Context, usage *Usage) (unused []db.ListedBlob, err error) {
	err = s.database.ReadConsistent(ctx, func(session *db.Session) (err error) {
		unused, err = s.unused(session, usage)
		return err
	})
	return unused, err
}

func (s *Service) unused(session *db.Session, usage *Usage) ([]db.ListedBlob, error) {
	for _, user := range s.users {
		if err := user(session, usage); err != nil {
			return nil, err
		}
	}
	prunable, err := session.Blobs(usage.Setting).Prunable(s.now())
	return slices.DeleteFunc(prunable, func(blob db.ListedBlob) bool { return usage.used[blob.Hash] }), err
}

func idsOf(all []db.ListedBlob) []int64 {
	ids := make([]int64, len(all))
	for i, blob := range all {
		ids[i] = blob.ID
	}
	return ids
}

func total(all []db.ListedBlob) (pruned Pruned) {
	for _, blob := range all {
		pruned.Count, pruned.Bytes = pruned.Count+1, pruned.Bytes+blob.Bytes
	}
	return pruned
}

package blobs

import (
	"context"
	"errors"
	"io"

	"github.com/lorekeep/lorekeep/db"
	"github.com/lorekeep/lorekeep/model"
)

// The causes of a failed read. Test for them with errors.Is.
var (
	ErrNotFound = errors.New("the setting has no such blob")
	ErrDamaged  = errors.New("the blob is damaged")
)

func notFound(hash string) error {
	return &model.Error{Code: model.Unavailable, Cause: ErrNotFound,
		Message: "the blob " + hash + " is not stored; it may have been pruned a moment ago, so try again"}
}

func damaged(hash string) error {
	return &model.Error{Code: model.Internal, Cause: ErrDamaged,
		Message: "the blob " + hash + " is damaged in the database; publish the same files again, or restore a backup"}
}

// readChunk returns the checked bytes of one chunk, and the size of its blob.
func readChunk(store db.BlobStore, hash string, number int64) (plain []byte, blobBytes int64, err error) {
	chunk, err := store.Chunk(hash, number)
	if err != nil {
		return nil, 0, err
	}
	if chunk == nil {
		return nil, 0, notFound(hash)
	}
	plain, err = decompressor().DecodeAll(chunk.Data, nil)
	if err != nil || int64(len(plain)) != min(chunkBytes, chunk.BlobBytes-number*chunkBytes) ||
		checksum(hash, number, plain) != chunk.Checksum {
		return nil, 0, damaged(hash)
	}
	return plain, chunk.BlobBytes, nil
}

// ReadIn returns a whole blob to a caller that holds a session.
func ReadIn(session *db.Session, setting, hash string) ([]byte, error) {
	store := session.Blobs(setting)
	data, size, err := readChunk(store, hash, 0)
	for number := int64(1); err == nil && int64(len(data)) < size; number++ {
		var more []byte
		more, _, err = readChunk(store, hash, number)
		data = append(data, more...)
	}
	if err != nil {
		return nil, err
	}
	return data, nil
}

// Read returns a whole blob. Use Open for one that may be large.
func (s *Service) Read(ctx context.Context, setting, hash string) ([]byte, error) {
	data, err := db.Query(ctx, s.database, func(session *db.Session) ([]byte, error) { return ReadIn(session, setting, hash) })
	s.recordDamage(ctx, setting, hash, err)
	return data, err
}

// recordDamage logs a read that failed on damage, and makes the blob count as missing, so that the next upload replaces it.
func (s *Service) recordDamage(ctx context.Context, setting, hash string, readErr error) {
	if !errors.Is(readErr, ErrDamaged) {
		return
	}
	err := s.database.Write(ctx, func(tx *db.Session) error { return tx.Blobs(setting).MarkDamaged(hash) })
	s.log.ErrorContext(ctx, "a blob is damaged", "setting", setting, "error", errors.Join(readErr, err))
}

// Reader reads a blob, with one chunk in memory at a time. It checks each chunk before it returns any of
// its bytes, and holds no database connection between reads. It is an io.ReadSeekCloser.
type Reader struct {
	*io.SectionReader
}

// BufferBytes returns the most of the blob that the reader has in memory at once.
func (r Reader) BufferBytes() int64 { return min(r.Size(), chunkBytes) }

// Close does nothing, since a Reader holds nothing but memory.
func (Reader) Close() error { return nil }

// Open starts to read a blob. The reader works until ctx ends.
func (s *Service) Open(ctx context.Context, setting, hash string) (Reader, error) {
	chunks := &chunkReader{read: func(number int64) (plain []byte, size int64, err error) {
		err = s.database.Read(ctx, func(session *db.Session) (err error) {
			plain, size, err = readChunk(session.Blobs(setting), hash, number)
			return err
		})
		s.recordDamage(ctx, setting, hash, err)
		return plain, size, err
	}}
	plain, size, err := chunks.read(0)
	chunks.plain = plain
	return Reader{io.NewSectionReader(chunks, 0, size)}, err
}

// chunkReader keeps the chunk that it read last. It is not safe for concurrent use.
type chunkReader struct {
	read   func(number int64) (plain []byte, blobBytes int64, err error)
	number int64
	plain  []byte
}

// ReadAt relies on the SectionReader to stay within the blob.
func (c *chunkReader) ReadAt(into []byte, offset int64) (copied int, err error) {
	for copied < len(into) {
		at := offset + int64(copied)
		if number := at / chunkBytes; number != c.number {
			plain, _, err := c.read(number)
			if err != nil {
				return copied, err
			}
			c.number, c.plain = number, plain
		}
		copied += copy(into[copied:], c.plain[at%chunkBytes:])
	}
	return copied, nil
}

// Verify reads every blob of a setting, and returns the hashes of those that are damaged.
func (s *Service) Verify(ctx context.Context, setting string) (damagedHashes []string, err error) {
	all, err := db.Query(ctx, s.database, func(session *db.Session) ([]db.ListedBlob, error) { return session.Blobs(setting).All() })
	for _, blob := range all {
		reader, err := s.Open(ctx, setting, blob.Hash)
		if err == nil {
			_, err = io.Copy(io.Discard, reader)
		}
		switch {
		case errors.Is(err, ErrDamaged):
			damagedHashes = append(damagedHashes, blob.Hash)
		case err != nil && !errors.Is(err, ErrNotFound):
			return nil, err
		}
	}
	return damagedHashes, err
}

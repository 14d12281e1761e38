package blobs

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"time"

	"github.com/lorekeep/lorekeep/db"
	"github.com/lorekeep/lorekeep/internal/rules/json/jsondoc"
	"github.com/lorekeep/lorekeep/model"
)

const (
	// keepUnused is how long pruning keeps a new blob that nothing has used yet.
	keepUnused = 24 * time.Hour
	// One transaction writes or deletes about this much, so that trades on SQLite get their turn.
	bytesPerTransaction, blobsPerTransaction = 2 << 20, 200
)

// Blob is bytes to store. They are read only if the setting lacks them.
type Blob struct {
	Hash string
	Open func() (io.ReadCloser, error)
}

// Of returns bytes in memory as a blob.
func Of(data []byte) Blob {
	return Blob{jsondoc.HashBytes(data), func() (io.ReadCloser, error) { return io.NopCloser(bytes.NewReader(data)), nil }}
}

// Put stores those of the blobs that the setting lacks. A blob whose bytes are cut off,
// or do not have its hash, is not stored, and ends the call.
func (s *Service) Put(ctx context.Context, setting string, all ...Blob) error {
	stored, err := s.Sizes(ctx, setting, Hashes(all))
	if err != nil {
		return err
	}
	w := &writer{service: s, setting: setting}
	for _, blob := range all {
		if has(stored, blob.Hash) {
			continue
		}
		stored[blob.Hash] = 0
		if err := w.add(ctx, blob); err != nil {
			return w.abandon(ctx, err)
		}
	}
	if err := w.flush(ctx); err != nil {
		return w.abandon(ctx, err)
	}
	return nil
}

// Hashes lists the hash of each blob.
func Hashes(all []Blob) []string {
	hashes := make([]string, len(all))
	for i, blob := range all {
		hashes[i] = blob.Hash
	}
	return hashes
}

// writer gathers chunks, and writes them in short transactions. No transaction is open while it waits for input.
type writer struct {
	service *Service
	setting string
	buffer  bytes.Buffer
	// pending holds the blobs that are not yet stored whole, and pendingBytes the size of their unwritten chunks.
	pending      []*pendingBlob
	pendingBytes int
}

type pendingBlob struct {
	// id is 0 until some chunks have been written.
	id     int64
	hash   string
	bytes  int64
	chunks []db.BlobChunk
	// checked is set once all the bytes have been read, and have the hash.
	checked bool
}

func (w *writer) add(ctx context.Context, blob Blob) error {
	in, err := blob.Open()
	if err != nil {
		return err
	}
	defer in.Close()
	p, sum := &pendingBlob{hash: blob.Hash}, sha256.New()
	w.pending = append(w.pending, p)
	for number, more := int64(0), true; more; number++ {
		if w.pendingBytes >= bytesPerTransaction || len(w.pending) > blobsPerTransaction {
			if err := w.flush(ctx); err != nil {
				return err
			}
		}
		w.buffer.Reset()
		read, err := w.buffer.ReadFrom(io.LimitReader(in, chunkBytes))
		if err != nil {
			return fmt.Errorf("read the bytes of %s: %w", blob.Hash, err)
		}
		more = read == chunkBytes
		// An empty blob has one empty chunk.
		if plain := w.buffer.Bytes(); read > 0 || number == 0 {
			sum.Write(plain)
			chunk := db.BlobChunk{Number: number, Checksum: checksum(blob.Hash, number, plain), Data: compressor().EncodeAll(plain, nil)}
			p.chunks, p.bytes, w.pendingBytes = append(p.chunks, chunk), p.bytes+read, w.pendingBytes+cap(chunk.Data)
		}
	}
	if actual := hex.EncodeToString(sum.Sum(nil)); actual != blob.Hash {
		return model.Errorf(model.BadUserInput,
			"the %d bytes that were given as %s have the hash %s, so they were not stored; the file may have changed meanwhile",
			p.bytes, blob.Hash, actual)
	}
	p.checked = true
	return nil
}

func (w *writer) flush(ctx context.Context) error {
	if len(w.pending) == 0 {
		return nil
	}
	var lastID int64
	err := w.service.database.Write(ctx, func(tx *db.Session) (err error) {
		store := tx.Blobs(w.setting)
		err = store.Lock()
		for i := 0; err == nil && i < len(w.pending); i++ {
			lastID, err = w.pending[i].write(store, w.service.now().Add(keepUnused))
		}
		return err
	})
	if err != nil {
		return err
	}
	last := w.pending[len(w.pending)-1]
	w.pending, w.pendingBytes = nil, 0
	if !last.checked {
		last.id, last.chunks, w.pending = lastID, nil, []*pendingBlob{last}
	}
	return nil
}

// write returns the blob's id. It leaves p as it is, because the transaction may run again.
func (p *pendingBlob) write(store db.BlobStore, keepUntil time.Time) (id int64, err error) {
	id = p.id
	if id == 0 {
		id, err = store.Begin(keepUntil)
	}
	if err == nil {
		err = store.AddChunks(id, p.chunks)
	}
	if err == nil && p.checked {
		err = store.Finish(id, p.hash, p.bytes)
	}
	return id, err
}

// abandon deletes the chunks of an unfinished blob, and returns cause. If the server stops first, pruning deletes them.
func (w *writer) abandon(ctx context.Context, cause error) error {
	if len(w.pending) == 0 || w.pending[0].id == 0 {
		return cause
	}
	return errors.Join(cause, w.service.database.Write(context.WithoutCancel(ctx), func(tx *db.Session) error {
		return tx.Blobs(w.setting).Delete(w.pending[0].id)
	}))
}

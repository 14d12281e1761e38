package blobs_test

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"io"
	"log/slog"
	"math/rand/v2"
	"runtime"
	"testing"
	"testing/iotest"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/lorekeep/lorekeep/db"
	"github.com/lorekeep/lorekeep/db/dbtest"
	"github.com/lorekeep/lorekeep/internal/service/blobs"
	"github.com/lorekeep/lorekeep/model"
)

const (
	setting = "game"
	chunk   = 256 << 10
)

func noise(size int64) io.Reader { return io.LimitReader(rand.NewChaCha8([32]byte{}), size) }

func noiseBytes(size int64) []byte {
	data, _ := io.ReadAll(noise(size))
	return data
}

func streamed(hash string, from io.Reader) blobs.Blob {
	return blobs.Blob{Hash: hash, Open: func() (io.ReadCloser, error) { return io.NopCloser(from), nil }}
}

func onEachDatabase(t *testing.T, test func(t *testing.T, s *blobs.Service, database *db.DB)) {
	t.Parallel()
	dbtest.Each(t, func(t *testing.T, config db.Config) {
		database := dbtest.Open(t, config)
		test(t, blobs.New(database, model.SystemClock, slog.Default()), database)
	})
}

func TestABlobOfAnySizeReadsBack(t *testing.T) {
	onEachDatabase(t, func(t *testing.T, s *blobs.Service, _ *db.DB) {
		var all []blobs.Blob
		sizes := []int64{0, 1, chunk - 1, chunk, chunk + 1, 10 * chunk, 7}
		for _, size := range sizes {
			all = append(all, blobs.Of(noiseBytes(size)))
		}
		require.NoError(t, s.Put(t.Context(), setting, append(all, all[1])...))
		for i, size := range sizes {
			want := noiseBytes(size)
			whole, err := s.Read(t.Context(), setting, all[i].Hash)
			require.NoError(t, err)
			require.True(t, bytes.Equal(want, whole), "%d bytes", size)

			reader, err := s.Open(t.Context(), setting, all[i].Hash)
			require.NoError(t, err)
			_, err = reader.Seek(size/3, io.SeekStart)
			require.NoError(t, err)
			rest, err := io.ReadAll(reader)
			require.NoError(t, err)
			require.True(t, bytes.Equal(want[size/3:], rest), "the end of %d bytes", size)
		}
	})
}

func TestABadUploadLeavesNothingAndCanBeRepeated(t *testing.T) {
	onEachDatabase(t, func(t *testing.T, s *blobs.Service, database *db.DB) {
		const size = 12 * chunk
		good, cut := blobs.Of(noiseBytes(size)), errors.New("the connection broke")
		require.ErrorIs(t, s.Put(t.Context(), setting, streamed(good.Hash, io.MultiReader(noise(size-1), iotest.ErrReader(cut)))), cut)
		require.Equal(t, model.BadUserInput, model.CodeOf(s.Put(t.Context(), setting, streamed(good.Hash, noise(size-1)))))
		left, err := db.Query(t.Context(), database, (*db.Session).SettingsWithBlobs)
		require.NoError(t, err)
		require.Empty(t, left)

		require.NoError(t, s.Put(t.Context(), setting, good))
		sizes, err := s.Sizes(t.Context(), setting, []string{good.Hash})
		require.NoError(t, err)
		require.Equal(t, map[string]int64{good.Hash: size}, sizes)
	})
}

func TestALostChunkEndsARead(t *testing.T) {
	onEachDatabase(t, func(t *testing.T, s *blobs.Service, database *db.DB) {
		blob := blobs.Of(noiseBytes(3 * chunk))
		require.NoError(t, s.Put(t.Context(), setting, blob))
		require.NoError(t, database.Write(t.Context(), func(tx *db.Session) error {
			store := tx.Blobs(setting)
			first, err := store.Chunk(blob.Hash, 0)
			require.NoError(t, err)
			id, err := store.Begin(time.Now())
			require.NoError(t, err)
			require.NoError(t, store.AddChunks(id, []db.BlobChunk{{Checksum: first.Checksum, Data: first.Data}}))
			return store.Finish(id, blob.Hash, 3*chunk)
		}))
		reader, err := s.Open(t.Context(), setting, blob.Hash)
		require.NoError(t, err)
		copied, err := io.Copy(io.Discard, reader)
		require.ErrorIs(t, err, blobs.ErrDamaged)
		require.EqualValues(t, chunk, copied)
	})
}

func TestPruningKeepsWhatAUserReportsAndRequireFindsWhatIsGone(t *testing.T) {
	onEachDatabase(t, func(t *testing.T, s *blobs.Service, database *db.DB) {
		kept, dropped := blobs.Of([]byte("kept")), blobs.Of([]byte("dropped"))
		s.AddUser(func(_ *db.Session, usage *blobs.Usage) error {
			usage.Keep(kept.Hash)
			return nil
		})
		use := func(hashes ...string) error {
			return database.Write(t.Context(), func(tx *db.Session) error { return blobs.Require(tx, setting, hashes...) })
		}
		require.NoError(t, s.Put(t.Context(), setting, kept, dropped))
		require.NoError(t, use(kept.Hash, dropped.Hash))
		pruned, err := s.Prune(t.Context(), setting)
		require.NoError(t, err)
		require.Equal(t, blobs.Pruned{Count: 1, Bytes: int64(len("dropped"))}, pruned)
		require.NoError(t, use(kept.Hash))
		require.ErrorIs(t, use(dropped.Hash), blobs.ErrNotFound)
	})
}

// heapWatcher notes the largest live heap while bytes are written to it.
type heapWatcher struct{ written, peak int64 }

func (w *heapWatcher) Write(data []byte) (int, error) {
	const every = 8 << 20
	if w.written%every == 0 {
		var stats runtime.MemStats
		runtime.GC()
		runtime.ReadMemStats(&stats)
		w.peak = max(w.peak, int64(stats.HeapAlloc))
	}
	w.written += int64(len(data))
	return len(data), nil
}

// It measures the heap, so it does not run in parallel.
func TestALargeBlobPassesThroughWithFlatMemory(t *testing.T) {
	const size = 48 << 20
	s := blobs.New(dbtest.Open(t, dbtest.SQLite(t)), model.SystemClock, slog.Default())
	require.NoError(t, s.Put(t.Context(), setting, blobs.Of([]byte("this sets the compressor up"))))
	sum, before, writing, reading := sha256.New(), &heapWatcher{}, &heapWatcher{}, &heapWatcher{}
	_, err := io.Copy(io.MultiWriter(sum, before), noise(size))
	require.NoError(t, err)
	hash := hex.EncodeToString(sum.Sum(nil))

	require.NoError(t, s.Put(t.Context(), setting, streamed(hash, io.TeeReader(noise(size), writing))))
	reader, err := s.Open(t.Context(), setting, hash)
	require.NoError(t, err)
	_, err = io.Copy(reading, reader)
	require.NoError(t, err)
	require.EqualValues(t, size, reading.written)
	require.Less(t, max(writing.peak, reading.peak)-before.peak, int64(size/6))
}

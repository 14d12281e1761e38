package publishing

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"io"
	"io/fs"

	"github.com/lorekeep/lorekeep/db"
	"github.com/lorekeep/lorekeep/internal/rules/authoring/compiler"
	"github.com/lorekeep/lorekeep/internal/rules/content/content"
	"github.com/lorekeep/lorekeep/internal/rules/content/projection"
	"github.com/lorekeep/lorekeep/internal/service/blobs"
)

// storedBlobs names the blobs of one compilation.
type storedBlobs struct {
	index, sources string
	all            []string
}

// putBlobs stores those of a compilation's definitions and source files that its setting lacks.
// Nothing refers to them until a transaction calls addRevision, so a failure changes no content.
func (s *Service) putBlobs(ctx context.Context, compiled compiler.Result, files fs.FS) (storedBlobs, error) {
	var all []blobs.Blob
	for _, file := range compiled.Sources.Files {
		all = append(all, blobs.Blob{Hash: file.SHA256, Open: func() (io.ReadCloser, error) { return files.Open(file.Path) }})
	}
	index := blobs.Of(content.Encode(compiled.Snapshot, func(hash string, text func() []byte) {
		all = append(all, blobs.Blob{Hash: hash, Open: func() (io.ReadCloser, error) { return io.NopCloser(bytes.NewReader(text())), nil }})
	}))
	// Strings and numbers always marshal.
	list, _ := json.Marshal(compiled.Sources)
	sources := blobs.Of(list)
	all = append(all, index, sources)
	return storedBlobs{index.Hash, sources.Hash, blobs.Hashes(all)}, s.blobs.Put(ctx, compiled.Setting, all...)
}

// addRevision stores a revision unless it is there already, and reports whether it was new.
func (s *Service) addRevision(tx *db.Session, snapshot *content.Snapshot, stored storedBlobs) (isNew bool, err error) {
	setting, hash := snapshot.Manifest.Setting, snapshot.Manifest.Revision
	if err := blobs.Require(tx, setting, stored.all...); err != nil {
		return false, err
	}
	var publicManifest []byte
	if public := projection.Of(snapshot); public != snapshot {
		publicManifest = public.ManifestJSON()
	}
	isNew, err = tx.Revisions().Add(setting, hash, snapshot.ManifestJSON(), publicManifest,
		db.StoredRevision{IndexHash: stored.index, Bytes: snapshot.Size()}, s.now())
	// A revision that was already stored may have another provenance, so only a new one is kept in memory.
	if isNew {
		db.Provide(tx, hash, snapshot)
		tx.AfterCommit(func() { s.memory.Add(snapshot) })
	}
	return isNew, err
}

// retryIfPruned publishes again if pruning has deleted a blob that was still there when the publication began.
func retryIfPruned(publish func() (Outcome, error)) (Outcome, error) {
	const maxAttempts = 4
	for attempt := 1; ; attempt++ {
		outcome, err := publish()
		if attempt == maxAttempts || !errors.Is(err, blobs.ErrNotFound) {
			return outcome, err
		}
	}
}

package publishing

import (
	"context"
	"encoding/json"
	"fmt"
	"io"

	"github.com/lorekeep/lorekeep/db"
	"github.com/lorekeep/lorekeep/internal/rules/authoring/compiler"
	"github.com/lorekeep/lorekeep/internal/rules/content/content"
	"github.com/lorekeep/lorekeep/internal/service/blobs"
	"github.com/lorekeep/lorekeep/model"
)

// CodeNoSources refuses what needs the sources of a release that was made before sources were kept.
const CodeNoSources = "NO_SOURCES"

// Sources returns the list of files that has a Release.SourcesHash. It does not check the caller.
func (s *Service) Sources(ctx context.Context, setting, sourcesHash string) (model.Sources, error) {
	if sourcesHash == "" {
		return model.Sources{}, model.Refusef(CodeNoSources,
			"this release was made before Lorekeep kept source files; publish its packages once more")
	}
	text, err := s.blobs.Read(ctx, setting, sourcesHash)
	if err != nil {
		return model.Sources{}, err
	}
	return parseSources(text)
}

func parseSources(text []byte) (sources model.Sources, err error) {
	if err := json.Unmarshal(text, &sources); err != nil {
		return sources, fmt.Errorf("read a list of sources: %w", err)
	}
	return sources, nil
}

// StoredFiles returns files whose bytes are among a setting's blobs, for compiler.NewFileList. Each is read only when it is needed.
func (s *Service) StoredFiles(ctx context.Context, setting string, listed []model.SourceFile) []compiler.File {
	files := make([]compiler.File, len(listed))
	for i, file := range listed {
		files[i] = compiler.File{SourceFile: file, Open: func() (io.ReadCloser, error) { return s.blobs.Open(ctx, setting, file.SHA256) }}
	}
	return files
}

// KeepSources reports a list of sources, and its files, as in use.
func KeepSources(session *db.Session, usage *blobs.Usage, sourcesHash string) error {
	return usage.KeepList(session, sourcesHash, func(text []byte) ([]string, error) {
		sources, err := parseSources(text)
		return sources.Hashes(), err
	})
}

// keepBlobs is the blobs.User of revisions and releases.
func keepBlobs(session *db.Session, usage *blobs.Usage) error {
	edited, err := session.PublishedEdits(usage.Setting).BlobsInUse()
	if err != nil {
		return err
	}
	usage.Keep(edited...)
	indexes, sources, err := session.Pruning(usage.Setting).ListsInUse(usage.PrunedRevisions)
	for i := 0; err == nil && i < len(indexes); i++ {
		err = usage.KeepList(session, indexes[i], chunksOf)
	}
	for i := 0; err == nil && i < len(sources); i++ {
		err = KeepSources(session, usage, sources[i])
	}
	return err
}

func chunksOf(indexText []byte) ([]string, error) {
	index, err := content.ParseIndex(indexText)
	if err != nil {
		return nil, err
	}
	return index.Chunks(), nil
}

package compiler

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"io"
	"path"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/lorekeep/lorekeep/internal/rules/authoring/formats"
	"github.com/lorekeep/lorekeep/internal/rules/authoring/media"
	"github.com/lorekeep/lorekeep/internal/rules/content/content"
	"github.com/lorekeep/lorekeep/internal/rules/json/jsondoc"
	"github.com/lorekeep/lorekeep/internal/rules/json/shape"
	"github.com/lorekeep/lorekeep/model"
)

// assetsArtifact holds the assets of all packages, so that a later package can replace one.
const assetsArtifact = content.KindOfAssets + "/" + GeneratedPrefix + "all.json"

// imageSize is zero for a file that is no image. Its fault says why an image's size could not be read.
type imageSize struct {
	width, height int
	fault         error
}

func (e *envelope) readAssets(node shape.Node) {
	forbid(node, `is not for "asset", which takes only "sourcePath" and "exclude"`,
		"kind", "target", "expectedHash", "artifactPath", "definitionId", "idKey", "each", "valueKey", "format")
	e.kind, e.artifactPath = content.KindOfAssets, assetsArtifact
}

// addAssets defines an asset for each of an envelope's files, and reports whether all could be read.
func (b *assembly) addAssets(e *envelope, packageIndex int, paths []string) bool {
	complete := true
	for _, relative := range paths {
		if b.files.overLimit {
			return false
		}
		s := &source{envelope: e, log: b.log, index: len(b.sources), packageIndex: packageIndex, path: relative}
		if failure := b.addAsset(s); failure != nil {
			b.log.add(failure.at(e.at("sourcePath")))
			complete = false
		}
	}
	return complete
}

func (b *assembly) addAsset(s *source) *fault {
	name, failure := b.files.locate(b.packages[s.packageIndex].dir, s.path)
	if failure != nil {
		return failure
	}
	b.listed[name] = true
	mediaType := media.TypeOf(name)
	file, size, failure := b.files.readAsset(name, mediaType)
	if failure != nil {
		return failure
	}
	if size.fault != nil {
		b.log.warnf(position{path: name}, "ASSET_SIZE_UNKNOWN", "this file cannot be read as %s, so it has no width and height: %v",
			strings.ToUpper(strings.TrimPrefix(path.Ext(name), ".")), size.fault)
	}
	body := jsondoc.NewObject()
	body.Set("sha256", jsondoc.NewString(file.SHA256))
	body.Set("bytes", jsondoc.NewInt(file.Bytes))
	body.Set("mediaType", jsondoc.NewString(mediaType))
	if size.width > 0 && size.height > 0 {
		body.Set("width", jsondoc.NewInt(int64(size.width)))
		body.Set("height", jsondoc.NewInt(int64(size.height)))
	}
	body.Walk(func(_ string, value *jsondoc.Value) { value.Source = int32(s.index) })
	s.document, s.itemIndexes = &formats.Document{Path: name, Root: body}, map[string]int{}
	b.sources = append(b.sources, s)
	a := b.artifactAt(assetsArtifact)
	if a == nil {
		a = b.addArtifact(content.KindOfAssets, assetsArtifact, s, 0)
	}
	a.set(norm.NFC.String(path.Clean(s.path)), body, s.packageIndex)
	return nil
}

// readAsset counts a file among the sources, within the limits on assets. It never holds the file in memory.
func (t *tree) readAsset(name, mediaType string) (file model.SourceFile, size imageSize, failure *fault) {
	file, failure = t.stat(name)
	if failure != nil {
		return file, size, failure
	}
	if file.Bytes > t.limits.AssetBytes {
		what := fmt.Sprintf("the size of %q, %d bytes,", name, file.Bytes)
		return file, size, faultf(codeLimit, "%v", model.OverLimit(what, t.limits.AssetBytes, model.MaxAssetBytes))
	}
	t.assetBytes += file.Bytes
	if limit := t.limits.TotalAssetBytes; t.assetBytes > limit {
		t.overLimit = true
		return file, size, faultf(codeLimit, "%v", model.OverLimit("the size in bytes of all assets", limit, model.MaxTotalAssetBytes))
	}
	size, known := t.previous.reusable.sizes[file]
	if !known && (file.SHA256 == "" || media.HasSize(mediaType)) {
		var err error
		file.SHA256, size, err = t.scanAsset(file, mediaType)
		if err != nil {
			return file, size, unreadable(name, err)
		}
	}
	t.needed[name], t.reusable.sizes[file] = file, size
	return file, size, nil
}

// scanAsset reads the start of an image for its size, and the whole file if its hash is not known.
func (t *tree) scanAsset(file model.SourceFile, mediaType string) (hash string, size imageSize, err error) {
	opened, err := t.fsys.Open(file.Path)
	if err != nil {
		return "", size, err
	}
	defer opened.Close()
	sum := sha256.New()
	reader := &failureReader{Reader: io.TeeReader(opened, sum)}
	if media.HasSize(mediaType) {
		size.width, size.height, size.fault = media.Size(mediaType, reader)
	}
	if file.SHA256 != "" || reader.failure != nil {
		return file.SHA256, size, reader.failure
	}
	_, err = io.Copy(io.Discard, reader)
	return hex.EncodeToString(sum.Sum(nil)), size, err
}

// failureReader remembers a failure to read, so that it is not taken for a faulty image.
type failureReader struct {
	io.Reader
	failure error
}

func (r *failureReader) Read(into []byte) (int, error) {
	n, err := r.Reader.Read(into)
	if err != nil && err != io.EOF {
		r.failure = err
	}
	return n, err
}

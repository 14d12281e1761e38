package contentapi

import (
	"bytes"
	"context"
	"io"
	"maps"
	"net/http"
	"strconv"
	"strings"

	"github.com/klauspost/compress/gzip"

	"github.com/lorekeep/lorekeep/internal/edge/http/negotiate"
	"github.com/lorekeep/lorekeep/internal/edge/http/server"
	"github.com/lorekeep/lorekeep/internal/rules/budget"
	"github.com/lorekeep/lorekeep/internal/rules/content/content"
	"github.com/lorekeep/lorekeep/internal/rules/content/download"
	"github.com/lorekeep/lorekeep/internal/rules/content/projection"
	"github.com/lorekeep/lorekeep/internal/rules/json/jsondoc"
	"github.com/lorekeep/lorekeep/internal/rules/language/locale"
	"github.com/lorekeep/lorekeep/internal/service/access"
	"github.com/lorekeep/lorekeep/internal/service/publishing"
	"github.com/lorekeep/lorekeep/model"
)

// DownloadRoute is the pattern that DownloadHandler expects to be mounted on.
const DownloadRoute = "/content/{setting}/download"

// maxKindsBytes bounds the parameter "kinds", which every version repeats.
const maxKindsBytes = 4 << 10

// downloadKey holds the tokens of a download and of the one that it starts from.
type downloadKey struct{ version, since string }

// gzippedDownloads is on the snapshot that the caller reads, so the public and the keys never share one that differs.
var gzippedDownloads = content.NewMemo(func(key downloadKey, body []byte) int { return len(key.version) + len(key.since) + len(body) })

type downloads struct {
	edge       *server.Server
	publishing *publishing.Service
}

// DownloadHandler serves a revision, or its changes since an earlier download, as one file.
func DownloadHandler(edge *server.Server, service *publishing.Service) http.Handler {
	return edge.Plain(downloads{edge, service}.serve)
}

func (h downloads) serve(w http.ResponseWriter, r *http.Request) error {
	body, headers, err := h.answer(r)
	if err != nil {
		return err
	}
	release, err := server.HoldAnswer(r.Context(), body)
	if err != nil {
		return err
	}
	defer release()
	maps.Copy(w.Header(), headers)
	switch {
	case body == nil:
		w.WriteHeader(http.StatusNotModified)
	case negotiate.AcceptsGzip(r.Header):
		w.Header().Set("Content-Encoding", "gzip")
		w.Header().Set("Content-Length", strconv.Itoa(len(body)))
		_, _ = w.Write(body)
	default:
		// The body was compressed here, so only the client can fail.
		plain, _ := gzip.NewReader(bytes.NewReader(body))
		_, _ = io.Copy(w, plain)
	}
	return nil
}

// answer returns the compressed download, or nil if the client has it already.
func (h downloads) answer(r *http.Request) ([]byte, http.Header, error) {
	ctx, done := h.edge.Counting(h.publishing.Pin(r.Context()))
	defer done()
	query := r.URL.Query()
	revision, err := findRevision(ctx, h.publishing, r.PathValue("setting"), query)
	if err != nil {
		return nil, nil, err
	}
	snapshot, wanted, err := h.choose(ctx, r, revision)
	if err != nil {
		return nil, nil, err
	}
	since, err := h.restore(ctx, revision.World, wanted, query.Get("since"))
	if err != nil {
		return nil, nil, err
	}
	key := downloadKey{version: wanted.Version.String()}
	if since != nil {
		key.since = since.Version.String()
	}
	etag := `W/"` + jsondoc.HashBytes([]byte(key.version + " " + key.since))[:32] + `"`
	headers := http.Header{
		"Content-Type": {"application/json; charset=utf-8"}, "Etag": {etag}, "Vary": {"Accept-Encoding, Accept-Language, Authorization"},
		"Cache-Control": {server.CacheControl(access.From(ctx), query.Has("revision"))},
	}
	if server.MatchesETag(r.Header["If-None-Match"], etag) {
		return nil, headers, nil
	}
	body, err := build(ctx, snapshot, key, wanted, since)
	return body, headers, err
}

// choose returns the download that a request asks for, and the snapshot that it is made from.
func (h downloads) choose(ctx context.Context, r *http.Request, revision *model.Revision) (*content.Snapshot, *download.Download, error) {
	query, languages := r.URL.Query(), locale.ParseAcceptLanguage(r.Header.Get("Accept-Language"))
	if written := query.Get("locale"); written != "" {
		tag, err := locale.Parse(written)
		if err != nil {
			return nil, nil, err
		}
		languages = locale.Prefer(tag)
	}
	kinds, serverOnly := strings.Join(query["kinds"], ","), query.Get("serverOnly")
	switch {
	case len(kinds) > maxKindsBytes:
		return nil, nil, model.Errorf(model.BadUserInput, "kinds has more than %d bytes; leave it out to get every kind", maxKindsBytes)
	case serverOnly != "" && serverOnly != "false":
		return nil, nil, model.Errorf(model.BadUserInput, "serverOnly can only be false; without it, a key gets everything")
	}
	snapshot, err := h.publishing.Snapshot(ctx, revision)
	if err != nil {
		return nil, nil, err
	}
	if serverOnly == "false" {
		snapshot = projection.Of(snapshot)
	}
	return snapshot, download.Of(snapshot, languages, revision.SourceLocale, strings.Split(kinds, ",")), nil
}

// restore returns the download that a token stands for, or nil if the answer has to be whole.
func (h downloads) restore(ctx context.Context, world model.World, wanted *download.Download, token string) (*download.Download, error) {
	version, ok := download.ParseVersion(token)
	if !ok || !wanted.Follows(version) {
		return nil, nil
	}
	revision, err := h.publishing.Revision(ctx, world, version.Revision)
	if revision == nil {
		return nil, err
	}
	snapshot, err := h.publishing.Snapshot(ctx, revision)
	if err != nil {
		return nil, err
	}
	return download.Restore(version, snapshot), nil
}

// build charges only the caller for whom the download is made. No revision is too large for that.
func build(ctx context.Context, snapshot *content.Snapshot, key downloadKey, wanted, since *download.Download) ([]byte, error) {
	if body, found := gzippedDownloads.Get(snapshot, key); found {
		return body, nil
	}
	counter := budget.From(ctx)
	if !counter.Charge(budget.Work, min(snapshot.Size(), counter.Limit(budget.Work)/2)) || !counter.AwaitTurn() {
		return nil, counter.Err()
	}
	return gzippedDownloads.Of(snapshot, key, func() []byte {
		var packed bytes.Buffer
		compressor := gzip.NewWriter(&packed)
		// Writing to memory cannot fail.
		_ = wanted.Write(compressor, since)
		_ = compressor.Close()
		return bytes.Clone(packed.Bytes())
	}), nil
}

// Package assets decides who may fetch the files of a game, and at which address.
package assets

import (
	"cmp"
	"context"
	"crypto/hmac"
	"net/url"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/lorekeep/lorekeep/db"
	"github.com/lorekeep/lorekeep/internal/rules/content/content"
	"github.com/lorekeep/lorekeep/internal/rules/content/projection"
	"github.com/lorekeep/lorekeep/internal/service/access"
	"github.com/lorekeep/lorekeep/internal/service/blobs"
	"github.com/lorekeep/lorekeep/internal/service/publishing"
	"github.com/lorekeep/lorekeep/model"
)

// Path is where this server serves assets, each under its hash.
const Path = "/files"

// A signed address stays the same for a signingPeriod, so that a browser can reuse the file. It then works for minLife more.
const (
	signingPeriod = 5 * time.Minute
	minLife       = 10 * time.Minute
)

// Service gives out the addresses of assets, and opens them.
type Service struct {
	database   *db.DB
	access     *access.Service
	publishing *publishing.Service
	blobs      *blobs.Service
	now        model.Clock
	publicURL  string
}

// New returns the service. The addresses of public assets start with filesURL, unless that is empty.
func New(
	database *db.DB, callers *access.Service, content *publishing.Service, store *blobs.Service, now model.Clock, filesURL string,
) *Service {
	return &Service{database, callers, content, store, now, cmp.Or(strings.TrimSuffix(filesURL, "/"), Path)}
}

// MarkPublic is the publishing.Hook that lets anyone fetch the public assets of a release on the live channel, from then on.
func (s *Service) MarkPublic(_ context.Context, tx *db.Session, _, next *model.Release) error {
	if next.Channel != model.LiveChannel {
		return nil
	}
	snapshot, err := s.publishing.SnapshotIn(tx, next.Setting, next.Revision.Hash)
	if err != nil {
		return err
	}
	byType := map[string][]string{}
	for hash, mediaType := range projection.Of(snapshot).MediaTypes() {
		byType[mediaType] = append(byType[mediaType], hash)
	}
	for mediaType, hashes := range byType {
		if err := tx.Blobs(next.Setting).MarkPublic(mediaType, hashes); err != nil {
			return err
		}
	}
	return nil
}

// URLs returns the function that gives the addresses of a snapshot's assets, for one response.
// It calls onSigned whenever it signs an address.
func (s *Service) URLs(ctx context.Context, snapshot *content.Snapshot, onSigned func()) func(*content.Asset) string {
	live := model.World{Setting: snapshot.Manifest.Setting, Channel: model.LiveChannel}
	current := sync.OnceValue(func() map[string]string {
		if release := s.publishing.Channels(ctx).Of(live); release != nil {
			return s.publicIn(ctx, live, release.Revision.Hash)
		}
		return nil
	})
	own := sync.OnceValue(func() map[string]string { return s.publicIn(ctx, live, snapshot.Manifest.Revision) })
	return func(asset *content.Asset) string {
		if current()[asset.SHA256] != "" || own()[asset.SHA256] != "" {
			return s.publicURL + "/" + asset.SHA256
		}
		onSigned()
		expires := strconv.FormatInt(s.now().Truncate(signingPeriod).Add(signingPeriod+minLife).Unix(), 10)
		query := url.Values{"setting": {live.Setting}, "type": {asset.MediaType}, "expires": {expires}}
		query.Set("signature", s.sign(asset.SHA256, query))
		return Path + "/" + asset.SHA256 + "?" + query.Encode()
	}
}

// publicIn returns the media types of the assets that an anonymous caller can read in a revision.
// It returns none if that cannot be told, since a signed address works too.
func (s *Service) publicIn(ctx context.Context, live model.World, hash string) map[string]string {
	anonymous, _ := s.access.Authenticate(ctx, "")
	ctx = access.With(ctx, anonymous)
	revision, _ := s.publishing.Revision(ctx, live, hash)
	if revision == nil {
		return nil
	}
	public, err := s.publishing.Snapshot(ctx, revision)
	if err != nil {
		return nil
	}
	return public.MediaTypes()
}

func (s *Service) sign(hash string, query url.Values) string {
	return s.access.Sign("asset", hash, query.Get("setting"), query.Get("type"), query.Get("expires"))
}

// File is an asset's bytes.
type File struct {
	blobs.Reader
	MediaType string
	// Life is how much longer a signed address works. It is 0 for an address that is not signed.
	Life time.Duration
}

// Open opens the asset at an address, given its hash and its query. The error is blobs.ErrNotFound for one that the caller may not fetch.
func (s *Service) Open(ctx context.Context, hash string, query url.Values) (File, error) {
	if query.Has("signature") {
		return s.openSigned(ctx, hash, query)
	}
	caller := access.From(ctx)
	if err := caller.CheckAdmitted(); err != nil {
		return File{}, err
	}
	found, err := db.Query(ctx, s.database, func(session *db.Session) ([]db.PublicAsset, error) { return session.PublicAssets(hash) })
	for _, asset := range found {
		if caller.Reads(model.World{Setting: asset.Setting, Channel: model.LiveChannel}) {
			reader, err := s.blobs.Open(ctx, asset.Setting, hash)
			return File{Reader: reader, MediaType: asset.MediaType}, err
		}
	}
	return File{}, cmp.Or(err, blobs.ErrNotFound)
}

func (s *Service) openSigned(ctx context.Context, hash string, query url.Values) (File, error) {
	if !hmac.Equal([]byte(query.Get("signature")), []byte(s.sign(hash, query))) {
		return File{}, model.Errorf(model.Forbidden, "the signature does not fit this address; use the asset's url exactly as it was given")
	}
	// The number was written by URLs.
	expires, _ := strconv.ParseInt(query.Get("expires"), 10, 64)
	life := time.Unix(expires, 0).Sub(s.now())
	if life <= 0 {
		return File{}, model.Errorf(model.Forbidden, "this address has expired; ask for the asset's url again")
	}
	reader, err := s.blobs.Open(ctx, query.Get("setting"), hash)
	return File{reader, query.Get("type"), life}, err
}

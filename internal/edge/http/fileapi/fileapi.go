// Package fileapi serves assets by their hash.
package fileapi

import (
	"errors"
	"fmt"
	"net/http"
	"strings"
	"time"

	"github.com/lorekeep/lorekeep/internal/edge/http/server"
	"github.com/lorekeep/lorekeep/internal/service/access"
	"github.com/lorekeep/lorekeep/internal/service/assets"
	"github.com/lorekeep/lorekeep/internal/service/blobs"
	"github.com/lorekeep/lorekeep/model"
)

// Route is the pattern that Handler expects to be mounted on.
const Route = assets.Path + "/{sha256}"

// sandbox gives an SVG or HTML file that is opened as a page no scripts, no requests, and an origin that is not ours.
const sandbox = "default-src 'none'; style-src 'unsafe-inline'; img-src data:; sandbox"

// Handler serves public assets, and others at a signed address.
func Handler(edge *server.Server, service *assets.Service) http.Handler {
	return edge.Unguarded(func(w http.ResponseWriter, r *http.Request) error {
		hash := r.PathValue("sha256")
		if !model.IsSHA256(hash) {
			return server.NotFound("the address must be %s, with the hash as 64 hexadecimal digits in lower case", Route)
		}
		file, err := service.Open(r.Context(), hash, r.URL.Query())
		if errors.Is(err, blobs.ErrNotFound) {
			return server.NotFound("there is no asset %s that you may read; ask the API for the asset's url", hash)
		} else if err != nil {
			return err
		}
		release, err := server.HoldStream(r.Context(), file.BufferBytes())
		if err != nil {
			return err
		}
		defer release()
		header := w.Header()
		header.Set("Content-Type", file.MediaType)
		header.Set("X-Content-Type-Options", "nosniff")
		header.Set("Content-Security-Policy", sandbox)
		header.Set("ETag", `"`+hash+`"`)
		header.Set("Cache-Control", server.CacheControl(access.From(r.Context()), true))
		if file.Life > 0 {
			header.Set("Cache-Control", fmt.Sprintf("private, max-age=%d, immutable", int(file.Life.Seconds())))
		}
		// Each range can cost a read from the database, and one request can list thousands. HTTP lets a server answer with the whole file.
		if strings.Contains(r.Header.Get("Range"), ",") {
			r.Header.Del("Range")
		}
		// Damage in a later chunk ends the answer before its Content-Length, which every client reports.
		http.ServeContent(w, r, "", time.Time{}, file)
		return nil
	})
}

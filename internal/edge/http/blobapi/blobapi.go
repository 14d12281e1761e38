// Package blobapi lets the keys that work on a setting's content upload its files, and read them again.
package blobapi

import (
	"errors"
	"io"
	"net/http"
	"time"

	"github.com/lorekeep/lorekeep/internal/edge/http/server"
	"github.com/lorekeep/lorekeep/internal/service/access"
	"github.com/lorekeep/lorekeep/internal/service/blobs"
	"github.com/lorekeep/lorekeep/model"
)

// Route is the pattern that Handler expects to be mounted on.
const Route = "/blobs/{setting}/{sha256}"

type route struct {
	edge  *server.Server
	store *blobs.Service
}

// Handler stores a blob on PUT, and returns it on GET.
func Handler(edge *server.Server, store *blobs.Service) http.Handler {
	return edge.Plain(route{edge, store}.serve)
}

// checkCaller fails unless the caller works on the setting's content.
func checkCaller(r *http.Request, setting string) error {
	caller := access.From(r.Context())
	if err := caller.CheckWorld(model.World{Setting: setting}); err != nil {
		return err
	}
	if !caller.Has(model.RoleAuthor, model.RoleEditor, model.RoleTranslator) {
		return model.Errorf(model.Forbidden, "this needs a key with the role AUTHOR, EDITOR or TRANSLATOR")
	}
	return nil
}

func (h route) serve(w http.ResponseWriter, r *http.Request) error {
	setting, hash := r.PathValue("setting"), r.PathValue("sha256")
	if err := checkCaller(r, setting); err != nil {
		return err
	}
	switch {
	case !model.IsIdentifier(setting) || !model.IsSHA256(hash):
		return model.Errorf(model.BadUserInput, "the address must be %s, with the hash as 64 hexadecimal digits in lower case", Route)
	case r.Method == http.MethodPut:
		return h.put(w, r, setting, hash)
	case r.Method == http.MethodGet || r.Method == http.MethodHead:
		return h.get(w, r, setting, hash)
	}
	w.Header().Set("Allow", "GET, HEAD, PUT")
	return server.WrongMethod("use GET or PUT")
}

func (h route) put(w http.ResponseWriter, r *http.Request, setting, hash string) error {
	return h.edge.Upload(w, r, func(body io.Reader) error {
		blob := blobs.Blob{Hash: hash, Open: func() (io.ReadCloser, error) { return io.NopCloser(body), nil }}
		if err := h.store.Put(r.Context(), setting, blob); err != nil {
			return err
		}
		// Put does not read a blob that is there already, and a client that is still sending might miss the answer.
		if _, err := io.Copy(io.Discard, body); err != nil {
			return err
		}
		w.WriteHeader(http.StatusNoContent)
		return nil
	})
}

func (h route) get(w http.ResponseWriter, r *http.Request, setting, hash string) error {
	reader, err := h.store.Open(r.Context(), setting, hash)
	if errors.Is(err, blobs.ErrNotFound) {
		return server.WithStatus(http.StatusNotFound, model.Errorf(model.BadUserInput, "setting %q has no blob %s", setting, hash))
	} else if err != nil {
		return err
	}
	header := w.Header()
	header.Set("Content-Type", "application/octet-stream")
	header.Set("X-Content-Type-Options", "nosniff")
	header.Set("Cache-Control", "private, no-store")
	header.Set("ETag", `"`+hash+`"`)
	// Damage in a later chunk ends the answer before its Content-Length, which every client reports.
	http.ServeContent(w, r, "", time.Time{}, reader)
	return nil
}

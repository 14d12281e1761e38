// Package contentapi serves each revision's typed schema, with the transports,
// limits and errors of the main API.
package contentapi

import (
	"context"
	"net/http"
	"net/url"

	"github.com/lorekeep/lorekeep/internal/edge/http/server"
	"github.com/lorekeep/lorekeep/internal/rules/content/content"
	"github.com/lorekeep/lorekeep/internal/rules/typedschema/typedschema"
	"github.com/lorekeep/lorekeep/internal/service/access"
	"github.com/lorekeep/lorekeep/internal/service/publishing"
	"github.com/lorekeep/lorekeep/model"
)

// Route is the pattern that Handler expects to be mounted on.
const Route = "/content/{setting}/graphql"

type handler struct {
	edge       *server.Server
	publishing *publishing.Service
	// endpoints lasts as long as each snapshot stays in memory.
	endpoints *content.Derived[endpoint]
}

type endpoint struct {
	http.Handler
	err error
}

// Handler serves the current revision of a channel, or the one in "?revision=".
func Handler(edge *server.Server, service *publishing.Service, limits server.Limits) http.Handler {
	bounds := typedschema.Limits{PageSize: limits.PageSize, ResponseBytes: int(limits.ResponseBytes), Work: limits.QueryWork}
	return edge.Guard(&handler{edge, service, content.Derive(func(snapshot *content.Snapshot) endpoint {
		schema, err := typedschema.Of(snapshot)
		if err != nil {
			return endpoint{err: err}
		}
		return endpoint{Handler: edge.Endpoint(executable{schema, bounds}, nil, basisFrom)}
	})})
}

func (h *handler) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if err := h.serve(w, r); err != nil {
		h.edge.Refuse(w, r, err)
	}
}

func (h *handler) serve(w http.ResponseWriter, r *http.Request) error {
	query := r.URL.Query()
	revision, err := h.revision(r, query)
	if err != nil {
		return err
	}
	snapshot, err := h.publishing.Snapshot(r.Context(), revision)
	if err != nil {
		return err
	}
	found := h.endpoints.Of(snapshot)
	if found.err == nil {
		basis := server.Basis{Revision: revision.Hash, SourceLocale: revision.SourceLocale, Pinned: query.Has("revision")}
		found.ServeHTTP(w, r.WithContext(context.WithValue(r.Context(), basisKey{}, basis)))
	}
	return found.err
}

// revision answers alike for what does not exist and what the caller may not read.
func (h *handler) revision(r *http.Request, query url.Values) (*model.Revision, error) {
	ctx := r.Context()
	var channel *string
	if query.Has("channel") {
		channel = new(query.Get("channel"))
	}
	world := access.From(ctx).World(r.PathValue("setting"), channel)
	if !query.Has("revision") {
		if release := h.publishing.Current(ctx, world); release != nil {
			return release.Revision, nil
		}
		return nil, server.NotFound("setting %.128q has no release on channel %.128q that you may read", world.Setting, world.Channel)
	}
	hash := query.Get("revision")
	if model.IsIdentifier(world.Setting) && model.IsIdentifier(hash) {
		if revision, err := h.publishing.Revision(ctx, world, hash); revision != nil || err != nil {
			return revision, err
		}
	}
	return nil, server.NotFound("setting %.128q has no revision %.128q that you may read; give all 64 digits of its hash", world.Setting, hash)
}

type basisKey struct{}

func basisFrom(ctx context.Context) server.Basis { return ctx.Value(basisKey{}).(server.Basis) }

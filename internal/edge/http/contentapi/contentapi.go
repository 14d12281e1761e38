// Package contentapi serves each revision's typed schema, with the transports,
// limits and errors of the main API, and its download for clients that work offline.
package contentapi

import (
	"context"
	"net/http"
	"net/url"

	"github.com/lorekeep/lorekeep/internal/edge/http/server"
	"github.com/lorekeep/lorekeep/internal/rules/content/content"
	"github.com/lorekeep/lorekeep/internal/rules/typedschema/typedschema"
	"github.com/lorekeep/lorekeep/internal/service/access"
	"github.com/lorekeep/lorekeep/internal/service/assets"
	"github.com/lorekeep/lorekeep/internal/service/drafts"
	"github.com/lorekeep/lorekeep/internal/service/publishing"
	"github.com/lorekeep/lorekeep/model"
)

// Route is the pattern that Handler expects to be mounted on.
const Route = "/content/{setting}/graphql"

type router struct {
	edge       *server.Server
	publishing *publishing.Service
	drafts     *drafts.Service
	// executors has one for each snapshot, for as long as that stays in memory.
	executors *content.Derived[executorOrError]
}

type executorOrError struct {
	executor *server.Executor
	err      error
}

// Handler serves the current revision of a channel, the one in "?revision=", or that of the draft in "?draft=".
func Handler(
	edge *server.Server, service *publishing.Service, draftService *drafts.Service, files *assets.Service, limits server.Limits,
) http.Handler {
	h := &router{edge, service, draftService, content.Derive(func(snapshot *content.Snapshot) executorOrError {
		schema, err := typedschema.Of(snapshot)
		if err != nil {
			return executorOrError{err: err}
		}
		return executorOrError{executor: edge.NewExecutor(executable{schema, snapshot, files, limits.PageSize}, nil)}
	})}
	return edge.GraphQL(h.route)
}

func (h *router) route(ctx context.Context, r *http.Request) (server.Endpoint, error) {
	query := r.URL.Query()
	if query.Has("revision") {
		// Only a revision that is named by its hash may have to be loaded at the caller's cost.
		var done func()
		ctx, done = h.edge.Counting(ctx)
		defer done()
	}
	revision, err := h.revision(ctx, r.PathValue("setting"), query)
	if err != nil {
		return server.Endpoint{}, err
	}
	snapshot, err := h.publishing.Snapshot(ctx, revision)
	if err != nil {
		return server.Endpoint{}, err
	}
	found := h.executors.Of(snapshot)
	basis := server.Basis{Revision: revision.Hash, SourceLocale: revision.SourceLocale, Pinned: query.Has("revision") && !query.Has("draft")}
	return server.Endpoint{Executor: found.executor, Basis: func(context.Context) server.Basis { return basis }}, found.err
}

// revision gives the same error for what does not exist as for what the caller may not read.
func (h *router) revision(ctx context.Context, setting string, query url.Values) (*model.Revision, error) {
	if query.Has("draft") {
		revision, err := h.drafts.Revision(ctx, setting, query.Get("draft"))
		if revision == nil && err == nil {
			err = server.NotFound("setting %.128q has no draft with that id that is valid and that you may read", setting)
		}
		return revision, err
	}
	return findRevision(ctx, h.publishing, setting, query)
}

// findRevision returns the released revision that a query names.
func findRevision(ctx context.Context, service *publishing.Service, setting string, query url.Values) (*model.Revision, error) {
	var channel *string
	if query.Has("channel") {
		channel = new(query.Get("channel"))
	}
	world := access.From(ctx).World(setting, channel)
	if !query.Has("revision") {
		if release := service.Current(ctx, world); release != nil {
			return release.Revision, nil
		}
		return nil, server.NotFound("setting %.128q has no release on channel %.128q that you may read", world.Setting, world.Channel)
	}
	hash := query.Get("revision")
	if model.IsIdentifier(world.Setting) && model.IsIdentifier(hash) {
		if revision, err := service.Revision(ctx, world, hash); revision != nil || err != nil {
			return revision, err
		}
	}
	return nil, server.NotFound("setting %.128q has no revision %.128q that you may read; give all 64 digits of its hash", world.Setting, hash)
}

package app

import (
	"context"
	"net/http"

	"github.com/lorekeep/lorekeep/examples"
	"github.com/lorekeep/lorekeep/graph"
	"github.com/lorekeep/lorekeep/graph/metered"
	"github.com/lorekeep/lorekeep/internal/edge/http/blobapi"
	"github.com/lorekeep/lorekeep/internal/edge/http/contentapi"
	"github.com/lorekeep/lorekeep/internal/edge/http/fileapi"
	"github.com/lorekeep/lorekeep/internal/edge/http/rest"
	"github.com/lorekeep/lorekeep/internal/edge/http/server"
	"github.com/lorekeep/lorekeep/internal/rules/authoring/editorschema"
	"github.com/lorekeep/lorekeep/web"
)

func (a *App) routes(edge *server.Server) http.Handler {
	_, rules := graph.Schema()
	api := server.Endpoint{Executor: edge.NewExecutor(metered.Wrap(a.resolver().Executable(), &a.Lists), rules), Basis: a.basis}
	mux := http.NewServeMux()
	mux.Handle("/", web.Handler())
	if a.config.Demo {
		page := http.StripPrefix(DemoPagePath, web.BuildHandler(examples.Web))
		mux.Handle(DemoPagePath+"/{$}", page)
		mux.Handle(DemoPagePath+"/assets/", page)
	}
	mux.Handle("/graphql", edge.GraphQL(func(context.Context, *http.Request) (server.Endpoint, error) { return api, nil }))
	mux.Handle(contentapi.Route, contentapi.Handler(edge, a.Publishing, a.Drafts, a.Assets, a.config.Server.Limits))
	mux.Handle(contentapi.DownloadRoute, readOnly(contentapi.DownloadHandler(edge, a.Publishing)))
	mux.Handle(fileapi.Route, readOnly(fileapi.Handler(edge, a.Assets)))
	mux.Handle(blobapi.Route, blobapi.Handler(edge, a.Blobs))
	mux.Handle(blobapi.SourcesRoute, blobapi.SourcesHandler(edge, a.Publishing))
	readRoutes := rest.New(edge, a.Publishing, a.History, a.config.Server.Limits, a.config.Log)
	mux.Handle(rest.Prefix, readRoutes)
	mux.Handle(rest.SchemaRoute, readRoutes)
	mux.Handle(editorschema.Route+"{$}", readOnly(http.HandlerFunc(serveEditorSchema)))
	mux.Handle(editorschema.Route+"{file}", readOnly(http.HandlerFunc(serveEditorSchema)))

	mux.Handle("/healthz", readOnly(server.Probe(func(context.Context) error { return nil })))
	mux.Handle("/readyz", readOnly(server.Probe(a.ready)))
	mux.Handle("/metrics", readOnly(edge.Metrics()))
	return mux
}

// readOnly stands in for a GET pattern, which would leave other methods to the dashboard's 404.
func readOnly(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Method != http.MethodGet && r.Method != http.MethodHead {
			w.Header().Set("Allow", "GET, HEAD")
			http.Error(w, "use GET", http.StatusMethodNotAllowed)
			return
		}
		next.ServeHTTP(w, r)
	})
}

// basis names the state of all content on this server.
func (a *App) basis(ctx context.Context) server.Basis {
	return server.Basis{Releases: a.Publishing.Channels(ctx).Generation, Library: a.Library.Index().Stamp}
}

package contentapi

import (
	"context"

	"github.com/99designs/gqlgen/graphql"
	"github.com/vektah/gqlparser/v2/ast"

	"github.com/lorekeep/lorekeep/graph/request"
	"github.com/lorekeep/lorekeep/internal/edge/http/server"
	"github.com/lorekeep/lorekeep/internal/rules/content/content"
	"github.com/lorekeep/lorekeep/internal/rules/typedschema/typedschema"
	"github.com/lorekeep/lorekeep/internal/service/assets"
)

// executable presents a typed schema to gqlgen's executor.
type executable struct {
	schema   *typedschema.Schema
	snapshot *content.Snapshot
	files    *assets.Service
	pageSize int
}

func (e executable) Schema() *ast.Schema { return e.schema.AST() }

// Complexity is unused: the server estimates every schema's queries by the same rule.
func (executable) Complexity(context.Context, string, string, int, map[string]any) (int, bool) {
	return 0, false
}

func (e executable) Exec(context.Context) graphql.ResponseHandler {
	answered := false
	return func(ctx context.Context) *graphql.Response {
		if answered {
			return nil
		}
		answered = true
		operation := graphql.GetOperationContext(ctx)
		result := e.schema.Execute(typedschema.Request{
			Query: operation.RawQuery, Operation: operation.Operation, Variables: operation.Variables,
			Languages: request.Preference(ctx, nil), SourceLocale: server.BasisOf(ctx).SourceLocale,
			PageSize: e.pageSize, Counter: request.Counter(ctx),
			AssetURL: e.assetURLs(ctx),
		})
		server.OnSent(ctx, result.Release)
		if request.Stopped(ctx) {
			// The server reports the counter's error.
			return &graphql.Response{}
		}
		for _, err := range result.Errors {
			graphql.AddError(ctx, err)
		}
		return &graphql.Response{Data: result.Data}
	}
}

// assetURLs costs a query that asks for no address next to nothing.
func (e executable) assetURLs(ctx context.Context) func(*content.Asset) string {
	var urlOf func(*content.Asset) string
	return func(asset *content.Asset) string {
		if urlOf == nil {
			urlOf = e.files.URLs(ctx, e.snapshot, func() { request.MarkUncacheable(ctx) })
		}
		return urlOf(asset)
	}
}

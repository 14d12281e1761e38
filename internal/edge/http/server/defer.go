package server

import (
	"context"
	"slices"

	"github.com/99designs/gqlgen/graphql"
	"github.com/vektah/gqlparser/v2/ast"
)

// deferInliner removes @defer from each document, so that the deferred fields are in the one response,
// as the directive allows. It wraps the cache of documents, because Add is the only moment at which
// gqlgen has validated a document and no request is using it yet.
type deferInliner struct {
	graphql.Cache[*ast.QueryDocument]
}

func (c deferInliner) Add(ctx context.Context, query string, document *ast.QueryDocument) {
	for _, operation := range document.Operations {
		removeDefer(operation.SelectionSet)
	}
	for _, fragment := range document.Fragments {
		removeDefer(fragment.SelectionSet)
	}
	c.Cache.Add(ctx, query, document)
}

func removeDefer(set ast.SelectionSet) {
	isDefer := func(directive *ast.Directive) bool { return directive.Name == "defer" }
	for _, selection := range set {
		switch selection := selection.(type) {
		case *ast.Field:
			removeDefer(selection.SelectionSet)
		case *ast.InlineFragment:
			selection.Directives = slices.DeleteFunc(selection.Directives, isDefer)
			removeDefer(selection.SelectionSet)
		case *ast.FragmentSpread:
			selection.Directives = slices.DeleteFunc(selection.Directives, isDefer)
		}
	}
}

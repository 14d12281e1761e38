package server

import (
	"github.com/99designs/gqlgen/graphql"
	"github.com/vektah/gqlparser/v2/ast"
)

// verdict says how far an operation's answer may be reused.
type verdict struct {
	// content is set if the answer follows from releases and the library alone.
	content bool
	// pinned is set if revisions named by their hash decide all of it.
	pinned bool
	// effects are what its resolvers want done again for each reader.
	effects []func()
	// release, if set, gives back the memory of the response's data.
	release func()
}

const verdictName = "verdict"

func setVerdict(operation *graphql.OperationContext, v verdict) {
	operation.Stats.SetExtension(verdictName, &v)
}

// verdictOf allows no reuse for an operation that was refused.
func verdictOf(operation *graphql.OperationContext) *verdict {
	if v, ok := operation.Stats.GetExtension(verdictName).(*verdict); ok {
		return v
	}
	return &verdict{}
}

// OnSent has release called once the response's data is no longer needed. For a stream it is not called.
func OnSent(operation *graphql.OperationContext, release func()) {
	verdictOf(operation).release = release
}

// pinning follows whether an operation selects only within revisions that it names.
type pinning struct{ named, strayed bool }

func (p *pinning) holds() bool { return p.named && !p.strayed }

// see needs to know only the way to a revision, because nothing within one leads back out.
func (p *pinning) see(field *ast.Field, variables map[string]any) {
	switch parent := field.ObjectDefinition.Name; {
	case field.Name == "__typename":
	case parent == "Query":
		p.strayed = p.strayed || field.Name != "setting"
	case parent == "Setting" && field.Name == "revision" && field.ArgumentMap(variables)["hash"] != nil:
		p.named = true
	case parent == "Setting":
		p.strayed = p.strayed || field.Name != "id" && field.Name != "key" && field.Name != "channel"
	case field.Name == "sourceLocale":
		// A release sets it, outside the hash.
		p.strayed = true
	}
}

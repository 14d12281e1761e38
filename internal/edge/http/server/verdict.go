package server

import (
	"github.com/99designs/gqlgen/graphql"

	"github.com/lorekeep/lorekeep/internal/edge/http/querycheck"
)

// verdict says how far an operation's answer may be reused.
type verdict struct {
	querycheck.Reuse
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

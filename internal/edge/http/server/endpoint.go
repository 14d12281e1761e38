package server

import (
	"net/http"

	"github.com/lorekeep/lorekeep/internal/edge/http/querycheck"

	"github.com/99designs/gqlgen/graphql"
	"github.com/99designs/gqlgen/graphql/handler"
	"github.com/99designs/gqlgen/graphql/handler/extension"

	"github.com/lorekeep/lorekeep/graph"
)

// Endpoint serves a schema with the shared transports, limits and errors. Nil
// rules mean that the whole schema is content. It belongs behind Guard.
func (s *Server) Endpoint(schema graphql.ExecutableSchema, rules graph.Rules, basis BasisFunc) http.Handler {
	h := handler.New(schema)
	h.AddTransport(socketTransport{s})
	h.AddTransport(httpTransport{s, basis})
	h.SetErrorPresenter(s.presentFirst)
	h.SetRecoverFunc(recovered)
	h.SetParserTokenLimit(s.config.Limits.QueryTokens)
	documents := newDocumentCache()
	h.SetQueryCache(documents)
	h.SetValidationRulesFn(querycheck.ValidationRules)
	h.Use(extension.Introspection{})
	h.Use(extension.AutomaticPersistedQuery{Cache: s.persisted})
	h.Use(querycheck.ValidationLimit{Tokens: s.config.Limits.QueryTokens, Validated: documents})
	h.Use(&gate{server: s, schema: schema.Schema(), rules: rules})
	return h
}

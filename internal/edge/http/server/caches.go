package server

import (
	"context"

	"github.com/vektah/gqlparser/v2/ast"

	"github.com/lorekeep/lorekeep/internal/lib/cache"
)

// Both are in bytes of query text. gqlgen's own cache counts entries, which
// would let a few large queries hold any amount of memory.
const (
	persistedQueryBytes = 16 << 20
	documentBytes       = 1 << 20
)

// textCache adapts a cache bounded in bytes to gqlgen.
type textCache[T any] struct{ cache cache.Cache[string, T] }

func (c *textCache[T]) Get(_ context.Context, key string) (T, bool) { return c.cache.Get(key) }
func (c *textCache[T]) Add(_ context.Context, key string, value T)  { c.cache.Set(key, value) }

type persistedQueries = textCache[string]

func newPersistedQueries() *persistedQueries {
	return &persistedQueries{cache.Sized(persistedQueryBytes, func(hash, query string) int { return len(hash) + len(query) })}
}

func newDocumentCache() *textCache[*ast.QueryDocument] {
	return &textCache[*ast.QueryDocument]{cache.Sized(documentBytes, func(query string, _ *ast.QueryDocument) int { return len(query) })}
}

package server

import (
	"context"

	"github.com/maypok86/otter/v2"
	"github.com/vektah/gqlparser/v2/ast"
)

// Both are in bytes of query text. gqlgen's own cache counts entries, which
// would let a few large queries hold any amount of memory.
const (
	persistedQueryBytes = 16 << 20
	documentBytes       = 1 << 20
)

// textCache adapts a cache bounded in bytes to gqlgen.
type textCache[T any] struct{ cache *otter.Cache[string, T] }

func (c *textCache[T]) Get(_ context.Context, key string) (T, bool) { return c.cache.GetIfPresent(key) }
func (c *textCache[T]) Add(_ context.Context, key string, value T)  { c.cache.Set(key, value) }

type persistedQueries = textCache[string]

func newPersistedQueries() *persistedQueries {
	return &persistedQueries{otter.Must(&otter.Options[string, string]{
		MaximumWeight: persistedQueryBytes,
		Weigher:       func(hash, query string) uint32 { return uint32(len(hash) + len(query)) },
	})}
}

func newDocumentCache() *textCache[*ast.QueryDocument] {
	return &textCache[*ast.QueryDocument]{otter.Must(&otter.Options[string, *ast.QueryDocument]{
		MaximumWeight: documentBytes,
		Weigher:       func(query string, _ *ast.QueryDocument) uint32 { return uint32(len(query)) },
	})}
}

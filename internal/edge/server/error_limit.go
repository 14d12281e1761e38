package server

import (
	"context"
	"sync/atomic"

	"github.com/vektah/gqlparser/v2/gqlerror"
)

// maxErrors bounds a response's errors. One bad argument in a list is an error for each entry.
const maxErrors = 100

type errorCountKey struct{}

func countingErrors(ctx context.Context) context.Context {
	return context.WithValue(ctx, errorCountKey{}, new(atomic.Int32))
}

// presentFirst is present for the first maxErrors of a response, and drops the rest.
func (s *Server) presentFirst(ctx context.Context, err error) *gqlerror.Error {
	if count, ok := ctx.Value(errorCountKey{}).(*atomic.Int32); ok && count.Add(1) > maxErrors {
		return nil
	}
	return s.present(ctx, err)
}

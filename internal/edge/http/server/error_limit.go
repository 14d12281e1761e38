package server

import (
	"context"
	"sync/atomic"

	"github.com/lorekeep/lorekeep/internal/edge/http/querycheck"

	"github.com/vektah/gqlparser/v2/gqlerror"
)

type errorCountKey struct{}

func countingErrors(ctx context.Context) context.Context {
	return context.WithValue(ctx, errorCountKey{}, new(atomic.Int32))
}

// presentFirst drops all but the first errors of a response. One bad argument in a list is an error for each entry.
func (s *Server) presentFirst(ctx context.Context, err error) *gqlerror.Error {
	if count, ok := ctx.Value(errorCountKey{}).(*atomic.Int32); ok && count.Add(1) > querycheck.MaxErrors {
		return nil
	}
	return s.present(ctx, err)
}

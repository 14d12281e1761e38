package db

import (
	"context"
	"errors"
)

// errComputeFirst ends an attempt of a session that needs a value which Outside has yet to compute.
var errComputeFirst = errors.New("the session must run again once a value has been computed outside it")

// outside holds the values that are computed between the attempts of one Read or Write.
type outside struct {
	values map[string]any
	// wanted computes the value that the latest attempt lacked, or is nil.
	wanted func(context.Context) error
}

// Outside returns a value that is too slow to compute under the session's locks. On the first call for a key it
// fails, and the caller must return that error. The session is then rolled back, compute runs with
// no lock held, and the session's function runs again, in which this call returns the value.
func Outside[T any](s *Session, key string, compute func(context.Context) (T, error)) (T, error) {
	value, known := s.outside.values[key].(T)
	if known {
		return value, nil
	}
	s.outside.wanted = func(ctx context.Context) error {
		computed, err := compute(ctx)
		Provide(s, key, computed)
		return err
	}
	return value, errComputeFirst
}

// Provide gives Outside the value for a key, so that it need not be computed.
func Provide[T any](s *Session, key string, value T) {
	if s.outside.values == nil {
		s.outside.values = map[string]any{}
	}
	s.outside.values[key] = value
}

// run is use for a session's function. It runs the function again for as long as it lacks a value from Outside.
func (d *DB) run(ctx context.Context, name string, attempt func(context.Context, *outside) error) error {
	o := &outside{}
	for {
		err := d.use(ctx, name, func(ctx context.Context) error { return attempt(ctx, o) })
		compute := o.wanted
		if compute == nil || err == nil {
			return err
		}
		o.wanted = nil
		if err := compute(ctx); err != nil {
			return err
		}
	}
}

package rig

import (
	"context"
	"os"
	"path/filepath"
)

// Launch is Serve for another program, which must answer /readyz at the
// address from which its arguments are made.
func Launch(ctx context.Context, program, dir string, arguments func(address string) []string) (*Server, error) {
	address, err := freeAddress()
	if err != nil {
		return nil, err
	}
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return nil, err
	}
	s := &Server{URL: "http://" + address, Log: filepath.Join(dir, "serve.log"), binary: program, arguments: arguments(address)}
	return s, s.Start(ctx)
}

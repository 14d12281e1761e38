// Package rig starts a built lorekeep on loopback for the tools, and talks to it.
package rig

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"
)

const startTimeout = time.Minute

// AdminKey is the admin key of every server that this process starts.
var AdminKey = "lk_" + rand.Text() + rand.Text()

// Server is one `lorekeep serve`. It keeps its URL when it is started again.
// Start, Kill and Stop are for one goroutine at a time.
type Server struct {
	// URL is where it listens, such as http://127.0.0.1:40123.
	URL string
	// Log is the file that collects its output.
	Log string

	binary    string
	arguments []string
	process   *os.Process
	exited    chan struct{}
}

// Serve starts a server with its data in dir and waits until it is ready.
// It is killed when ctx ends.
func Serve(ctx context.Context, binary, dir string, flags ...string) (*Server, error) {
	return Launch(ctx, binary, dir, func(address string) []string {
		return append([]string{"serve", "--listen", address, "--data-dir", dir, "--admin-key", AdminKey}, flags...)
	})
}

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

func freeAddress() (string, error) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return "", err
	}
	return listener.Addr().String(), listener.Close()
}

// Start starts a server that was killed or stopped, and waits until it is ready.
func (s *Server) Start(ctx context.Context) error {
	log, err := os.OpenFile(s.Log, os.O_CREATE|os.O_APPEND|os.O_WRONLY, 0o600)
	if err != nil {
		return err
	}
	defer log.Close()
	cmd := s.command(ctx, s.arguments)
	cmd.Stdout, cmd.Stderr = log, log
	if err := cmd.Start(); err != nil {
		return err
	}
	exited := make(chan struct{})
	s.process, s.exited = cmd.Process, exited
	go func() {
		defer close(exited)
		_ = cmd.Wait() // A killed server's status says nothing.
	}()
	if err := s.AwaitReady(ctx); err != nil {
		s.Kill()
		return err
	}
	return nil
}

// AwaitReady waits until /readyz answers 200.
func (s *Server) AwaitReady(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, startTimeout)
	defer cancel()
	for !s.ready(ctx) {
		select {
		case <-s.exited:
			output, _ := os.ReadFile(s.Log)
			return fmt.Errorf("the server exited: %s", output[max(0, len(output)-2000):])
		case <-ctx.Done():
			return fmt.Errorf("the server did not become ready: %w", ctx.Err())
		case <-time.After(10 * time.Millisecond):
		}
	}
	return nil
}

func (s *Server) ready(ctx context.Context) bool {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, s.URL+"/readyz", nil)
	if err != nil {
		return false
	}
	response, err := HTTP.Do(request)
	if err != nil {
		return false
	}
	defer response.Body.Close()
	return response.StatusCode == http.StatusOK
}

// PID is the id of the server's process.
func (s *Server) PID() int { return s.process.Pid }

// Kill ends the server at once, with no chance to clean up.
func (s *Server) Kill() { s.signal(os.Kill) }

// Stop lets the server drain, and waits for it.
func (s *Server) Stop() { s.signal(os.Interrupt) }

func (s *Server) signal(signal os.Signal) {
	_ = s.process.Signal(signal) // It fails only if the process has ended.
	<-s.exited
}

// Run runs a command such as `publish` against the server as its admin, and returns the standard output.
func (s *Server) Run(ctx context.Context, arguments ...string) (string, error) {
	cmd := s.command(ctx, arguments)
	cmd.Env = append(cmd.Env, "LOREKEEP_URL="+s.URL, "LOREKEEP_KEY="+AdminKey)
	output, err := cmd.Output()
	if exit := new(exec.ExitError); errors.As(err, &exit) {
		err = fmt.Errorf("lorekeep %s: %w: %s%s", arguments[0], err, output, exit.Stderr)
	}
	return string(output), err
}

// command drops the user's own LOREKEEP_ variables, which might name a real database.
func (s *Server) command(ctx context.Context, arguments []string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, s.binary, arguments...)
	for _, variable := range os.Environ() {
		if !strings.HasPrefix(variable, "LOREKEEP_") {
			cmd.Env = append(cmd.Env, variable)
		}
	}
	return cmd
}

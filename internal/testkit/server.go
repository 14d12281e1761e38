// Package testkit starts the whole program for a test, with the production
// wiring, on a free port and a database of its own.
package testkit

import (
	"bytes"
	"log/slog"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/lorekeep/lorekeep/db"
	"github.com/lorekeep/lorekeep/db/dbtest"
	"github.com/lorekeep/lorekeep/internal/edge/app"
	"github.com/lorekeep/lorekeep/internal/edge/cli/root"
)

// AdminKey is the first key of every test server.
const AdminKey = "test-admin-key-0123456789"

// Patience is how long a test waits for something that should happen at once.
const Patience = 30 * time.Second

// Option changes a server's configuration.
type Option func(*app.Config)

// Server is a running Lorekeep.
type Server struct {
	*app.App
	// Admin holds the admin key, and Anyone no credential.
	Admin, Anyone Client
	Clock         *Clock

	t      testing.TB
	config app.Config
	http   *http.Client
}

// Each runs a test against a new server on each database, in parallel with other tests.
func Each(t *testing.T, test func(t *testing.T, s *Server), options ...Option) {
	t.Helper()
	t.Parallel()
	dbtest.Each(t, func(t *testing.T, database db.Config) { test(t, Start(t, database, options...)) })
}

// Start runs a server until the test ends. It has no rate limit, and its clock moves only when the test moves it.
func Start(t testing.TB, database db.Config, options ...Option) *Server {
	t.Helper()
	clock := NewClock(time.Date(2030, time.January, 7, 12, 0, 0, 0, time.UTC))
	config := app.DefaultConfig()
	config.Listen, config.AdminKey, config.Database, config.Now = "127.0.0.1:0", AdminKey, database, clock.Now
	config.Server.Limits.Rate, config.DatabaseTimeout = 0, Patience
	config.Log = slog.New(slog.NewTextHandler(t.Output(), &slog.HandlerOptions{Level: slog.LevelWarn}))
	return launch(t, config, clock, options)
}

func launch(t testing.TB, config app.Config, clock *Clock, options []Option) *Server {
	t.Helper()
	for _, option := range options {
		option(&config)
	}
	s := &Server{Clock: clock, t: t, config: config, http: &http.Client{Transport: &http.Transport{MaxIdleConnsPerHost: 100}}}
	s.Admin, s.Anyone = s.With(AdminKey), s.With("")
	s.start()
	t.Cleanup(s.Stop)
	return s
}

func (s *Server) start() {
	s.t.Helper()
	var err error
	s.App, err = app.Start(s.t.Context(), s.config)
	require.NoError(s.t, err)
}

// DataDir returns the server's data folder.
func (s *Server) DataDir() string { return s.config.Database.DataDir }

// Stop shuts the server down, if it is running.
func (s *Server) Stop() {
	if s.App != nil {
		s.http.CloseIdleConnections()
		running := s.App
		s.App = nil
		require.NoError(s.t, running.Close())
	}
}

// Restart starts the server afresh on the same database. Its clients follow it.
func (s *Server) Restart(options ...Option) {
	s.t.Helper()
	s.Stop()
	for _, option := range options {
		option(&s.config)
	}
	s.start()
}

// Peer starts another server with the same clock and database, which must be PostgreSQL.
func (s *Server) Peer(options ...Option) *Server {
	s.t.Helper()
	return launch(s.t, s.config, s.Clock, options)
}

// Result is what a command printed, and its exit status.
type Result struct {
	Stdout, Stderr string
	Status         int
}

// Run runs a command line that needs no server.
func Run(t testing.TB, args ...string) Result { return run(t, nil, args) }

// Run runs a command line against the server, as the admin.
func (s *Server) Run(args ...string) Result {
	return run(s.t, map[string]string{"LOREKEEP_URL": s.URL, "LOREKEEP_KEY": AdminKey}, args)
}

func run(t testing.TB, environment map[string]string, args []string) Result {
	var stdout, stderr bytes.Buffer
	status := root.Run(t.Context(), root.Process{
		Args: args, Stdin: strings.NewReader(""), Stdout: &stdout, Stderr: &stderr,
		LookupEnv: func(name string) (string, bool) {
			value, ok := environment[name]
			return value, ok
		},
	})
	return Result{stdout.String(), stderr.String(), status}
}

// Clock moves only when a test moves it.
type Clock struct{ micros atomic.Int64 }

// NewClock returns a clock that shows now.
func NewClock(now time.Time) *Clock {
	clock := &Clock{}
	clock.Set(now)
	return clock
}

// Now is a model.Clock.
func (c *Clock) Now() time.Time { return time.UnixMicro(c.micros.Load()).UTC() }

// Set moves the clock to an instant.
func (c *Clock) Set(now time.Time) { c.micros.Store(now.UnixMicro()) }

// Advance moves the clock forward.
func (c *Clock) Advance(by time.Duration) { c.micros.Add(by.Microseconds()) }

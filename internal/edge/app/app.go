package app

import (
	"context"
	"errors"
	"log/slog"
	"net"
	"net/http"
	"sync"
	"time"

	"github.com/lorekeep/lorekeep/db"
	"github.com/lorekeep/lorekeep/internal/edge/server"
	"github.com/lorekeep/lorekeep/model"
)

const (
	readHeaderTimeout = 10 * time.Second
	idleTimeout       = 2 * time.Minute
	// drainTimeout is how long requests in flight get to finish at shutdown.
	drainTimeout = 20 * time.Second
)

// App is a running server.
type App struct {
	// URL is where it listens, such as http://127.0.0.1:4400.
	URL string
	Services

	config Config
	http   *http.Server
	failed chan error

	// workers outlives the requests, which may be waiting for one.
	workers     context.Context
	stopWorkers context.CancelFunc
	working     sync.WaitGroup
}

// Start opens the database and serves until Close. ctx bounds only the start.
func Start(ctx context.Context, config Config) (*App, error) {
	// The port comes first, so that a second start changes nothing before it fails.
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", config.Listen)
	if err != nil {
		return nil, model.Errorf(model.Unavailable, "cannot listen on %s; stop what is using it, or choose another address with --listen: %v", config.Listen, err)
	}
	a := &App{URL: urlOf(listener), config: config, failed: make(chan error, 1)}
	a.workers, a.stopWorkers = context.WithCancel(context.WithoutCancel(ctx))
	if err := a.prepare(ctx); err != nil {
		return nil, errors.Join(err, listener.Close(), a.release())
	}

	edge := server.New(config.Server, config.Log, config.Now, a.Access, a.Publishing)
	a.http = &http.Server{
		Handler: a.routes(edge), ReadHeaderTimeout: readHeaderTimeout, IdleTimeout: idleTimeout,
		ErrorLog: slog.NewLogLogger(config.Log.Handler(), slog.LevelWarn),
	}
	a.http.RegisterOnShutdown(edge.EndStreams)
	go func() { a.failed <- a.http.Serve(listener) }()
	return a, nil
}

func (a *App) prepare(ctx context.Context) (err error) {
	if a.Database, err = db.Open(ctx, a.config.Database); err != nil {
		return err
	}
	if err := a.startServices(ctx); err != nil {
		return err
	}
	// Only now, because a release that is overdue must meet every service's hook.
	a.background(func(ctx context.Context) { a.Publishing.RunSchedule(ctx, a.config.Log) })
	if err := a.ensureAdminKey(ctx); err != nil {
		return err
	}
	if a.config.Demo {
		return a.loadDemo(ctx)
	}
	return nil
}

// background runs a worker until the app closes.
func (a *App) background(work func(context.Context)) { a.working.Go(func() { work(a.workers) }) }

// Failed delivers the error that stopped the server from listening.
func (a *App) Failed() <-chan error { return a.failed }

// Close lets requests in flight finish, then stops everything.
func (a *App) Close() error {
	ctx, cancel := context.WithTimeout(context.Background(), drainTimeout)
	defer cancel()
	err := a.http.Shutdown(ctx)
	return errors.Join(err, a.http.Close(), a.release())
}

func (a *App) release() error {
	a.stopWorkers()
	a.working.Wait()
	if a.Database == nil {
		return nil
	}
	return a.Database.Close()
}

func urlOf(listener net.Listener) string {
	address := *listener.Addr().(*net.TCPAddr)
	if address.IP.IsUnspecified() {
		address.IP = net.IPv4(127, 0, 0, 1)
	}
	return "http://" + address.String()
}

package app

import (
	"context"
	"crypto/tls"
	"errors"
	"log/slog"
	"net"
	"net/http"
	"sync"
	"sync/atomic"
	"time"

	"github.com/lorekeep/lorekeep/db"
	"github.com/lorekeep/lorekeep/graph/direct"
	"github.com/lorekeep/lorekeep/internal/edge/http/server"
	"github.com/lorekeep/lorekeep/internal/edge/http/trust"
	"github.com/lorekeep/lorekeep/internal/edge/telemetry"
	"github.com/lorekeep/lorekeep/model"
)

const (
	idleTimeout = 2 * time.Minute
	// drainTimeout is how long requests in flight get to finish at shutdown.
	drainTimeout = 20 * time.Second
)

// App is a running server.
type App struct {
	// URL is where it listens, such as http://127.0.0.1:4400.
	URL string
	Services
	// Lists writes the long lists of the main API.
	Lists direct.Writer

	config   Config
	http     *http.Server
	edge     *server.Server
	failed   chan error
	draining atomic.Bool

	// workers is the context of the background workers. It ends after the requests, which may be waiting for a worker.
	workers     context.Context
	stopWorkers context.CancelFunc
	working     sync.WaitGroup
}

// Start opens the database and serves until Close. ctx bounds only the start.
func Start(ctx context.Context, config Config) (*App, error) {
	config = config.completed()
	secure, err := config.tlsConfig()
	if err != nil {
		return nil, err
	}
	// The port is opened first, so that a second start changes nothing before it fails.
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", config.Listen)
	if err != nil {
		return nil, model.Errorf(model.Unavailable, "cannot listen on %s; stop what is using it, or choose another address with --listen: %v",
			config.Listen, err)
	}
	a := &App{URL: urlOf(listener, secure != nil), config: config, failed: make(chan error, 1)}
	a.workers, a.stopWorkers = context.WithCancel(context.WithoutCancel(ctx))
	if err := a.prepare(ctx); err != nil {
		return nil, errors.Join(err, listener.Close(), a.closeServices())
	}
	a.serve(listener, secure)
	return a, nil
}

// completed fills in what follows from the operator's choices.
func (c Config) completed() Config {
	if c.Server.MetricsFrom == nil && !c.Access.Private {
		c.Server.MetricsFrom = trust.Loopback()
	}
	c.Log = telemetry.Logger(c.Log, server.RequestID)
	c.Access.Outbound, c.Access.Log = c.Outbound, c.Log
	c.Server.Metrics = telemetry.NewMetrics(c.Version)
	return c
}

func (a *App) serve(listener net.Listener, secure *tls.Config) {
	c := a.config
	a.edge = server.New(c.Server, c.Log, c.Now, a.Access, a.Publishing)
	unused := &unusedConnections{}
	a.http = &http.Server{
		Handler: a.edge.Middleware(a.routes(a.edge)), TLSConfig: secure, ConnState: unused.track,
		ReadTimeout: c.Server.ReadTimeout, IdleTimeout: idleTimeout,
		ErrorLog: slog.NewLogLogger(c.Log.Handler(), slog.LevelWarn),
	}
	a.http.RegisterOnShutdown(a.edge.EndStreams)
	a.http.RegisterOnShutdown(unused.close)
	go func() {
		if secure != nil {
			a.failed <- a.http.ServeTLS(listener, "", "")
		} else {
			a.failed <- a.http.Serve(server.JoinWrites(a.http, listener))
		}
	}()
}

func (a *App) prepare(ctx context.Context) (err error) {
	a.config.Server.Tracer, err = telemetry.NewTracer(a.config.Traces, a.config.Version, a.config.Log)
	if err != nil {
		return err
	}
	a.Database, err = db.Open(ctx, a.config.Database)
	if err != nil {
		return err
	}
	a.background(a.watchDatabase)
	a.background(a.watchStorage)
	a.warnOfOtherReaders(ctx)
	if err := a.startServices(ctx); err != nil {
		return err
	}
	a.measureState(a.config.Server.Metrics)
	a.preload(ctx)
	// This starts after the hooks are added, because a release that is overdue must run them too.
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
	a.draining.Store(true)
	time.Sleep(a.config.DrainDelay)
	ctx, cancel := context.WithTimeout(context.Background(), drainTimeout)
	defer cancel()
	err := a.http.Shutdown(ctx)
	if errors.Is(err, context.DeadlineExceeded) {
		err = model.Errorf(model.Unavailable, "some requests were cut off, after %s to finish", drainTimeout)
	}
	err = errors.Join(err, a.http.Close())
	a.edge.AwaitSockets(ctx)
	return errors.Join(err, a.closeServices())
}

func (a *App) closeServices() error {
	a.stopWorkers()
	a.working.Wait()
	if tracer := a.config.Server.Tracer; tracer != nil {
		tracer.Close()
	}
	if a.Database == nil {
		return nil
	}
	return a.Database.Close()
}

package db

import (
	"context"
	"database/sql"
	"errors"
	"strings"
	"time"

	"github.com/jackc/pgx/v5/pgconn"
	"go.opentelemetry.io/otel/trace"
)

const (
	// DefaultTimeout is how long PostgreSQL may be silent before it counts as down.
	DefaultTimeout = 5 * time.Second

	// checksPerTimeout is how often the watch asks, within one timeout.
	checksPerTimeout = 5
	// recheckPause is the time between attempts to reach a database that is down.
	recheckPause = 100 * time.Millisecond
)

// ErrOutage is the cause of a session that failed in an outage that Watch has reported.
var ErrOutage = errors.New("the database is known to be down")

// Watch keeps asking PostgreSQL whether it is up, on a connection of its own,
// until ctx ends. When no answer comes within timeout, every session in progress ends
// as UNAVAILABLE, and so does each new one, at once, until one comes again. So a
// hung database blocks no request for long, and a slow statement is never cut short.
//
// report is given the reason when an outage begins, and nil when it ends.
func (d *DB) Watch(ctx context.Context, timeout time.Duration, report func(error)) {
	if !d.Shared() {
		return
	}
	pinger := &pinger{config: &d.postgres.Config, timeout: timeout}
	defer pinger.disconnect()
	for {
		reachable, markUnreachable := context.WithCancel(context.Background())
		d.reachable.Store(&reachable)
		err := pinger.until(ctx, min(timeout/checksPerTimeout, time.Second), func(err error) bool { return err != nil })
		if ctx.Err() != nil {
			// Writes that are in progress at a shutdown get one more timeout to finish.
			time.AfterFunc(timeout, markUnreachable)
			return
		}
		report(err)
		markUnreachable()
		_ = pinger.until(ctx, recheckPause, func(err error) bool { return err == nil })
		if ctx.Err() != nil {
			return
		}
		// The idle connections may lead to a server that is gone, and would hang.
		d.pool.SetMaxIdleConns(0)
		d.pool.SetMaxIdleConns(d.pool.Stats().MaxOpenConnections)
		report(nil)
	}
}

// Reachable reports false during an outage that Watch has found.
func (d *DB) Reachable() bool {
	reachable := d.reachable.Load()
	return reachable == nil || (*reachable).Err() == nil
}

// Stats describes the pool that writes, which on PostgreSQL is the only one.
func (d *DB) Stats() sql.DBStats { return d.pool.Stats() }

// use runs work with a context that an outage ends, and gives its error a code.
func (d *DB) use(ctx context.Context, name string, work func(context.Context) error) error {
	if parent := trace.SpanFromContext(ctx); parent.IsRecording() {
		_, span := parent.TracerProvider().Tracer("lorekeep").Start(ctx, name, trace.WithSpanKind(trace.SpanKindClient))
		defer span.End()
	}
	reachable := d.reachable.Load()
	if reachable == nil {
		return translate(work(ctx))
	}
	if (*reachable).Err() != nil {
		return unavailable(ErrOutage)
	}
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	defer context.AfterFunc(*reachable, cancel)()
	err := work(ctx)
	if err != nil && (*reachable).Err() != nil && isUnavailable(err) {
		return unavailable(ErrOutage)
	}
	return translate(err)
}

// pinger checks that PostgreSQL answers.
type pinger struct {
	config  *pgconn.Config
	timeout time.Duration
	conn    *pgconn.PgConn
}

// until checks after each pause, and returns the first outcome that is wanted.
func (p *pinger) until(ctx context.Context, pause time.Duration, wanted func(error) bool) error {
	for {
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(pause):
		}
		if err := p.check(ctx); wanted(err) {
			return err
		}
	}
}

func (p *pinger) check(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, p.timeout)
	defer cancel()
	// One broken connection is no outage, if there is time to make another.
	if p.conn != nil && p.conn.Ping(ctx) == nil {
		return nil
	}
	p.disconnect()
	var err error
	p.conn, err = pgconn.ConnectConfig(ctx, p.config)
	if err == nil {
		// A pooler lets a client in even when it has no server.
		return p.conn.Ping(ctx)
	}
	const outOfResources = "53"
	if refusal, ok := errors.AsType[*pgconn.PgError](err); ok && strings.HasPrefix(refusal.Code, outOfResources) {
		// PostgreSQL refuses new connections, but still serves the open ones.
		return nil
	}
	return err
}

func (p *pinger) disconnect() {
	if p.conn != nil {
		ctx, cancel := context.WithTimeout(context.Background(), recheckPause)
		defer cancel()
		_ = p.conn.Close(ctx)
		p.conn = nil
	}
}

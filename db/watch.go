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

// ErrUnavailable is the state of a database that does not answer.
var ErrUnavailable = errors.New("the database is unavailable")

// Watch keeps asking PostgreSQL whether it is up and accepts writes, on a connection of its own,
// until ctx ends. When no answer comes within timeout, every session in progress ends
// as UNAVAILABLE, and so does each new one, at once, until one comes again. So a
// hung database blocks no request for long, and a slow statement is never cut short.
//
// report is given the reason when an outage begins, and nil when it ends.
func (d *DB) Watch(ctx context.Context, timeout time.Duration, report func(error)) {
	if !d.Shared() {
		return
	}
	pinger := &pinger{database: d.connection, timeout: timeout}
	defer pinger.disconnect()
	for {
		reachable, markUnreachable := context.WithCancelCause(context.Background())
		d.reachable.Store(&reachable)
		err := pinger.until(ctx, min(timeout/checksPerTimeout, time.Second), func(err error) bool { return err != nil })
		if ctx.Err() != nil {
			// Writes that are in progress at a shutdown get one more timeout to finish.
			time.AfterFunc(timeout, func() { markUnreachable(nil) })
			return
		}
		report(err)
		markUnreachable(err)
		_ = pinger.until(ctx, recheckPause, func(err error) bool { return err == nil })
		if ctx.Err() != nil {
			return
		}
		// The connections may lead to a server that is gone, or is no longer the primary.
		d.replaceConnections()
		report(nil)
	}
}

// Fault says why writes are known to fail, in words that anyone may read. It is nil if they are not.
func (d *DB) Fault() error {
	if reachable := d.reachable.Load(); reachable != nil && (*reachable).Err() != nil {
		return outageState(*reachable)
	}
	if d.storageFailure.Load() != nil {
		return ErrStorage
	}
	return nil
}

// outageState tells the kind of an outage from the context that it ended.
func outageState(reachable context.Context) error {
	if errors.Is(context.Cause(reachable), ErrReadOnly) {
		return ErrReadOnly
	}
	return ErrUnavailable
}

// noteFailure acts on a failure that later sessions would meet too.
func (d *DB) noteFailure(err error) {
	switch {
	case err == nil:
	case isReadOnly(err):
		d.replaceConnections()
	case isStorageFailure(err):
		d.storageFailure.Store(new(err))
	}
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
		err := work(ctx)
		d.noteFailure(err)
		return translate(err)
	}
	if (*reachable).Err() != nil {
		return unavailable(outageState(*reachable), ErrOutage)
	}
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	defer context.AfterFunc(*reachable, cancel)()
	err := work(ctx)
	d.noteFailure(err)
	if err != nil && (*reachable).Err() != nil && isUnavailable(err) {
		return unavailable(outageState(*reachable), ErrOutage)
	}
	return translate(err)
}

// pinger checks that PostgreSQL answers and accepts writes.
type pinger struct {
	database *connection
	timeout  time.Duration
	conn     *pgconn.PgConn
	// replacements is the database's count when conn was made. The pinger reconnects whenever the pool does.
	replacements int64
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
	replacements := p.database.replacements.Load()
	if p.conn != nil && p.replacements == replacements {
		switch err := requireWritable(ctx, p.conn); {
		case err == nil:
			return nil
		case errors.Is(err, ErrReadOnly):
			// This is an outage even if a new connection would reach a new primary, because the other connections must move too.
			p.disconnect()
			return err
		}
	}
	// One broken connection is no outage, if there is time to make another.
	p.disconnect()
	var err error
	// Connecting runs requireWritable, which also finds a pooler that has no server.
	p.conn, err = pgconn.ConnectConfig(ctx, &p.database.postgres.Config)
	p.replacements = replacements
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

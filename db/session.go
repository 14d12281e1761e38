package db

import (
	"context"
	"errors"
	"math/rand/v2"
	"time"

	"gorm.io/gorm"
)

// maxAttempts bounds how often a transaction that lost a deadlock is run.
const maxAttempts = 4

// Session is the database as seen by one Read or Write. Its methods return the stores.
// Code that holds a Session must not start another: it could wait forever for
// the connection that it holds itself.
type Session struct {
	gorm *gorm.DB
	// builder is made by the first call of build.
	builder     *gorm.DB
	pipeline    *pipeline
	can         capabilities
	afterCommit []func()
	outside     *outside
}

// Read runs queries outside a transaction.
func (d *DB) Read(ctx context.Context, read func(*Session) error) error {
	return d.run(ctx, "database read", func(ctx context.Context, o *outside) error {
		session := d.session(ctx, d.reader, d.reader.ConnPool, o)
		return session.finish(read(session))
	})
}

// ReadConsistent runs queries that all see the database at one instant. If it is distributed, each node has an instant of its own.
func (d *DB) ReadConsistent(ctx context.Context, read func(*Session) error) error {
	return d.run(ctx, "database read", func(ctx context.Context, o *outside) error {
		_, err := d.inTransaction(ctx, readingOneInstant, o, read)
		return err
	})
}

// Write runs a transaction, which any error rolls back. After a deadlock, or a call of
// Outside, the function runs again, so it must change nothing outside the session.
func (d *DB) Write(ctx context.Context, write func(*Session) error) error {
	return d.run(ctx, "database write", func(ctx context.Context, o *outside) error { return d.transact(ctx, o, write) })
}

func (d *DB) transact(ctx context.Context, o *outside, write func(*Session) error) error {
	for attempt := 1; ; attempt++ {
		session, err := d.inTransaction(ctx, writing, o, write)
		if err == nil {
			for _, then := range session.afterCommit {
				then()
			}
			return nil
		}
		if attempt == maxAttempts || !isDeadlock(err) {
			return err
		}
		time.Sleep(rand.N(time.Duration(attempt) * 10 * time.Millisecond))
	}
}

// Query is Read for a function with a result.
func Query[T any](ctx context.Context, d *DB, read func(*Session) (T, error)) (T, error) {
	return withResult(ctx, d.Read, read)
}

// Transact is Write for a function with a result.
func Transact[T any](ctx context.Context, d *DB, write func(*Session) (T, error)) (T, error) {
	return withResult(ctx, d.Write, write)
}

func withResult[T any](
	ctx context.Context, run func(context.Context, func(*Session) error) error, work func(*Session) (T, error),
) (T, error) {
	var result, none T
	err := run(ctx, func(s *Session) (err error) {
		result, err = work(s)
		return err
	})
	if err != nil {
		return none, err
	}
	return result, nil
}

func (d *DB) session(ctx context.Context, handle *gorm.DB, target gorm.ConnPool, o *outside) *Session {
	p := &pipeline{ctx: ctx, target: target, batched: d.can.pipelining, observe: d.onStatement}
	handle = handle.WithContext(ctx)
	handle.Statement.ConnPool = p
	return &Session{gorm: handle, pipeline: p, can: d.can, outside: o}
}

// finish takes the result of the session's function, and sends the statements that still wait unless it is an error.
// The failure of a queued statement comes first, because it is the cause of whatever failed after it.
func (s *Session) finish(err error) error {
	if err == nil || s.pipeline.err != nil {
		return s.pipeline.send()
	}
	return err
}

// AfterCommit registers a function that runs only if the transaction commits, right afterwards.
func (s *Session) AfterCommit(then func()) { s.afterCommit = append(s.afterCommit, then) }

// Lock holds a named lock, across servers, until the transaction ends. On
// SQLite it does nothing, because only one transaction writes at a time.
func (s *Session) Lock(name string) error {
	s.queueLocks([]string{name}, true)
	return s.pipeline.send()
}

// queueLocks takes named locks in the order given. Many transactions can hold a lock that none holds exclusively.
func (s *Session) queueLocks(names []string, exclusively bool) {
	if !s.can.concurrentWrites || len(names) == 0 {
		return
	}
	lock := "pg_advisory_xact_lock_shared"
	if exclusively {
		lock = "pg_advisory_xact_lock"
	}
	s.queue(nil, "SELECT "+lock+"(hashtextextended(current_schema() || ':' || value, 0)) FROM "+s.can.elementsOf("$1"), jsonList(names))
}

// findOne returns the first record that a query finds, or nil.
func findOne[R any](query *gorm.DB) (*R, error) {
	var record R
	err := query.Take(&record).Error
	if errors.Is(err, gorm.ErrRecordNotFound) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	return &record, nil
}

// findFirst is findOne with the record converted.
func findFirst[R, T any](query *gorm.DB, convert func(*R) *T) (*T, error) {
	record, err := findOne[R](query)
	if record == nil {
		return nil, err
	}
	return convert(record), nil
}

// findAll returns what a query finds, each record converted.
func findAll[R, T any](query *gorm.DB, convert func(*R) T) ([]T, error) {
	var records []R
	if err := query.Find(&records).Error; err != nil {
		return nil, err
	}
	values := make([]T, len(records))
	for i := range records {
		values[i] = convert(&records[i])
	}
	return values, nil
}

// insert stores values, each converted to a record, in as few statements as the database allows.
func insert[T, R any](query *gorm.DB, values []T, convert func(T) R) error {
	if len(values) == 0 {
		return nil
	}
	records := make([]R, len(values))
	for i, value := range values {
		records[i] = convert(value)
	}
	return query.Create(&records).Error
}

func itself[T any](value T) T { return value }

func count(query *gorm.DB) (int, error) {
	var n int64
	err := query.Count(&n).Error
	return int(n), err
}

// newestFirst pages by a rising id column. A before of 0 starts at the newest.
func newestFirst(query *gorm.DB, column string, before int64, limit int) *gorm.DB {
	if before > 0 {
		query = query.Where(column+" < ?", before)
	}
	return query.Order(column + " DESC").Limit(limit)
}

func utc(t *time.Time) *time.Time {
	if t == nil {
		return nil
	}
	return new(t.UTC())
}

// nullIfZero stores an empty text or a 0 as NULL.
func nullIfZero[T comparable](value T) *T {
	var zero T
	if value == zero {
		return nil
	}
	return &value
}

// zeroIfNull reverses nullIfZero.
func zeroIfNull[T any](value *T) (zero T) {
	if value == nil {
		return zero
	}
	return *value
}

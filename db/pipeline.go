package db

import (
	"context"
	"database/sql"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/stdlib"
	"gorm.io/gorm"
)

// statement is one that waits in a pipeline.
type statement struct {
	sql  string
	args []any
	// scan reads the rows of the answer. It is nil if they are not wanted.
	scan func(gorm.Rows) error
}

// pipeline lets a session queue statements, and sends them in one round trip when an answer is needed. They run
// in the order in which they were queued, and before any statement that GORM runs later. After one has failed, none runs.
// A database without pipelining runs each statement as it is queued.
type pipeline struct {
	ctx context.Context
	// target is the *sql.DB, *sql.Conn or *sql.Tx that the statements go to.
	target gorm.ConnPool
	// batched is set if the database has pipelining.
	batched bool
	observe func(sql string, elapsed time.Duration)

	waiting []statement
	// trips counts the round trips that queued statements have taken.
	trips int
	err   error
}

func (p *pipeline) add(s statement) {
	if p.err != nil {
		return
	}
	p.waiting = append(p.waiting, s)
	if !p.batched {
		_ = p.send() // The next call returns the error again.
	}
}

// send runs the waiting statements. It returns the error of the first queued statement that has ever failed.
func (p *pipeline) send() error {
	statements := p.waiting
	if len(statements) == 0 {
		return p.err
	}
	p.waiting = nil
	p.trips++
	began := time.Now()
	if p.batched {
		p.err = p.withConn(func(conn *pgx.Conn) error { return sendBatch(p.ctx, conn, statements) })
	} else {
		p.err = p.run(statements[0])
	}
	if p.observe != nil {
		for _, s := range statements {
			p.observe(s.sql, time.Since(began))
		}
	}
	return p.err
}

func (p *pipeline) run(s statement) error {
	if s.scan == nil {
		_, err := p.target.ExecContext(p.ctx, s.sql, s.args...)
		return err
	}
	rows, err := p.target.QueryContext(p.ctx, s.sql, s.args...)
	if err != nil {
		return err
	}
	defer rows.Close()
	if err := s.scan(rows); err != nil {
		return err
	}
	return rows.Err()
}

// withConn lends the connection of the session's transaction, or outside a transaction one from the pool.
func (p *pipeline) withConn(use func(*pgx.Conn) error) error {
	conn, held := p.target.(*sql.Conn)
	if !held {
		var err error
		if conn, err = p.target.(*sql.DB).Conn(p.ctx); err != nil {
			return err
		}
		defer conn.Close()
	}
	return conn.Raw(func(driver any) error { return use(driver.(*stdlib.Conn).Conn()) })
}

func sendBatch(ctx context.Context, conn *pgx.Conn, statements []statement) error {
	var batch pgx.Batch
	for _, s := range statements {
		batch.Queue(s.sql, s.args...).Query(func(rows pgx.Rows) error {
			// Rows that have already failed have no columns, and pgx panics if they are asked for.
			if s.scan != nil && rows.Err() == nil {
				if err := s.scan(pgxRows{rows}); err != nil {
					return err
				}
			}
			rows.Close()
			// This is how PostgreSQL answers the COMMIT of a transaction in which a statement has failed.
			if rows.CommandTag().String() == "ROLLBACK" {
				return pgx.ErrTxCommitRollback
			}
			return rows.Err()
		})
	}
	return conn.SendBatch(ctx, &batch).Close()
}

// pgxRows gives pgx's rows the methods that GORM expects.
type pgxRows struct{ pgx.Rows }

func (r pgxRows) Columns() (names []string, err error) {
	for _, field := range r.FieldDescriptions() {
		names = append(names, field.Name)
	}
	return names, nil
}

func (pgxRows) ColumnTypes() ([]*sql.ColumnType, error) { return nil, nil }

func (r pgxRows) Close() error {
	r.Rows.Close()
	return r.Err()
}

// The methods below make the pipeline a gorm.ConnPool, so that GORM's statements follow the queued ones.

func (p *pipeline) PrepareContext(ctx context.Context, query string) (*sql.Stmt, error) {
	return p.target.PrepareContext(ctx, query)
}

func (p *pipeline) ExecContext(ctx context.Context, query string, args ...any) (sql.Result, error) {
	if err := p.send(); err != nil {
		return nil, err
	}
	return p.target.ExecContext(ctx, query, args...)
}

func (p *pipeline) QueryContext(ctx context.Context, query string, args ...any) (*sql.Rows, error) {
	if err := p.send(); err != nil {
		return nil, err
	}
	return p.target.QueryContext(ctx, query, args...)
}

func (p *pipeline) QueryRowContext(ctx context.Context, query string, args ...any) *sql.Row {
	if p.send() != nil {
		// A Row cannot be given an error, but a context that has ended gives it one, and the session returns the cause.
		var cancel context.CancelFunc
		ctx, cancel = context.WithCancel(ctx)
		cancel()
	}
	return p.target.QueryRowContext(ctx, query, args...)
}

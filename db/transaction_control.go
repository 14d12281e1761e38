package db

import (
	"context"
	"database/sql"
	"database/sql/driver"
	"time"

	"github.com/jackc/pgx/v5"
	"gorm.io/gorm"
)

// rollbackTimeout is how long a rollback may take before its connection is closed instead.
const rollbackTimeout = 5 * time.Second

// transactionKind says how a transaction begins.
type transactionKind struct {
	// begin is PostgreSQL's statement.
	begin    string
	readOnly bool
}

var (
	// writing sets the isolation that the locking assumes, whatever the database's default is: a transaction
	// that has waited for a lock must see what the lock's last holder wrote.
	writing = transactionKind{begin: "BEGIN ISOLATION LEVEL READ COMMITTED"}
	// readingOneInstant sees the database at one instant, and blocks no writer.
	readingOneInstant = transactionKind{begin: "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY", readOnly: true}
)

// inTransaction runs work in a session of its own, and commits unless work fails.
func (d *DB) inTransaction(ctx context.Context, kind transactionKind, o *outside, work func(*Session) error) (*Session, error) {
	handle := d.writer
	if kind.readOnly {
		handle = d.reader
	}
	pool := handle.ConnPool.(*sql.DB)
	if d.can.pipelining {
		return d.inPipelinedTransaction(ctx, handle, kind, o, work)
	}
	tx, err := pool.BeginTx(ctx, &sql.TxOptions{ReadOnly: kind.readOnly})
	if err != nil {
		return nil, err
	}
	defer func() { _ = tx.Rollback() }()
	session := d.session(ctx, handle, tx, o)
	if err := session.finish(work(session)); err != nil {
		return nil, err
	}
	return session, tx.Commit()
}

// inPipelinedTransaction sends BEGIN with the first statements and COMMIT with the last, so that neither takes a round trip.
func (d *DB) inPipelinedTransaction(
	ctx context.Context, handle *gorm.DB, kind transactionKind, o *outside, work func(*Session) error,
) (*Session, error) {
	conn, err := d.pool.Conn(ctx)
	if err != nil {
		return nil, err
	}
	defer conn.Close()
	session := d.session(ctx, handle, conn, o)
	defer session.pipeline.rollBackIfOpen()
	session.queue(nil, kind.begin)
	twoPhases := !d.can.instantCommits && !kind.readOnly
	if !d.can.instantCommits {
		session.queue(nil, clusterSettings)
	}
	if twoPhases {
		session.queue(nil, enterWriteGate)
	}
	if err = work(session); err == nil {
		session.queue(nil, "COMMIT")
	}
	if err = session.finish(err); err == nil && twoPhases {
		err = session.pipeline.withConn(requireFinishedCommit)
	}
	return session, err
}

// rollBackIfOpen makes sure that the connection does not go back to the pool in the middle of a transaction.
func (p *pipeline) rollBackIfOpen() {
	_ = p.withConn(func(conn *pgx.Conn) error {
		const idle = 'I'
		if conn.PgConn().TxStatus() == idle && !conn.PgConn().IsBusy() && !conn.IsClosed() {
			return nil
		}
		ctx, cancel := context.WithTimeout(p.ctx, rollbackTimeout)
		defer cancel()
		if _, err := conn.Exec(ctx, "ROLLBACK"); err != nil {
			return driver.ErrBadConn // The pool closes the connection, which ends the transaction too.
		}
		return nil
	})
}

package db

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"fmt"
	"io"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"github.com/gofrs/flock"
	"github.com/jackc/pgx/v5"
	_ "modernc.org/sqlite" // Registers "sqlite", which needs no cgo.

	"github.com/lorekeep/lorekeep/model"
)

const connectTimeout = 5 * time.Second

// purpose is why a database is opened.
type purpose int

const (
	// toRead can be used while a server is running, and creates nothing.
	toRead purpose = iota
	// toOwn creates a SQLite file if it is missing, and locks out every other process that opens it with toOwn.
	// On PostgreSQL, which does its own locking, it connects only to a server that accepts writes.
	toOwn
)

// connection is an open database of any schema version.
type connection struct {
	pool *sql.DB
	can  capabilities
	// postgres is nil on SQLite.
	postgres *pgx.ConnConfig
	// pooled is set if each transaction may reach another session of PostgreSQL.
	pooled bool
	// location names the database in messages. On SQLite it is the file's path.
	location string
	closers  []io.Closer
	// replacements counts the calls of replaceConnections.
	replacements atomic.Int64
}

func connect(ctx context.Context, config Config, why purpose) (*connection, error) {
	c := &connection{}
	var err error
	switch {
	case config.URL != "":
		err = c.connectPostgres(ctx, config, why)
	case config.Pooler:
		err = model.Errorf(model.BadUserInput, "--database-pooler needs --database-url")
	default:
		err = c.connectSQLite(ctx, config, why)
	}
	if err != nil {
		return nil, errors.Join(err, c.Close())
	}
	return c, nil
}

// withConnection runs work on a connection of its own.
func withConnection[T any](ctx context.Context, config Config, why purpose, work func(*connection) (T, error)) (result T, err error) {
	c, err := connect(ctx, config, why)
	if err != nil {
		return result, err
	}
	result, err = work(c)
	return result, errors.Join(err, c.Close())
}

func (c *connection) connectPostgres(ctx context.Context, config Config, why purpose) (err error) {
	if !strings.HasPrefix(config.URL, "postgres://") && !strings.HasPrefix(config.URL, "postgresql://") {
		return model.Errorf(model.BadUserInput, "--database-url must start with postgres://; leave it out to use SQLite in --data-dir")
	}
	c.postgres, err = pgx.ParseConfig(config.URL)
	if err != nil {
		// The parser's own message can repeat a password that it failed to recognise as one.
		return model.Errorf(model.BadUserInput,
			"--database-url cannot be read; write it as postgres://user:password@host:5432/name, with special characters percent-encoded")
	}
	c.can, c.pooled = postgresCapabilities, config.Pooler
	if c.pooled && c.postgres.DefaultQueryExecMode == pgx.QueryExecModeCacheStatement {
		// This mode uses no named prepared statements, which would not survive a change of session.
		c.postgres.DefaultQueryExecMode = pgx.QueryExecModeCacheDescribe
	}
	c.postgres.OnNotice = noteUnfinishedCommit
	c.postgres.ConnectTimeout = cmp.Or(c.postgres.ConnectTimeout, connectTimeout)
	c.location = fmt.Sprintf("PostgreSQL at %s:%d/%s", c.postgres.Host, c.postgres.Port, c.postgres.Database)
	if why == toOwn {
		// Of several hosts in the URL, this picks the primary.
		c.postgres.ValidateConnect = requireWritable
	}
	c.pool = c.addPool(c.openPostgresPool(), config.connections())
	if err := c.checkPostgres(ctx); err != nil {
		return err
	}
	spread, err := readRaw(ctx, c, func(tx rawTx) (Distribution, error) { return tx.distribution(ctx) })
	if spread.Shards > 0 {
		c.can = citusCapabilities
	}
	return err
}

func (c *connection) connectSQLite(ctx context.Context, config Config, why purpose) (err error) {
	c.can = sqliteCapabilities
	c.location, err = filepath.Abs(filepath.Join(config.DataDir, SQLiteFile))
	if err != nil {
		return err
	}
	if why == toOwn {
		if err := c.ownFile(); err != nil {
			return err
		}
	} else if _, err := os.Stat(c.location); err != nil {
		return model.Errorf(model.BadUserInput, "found no database; name its folder with --data-dir, or give --database-url: %v", err)
	}
	pool, err := sql.Open("sqlite", sqliteDSN(c.location)+"&_txlock=immediate")
	if err != nil {
		return err
	}
	c.pool = c.addPool(pool, 1)
	if err := c.pool.PingContext(ctx); err != nil {
		return fmt.Errorf("cannot use %s; if it is damaged, restore a backup into another folder: %w", c.location, err)
	}
	return nil
}

// ownFile takes a lock that the system drops when the process ends, however it ends.
// A second server would never hear of the first one's releases and revocations.
func (c *connection) ownFile() error {
	unusable := func(err error) error {
		return model.Errorf(model.Unavailable, "cannot use the data folder; choose another with --data-dir: %v", err)
	}
	if err := createPrivate(c.location); err != nil {
		return unusable(err)
	}
	// Resolved, so that a symbolic link to the file leads to the same lock.
	path, err := filepath.EvalSymlinks(c.location)
	if err != nil {
		return unusable(err)
	}
	lock := flock.New(path + ".lock")
	switch taken, err := lock.TryLock(); {
	case err != nil:
		return unusable(err)
	case !taken:
		return model.Errorf(model.Unavailable,
			"another server is using %s; stop it first, or choose another --data-dir. Several servers need PostgreSQL (--database-url)", c.location)
	}
	c.closers = append(c.closers, lock)
	return nil
}

// createPrivate makes the file before SQLite does, since it will hold secrets.
func createPrivate(path string) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	file, err := os.OpenFile(path, os.O_CREATE|os.O_EXCL|os.O_WRONLY, 0o600)
	if errors.Is(err, os.ErrExist) {
		return nil
	} else if err != nil {
		return err
	}
	return file.Close()
}

func sqliteDSN(path string) string {
	location := url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(path), "/")}
	// On macOS a plain fsync leaves the data in the drive's cache. Other systems ignore fullfsync.
	return location.String() + "?_time_format=sqlite&_pragma=fullfsync(1)" +
		"&_pragma=busy_timeout(10000)&_pragma=journal_mode(WAL)&_pragma=synchronous(FULL)&_pragma=foreign_keys(1)"
}

func (c *connection) addPool(pool *sql.DB, connections int) *sql.DB {
	pool.SetMaxOpenConns(connections)
	pool.SetMaxIdleConns(connections)
	c.closers = append(c.closers, pool)
	return pool
}

// Close ends every connection, and only then gives up a SQLite file.
func (c *connection) Close() error {
	var err error
	for _, closer := range slices.Backward(c.closers) {
		err = errors.Join(err, closer.Close())
	}
	return err
}

// rawTx is a transaction that bypasses GORM, because GORM's records fit only the latest schema version.
type rawTx struct {
	*sql.Tx
	capabilities
	location string
}

// writeOptions sets the isolation that the locking assumes, whatever the database's default is: a transaction that has
// waited for a lock must see what the lock's last holder wrote.
func (c *connection) writeOptions() *sql.TxOptions {
	if !c.can.concurrentWrites {
		return nil
	}
	return &sql.TxOptions{Isolation: sql.LevelReadCommitted}
}

func (c *connection) transact(ctx context.Context, options *sql.TxOptions, work func(rawTx) error) error {
	tx, err := c.pool.BeginTx(ctx, options)
	if err != nil {
		return fmt.Errorf("%s: %w", c.location, err)
	}
	defer func() { _ = tx.Rollback() }()
	if err := work(rawTx{tx, c.can, c.location}); err != nil {
		return err
	}
	return tx.Commit()
}

// readRaw runs work in a transaction that sees the database at one instant, and blocks no writer.
func readRaw[T any](ctx context.Context, c *connection, work func(rawTx) (T, error)) (result T, err error) {
	options := &sql.TxOptions{ReadOnly: true}
	if c.can.concurrentWrites {
		options.Isolation = sql.LevelRepeatableRead
	}
	err = c.transact(ctx, options, func(tx rawTx) (err error) {
		result, err = work(tx)
		return err
	})
	return result, err
}

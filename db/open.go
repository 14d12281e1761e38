// Package db stores Lorekeep's state in PostgreSQL or SQLite. All SQL lives
// here. A Session hands out the stores, which take and return model values.
package db

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"sync/atomic"
	"time"

	"gorm.io/driver/postgres"
	"gorm.io/driver/sqlite"
	"gorm.io/gorm"
	"gorm.io/gorm/logger"
)

const (
	// SQLiteFile is the database's name within the data folder.
	SQLiteFile = "lorekeep.db"
	// DefaultConnections is the size of the pool unless Config says otherwise.
	DefaultConnections = 20

	// insertBatch keeps a multi-row insert within both databases' limits on parameters.
	insertBatch = 500
)

// Config says where the database is.
type Config struct {
	// URL names a PostgreSQL database. Without it, SQLite is used.
	URL string
	// Pooler is set if URL leads to a pooler in transaction mode, such as PgBouncer.
	Pooler bool
	// DataDir holds the SQLite file.
	DataDir     string
	Connections int
	// OnStatement, if set, is told of every statement that is run.
	OnStatement func(sql string, elapsed time.Duration)
}

// DB is an open, migrated database.
type DB struct {
	*connection
	// SQLite allows one writer, so writers queue for a pool of one instead of
	// polling a file lock. On PostgreSQL both are the same pool.
	reader, writer *gorm.DB
	onStatement    func(sql string, elapsed time.Duration)
	// reachable, once Watch has set it, is a context that ends when the database stops answering.
	reachable atomic.Pointer[context.Context]
	// storageFailure is the error with which the disk refused a write, until WatchStorage finds that it stores again.
	storageFailure atomic.Pointer[error]
}

// Open connects, and brings the schema up to date. Until Close, it keeps any
// other server off a SQLite file.
func Open(ctx context.Context, config Config) (*DB, error) {
	c, err := connect(ctx, config, toOwn)
	if err != nil {
		return nil, err
	}
	d := &DB{connection: c, onStatement: config.OnStatement}
	_, err = c.migrateUp(ctx)
	if err == nil {
		err = d.openPools(config)
	}
	if err != nil {
		return nil, errors.Join(err, d.Close())
	}
	return d, nil
}

func (d *DB) openPools(config Config) (err error) {
	if d.Shared() {
		d.writer, err = gorm.Open(postgres.New(postgres.Config{Conn: d.pool}), config.gorm())
		d.reader = d.writer
		return err
	}
	d.writer, err = gorm.Open(sqlite.New(sqlite.Config{Conn: d.pool}), config.gorm())
	if err != nil {
		return err
	}
	readers, err := sql.Open("sqlite", sqliteDSN(d.location)+"&_pragma=query_only(1)")
	if err != nil {
		return err
	}
	d.reader, err = gorm.Open(sqlite.New(sqlite.Config{Conn: d.addPool(readers, config.connections())}), config.gorm())
	return err
}

// Shared reports whether other servers may be using the database too.
func (d *DB) Shared() bool { return d.postgres != nil }

// ConcurrentWrites returns how many transactions can write at once.
func (d *DB) ConcurrentWrites() int { return d.pool.Stats().MaxOpenConnections }

// Ping checks that the database answers.
func (d *DB) Ping(ctx context.Context) error {
	return d.Read(ctx, func(s *Session) error { return s.gorm.Exec("SELECT 1").Error })
}

func (c Config) connections() int { return cmp.Or(c.Connections, DefaultConnections) }

func (c Config) gorm() *gorm.Config {
	return &gorm.Config{
		SkipDefaultTransaction: true,
		DisableAutomaticPing:   true,
		CreateBatchSize:        insertBatch,
		Logger:                 statementObserver{logger.Discard, c.OnStatement},
	}
}

// statementObserver logs nothing, because statements hold secrets and players' data.
type statementObserver struct {
	logger.Interface
	observe func(string, time.Duration)
}

func (o statementObserver) Trace(_ context.Context, begin time.Time, statement func() (string, int64), _ error) {
	if o.observe != nil {
		text, _ := statement()
		o.observe(text, time.Since(begin))
	}
}

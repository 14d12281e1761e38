// Package db stores Lorekeep's state in PostgreSQL or SQLite. All SQL lives
// here. Stores hang off a Session, and take and return model values.
package db

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/stdlib"
	"gorm.io/driver/postgres"
	"gorm.io/driver/sqlite"
	"gorm.io/gorm"
	"gorm.io/gorm/logger"
	_ "modernc.org/sqlite" // Registers "sqlite", which needs no cgo.

	"github.com/lorekeep/lorekeep/model"
)

const (
	// SQLiteFile is the database's name within the data folder.
	SQLiteFile = "lorekeep.db"
	// DefaultConnections is the size of the pool unless Config says otherwise.
	DefaultConnections = 20

	connectTimeout = 5 * time.Second
	// insertBatch keeps a multi-row insert within both databases' limits on parameters.
	insertBatch = 500
)

// Config says where the database is.
type Config struct {
	// URL names a PostgreSQL database. Without it, SQLite is used.
	URL string
	// DataDir holds the SQLite file.
	DataDir     string
	Connections int
	// OnStatement, if set, is told of every statement that is run.
	OnStatement func(sql string, elapsed time.Duration)
}

// DB is an open, migrated database.
type DB struct {
	// SQLite allows one writer, so writers queue for a pool of one instead of
	// polling a file lock. On PostgreSQL both are the same pool.
	reader, writer *gorm.DB
	pools          []*sql.DB
	// postgres is nil on SQLite.
	postgres *pgx.ConnConfig
}

// Open connects, and brings the schema up to date.
func Open(ctx context.Context, config Config) (*DB, error) {
	open := openSQLite
	if config.URL != "" {
		open = openPostgres
	}
	d := &DB{}
	if err := open(ctx, d, config); err != nil {
		return nil, errors.Join(err, d.Close())
	}
	return d, nil
}

func openPostgres(ctx context.Context, d *DB, config Config) (err error) {
	if !strings.HasPrefix(config.URL, "postgres://") && !strings.HasPrefix(config.URL, "postgresql://") {
		return model.Errorf(model.BadUserInput, "--database-url must start with postgres://; leave it out to use SQLite in --data-dir")
	}
	if d.postgres, err = pgx.ParseConfig(config.URL); err != nil {
		// The parser's own message can repeat a password that it failed to recognise as one.
		return model.Errorf(model.BadUserInput, "--database-url cannot be read; write it as postgres://user:password@host:5432/name, with special characters percent-encoded")
	}
	d.postgres.ConnectTimeout = cmp.Or(d.postgres.ConnectTimeout, connectTimeout)
	pool := d.keep(stdlib.OpenDB(*d.postgres), config.connections())
	if err := pool.PingContext(ctx); err != nil {
		return model.Errorf(model.Unavailable, "cannot use PostgreSQL at %s:%d; check that it is running, and --database-url: %v",
			d.postgres.Host, d.postgres.Port, err)
	}
	if err := migratePostgres(stdlib.OpenDB(*d.postgres)); err != nil {
		return err
	}
	d.writer, err = gorm.Open(postgres.New(postgres.Config{Conn: pool}), config.gorm())
	d.reader = d.writer
	return err
}

func openSQLite(_ context.Context, d *DB, config Config) error {
	path, err := filepath.Abs(filepath.Join(config.DataDir, SQLiteFile))
	if err == nil {
		err = createPrivate(path)
	}
	if err != nil {
		return model.Errorf(model.Unavailable, "cannot use the data folder; choose another with --data-dir: %v", err)
	}
	dsn := sqliteDSN(path)
	forMigration, err := sql.Open("sqlite", dsn+"&_txlock=immediate")
	if err != nil {
		return err
	}
	if err := migrateSQLite(forMigration); err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	connect := func(dsn string, connections int) (*gorm.DB, error) {
		pool, err := sql.Open("sqlite", dsn)
		if err != nil {
			return nil, err
		}
		return gorm.Open(sqlite.New(sqlite.Config{Conn: d.keep(pool, connections)}), config.gorm())
	}
	if d.writer, err = connect(dsn+"&_txlock=immediate", 1); err != nil {
		return err
	}
	d.reader, err = connect(dsn+"&_pragma=query_only(1)", config.connections())
	return err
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
	return location.String() + "?_time_format=sqlite" +
		"&_pragma=busy_timeout(10000)&_pragma=journal_mode(WAL)&_pragma=synchronous(FULL)&_pragma=foreign_keys(1)"
}

func (d *DB) keep(pool *sql.DB, connections int) *sql.DB {
	pool.SetMaxOpenConns(connections)
	pool.SetMaxIdleConns(connections)
	d.pools = append(d.pools, pool)
	return pool
}

// Close ends every connection.
func (d *DB) Close() error {
	var err error
	for _, pool := range d.pools {
		err = errors.Join(err, pool.Close())
	}
	return err
}

// Shared reports whether other servers may be using the database too.
func (d *DB) Shared() bool { return d.postgres != nil }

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

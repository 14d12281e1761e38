package db

import (
	"context"
	"database/sql"
	"database/sql/driver"
	"errors"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/stdlib"

	"github.com/lorekeep/lorekeep/model"
)

// lowestPostgres is the oldest major version of PostgreSQL that is supported.
const lowestPostgres = 12

// ErrReadOnly is the cause of an outage in which PostgreSQL answers, but accepts no writes.
var ErrReadOnly = errors.New("the database is read-only")

// requireWritable fails on a standby, and on a server that has been made read-only.
func requireWritable(ctx context.Context, conn *pgconn.PgConn) error {
	results, err := conn.Exec(ctx, "SHOW transaction_read_only").ReadAll()
	if err == nil && string(results[0].Rows[0][0]) == "on" {
		return ErrReadOnly
	}
	return err
}

// checkPostgres makes the first connection, and refuses a server that cannot be used.
func (c *connection) checkPostgres(ctx context.Context) error {
	var major int
	err := c.pool.QueryRowContext(ctx, "SELECT current_setting('server_version_num')::int / 10000").Scan(&major)
	switch {
	case errors.Is(err, ErrReadOnly):
		return model.Errorf(model.Unavailable, "%s is read-only; give --database-url the primary server, not a standby", c.location)
	case err != nil:
		return model.Errorf(model.Unavailable, "cannot use %s; check that it is running, and --database-url: %v", c.location, err)
	case major < lowestPostgres:
		return model.Errorf(model.Unavailable, "%s has version %d, and Lorekeep needs %d or later", c.location, major, lowestPostgres)
	}
	return nil
}

// openPostgresPool returns a pool that reuses no connection from before the latest call of replaceConnections.
func (c *connection) openPostgresPool() *sql.DB {
	const key = "replacements"
	return stdlib.OpenDB(*c.postgres,
		stdlib.OptionAfterConnect(func(_ context.Context, conn *pgx.Conn) error {
			conn.PgConn().CustomData()[key] = c.replacements.Load()
			return nil
		}),
		stdlib.OptionResetSession(func(_ context.Context, conn *pgx.Conn) error {
			if conn.PgConn().CustomData()[key] != c.replacements.Load() {
				return driver.ErrBadConn
			}
			delete(conn.PgConn().CustomData(), unfinishedCommit)
			return nil
		}))
}

// replaceConnections closes the pool's idle connections now, and those in use before they would be used again.
func (c *connection) replaceConnections() {
	c.replacements.Add(1)
	c.pool.SetMaxIdleConns(0)
	c.pool.SetMaxIdleConns(c.pool.Stats().MaxOpenConnections)
}

// OtherReaders names the PostgreSQL roles, other than this server's, that can read any of its tables. It leaves out
// the tables' owners and the roles that can read the whole database, such as superusers.
func (d *DB) OtherReaders(ctx context.Context) ([]string, error) {
	if !d.Shared() {
		return nil, nil
	}
	tables := make([]string, len(records))
	for i, record := range records {
		tables[i] = record.TableName()
	}
	return Query(ctx, d, func(s *Session) (names []string, err error) {
		err = s.gorm.Raw(`SELECT name FROM (
				SELECT oid, rolname::text AS name FROM pg_roles WHERE rolname <> current_user AND rolname !~ '^pg_'
				UNION ALL SELECT 0, 'PUBLIC') AS reader
			WHERE NOT EXISTS (SELECT FROM pg_roles WHERE rolname = 'pg_read_all_data' AND pg_has_role(reader.oid, pg_roles.oid, 'USAGE'))
			AND EXISTS (SELECT FROM pg_class
				WHERE relnamespace = (SELECT oid FROM pg_namespace WHERE nspname = current_schema()) AND relname IN ?
				AND NOT pg_has_role(reader.oid, relowner, 'USAGE') AND has_schema_privilege(reader.oid, relnamespace, 'USAGE')
				AND has_any_column_privilege(reader.oid, pg_class.oid, 'SELECT'))
			ORDER BY name`, tables).Scan(&names).Error
		return names, err
	})
}

package db

import (
	"context"
	"database/sql"
	"embed"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"strings"

	"github.com/golang-migrate/migrate/v4"
	"github.com/golang-migrate/migrate/v4/database"
	"github.com/golang-migrate/migrate/v4/source/iofs"

	"github.com/lorekeep/lorekeep/model"
)

// There are no down migrations: the way back is a backup.
//
//go:embed migrations
var migrations embed.FS

// LatestVersion is the schema version that this build works with. Migrations are numbered from 1, without gaps.
func LatestVersion() int {
	files, _ := fs.Glob(migrations, "migrations/sqlite/*.up.sql")
	return len(files)
}

// Schema is how far a database has been migrated.
type Schema struct {
	// Location names the database, without its credentials.
	Location string
	// Version is 0 for a new database.
	Version int
	// Dirty marks a migration that began and did not finish.
	Dirty bool
	Distribution
}

// Check fails if this build must not use the database. The error says what to do about it.
func (s Schema) Check() error {
	switch {
	case s.Version > LatestVersion():
		return model.Errorf(model.Unavailable,
			"%s has schema version %d, and this build knows only up to %d; run the newer Lorekeep that migrated it, "+
				"or `lorekeep restore` a backup from before the upgrade into a new database", s.Location, s.Version, LatestVersion())
	case s.Dirty:
		return model.Errorf(model.Unavailable,
			"%s is dirty: migration %[2]d did not finish. Run `lorekeep migrate force %[3]d` if none of its changes are there, "+
				"or `lorekeep migrate force %[2]d` if all are; otherwise `lorekeep restore` a backup into a new database",
			s.Location, s.Version, max(s.Version-1, 0))
	}
	return nil
}

// SchemaOf reads a database's version. It changes nothing, and works beside a server.
func SchemaOf(ctx context.Context, config Config) (Schema, error) {
	return withConnection(ctx, config, toRead, func(c *connection) (Schema, error) { return c.schema(ctx) })
}

// Migrate brings a database to LatestVersion, all or nothing, and returns where it stood.
func Migrate(ctx context.Context, config Config) (Schema, error) {
	return withConnection(ctx, config, toOwn, func(c *connection) (Schema, error) { return c.migrateUp(ctx) })
}

// ForceVersion records a version as cleanly reached, and runs no migration. It returns what was recorded before.
func ForceVersion(ctx context.Context, config Config, version int) (Schema, error) {
	if version < 0 || version > LatestVersion() {
		return Schema{}, model.Errorf(model.BadUserInput, "this build knows schema versions 0 to %d", LatestVersion())
	}
	return withConnection(ctx, config, toOwn, func(c *connection) (Schema, error) {
		return c.alter(ctx, func(tx rawTx, _ Schema) error {
			ours, err := tx.hasFirstMigration(ctx)
			if err != nil {
				return err
			}
			if version > 0 && !ours {
				return model.Errorf(model.BadUserInput, "%s has none of Lorekeep's tables; `lorekeep migrate up` makes them", tx.location)
			}
			return tx.setVersion(ctx, version)
		})
	})
}

func (c *connection) schema(ctx context.Context) (Schema, error) {
	return readRaw(ctx, c, func(tx rawTx) (Schema, error) { return tx.schema(ctx) })
}

func (c *connection) migrateUp(ctx context.Context) (Schema, error) {
	// Most starts have nothing to do, and then need neither the lock nor the right to change tables.
	if schema, err := c.schema(ctx); err != nil || schema.Version == LatestVersion() && !schema.Dirty {
		return schema, err
	}
	return c.alter(ctx, func(tx rawTx, before Schema) error {
		if err := before.Check(); err != nil {
			return err
		}
		return tx.migrateUp(ctx, before)
	})
}

func (tx rawTx) migrateUp(ctx context.Context, before Schema) error {
	if err := tx.migrateTo(ctx, LatestVersion()); err != nil || before.Shards == 0 {
		return err
	}
	// A migration may have added a table of player state.
	return tx.distributeTables(ctx)
}

// alter lets one process at a time change the schema. The lock belongs to the
// transaction, so it holds through a pooler, and ends with a process that is killed.
func (c *connection) alter(ctx context.Context, change func(tx rawTx, before Schema) error) (before Schema, err error) {
	err = c.transact(ctx, c.writeOptions(), func(tx rawTx) (err error) {
		if tx.concurrentWrites {
			if _, err := tx.ExecContext(ctx, "SELECT pg_advisory_xact_lock(hashtextextended(current_schema() || ':schema', 0))"); err != nil {
				return fmt.Errorf("wait for another server's migration: %w", err)
			}
		}
		before, err = tx.schema(ctx)
		if err == nil && before.Shards > 0 {
			_, err = tx.ExecContext(ctx, clusterSettings+"; "+enterWriteGate)
		}
		if err != nil {
			return err
		}
		return change(tx, before)
	})
	return before, err
}

func (tx rawTx) hasTable(ctx context.Context, name string) (found bool, err error) {
	err = tx.QueryRowContext(ctx, tx.pick(
		"SELECT count(*) > 0 FROM pg_tables WHERE schemaname = current_schema() AND tablename = $1",
		"SELECT count(*) > 0 FROM sqlite_schema WHERE type = 'table' AND name = $1"), name).Scan(&found)
	return found, err
}

// hasColumns reports whether a table exists and has all of the columns.
func (tx rawTx) hasColumns(ctx context.Context, table string, columns ...string) (found bool, err error) {
	err = tx.QueryRowContext(ctx, fmt.Sprintf(tx.pick(
		`SELECT count(*) = $2 FROM pg_attribute WHERE attname IN ('%s')
			AND attrelid = to_regclass(quote_ident(current_schema()) || '.' || $1)`,
		"SELECT count(*) = ?2 FROM pragma_table_info(?1) WHERE name IN ('%s')"), strings.Join(columns, "', '")),
		table, len(columns)).Scan(&found)
	return found, err
}

// hasFirstMigration looks for a table that every version of the schema has.
func (tx rawTx) hasFirstMigration(ctx context.Context) (bool, error) {
	return tx.hasColumns(ctx, "audit_entries", "actor", "setting", "channel", "player")
}

func (tx rawTx) schema(ctx context.Context) (Schema, error) {
	schema := Schema{Location: tx.location}
	ours, err := tx.readVersion(ctx, &schema)
	if err != nil {
		return schema, fmt.Errorf("read the schema version of %s: %w", tx.location, err)
	}
	if !ours {
		return schema, model.Errorf(model.Unavailable, "the table schema_migrations in %s belongs to another application; %s", tx.location,
			tx.pick("give Lorekeep a database of its own, or a schema of its own through search_path", "choose another --data-dir"))
	}
	schema.Distribution, err = tx.distribution(ctx)
	return schema, err
}

// readVersion reports false if the version table is another application's. Many tools give theirs the same name.
func (tx rawTx) readVersion(ctx context.Context, into *Schema) (ours bool, err error) {
	versioned, err := tx.hasTable(ctx, "schema_migrations")
	if !versioned {
		return true, err
	}
	sameColumns, err := tx.hasColumns(ctx, "schema_migrations", "version", "dirty")
	if !sameColumns {
		return false, err
	}
	err = tx.QueryRowContext(ctx, "SELECT version, dirty FROM schema_migrations").Scan(&into.Version, &into.Dirty)
	if errors.Is(err, sql.ErrNoRows) {
		return true, nil
	} else if err != nil {
		return false, err
	}
	return tx.hasFirstMigration(ctx)
}

// setVersion keeps golang-migrate's own table, so that its tools read it too.
func (tx rawTx) setVersion(ctx context.Context, version int) error {
	_, err := tx.ExecContext(ctx, `CREATE TABLE IF NOT EXISTS schema_migrations (version bigint NOT NULL PRIMARY KEY, dirty boolean NOT NULL);
		DELETE FROM schema_migrations`)
	if err == nil && version > 0 {
		_, err = tx.ExecContext(ctx, "INSERT INTO schema_migrations (version, dirty) VALUES ($1, false)", version)
	}
	return err
}

func (tx rawTx) migrateTo(ctx context.Context, version int) error {
	dialect := string(tx.dialect)
	source, err := iofs.New(migrations, "migrations/"+dialect)
	if err != nil {
		return err
	}
	migrator, err := migrate.NewWithInstance("iofs", source, dialect, &migrationDriver{ctx: ctx, tx: tx})
	if err != nil {
		return err
	}
	if err := migrator.Migrate(uint(version)); err != nil && !errors.Is(err, migrate.ErrNoChange) {
		return fmt.Errorf("%s was left as it was: %w", tx.location, err)
	}
	return nil
}

// migrationDriver runs golang-migrate inside one locked transaction. Its stock
// drivers commit step by step, so a killed server would leave the database
// dirty. They also lock by session, which does not work through a transaction pooler.
type migrationDriver struct {
	ctx     context.Context
	tx      rawTx
	running int
}

func (d *migrationDriver) Open(string) (database.Driver, error) { return nil, errors.ErrUnsupported }
func (d *migrationDriver) Drop() error                          { return errors.ErrUnsupported }
func (d *migrationDriver) Close() error                         { return nil }
func (d *migrationDriver) Lock() error                          { return nil }
func (d *migrationDriver) Unlock() error                        { return nil }

func (d *migrationDriver) Version() (int, bool, error) {
	schema, err := d.tx.schema(d.ctx)
	if schema.Version == 0 {
		return database.NilVersion, false, err
	}
	return schema.Version, schema.Dirty, err
}

func (d *migrationDriver) SetVersion(version int, dirty bool) error {
	d.running = version
	if dirty {
		return nil
	}
	return d.tx.setVersion(d.ctx, version)
}

func (d *migrationDriver) Run(migration io.Reader) error {
	statements, err := io.ReadAll(migration)
	if err == nil {
		_, err = d.tx.ExecContext(d.ctx, string(statements))
	}
	if err != nil {
		return fmt.Errorf("migration %d failed: %w", d.running, err)
	}
	return nil
}

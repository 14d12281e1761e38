package db

import (
	"database/sql"
	"embed"
	"errors"
	"fmt"

	"github.com/golang-migrate/migrate/v4"
	"github.com/golang-migrate/migrate/v4/database"
	migratepgx "github.com/golang-migrate/migrate/v4/database/pgx/v5"
	migratesqlite "github.com/golang-migrate/migrate/v4/database/sqlite"
	"github.com/golang-migrate/migrate/v4/source/iofs"
)

// There are no down migrations: the way back is a backup.
//
//go:embed migrations
var migrations embed.FS

func migratePostgres(pool *sql.DB) error {
	defer pool.Close()
	driver, err := migratepgx.WithInstance(pool, &migratepgx.Config{})
	if err != nil {
		return fmt.Errorf("prepare to migrate: %w", err)
	}
	return migrateUp("postgres", driver)
}

func migrateSQLite(pool *sql.DB) error {
	defer pool.Close()
	driver, err := migratesqlite.WithInstance(pool, &migratesqlite.Config{})
	if err != nil {
		return fmt.Errorf("prepare to migrate: %w", err)
	}
	return migrateUp("sqlite", driver)
}

func migrateUp(dialect string, driver database.Driver) error {
	defer driver.Close()
	source, err := iofs.New(migrations, "migrations/"+dialect)
	if err != nil {
		return err
	}
	migrator, err := migrate.NewWithInstance("iofs", source, dialect, driver)
	if err != nil {
		return err
	}
	if err := migrator.Up(); err != nil && !errors.Is(err, migrate.ErrNoChange) {
		return fmt.Errorf("migrate the database: %w", err)
	}
	return nil
}

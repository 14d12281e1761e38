package db

import (
	"context"
	"database/sql"

	"gorm.io/gorm"

	"github.com/lorekeep/lorekeep/model"
)

var Records = records

func (d *DB) Gorm() *gorm.DB { return d.reader }

func (s *Session) Gorm() *gorm.DB { return s.gorm }

// ErasedTables lists the tables that erasure covers.
func ErasedTables() (names []string) {
	for _, step := range erasureSteps {
		names = append(names, step.table.TableName())
	}
	return names
}

// Exec runs SQL on a database of any version.
func Exec(ctx context.Context, config Config, statement string) error {
	_, err := withConnection(ctx, config, toRead, func(c *connection) (sql.Result, error) { return c.pool.ExecContext(ctx, statement) })
	return err
}

// MigrateTo stops at a version, as an earlier build did.
func MigrateTo(ctx context.Context, config Config, version int) error {
	_, err := withConnection(ctx, config, toOwn, func(c *connection) (Schema, error) {
		return c.alter(ctx, func(tx rawTx, _ Schema) error { return tx.migrateTo(ctx, version) })
	})
	return err
}

// CanStore makes one trial write.
func (d *DB) CanStore(ctx context.Context) bool { return d.canStore(ctx) }

var DistributedTables = distributedTables

// InsertTrade stores a trade under the number that it has.
func (d *DB) InsertTrade(trade *model.Trade) error {
	return d.writer.Create(new(newTradeRecord(trade))).Error
}

package db

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/lorekeep/lorekeep/db/archive"
	"github.com/lorekeep/lorekeep/model"
)

// A restore inserts its rows once this many values or bytes have gathered.
const (
	restoreBatchValues = 500
	restoreBatchBytes  = 4 << 20
)

// Restore fills an empty database from a backup of either database, all or
// nothing. It builds the backup's own schema version, loads it, and migrates from there.
func Restore(ctx context.Context, config Config, in io.Reader) (Archived, error) {
	reader, err := archive.NewReader(in)
	if err != nil {
		return Archived{}, err
	}
	if reader.SchemaVersion > LatestVersion() {
		return Archived{}, model.Errorf(model.BadUserInput,
			"this backup has schema version %d, and this build knows only up to %d; restore it with Lorekeep %s or later",
			reader.SchemaVersion, LatestVersion(), reader.Lorekeep)
	}
	return withConnection(ctx, config, toOwn, func(c *connection) (Archived, error) {
		result := Archived{Header: reader.Header}
		_, err := c.alter(ctx, func(tx rawTx, before Schema) (err error) {
			if err := tx.requireEmpty(ctx, before, reader.SchemaVersion); err != nil {
				return err
			}
			result.Rows, err = tx.load(ctx, reader)
			if err != nil {
				return fmt.Errorf("nothing was restored: %w", err)
			}
			return tx.migrateTo(ctx, LatestVersion())
		})
		return result, err
	})
}

func (tx rawTx) requireEmpty(ctx context.Context, schema Schema, wanted int) error {
	const advice = "restore into a new --data-dir or a new PostgreSQL database, before any server has started on it"
	tables, err := tx.tables(ctx)
	if err != nil {
		return err
	}
	for _, table := range tables {
		var used bool
		if err := tx.QueryRowContext(ctx, "SELECT EXISTS (SELECT 1 FROM "+quote(table)+")").Scan(&used); err != nil {
			return err
		} else if used {
			return model.Errorf(model.BadUserInput, "%s is not empty (it has %s); %s", tx.location, table, advice)
		}
	}
	if schema.Dirty || schema.Version > wanted {
		return model.Errorf(model.BadUserInput, "%s has the tables of schema version %d, and the backup needs those of %d; %s",
			tx.location, schema.Version, wanted, advice)
	}
	return nil
}

func (tx rawTx) load(ctx context.Context, reader *archive.Reader) (int64, error) {
	if err := tx.migrateTo(ctx, reader.SchemaVersion); err != nil {
		return 0, err
	}
	tables, err := tx.tables(ctx)
	if err != nil {
		return 0, err
	}
	sink := &loader{ctx: ctx, tx: tx, remaining: tables}
	rows, err := reader.Each(sink)
	if err != nil {
		return 0, err
	}
	if len(sink.remaining) > 0 {
		return 0, model.Errorf(model.BadUserInput, "the backup lacks the table %s", sink.remaining[0])
	}
	return rows, sink.flush()
}

// loader inserts an archive's rows in batches. The database's constraints check them.
type loader struct {
	ctx context.Context
	tx  rawTx
	// remaining are the tables that the archive has yet to bring.
	remaining []string

	table  archive.Table
	values []any
	bytes  int
}

func (l *loader) Table(table archive.Table) error {
	if err := l.flush(); err != nil {
		return err
	}
	i := slices.Index(l.remaining, table.Name)
	if i < 0 {
		return model.Errorf(model.BadUserInput, "the backup has an unexpected table %.64q", table.Name)
	}
	l.table, l.remaining = table, slices.Delete(l.remaining, i, i+1)
	ours, err := l.tx.describe(l.ctx, table.Name)
	if err != nil {
		return err
	}
	isMissing := func(c archive.Column) bool { return !slices.Contains(table.Columns, c) }
	if len(ours.Columns) != len(table.Columns) || slices.ContainsFunc(ours.Columns, isMissing) {
		return model.Errorf(model.BadUserInput, "the backup's table %s has other columns than its schema version", table.Name)
	}
	return l.resumeNumbering()
}

// resumeNumbering keeps the id of a deleted row from being given out again.
func (l *loader) resumeNumbering() error {
	if l.table.LastID == 0 {
		return nil
	}
	var stale error
	if l.tx.dialect == sqliteDialect {
		_, stale = l.tx.ExecContext(l.ctx, "DELETE FROM sqlite_sequence WHERE name = $1", l.table.Name)
	}
	_, err := l.tx.ExecContext(l.ctx, l.tx.pick(
		"SELECT setval(sequence::regclass, $2) "+identitySequence,
		"INSERT INTO sqlite_sequence (name, seq) VALUES ($1, $2)"), l.table.Name, l.table.LastID)
	return errors.Join(stale, err)
}

func (l *loader) Row(row archive.Row) error {
	for _, value := range row {
		l.values = append(l.values, value)
		switch value := value.(type) {
		case string:
			l.bytes += len(value)
		case []byte:
			l.bytes += len(value)
		}
	}
	if len(l.values) < restoreBatchValues && l.bytes < restoreBatchBytes {
		return nil
	}
	return l.flush()
}

func (l *loader) flush() error {
	if len(l.values) == 0 {
		return nil
	}
	_, err := l.tx.ExecContext(l.ctx, l.statement(), l.values...)
	l.values, l.bytes = nil, 0
	if err != nil {
		return fmt.Errorf("fill %s: %w", l.table.Name, err)
	}
	return nil
}

func (l *loader) statement() string {
	var names, rows []string
	for _, column := range l.table.Columns {
		names = append(names, quote(column.Name))
	}
	marks := make([]string, len(l.values))
	for i := range marks {
		marks[i] = l.tx.pick("$"+strconv.Itoa(i+1), "?")
	}
	for row := range slices.Chunk(marks, len(names)) {
		rows = append(rows, "("+strings.Join(row, ",")+")")
	}
	return fmt.Sprintf("INSERT INTO %s (%s) VALUES %s", quote(l.table.Name), strings.Join(names, ","), strings.Join(rows, ","))
}

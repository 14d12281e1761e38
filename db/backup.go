package db

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"io"

	"github.com/jackc/pgx/v5"

	"github.com/lorekeep/lorekeep/db/archive"
	"github.com/lorekeep/lorekeep/model"
)

// Archived describes a backup that was written or read.
type Archived struct {
	archive.Header
	Rows int64 `json:"rows"`
}

// archiveTypes maps both databases' column types to the archive's.
var archiveTypes = map[string]archive.Type{
	"TEXT": archive.Text, "INTEGER": archive.Integer, "INT4": archive.Integer, "INT8": archive.Integer,
	"BOOLEAN": archive.Boolean, "BOOL": archive.Boolean, "BLOB": archive.Bytes, "BYTEA": archive.Bytes,
	"DATETIME": archive.Time, "TIMESTAMPTZ": archive.Time,
}

// identitySequence finds, on PostgreSQL, the sequence that numbers the rows of table $1.
const identitySequence = `FROM pg_attribute, pg_get_serial_sequence(attrelid::regclass::text, attname) AS sequence
	WHERE attrelid = to_regclass($1) AND attidentity <> ''`

// Backup writes everything as of one instant, while servers go on writing. It
// does not migrate, so a new build can back a database up before it upgrades it.
func Backup(ctx context.Context, config Config, out io.Writer, header archive.Header) (Archived, error) {
	return withConnection(ctx, config, toRead, func(c *connection) (Archived, error) {
		read := readRaw[Archived]
		if !c.can.instantCommits {
			read = readCluster[Archived]
		}
		var writer *archive.Writer
		written, err := read(ctx, c, func(tx rawTx) (_ Archived, err error) {
			if writer, err = tx.backup(ctx, out, &header); err != nil {
				return Archived{}, err
			}
			return Archived{header, writer.Rows()}, nil
		})
		if err != nil {
			return Archived{}, err
		}
		// Only now does the archive get its end, without which it cannot be restored.
		return written, writer.Close()
	})
}

func (tx rawTx) backup(ctx context.Context, out io.Writer, header *archive.Header) (*archive.Writer, error) {
	schema, err := tx.schema(ctx)
	if err := errors.Join(err, schema.Check()); err != nil {
		return nil, err
	}
	if schema.Version == 0 {
		return nil, model.Errorf(model.BadUserInput, "%s holds nothing of Lorekeep's; check --data-dir or --database-url", tx.location)
	}
	header.SchemaVersion = schema.Version
	tables, err := tx.tables(ctx)
	if err != nil {
		return nil, err
	}
	writer, err := archive.NewWriter(out, *header)
	if err != nil {
		return nil, err
	}
	for _, table := range tables {
		if err := tx.backupTable(ctx, writer, table); err != nil {
			return nil, fmt.Errorf("back up %s: %w", table, err)
		}
	}
	return writer, nil
}

// tables lists Lorekeep's tables that exist at the database's version. Each comes after the tables that it refers to.
func (tx rawTx) tables(ctx context.Context) (names []string, err error) {
	for _, record := range records {
		if found, err := tx.hasTable(ctx, record.TableName()); err != nil {
			return nil, err
		} else if found {
			names = append(names, record.TableName())
		}
	}
	return names, nil
}

func (tx rawTx) backupTable(ctx context.Context, writer *archive.Writer, name string) error {
	table, err := tx.describe(ctx, name)
	if err != nil {
		return err
	}
	if err := writer.Table(table); err != nil {
		return err
	}
	query := "SELECT * FROM " + quote(name)
	if table.LastID > 0 {
		// A numbered row may refer to an earlier one of its table.
		query += " ORDER BY id"
	}
	rows, err := tx.QueryContext(ctx, query)
	if err != nil {
		return err
	}
	defer rows.Close()
	row, targets := make(archive.Row, len(table.Columns)), make([]any, len(table.Columns))
	for i := range row {
		targets[i] = (*any)(&row[i])
	}
	for rows.Next() {
		if err := rows.Scan(targets...); err != nil {
			return err
		}
		if err := writer.Row(row); err != nil {
			return err
		}
	}
	return rows.Err()
}

func (tx rawTx) describe(ctx context.Context, name string) (archive.Table, error) {
	table := archive.Table{Name: name}
	err := tx.QueryRowContext(ctx, tx.pick(
		"SELECT coalesce(pg_sequence_last_value(sequence::regclass), 0) "+identitySequence,
		"SELECT seq FROM sqlite_sequence WHERE name = $1"), name).Scan(&table.LastID)
	if err != nil && !errors.Is(err, sql.ErrNoRows) {
		return table, err
	}
	rows, err := tx.QueryContext(ctx, "SELECT * FROM "+quote(name)+" LIMIT 0")
	if err != nil {
		return table, err
	}
	defer rows.Close()
	columns, err := rows.ColumnTypes()
	for _, column := range columns {
		kind, known := archiveTypes[column.DatabaseTypeName()]
		if !known {
			return table, fmt.Errorf("column %s has the type %s, which Lorekeep does not use", column.Name(), column.DatabaseTypeName())
		}
		table.Columns = append(table.Columns, archive.Column{Name: column.Name(), Type: kind})
	}
	return table, errors.Join(err, rows.Err())
}

// quote writes a name as both databases read it.
func quote(name string) string { return pgx.Identifier{name}.Sanitize() }

package db

import (
	"context"
	"database/sql"
	"database/sql/driver"
	"errors"
	"io"
	"net"
	"slices"

	"github.com/jackc/pgx/v5/pgconn"
	"modernc.org/sqlite"
	sqlitecode "modernc.org/sqlite/lib"

	"github.com/lorekeep/lorekeep/model"
)

// translate gives a code to the failures that a client can act on.
func translate(err error) error {
	if _, coded := errors.AsType[*model.Error](err); err == nil || coded {
		return err
	}
	if isReadOnly(err) {
		return unavailable(ErrReadOnly, err)
	}
	if isStorageFailure(err) {
		return unavailable(ErrStorage, err)
	}
	if isUnavailable(err) {
		return unavailable(ErrUnavailable, err)
	}
	const noSuchStatement, duplicateStatement = "26000", "42P05"
	if code := postgresCode(err); code == noSuchStatement || code == duplicateStatement {
		return &model.Error{Code: model.Unavailable, Cause: err,
			Message: "the database seems to be behind a pooler in transaction mode; start the server with --database-pooler"}
	}
	const characterNotInRepertoire = "22021"
	if postgresCode(err) == characterNotInRepertoire {
		return &model.Error{Code: model.BadUserInput, Cause: err, Message: "a text holds U+0000 or is not UTF-8"}
	}
	return err
}

func unavailable(state, cause error) error {
	return &model.Error{Code: model.Unavailable, Cause: cause,
		Message: state.Error() + "; try again, with the same idempotency key if the request has one"}
}

func postgresCode(err error) string {
	if failure, ok := errors.AsType[*pgconn.PgError](err); ok {
		return failure.Code
	}
	return ""
}

func isDeadlock(err error) bool {
	const serializationFailure, deadlockDetected = "40001", "40P01"
	code := postgresCode(err)
	return code == serializationFailure || code == deadlockDetected
}

func isReadOnly(err error) bool {
	const readOnlyTransaction = "25006"
	return postgresCode(err) == readOnlyTransaction || errors.Is(err, ErrReadOnly)
}

func isStorageFailure(err error) bool {
	if isWorkerFailure(err) {
		return false
	}
	if failure, ok := errors.AsType[*sqlite.Error](err); ok {
		// A full disk or quota can also show as an I/O error.
		return slices.Contains([]int{sqlitecode.SQLITE_FULL, sqlitecode.SQLITE_IOERR}, failure.Code()&0xFF)
	}
	const diskFull, ioError = "53100", "58030"
	code := postgresCode(err)
	return code == diskFull || code == ioError
}

func isUnavailable(err error) bool {
	if code := postgresCode(err); code != "" {
		// The classes: connection, rollback, out of resources, shutdown, system.
		return slices.Contains([]string{"08", "40", "53", "57", "58"}, code[:2]) || isWorkerFailure(err)
	}
	if failure, ok := errors.AsType[*sqlite.Error](err); ok {
		return slices.Contains([]int{sqlitecode.SQLITE_BUSY, sqlitecode.SQLITE_LOCKED, sqlitecode.SQLITE_INTERRUPT}, failure.Code()&0xFF)
	}
	_, network := errors.AsType[net.Error](err)
	_, connecting := errors.AsType[*pgconn.ConnectError](err)
	return network || connecting || slices.ContainsFunc([]error{
		errWorker, driver.ErrBadConn, sql.ErrConnDone, sql.ErrTxDone, pgconn.ErrConnClosed,
		io.EOF, io.ErrUnexpectedEOF, context.Canceled, context.DeadlineExceeded,
	}, func(target error) bool { return errors.Is(err, target) })
}

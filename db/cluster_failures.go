package db

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
)

// errWorker is the cause of a failure that lasts until a worker is back and has finished its commits.
var errWorker = errors.New("a worker of the cluster is down, or has yet to finish a commit")

// workerConnectionFiles are the source files in which Citus talks to its workers.
var workerConnectionFiles = []string{
	"adaptive_executor.c", "multi_copy.c", "placement_connection.c", "remote_commands.c", "remote_transaction.c",
}

// isWorkerFailure recognises the errors that Citus raises for a lost worker under a code that says something else.
func isWorkerFailure(err error) bool {
	const internalError, ioError = "XX000", "58030"
	failure, ok := errors.AsType[*pgconn.PgError](err)
	return ok && (failure.Code == internalError || failure.Code == ioError) && slices.Contains(workerConnectionFiles, failure.File)
}

// unfinishedCommit is the key under which a connection keeps the warning that a worker was lost during COMMIT.
const unfinishedCommit = "unfinished commit"

func noteUnfinishedCommit(conn *pgconn.PgConn, notice *pgconn.Notice) {
	if strings.HasPrefix(notice.Message, "failed to commit transaction on ") {
		conn.CustomData()[unfinishedCommit] = notice.Message
	}
}

// requireFinishedCommit fails if a worker has yet to commit its part of the connection's last transaction. Citus only warns of that,
// since the outcome is decided. But a client that was told of success could read the old state next. Its retry waits for the part.
func requireFinishedCommit(conn *pgx.Conn) error {
	if warning, found := conn.PgConn().CustomData()[unfinishedCommit]; found {
		return fmt.Errorf("%w: %s", errWorker, warning)
	}
	return nil
}

package db

import (
	"context"

	"github.com/jackc/pgx/v5"
)

// The schema is in the channel's name, so that installations sharing a database stay apart.
const notifyChannel = "'lorekeep_' || md5(current_schema())"

// servingLock is held by every server that listens, so that Distribute can tell whether one is running.
const servingLock = "hashtextextended(current_schema() || ':serving', 0)"

// Notify sends messages to every server that is listening. It needs a Shared
// database, and delivery is not guaranteed.
func (d *DB) Notify(ctx context.Context, messages []string) error {
	return d.use(ctx, "database notify", func(ctx context.Context) error {
		_, err := d.pool.ExecContext(ctx, "SELECT pg_notify("+notifyChannel+", message) FROM unnest($1::text[]) AS message", messages)
		return err
	})
}

// CanListen reports false behind a pooler, where notifications would go to whoever has the connection next.
func (d *DB) CanListen() bool { return d.Shared() && !d.pooled }

// Listen hands over what servers Notify, until ctx ends or the connection is lost.
func (d *DB) Listen(ctx context.Context, receive func(message string)) error {
	return d.use(ctx, "database listen", func(ctx context.Context) error { return d.listen(ctx, receive) })
}

func (d *DB) listen(ctx context.Context, receive func(message string)) error {
	conn, err := pgx.ConnectConfig(ctx, d.postgres)
	if err != nil {
		return err
	}
	defer conn.Close(ctx)
	if _, err := conn.Exec(ctx, "SELECT pg_advisory_lock_shared("+servingLock+")"); err != nil {
		return err
	}
	var channel string
	if err := conn.QueryRow(ctx, "SELECT "+notifyChannel).Scan(&channel); err != nil {
		return err
	}
	if _, err := conn.Exec(ctx, "LISTEN "+pgx.Identifier{channel}.Sanitize()); err != nil {
		return err
	}
	for {
		notification, err := conn.WaitForNotification(ctx)
		if err != nil {
			return err
		}
		receive(notification.Payload)
	}
}

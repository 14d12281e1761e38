package main

import (
	"context"
	"fmt"
	"os"

	"github.com/jackc/pgx/v5"

	"github.com/lorekeep/lorekeep/tools/internal/rig"
)

// microsecondsPerTick is the same on every Linux.
const microsecondsPerTick = 10_000

// usage is what has been used of the machine.
type usage struct {
	// These are processor times in microseconds. The generator's includes the delaying proxy.
	servers, postgres, generator float64
	// These are in bytes, and 0 for a candidate that stores nothing.
	logged, stored float64
}

// plus returns the sum of u and a multiple of other.
func (u usage) plus(factor float64, other usage) usage {
	return usage{
		u.servers + factor*other.servers, u.postgres + factor*other.postgres, u.generator + factor*other.generator,
		u.logged + factor*other.logged, u.stored + factor*other.stored,
	}
}

// usageSoFar reads running totals, of which only differences mean anything.
func (l *lab) usageSoFar(ctx context.Context, c candidate) (usage, error) {
	// The socket's lock file starts with the id of PostgreSQL's first process.
	lock, err := os.ReadFile(l.postgres.Socket() + ".lock")
	if err != nil {
		return usage{}, err
	}
	var postgres int
	if _, err := fmt.Sscan(string(lock), &postgres); err != nil {
		return usage{}, err
	}
	u := usage{
		postgres:  rig.ProcessorTicksWithChildren(postgres) * microsecondsPerTick,
		generator: rig.ProcessorTicks(os.Getpid()) * microsecondsPerTick,
	}
	for _, server := range c.servers() {
		u.servers += rig.ProcessorTicks(server.PID()) * microsecondsPerTick
	}
	if c.writesTo == "" {
		return u, nil
	}
	conn, err := pgx.Connect(ctx, l.databaseURL(c.writesTo))
	if err != nil {
		return u, err
	}
	defer conn.Close(ctx)
	const sizes = "SELECT (pg_current_wal_lsn() - '0/0')::float8, pg_database_size(current_database())::float8"
	err = conn.QueryRow(ctx, sizes).Scan(&u.logged, &u.stored)
	return u, err
}

package main

import (
	"context"
	"fmt"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/lorekeep/lorekeep/tools/bench/delay"
	"github.com/lorekeep/lorekeep/tools/bench/game"
	"github.com/lorekeep/lorekeep/tools/bench/load"
	"github.com/lorekeep/lorekeep/tools/internal/rig"
)

const (
	// distance is the time that is added to each round trip to a far database.
	distance            = 5 * time.Millisecond
	distanceConnections = 128
)

// The deployments, as the report names them.
const (
	oneNear = "one server"
	twoNear = "two servers"
	oneFar  = "one server, 5 ms away"
	twoFar  = "two servers, 5 ms away"
)

func (l *lab) distanceRow(ctx context.Context) (trial, error) {
	var err error
	l.proxy, err = delay.Start(l.postgres.Socket())
	if err != nil {
		return nil, err
	}
	farURL := func(database string) string {
		return "postgres://postgres@" + l.proxy.Address() + "/" + database + "?sslmode=disable"
	}
	// Each deployment has its own database, so that it does not hear the events of another.
	var all []shopServer
	for _, d := range []struct {
		name, database string
		servers        int
		url            func(database string) string
	}{
		{oneNear, "near1", 1, l.databaseURL}, {twoNear, "near2", 2, l.databaseURL}, {oneFar, "far1", 1, farURL}, {twoFar, "far2", 2, farURL},
	} {
		m, err := l.shopServerAt(ctx, d.database, d.url(d.database), d.name)
		if err == nil && d.servers == 2 {
			m.second, err = l.lorekeepAt(ctx, d.database+"-second", d.url(d.database), func(*rig.Server) error { return nil })
		}
		if err != nil {
			return nil, err
		}
		all = append(all, m)
	}
	return func(ctx context.Context, r *report) error {
		l.proxy.SetDelay(distance)
		if err := reportRoundTrip(ctx, r, farURL("postgres")); err != nil {
			return err
		}
		return l.measureDistance(ctx, r, all)
	}, nil
}

// measureDistance is given the near deployments, and then the far ones.
func (l *lab) measureDistance(ctx context.Context, r *report, all []shopServer) error {
	const unshared, hot = "purchases that share nothing", "purchases of one item, 5 ms away"
	plan := load.Plan{Connections: distanceConnections}
	s, err := l.measurePurchases(ctx, r, unshared, plan, []game.Shop{game.UntrackedShop()}, all...)
	r.addTarget(unshared, "throughput on one server, 5 ms away to near", s[oneFar].perSecond/s[oneNear].perSecond, atLeast, 0.6)
	r.addTarget(unshared, "throughput on two servers, 5 ms away to near", s[twoFar].perSecond/s[twoNear].perSecond, atLeast, 0.6)
	if err != nil {
		return err
	}
	s, err = l.measurePurchases(ctx, r, hot, plan, game.Shops()[1:2], all[2:]...)
	r.addTarget(hot, "throughput, two servers to one", s[twoFar].perSecond/s[oneFar].perSecond, atLeast, 0.9)
	return err
}

// reportRoundTrip shows what the proxy really adds.
func reportRoundTrip(ctx context.Context, r *report, url string) error {
	conn, err := pgx.Connect(ctx, url)
	if err != nil {
		return err
	}
	defer conn.Close(ctx)
	times := make([]time.Duration, 51)
	for i := range times {
		start := time.Now()
		if err := conn.Ping(ctx); err != nil {
			return err
		}
		if times[i] = time.Since(start); times[i] < distance {
			return fmt.Errorf("a round trip through the proxy took only %s", times[i])
		}
	}
	p50 := median(times, func(d time.Duration) time.Duration { return d })
	r.measured = append(r.measured, measurement{"an empty statement, 5 ms away", "PostgreSQL", figures{p50: p50}})
	return nil
}

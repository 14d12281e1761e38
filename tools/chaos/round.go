package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"net"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/lorekeep/lorekeep/tools/internal/rig"
)

const (
	// One request in duplicateEvery is sent twice at once, as an impatient client would.
	duplicateEvery = 8
	retryPause     = 20 * time.Millisecond
	publishPause   = 100 * time.Millisecond
)

// operation is a request, from its first attempt to its answer.
type operation struct {
	request
	answer
	start, end time.Duration
}

// history is everything that clients were told in a round.
type history struct {
	operations []operation
	// editions are by the hash of their revision.
	editions map[string]string
	// distributed is set on Citus, where a read of a player may miss a change that has not been answered yet.
	distributed bool
}

// round is a period of load and faults on a channel of its own, whose world starts empty.
type round struct {
	deployment *deployment
	channel    string
	began      time.Time
	over       atomic.Bool
	// publishingOn is the server that is being sent a publication, if any.
	publishingOn atomic.Pointer[rig.Server]
	// publishTime is how long the last undisturbed publication took.
	publishTime atomic.Int64

	mu      sync.Mutex
	history history
}

// play starts servers again under lifetime, since they outlive the round.
func (r *round) play(lifetime context.Context, kills int) error {
	ctx, cancel := context.WithTimeout(lifetime, roundTimeout)
	defer cancel()
	r.began, r.history.editions = time.Now(), map[string]string{}
	if err := r.publishNext(ctx); err != nil {
		return err
	}
	for _, server := range r.deployment.servers {
		if err := await(ctx, "every server to serve the channel", func() bool { return serves(ctx, server, r.channel) }); err != nil {
			return err
		}
	}

	group, ctx := errgroup.WithContext(ctx)
	repeat := func(step func() error) {
		group.Go(func() (err error) {
			for err == nil && !r.over.Load() {
				err = step()
			}
			return err
		})
	}
	for client := range shops * players {
		repeat(func() error { return r.perform(ctx, randomRequest(client%shops, client/shops)) })
	}
	repeat(func() error {
		time.Sleep(publishPause)
		return r.publishNext(ctx)
	})
	group.Go(func() error {
		defer r.over.Store(true)
		return r.injectFaults(ctx, lifetime, kills)
	})
	return group.Wait()
}

func (r *round) perform(ctx context.Context, wanted request) error {
	op := operation{request: wanted, start: time.Since(r.began)}
	copies := make([]answer, 1)
	if wanted.action != readStock && wanted.action != readBalance && rand.N(duplicateEvery) == 0 {
		copies = make([]answer, 2)
	}
	var sending errgroup.Group
	for i := range copies {
		sending.Go(func() error {
			return r.retry(ctx, killedMidRequest, func(server *rig.Server) (err error) {
				copies[i], err = wanted.send(ctx, server, r.channel)
				return err
			})
		})
	}
	err := sending.Wait()
	if err == nil {
		op.answer, err = reconcile(copies[0], copies[len(copies)-1])
	}
	if err != nil {
		return fmt.Errorf("%+v: %w", wanted, err)
	}
	op.end = time.Since(r.began)
	r.record(op)
	return nil
}

// reconcile joins the answers to two copies of a request. A refusal stores
// nothing, so the other copy may still succeed; two successes must be one.
func reconcile(a, b answer) (answer, error) {
	switch {
	case a.refusal != "":
		return b, nil
	case b.refusal == "" && (a.outcome != b.outcome || a.trade != b.trade || a.transaction != b.transaction || a.shells != b.shells):
		return a, fmt.Errorf("one idempotency key got two answers: %+v and %+v", a, b)
	}
	a.replayed = a.replayed || b.replayed
	return a, nil
}

func (r *round) record(op operation) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.history.operations = append(r.history.operations, op)
	for event, happened := range map[string]bool{answers: true, trades: op.trade != "", replays: op.replayed, op.refusal: op.refusal != ""} {
		if happened {
			r.deployment.tally.add(event)
		}
	}
}

// publishNext is for one goroutine at a time.
func (r *round) publishNext(ctx context.Context) error {
	edition := fmt.Sprintf("%s, edition %d", r.channel, len(r.history.editions)+1)
	return r.retry(ctx, killedMidPublish, func(server *rig.Server) error {
		r.publishingOn.Store(server)
		defer r.publishingOn.Store(nil)
		start := time.Now()
		hash, err := publish(ctx, server, r.channel, edition)
		if err == nil {
			r.publishTime.Store(int64(time.Since(start)))
			r.history.editions[hash] = edition
			r.deployment.tally.add(releases)
		}
		return err
	})
}

// retry tries any server until one answers. Only a broken connection and
// UNAVAILABLE invite a retry: any other error is a fault of the server.
func (r *round) retry(ctx context.Context, ifKilled string, attempt func(*rig.Server) error) error {
	tally := &r.deployment.tally
	for {
		killsBefore := tally.of(kills)
		err := attempt(r.deployment.servers[rand.N(len(r.deployment.servers))])
		_, broken := errors.AsType[net.Error](err)
		broken = broken || errors.Is(err, io.ErrUnexpectedEOF)
		if refused, ok := errors.AsType[*rig.Error](err); ctx.Err() != nil || !broken && (!ok || refused.Extensions.Code != "UNAVAILABLE") {
			return err
		}
		if broken && tally.of(kills) > killsBefore {
			tally.add(ifKilled)
		}
		tally.add(retries)
		time.Sleep(retryPause)
	}
}

func await(ctx context.Context, what string, done func() bool) error {
	for !done() {
		select {
		case <-ctx.Done():
			return fmt.Errorf("waiting for %s: %w", what, ctx.Err())
		case <-time.After(time.Millisecond):
		}
	}
	return nil
}

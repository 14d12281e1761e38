package main

import (
	"context"
	"errors"
	"math/rand/v2"
	"time"

	"github.com/lorekeep/lorekeep/tools/internal/rig"
)

// answersBetweenFaults paces faults by progress, so a slow machine runs the same test.
const answersBetweenFaults = 60

// retriesWithoutWorker does the same for the time that a worker stays down.
const retriesWithoutWorker = 30

// fault breaks something, and returns once it is back.
type fault func() error

func (r *round) injectFaults(ctx, lifetime context.Context, count int) error {
	killMidTrade := func() error { return r.kill(lifetime, r.deployment.servers[rand.N(len(r.deployment.servers))]) }
	killMidPublish := func() error { return r.killPublisher(ctx, lifetime) }
	killWorker := func() error { return r.killWorker(ctx, lifetime) }
	var faults []fault
	for i := range count {
		faults = append(faults, []fault{killMidTrade, killMidPublish}[i%2])
		if r.deployment.proxy != nil {
			faults = append(faults, r.cut(ctx, beforeCommit), r.cut(ctx, afterCommit))
		}
		if r.deployment.citus != nil {
			faults = append(faults, killWorker)
		}
	}
	if postgres := r.deployment.postgres; postgres != nil {
		faults = append(faults, r.restart(postgres.Restart), r.restart(postgres.Crash))
	}
	rand.Shuffle(len(faults), func(i, j int) { faults[i], faults[j] = faults[j], faults[i] })
	for _, inject := range faults {
		if err := r.recoverFrom(ctx, inject); err != nil {
			return err
		}
	}

	// A run that met none of these would prove little, so it goes on until it has.
	tally := &r.deployment.tally
	for !tally.sawAll(killedMidRequest, killedMidPublish) {
		if err := r.recoverFrom(ctx, killMidPublish); err != nil {
			return err
		}
	}
	for r.deployment.citus != nil && !tally.sawAll(missedWorker) {
		if err := r.recoverFrom(ctx, killWorker); err != nil {
			return err
		}
	}
	return await(ctx, "a replay and each kind of refusal", func() bool {
		return tally.sawAll(replays, "OUT_OF_STOCK", "LIMIT_REACHED", "INSUFFICIENT_FUNDS", "NOT_ENOUGH_ITEMS")
	})
}

// recoverFrom injects a fault, and waits until the deployment is working again unaided.
func (r *round) recoverFrom(ctx context.Context, inject fault) error {
	if err := inject(); err != nil {
		return err
	}
	for _, server := range r.deployment.servers {
		if err := server.AwaitReady(ctx); err != nil {
			return err
		}
	}
	goal := r.deployment.tally.of(answers) + answersBetweenFaults
	return await(ctx, "trading to resume", func() bool { return r.deployment.tally.of(answers) >= goal })
}

func (r *round) kill(lifetime context.Context, server *rig.Server) error {
	r.deployment.tally.add(kills)
	server.Kill()
	return server.Start(lifetime)
}

// killPublisher kills a server at a random point of a publication.
func (r *round) killPublisher(ctx, lifetime context.Context) error {
	var server *rig.Server
	if err := await(ctx, "a publication", func() bool {
		server = r.publishingOn.Load()
		return server != nil
	}); err != nil {
		return err
	}
	time.Sleep(rand.N(time.Duration(r.publishTime.Load()) + 1))
	return r.kill(lifetime, server)
}

// killWorker kills a worker of the cluster, and starts it again once requests have failed for want of it.
func (r *round) killWorker(ctx, lifetime context.Context) error {
	tally, citus := &r.deployment.tally, r.deployment.citus
	tally.add(workerKills)
	err := shell(lifetime, citus.killWorker)
	if err == nil {
		goal := tally.of(retries) + retriesWithoutWorker
		err = await(ctx, "requests to fail without the worker", func() bool { return tally.of(retries) >= goal })
	}
	// The cluster is not ours, so the worker is started even if the run has been interrupted.
	return errors.Join(err, shell(context.WithoutCancel(lifetime), citus.startWorker))
}

func (r *round) cut(ctx context.Context, at moment) fault {
	return func() error {
		r.deployment.tally.add(cuts)
		r.deployment.proxy.arm(at)
		return await(ctx, "a commit to cut", r.deployment.proxy.hasCut)
	}
}

func (r *round) restart(restart func() error) fault {
	return func() error {
		r.deployment.tally.add(restarts)
		return restart()
	}
}

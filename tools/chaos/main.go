// Chaos trades and publishes against a built lorekeep while it breaks things,
// and then checks that every answer it was given still holds.
//
//	go run ./tools/chaos [-kills 100] [-database postgres|sqlite] BINARY
//	go run ./tools/chaos -database citus -citus-url URL -kill-worker COMMAND -start-worker COMMAND BINARY
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/signal"
	"path/filepath"
	"slices"
	"syscall"
	"time"
)

const (
	// killsPerRound keeps each history short enough to check for linearizability.
	killsPerRound = 4
	// roundTimeout ends a run in which the servers have stopped making progress.
	roundTimeout = 3 * time.Minute
)

func main() {
	kills := flag.Int("kills", killsPerRound, "how many times to kill a server, on each database")
	database := flag.String("database", "", "only postgres, only sqlite, or only citus")
	var given citus
	flag.StringVar(&given.url, "citus-url", os.Getenv("LOREKEEP_TEST_CITUS_URL"), "the coordinator of a Citus cluster that may be broken")
	flag.StringVar(&given.killWorker, "kill-worker", os.Getenv("LOREKEEP_TEST_KILL_WORKER"), "a shell command that kills one of its workers")
	flag.StringVar(&given.startWorker, "start-worker", os.Getenv("LOREKEEP_TEST_START_WORKER"), "a shell command that starts it again")
	flag.Parse()
	databases := []string{"postgres", "sqlite", "citus"}
	if flag.NArg() != 1 || *kills < 1 || *database != "" && !slices.Contains(databases, *database) {
		fmt.Fprintln(os.Stderr, "usage: chaos [-kills N] [-database postgres|sqlite|citus] [-citus-url URL -kill-worker COMMAND "+
			"-start-worker COMMAND] BINARY")
		os.Exit(2)
	}
	if *database != "" {
		databases = []string{*database}
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	status := 0
	for _, name := range databases {
		if name == "citus" && *database == "" && !given.complete() {
			fmt.Printf("skip citus: %v\n", errNoCluster)
		} else if summary, err := run(ctx, flag.Arg(0), name, &given, *kills); err != nil {
			fmt.Printf("FAIL %s: %v\n", name, err)
			status = 1
		} else {
			fmt.Printf("ok   %s: %s\n", name, summary)
		}
	}
	stop()
	os.Exit(status)
}

// run keeps the servers' logs if it fails.
func run(ctx context.Context, binary, database string, given *citus, kills int) (string, error) {
	dir, err := os.MkdirTemp("", "lorekeep-chaos-")
	if err != nil {
		return "", err
	}
	deployment := &deployment{}
	err = deployment.start(ctx, binary, dir, database, given)
	if err == nil {
		err = trial(ctx, deployment, kills)
	}
	err = errors.Join(err, deployment.close())
	if err != nil {
		return "", fmt.Errorf("%w\nthe servers' logs are in %s", err, filepath.Join(dir, "*", "serve.log"))
	}
	return deployment.tally.String(), os.RemoveAll(dir)
}

func trial(ctx context.Context, deployment *deployment, kills int) error {
	var rounds []*round
	for left := kills; left > 0; left -= killsPerRound {
		r := &round{deployment: deployment, channel: fmt.Sprintf("round-%d", len(rounds)+1)}
		r.history.distributed = deployment.citus != nil
		if err := r.play(ctx, min(left, killsPerRound)); err != nil {
			return fmt.Errorf("%s: %w", r.channel, err)
		}
		rounds = append(rounds, r)
	}
	// What is audited must come from the database, not from a server's memory.
	auditor := deployment.servers[0]
	auditor.Kill()
	if err := auditor.Start(ctx); err != nil {
		return err
	}
	for _, r := range rounds {
		storedState, err := readStoredState(ctx, auditor, r.channel)
		if err == nil {
			err = check(r.history, storedState)
		}
		if err != nil {
			return fmt.Errorf("%s: %w", r.channel, err)
		}
	}
	_, err := auditor.Run(ctx, "verify")
	return err
}

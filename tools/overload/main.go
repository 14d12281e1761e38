// Overload sends a built lorekeep its costliest requests from several loopback addresses, beside a
// player who keeps trading. It checks the server's memory against the manual's formula. It needs Linux.
//
//	go run ./tools/overload [-short] BINARY
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/signal"
	"syscall"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/lorekeep/lorekeep/tools/internal/rig"
)

// size is how large a run is.
type size struct {
	definitions, releases int
	// quiet and loaded are how long the player trades alone, and beside the load.
	quiet, loaded time.Duration
	// mostSlowdown bounds the player's p99 under load, as a multiple of the quiet one; 0 leaves it unchecked.
	mostSlowdown  float64
	revisionCache int
}

var (
	longRun = size{
		definitions: 100_000, releases: 100, quiet: 20 * time.Second, loaded: 2 * time.Minute, mostSlowdown: 5, revisionCache: 256 * mebibyte,
	}
	shortRun = size{definitions: 2000, releases: 4, quiet: time.Second / 2, loaded: 4 * time.Second, revisionCache: 32 * mebibyte}
)

func main() {
	short := flag.Bool("short", false, "run for a few seconds on a small game, and check no times")
	flag.Parse()
	if flag.NArg() != 1 {
		fmt.Fprintln(os.Stderr, "usage: overload [-short] BINARY")
		os.Exit(2)
	}
	chosen := longRun
	if *short {
		chosen = shortRun
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	err := run(ctx, flag.Arg(0), chosen)
	stop()
	if err != nil {
		fmt.Println("FAIL", err)
		os.Exit(1)
	}
	fmt.Println("ok")
}

// run keeps the server's data and log if it fails.
func run(ctx context.Context, binary string, size size) error {
	dir, err := os.MkdirTemp("", "lorekeep-overload-")
	if err != nil {
		return err
	}
	limits := limitsFor(size)
	server, err := rig.Serve(ctx, binary, dir, limits.flags()...)
	if err != nil {
		return err
	}
	err = trial(ctx, server, size, limits.megabytes())
	server.Kill()
	if err != nil {
		return fmt.Errorf("%w\nthe server's log is %s", err, server.Log)
	}
	return os.RemoveAll(dir)
}

func trial(ctx context.Context, server *rig.Server, size size, allowedMegabytes float64) error {
	if err := publishAll(ctx, server, size); err != nil {
		return err
	}
	// A new process has nothing cached, and its peak of memory leaves out the compiling of the large game.
	server.Stop()
	if err := server.Start(ctx); err != nil {
		return err
	}
	trader, err := newPlayer(ctx, server)
	if err != nil {
		return err
	}
	quiet, err := trader.tradeUntil(ctx, time.Now().Add(size.quiet))
	if err != nil {
		return err
	}

	end := time.Now().Add(size.loaded)
	group, loading := errgroup.WithContext(ctx)
	senders := sendersTo(server)
	for _, s := range senders {
		group.Go(func() error { return s.sendUntil(loading, end) })
	}
	var loaded time.Duration
	group.Go(func() (err error) {
		loaded, err = trader.tradeUntil(loading, end)
		return err
	})
	if err := group.Wait(); err != nil {
		return err
	}

	peak := rig.Megabytes(server.PID(), rig.ResidentPeak)
	for _, s := range senders {
		fmt.Println(s)
	}
	fmt.Printf("memory: %.0f MB at its peak, of %.0f MB by the formula\n", peak, allowedMegabytes)
	fmt.Printf("the player's p99: %v alone, %v beside the load\n", quiet, loaded)
	switch {
	case peak == 0:
		return errors.New("this system does not tell the server's memory")
	case peak > allowedMegabytes:
		return errors.New("the server took more memory than the formula allows")
	case size.mostSlowdown > 0 && float64(loaded) > size.mostSlowdown*float64(quiet):
		return fmt.Errorf("the load slowed the player more than %g times", size.mostSlowdown)
	}
	return nil
}

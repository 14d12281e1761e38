// Command bench measures Lorekeep against baselines, on loopback and on a
// PostgreSQL of its own, and prints the tables of docs/performance.md. It fails
// on a wrong answer, never on a missed target.
package main

import (
	"bufio"
	"context"
	"errors"
	"flag"
	"fmt"
	"log"
	"os"
	"os/signal"
	"slices"
	"strings"
	"syscall"
	"time"
)

type options struct {
	rows        []string
	binary      string
	rounds      int
	length      time.Duration
	connections int
	trades      int
	definitions int
	node, pause bool
}

// A trial is a row whose servers are running and whose data is loaded.
type trial func(context.Context, *report) error

// rows are in the order of the report.
var rows = []struct {
	name    string
	prepare func(*lab, context.Context) (trial, error)
}{
	{"cached", (*lab).cachedRow},
	{"typed", (*lab).typedRow},
	{"layered", (*lab).layeredRow},
	{"storefront", (*lab).storefrontRow},
	{"hot", (*lab).hotRow},
	{"spread", (*lab).spreadRow},
	{"distance", (*lab).distanceRow},
	{"compile", (*lab).compileRow},
	{"publish", (*lab).publishRow},
	{"history", (*lab).historyRow},
}

func main() {
	log.SetFlags(log.Ltime)
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	chosen, err := readOptions(os.Args[1:])
	if err == nil {
		err = run(ctx, chosen)
	}
	stop()
	if err != nil {
		log.Fatal("bench: ", err)
	}
}

func readOptions(arguments []string) (options, error) {
	var o options
	var names []string
	for _, row := range rows {
		names = append(names, row.name)
	}
	flags := flag.NewFlagSet("bench", flag.ExitOnError)
	chosen := flags.String("rows", strings.Join(names, ","), "the rows to run")
	flags.StringVar(&o.binary, "binary", "", "a built lorekeep (default: build this module's)")
	flags.IntVar(&o.rounds, "rounds", 3, "rounds for each server, after one to warm up")
	flags.DurationVar(&o.length, "round", 8*time.Second, "the length of a round")
	flags.IntVar(&o.connections, "connections", 32, "requests under way at once")
	flags.IntVar(&o.trades, "trades", 1_000_000, "trades in the long history")
	flags.IntVar(&o.definitions, "definitions", 100_000, "definitions in the large package; the small one has a tenth")
	flags.BoolVar(&o.node, "node", true, "run Mercurius and PostGraphile, if Node is installed")
	flags.BoolVar(&o.pause, "pause", false, "wait for Enter between loading and measuring")
	smoke := flags.Bool("smoke", false, "only check that every row runs: small data, and one short round")
	if err := flags.Parse(arguments); err != nil {
		return o, err
	}
	if *smoke {
		o.rounds, o.length, o.trades, o.definitions = 1, 200*time.Millisecond, 2*shortHistory, 2000
	}
	o.rows = strings.Split(*chosen, ",")
	for _, name := range o.rows {
		if !slices.Contains(names, name) {
			return o, fmt.Errorf("there is no row %q; choose from %s", name, strings.Join(names, ", "))
		}
	}
	switch {
	case flags.NArg() > 0:
		return o, fmt.Errorf("unexpected argument %q; choose rows with --rows", flags.Arg(0))
	case o.rounds < 1 || o.length <= 0 || o.connections < 1:
		return o, errors.New("--rounds, --round and --connections must be above 0")
	case o.trades < shortHistory || o.definitions < 10:
		return o, fmt.Errorf("--trades must be at least %d, and --definitions at least 10", shortHistory)
	}
	return o, nil
}

func run(ctx context.Context, o options) (err error) {
	l, err := openLab(ctx, o)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, l.close()) }()
	trials := map[string]trial{}
	for _, row := range rows {
		if slices.Contains(o.rows, row.name) {
			log.Println("preparing", row.name)
			trials[row.name], err = row.prepare(l, ctx)
			if err != nil {
				return fmt.Errorf("prepare %s: %w", row.name, err)
			}
		}
	}
	if err := l.settle(ctx); err != nil {
		return err
	}
	if o.pause {
		awaitEnter(ctx)
	}
	results := &report{setup: l.describe(ctx)}
	// What was measured is worth printing even if a later row fails.
	defer results.print(os.Stdout)
	for _, row := range rows {
		if measure := trials[row.name]; measure != nil {
			log.Println("measuring", row.name)
			if err := measure(ctx, results); err != nil {
				return fmt.Errorf("%s: %w", row.name, err)
			}
		}
	}
	compareMemory(results)
	return nil
}

func awaitEnter(ctx context.Context) {
	log.Println("ready; press Enter to measure")
	entered := make(chan struct{})
	go func() {
		defer close(entered)
		_, _ = bufio.NewReader(os.Stdin).ReadString('\n') // The end of the input counts too.
	}()
	select {
	case <-entered:
	case <-ctx.Done():
	}
}

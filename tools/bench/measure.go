package main

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"time"

	"github.com/lorekeep/lorekeep/tools/bench/load"
	"github.com/lorekeep/lorekeep/tools/internal/rig"
)

// candidate is one server's part in a row. Without a server it is left out.
type candidate struct {
	name   string
	server *rig.Server
	// second, if set, takes every other connection.
	second *rig.Server
	// writesTo names the database, if the requests write to it.
	writesTo string
	// path is /graphql unless it is set.
	path string
	next func(connection int) load.Exchange
}

func (c candidate) servers() []*rig.Server {
	if c.second == nil {
		return []*rig.Server{c.server}
	}
	return []*rig.Server{c.server, c.second}
}

// figures are the medians of a candidate's rounds, and the most memory that a server held at the end of one.
type figures struct {
	perSecond float64
	p50, p99  time.Duration
	megabytes float64
	// perRequest is the mean over all rounds.
	perRequest usage
}

// figuresByServer are by candidate.
type figuresByServer map[string]figures

// measure gives each candidate a round in turn, so that a change in the machine's speed falls on all of them.
func (l *lab) measure(ctx context.Context, r *report, work string, plan load.Plan, candidates ...candidate) (figuresByServer, error) {
	candidates = slices.DeleteFunc(candidates, func(c candidate) bool { return c.server == nil })
	results, memory := map[string][]load.Result{}, map[string]float64{}
	used, requests := map[string]usage{}, map[string]float64{}
	for round := range 1 + l.rounds {
		for _, c := range candidates {
			result, inRound, err := l.runRound(ctx, plan, c)
			if err != nil {
				return nil, fmt.Errorf("%s: %w", c.name, err)
			}
			// The first round warms up.
			if round > 0 {
				results[c.name] = append(results[c.name], result)
				used[c.name], requests[c.name] = used[c.name].plus(1, inRound), requests[c.name]+float64(result.Requests)
				for _, server := range c.servers() {
					memory[c.name] = max(memory[c.name], rig.Megabytes(server.PID(), rig.ResidentNow))
				}
			}
		}
	}
	all := figuresByServer{}
	for _, c := range candidates {
		all[c.name] = figures{
			median(results[c.name], func(r load.Result) float64 { return r.PerSecond }),
			median(results[c.name], func(r load.Result) time.Duration { return r.P50 }),
			median(results[c.name], func(r load.Result) time.Duration { return r.P99 }),
			memory[c.name],
			usage{}.plus(1/requests[c.name], used[c.name]),
		}
		r.measured = append(r.measured, measurement{work, c.name, all[c.name]})
	}
	return all, nil
}

// runRound also returns what the round used.
func (l *lab) runRound(ctx context.Context, plan load.Plan, c candidate) (load.Result, usage, error) {
	plan.Next, plan.Length = c.next, l.length
	for _, server := range c.servers() {
		plan.URLs = append(plan.URLs, server.URL+cmp.Or(c.path, "/graphql"))
	}
	before, errBefore := l.usageSoFar(ctx, c)
	result, err := load.Run(ctx, plan)
	after, errAfter := l.usageSoFar(ctx, c)
	return result, after.plus(-1, before), cmp.Or(errBefore, err, errAfter)
}

// fullLoad is the plan of a round at full load.
func (l *lab) fullLoad() load.Plan { return load.Plan{Connections: l.connections} }

// throughputOver is Lorekeep's as a multiple of a baseline's.
func (s figuresByServer) throughputOver(baseline string) float64 {
	return s[lorekeep].perSecond / s[baseline].perSecond
}

func median[T any, N cmp.Ordered](values []T, of func(T) N) N {
	numbers := make([]N, len(values))
	for i, value := range values {
		numbers[i] = of(value)
	}
	slices.Sort(numbers)
	return numbers[len(numbers)/2]
}

// encode is for values of this program's own making, which JSON can always hold.
func encode[T any](value T) []byte {
	data, err := json.Marshal(value)
	if err != nil {
		panic(err)
	}
	return data
}

func operation(query string, variables rig.Vars) []byte {
	return encode(rig.Vars{"query": query, "variables": variables})
}

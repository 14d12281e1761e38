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
	// path is /graphql unless it is set.
	path string
	next func(connection int) load.Exchange
}

// figures are the medians of a candidate's rounds, and the most memory that it held at the end of one.
type figures struct {
	perSecond float64
	p50, p99  time.Duration
	megabytes float64
}

// figuresByServer are by candidate.
type figuresByServer map[string]figures

// measure gives each candidate a round in turn, so that a change in the machine's speed falls on all of them.
func (l *lab) measure(ctx context.Context, r *report, work string, plan load.Plan, candidates ...candidate) (figuresByServer, error) {
	candidates = slices.DeleteFunc(candidates, func(c candidate) bool { return c.server == nil })
	results, memory := map[string][]load.Result{}, map[string]float64{}
	for round := range 1 + l.rounds {
		for _, c := range candidates {
			plan.URL, plan.Next, plan.Length = c.server.URL+cmp.Or(c.path, "/graphql"), c.next, l.length
			result, err := load.Run(ctx, plan)
			if err != nil {
				return nil, fmt.Errorf("%s: %w", c.name, err)
			}
			// The first round warms up.
			if round > 0 {
				results[c.name] = append(results[c.name], result)
				memory[c.name] = max(memory[c.name], rig.Megabytes(c.server.PID(), rig.ResidentNow))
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
		}
		r.measured = append(r.measured, measurement{work, c.name, all[c.name]})
	}
	return all, nil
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

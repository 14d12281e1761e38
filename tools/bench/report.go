package main

import (
	"fmt"
	"io"
	"math"
	"time"
)

type measurement struct {
	work, server string
	figures
}

// target is a bound on a ratio of two figures from one run.
type target struct {
	work, ratio string
	bound       bound
	limit       float64
	// measured is not finite if a figure is missing.
	measured float64
}

type bound string

const (
	atLeast bound = "at least"
	atMost  bound = "at most"
	below   bound = "below"
)

func (t target) verdict() string {
	if math.IsNaN(t.measured) || math.IsInf(t.measured, 0) {
		return "| not measured"
	}
	met := map[bound]bool{atLeast: t.measured >= t.limit, atMost: t.measured <= t.limit, below: t.measured < t.limit}
	if met[t.bound] {
		return fmt.Sprintf("%.2f | met", t.measured)
	}
	return fmt.Sprintf("%.2f | **missed**", t.measured)
}

type report struct {
	setup    string
	measured []measurement
	targets  []target
}

func (r *report) addTarget(work, ratio string, measured float64, b bound, limit float64) {
	r.targets = append(r.targets, target{work, ratio, b, limit, measured})
}

// print writes Markdown.
func (r *report) print(w io.Writer) {
	fmt.Fprintf(w, "%s\n\n| work | ratio | target | measured | |\n|---|---|---|--:|---|\n", r.setup)
	for _, t := range r.targets {
		fmt.Fprintf(w, "| %s | %s | %s %g | %s |\n", t.work, t.ratio, t.bound, t.limit, t.verdict())
	}
	fmt.Fprint(w, "\n| work | server | a second | p50, ms | p99, ms | memory, MB |\n|---|---|--:|--:|--:|--:|\n")
	for i, m := range r.measured {
		if i > 0 && m.work == r.measured[i-1].work {
			m.work = ""
		}
		fmt.Fprintf(w, "| %s | %s | %s | %s | %s | %s |\n", m.work, m.server,
			figure(m.perSecond, 0), figure(milliseconds(m.p50), 2), figure(milliseconds(m.p99), 2), figure(m.megabytes, 0))
	}
	r.printUsage(w)
}

// printUsage writes what one request costs.
func (r *report) printUsage(w io.Writer) {
	fmt.Fprint(w, "\n| one request | server | server, µs | PostgreSQL, µs | generator, µs | WAL, bytes | stored, bytes |\n")
	fmt.Fprint(w, "|---|---|--:|--:|--:|--:|--:|\n")
	var last string
	for _, m := range r.measured {
		u, work := m.perRequest, m.work
		if u == (usage{}) {
			continue
		}
		if work == last {
			work = ""
		}
		last = m.work
		fmt.Fprintf(w, "| %s | %s | %s | %s | %s | %s | %s |\n", work, m.server,
			figure(u.servers, 0), figure(u.postgres, 0), figure(u.generator, 0), figure(u.logged, 0), figure(u.stored, 0))
	}
}

func milliseconds(d time.Duration) float64 { return d.Seconds() * 1000 }

// figure leaves out what was not measured.
func figure(value float64, places int) string {
	if value == 0 {
		return ""
	}
	return fmt.Sprintf("%.*f", places, value)
}

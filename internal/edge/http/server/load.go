package server

import (
	"sync/atomic"

	"github.com/lorekeep/lorekeep/internal/edge/telemetry"
	"github.com/lorekeep/lorekeep/model"
)

// load counts what the whole server is doing, so that it can refuse more.
type load struct{ requests, streams, uploads *slots }

func newLoad(limits Limits, metrics *telemetry.Metrics) load {
	newSlots := func(limit int, what string, flag model.LimitFlag, gauge string) *slots {
		s := &slots{limit: int64(limit), what: what, flag: flag}
		metrics.Gauge(gauge, "The number of "+what+".", func() float64 { return float64(s.held.Load()) })
		return s
	}
	return load{
		requests: newSlots(limits.Requests, "requests being worked on", model.MaxRequests, "requests_in_flight"),
		streams:  newSlots(limits.Streams, "open websockets and event streams", model.MaxStreams, "streams_open"),
		uploads:  newSlots(limits.Uploads, "large uploads in progress", model.MaxUploads, "uploads_in_flight"),
	}
}

// slots is a semaphore that never waits: a queue would only make every answer late.
type slots struct {
	held  atomic.Int64
	limit int64
	what  string
	flag  model.LimitFlag
}

// enter takes a slot, which leave gives back.
func (s *slots) enter() error {
	if s.held.Add(1) > s.limit {
		s.leave()
		return s.refuse()
	}
	return nil
}

func (s *slots) leave() { s.held.Add(-1) }

// checkRoom fails if the slots are all taken by others than the caller.
func (s *slots) checkRoom(holdsOne bool) error {
	others := s.held.Load()
	if holdsOne {
		others--
	}
	if others >= s.limit {
		return s.refuse()
	}
	return nil
}

func (s *slots) refuse() error { return model.Overloaded(s.what, s.limit, s.flag) }

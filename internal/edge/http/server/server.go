// Package server speaks HTTP: it admits callers, holds requests to their
// limits, and serves any GraphQL schema with the same transports and errors.
package server

import (
	"context"
	"log/slog"
	"sync"

	"github.com/lorekeep/lorekeep/internal/edge/telemetry"
	"github.com/lorekeep/lorekeep/internal/service/access"
	"github.com/lorekeep/lorekeep/internal/service/publishing"
	"github.com/lorekeep/lorekeep/model"
)

// Server holds what every route shares.
type Server struct {
	config     Config
	log        *slog.Logger
	access     *access.Service
	publishing *publishing.Service
	quotas     *quotas
	persisted  *persistedQueries
	responses  *responseCache
	// streams ends when subscriptions must close, so that a shutdown can finish.
	streams    context.Context
	endStreams context.CancelFunc
	// abandoned ends when a shutdown waits no longer.
	abandoned context.Context
	abandon   context.CancelFunc
	sockets   sync.WaitGroup

	load         load
	largeAnswers largeAnswers
	buffers      *buffers
	counters     counters
}

// New returns a server with no routes of its own.
func New(config Config, log *slog.Logger, now model.Clock, accessService *access.Service, publishingService *publishing.Service) *Server {
	s := &Server{
		config: config, log: log, access: accessService, publishing: publishingService,
		quotas: newQuotas(config.Limits, now), persisted: newPersistedQueries(), responses: newResponseCache(config.Limits.ResponseCache),
	}
	s.streams, s.endStreams = context.WithCancel(context.Background())
	s.abandoned, s.abandon = context.WithCancel(context.Background())
	s.load, s.counters = newLoad(config.Limits, config.Metrics), newCounters(config.Metrics)
	s.largeAnswers, s.buffers = newLargeAnswers(config.Limits.LargeAnswers), newBuffers(config.Limits, config.Metrics)
	return s
}

// EndStreams closes every subscription.
func (s *Server) EndStreams() { s.endStreams() }

// AwaitSockets waits for the websockets, which net/http no longer knows of, to
// close after EndStreams. When ctx ends, their operations are cancelled.
func (s *Server) AwaitSockets(ctx context.Context) {
	defer context.AfterFunc(ctx, s.abandon)()
	s.sockets.Wait()
}

// counters are the metrics that serving a request raises.
type counters struct{ errors, shed, cache func(label string) }

func newCounters(metrics *telemetry.Metrics) counters {
	return counters{
		errors: metrics.Counter("errors_total", "Top-level GraphQL errors shown to clients, other than those of syntax and validation.", "code",
			string(model.Unauthenticated), string(model.Forbidden), string(model.BadUserInput),
			string(model.LimitExceeded), string(model.Unavailable), string(model.Internal)),
		shed: metrics.Counter("shed_total", "Requests refused because the server was at a limit.", "limit",
			model.MaxRequests.Flag, model.MaxStreams.Flag, model.MaxUploads.Flag,
			model.MaxLargeAnswers.Flag, model.MaxBufferedBytes.Flag, model.MaxQueuedTrades.Flag),
		cache: metrics.Counter("content_answers_total", "Answers about content, by whether the response cache had them.", "cache", "hit", "miss"),
	}
}

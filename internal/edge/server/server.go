// Package server speaks HTTP: it admits callers, holds requests to their
// limits, and serves any GraphQL schema with the same transports and errors.
package server

import (
	"context"
	"log/slog"
	"net/http"
	"strings"
	"sync"
	"time"

	"github.com/lorekeep/lorekeep/internal/edge/telemetry"
	"github.com/lorekeep/lorekeep/internal/service/access"
	"github.com/lorekeep/lorekeep/internal/service/publishing"
	"github.com/lorekeep/lorekeep/model"
)

// Limits bounds what one request or one caller may ask for.
type Limits struct {
	RequestBytes  int64
	UploadBytes   int64
	ResponseBytes int64
	QueryTokens   int
	QueryDepth    int
	QueryCost     int
	// QueryWork bounds the filtering and ordering of one query of a typed schema.
	QueryWork     int
	PageSize      int
	Subscriptions int
	// Rate is requests a second, per anonymous address or per player; 0 is no limit.
	Rate int
	// ResponseCache is the memory for answers about content, in bytes; 0 keeps none.
	ResponseCache int64
	// Requests, Streams and Uploads bound what all callers together have in progress.
	Requests, Streams, Uploads int
}

// DefaultLimits admit standard introspection and a full page of any catalog.
var DefaultLimits = Limits{
	RequestBytes: 1 << 20, UploadBytes: 160 << 20, ResponseBytes: 64 << 20,
	QueryTokens: 10_000, QueryDepth: 20, QueryCost: 1_000_000, QueryWork: 20_000_000,
	PageSize: 500, Subscriptions: 50, Rate: 200, ResponseCache: DefaultResponseCache,
	Requests: 2000, Streams: 10_000, Uploads: 4,
}

// The times that a client is given, unless Config says otherwise.
const (
	DefaultReadTimeout  = 20 * time.Second
	DefaultPingInterval = 15 * time.Second

	// uploadReadFactor is how many times longer than others a large upload may take to arrive.
	uploadReadFactor = 30
)

// Config holds the operator's choices about HTTP.
type Config struct {
	Limits Limits
	// ReadTimeout is the time to send a request, or a websocket's first message.
	ReadTimeout  time.Duration
	PingInterval time.Duration

	Origins        Origins
	TrustedProxies Networks
	// MetricsFrom may read the metrics without a key.
	MetricsFrom Networks
	LogRequests bool

	Metrics *telemetry.Metrics
	// Tracer is nil unless traces are on.
	Tracer *telemetry.Tracer
}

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

	load       load
	countError func(code string)
}

// New returns a server with no routes of its own.
func New(config Config, log *slog.Logger, now model.Clock, accessService *access.Service, publishingService *publishing.Service) *Server {
	s := &Server{
		config: config, log: log, access: accessService, publishing: publishingService,
		quotas: newQuotas(config.Limits, now), persisted: newPersistedQueries(), responses: newResponseCache(config.Limits.ResponseCache),
	}
	s.streams, s.endStreams = context.WithCancel(context.Background())
	s.abandoned, s.abandon = context.WithCancel(context.Background())
	s.load = newLoad(config.Limits, config.Metrics)
	s.countError = config.Metrics.Counter("errors_total", "Top-level GraphQL errors shown to clients, other than those of syntax and validation.", "code")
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

// Admit sheds a request if the server is overloaded, identifies the caller, and
// counts the request against their rate. The request that it returns carries the caller.
func (s *Server) Admit(r *http.Request) (*http.Request, error) {
	if err := s.load.requests.checkRoom(exchangeOf(r.Context()).working); err != nil {
		return nil, err
	}
	ctx, caller, err := s.identify(r)
	// A browser's websocket can show its credential only once it is open.
	if err == nil && !isWebsocket(r) {
		err = caller.Admitted()
	}
	return r.WithContext(ctx), err
}

func (s *Server) identify(r *http.Request) (context.Context, access.Caller, error) {
	caller, err := s.authenticate(r.Context(), r.Header.Get("Authorization"))
	if caller.Key != nil {
		exchangeOf(r.Context()).key = caller.Key.Prefix
	}
	ctx := access.With(r.Context(), caller)
	// A bad credential counts against its address.
	if tooFast := s.quotas.spend(ctx, 1); tooFast != nil {
		err = tooFast
	}
	return ctx, caller, err
}

// Guard admits callers to a GraphQL route, and answers for it otherwise.
func (s *Server) Guard(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		admitted, err := s.Admit(r)
		if err == nil {
			err = s.pass(w, admitted, next)
		}
		if err != nil {
			s.Refuse(w, r, err)
		}
	})
}

// pass hands a request on, holding a slot if it is of a kind that lasts or is large.
func (s *Server) pass(w http.ResponseWriter, r *http.Request, next http.Handler) error {
	if isWebsocket(r) || accepts(r, eventStreamType) {
		if err := s.load.streams.enter(); err != nil {
			return err
		}
		defer s.load.streams.leave()
	}
	if isWebsocket(r) {
		return s.serveSocket(w, r, next)
	}
	if (r.ContentLength < 0 || r.ContentLength > s.config.Limits.RequestBytes) && access.From(r.Context()).Has(model.RoleAuthor) {
		if err := s.load.uploads.enter(); err != nil {
			return err
		}
		defer s.load.uploads.leave()
		_ = http.NewResponseController(w).SetReadDeadline(time.Now().Add(uploadReadFactor * s.config.ReadTimeout))
	}
	next.ServeHTTP(w, r)
	return nil
}

func (s *Server) authenticate(ctx context.Context, authorization string) (access.Caller, error) {
	if authorization != "" && credentialIn(authorization) == "" {
		return access.Caller{}, model.Errorf(model.Unauthenticated, `write the credential as "Authorization: Bearer <key or token>"`)
	}
	return s.access.Authenticate(ctx, credentialIn(authorization))
}

func credentialIn(authorization string) string {
	scheme, credential, _ := strings.Cut(authorization, " ")
	if !strings.EqualFold(scheme, "Bearer") {
		return ""
	}
	return strings.TrimSpace(credential)
}

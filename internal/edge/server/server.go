// Package server speaks HTTP: it admits callers, holds requests to their
// limits, and serves any GraphQL schema with the same transports and errors.
package server

import (
	"context"
	"io"
	"log/slog"
	"net/http"
	"strings"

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
}

// DefaultLimits admit standard introspection and a full page of any catalog.
var DefaultLimits = Limits{
	RequestBytes: 1 << 20, UploadBytes: 160 << 20, ResponseBytes: 64 << 20,
	QueryTokens: 10_000, QueryDepth: 20, QueryCost: 1_000_000, QueryWork: 20_000_000,
	PageSize: 500, Subscriptions: 50, Rate: 200, ResponseCache: DefaultResponseCache,
}

// Config holds the operator's choices about HTTP.
type Config struct {
	Limits Limits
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
}

// New returns a server with no routes of its own.
func New(config Config, log *slog.Logger, now model.Clock, accessService *access.Service, publishingService *publishing.Service) *Server {
	s := &Server{
		config: config, log: log, access: accessService, publishing: publishingService,
		quotas: newQuotas(config.Limits, now), persisted: newPersistedQueries(), responses: newResponseCache(config.Limits.ResponseCache),
	}
	s.streams, s.endStreams = context.WithCancel(context.Background())
	return s
}

// EndStreams closes every subscription.
func (s *Server) EndStreams() { s.endStreams() }

// Admit identifies the caller and counts the request against their rate. The
// request that it returns carries the caller.
func (s *Server) Admit(r *http.Request) (*http.Request, error) {
	ctx := withAddress(r.Context(), r)
	caller, err := s.authenticate(ctx, r.Header.Get("Authorization"))
	ctx = access.With(ctx, caller)
	// A bad credential counts against its address.
	if tooFast := s.quotas.spend(ctx, 1); tooFast != nil {
		return nil, tooFast
	}
	// A browser's websocket can show its credential only once it is open.
	if err == nil && !isWebsocket(r) {
		err = caller.Admitted()
	}
	return r.WithContext(ctx), err
}

// Guard admits callers to a GraphQL route, and answers for it otherwise.
func (s *Server) Guard(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		admitted, err := s.Admit(r)
		if err != nil {
			s.Refuse(w, r, err)
			return
		}
		next.ServeHTTP(w, admitted)
	})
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

// Probe answers a health check with 200, or with 503 if check fails.
func Probe(check func(context.Context) error) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Cache-Control", "no-store")
		if err := check(r.Context()); err != nil {
			http.Error(w, "the database is unavailable", http.StatusServiceUnavailable)
			return
		}
		_, _ = io.WriteString(w, "ok\n")
	})
}

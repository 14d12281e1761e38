package server

import (
	"context"
	"io"
	"log/slog"
	"math/rand/v2"
	"net/http"
	"net/netip"
	"os"
	"strconv"
	"strings"
	"sync/atomic"
	"time"

	"github.com/lorekeep/lorekeep/internal/edge/http/trust"
	"github.com/lorekeep/lorekeep/internal/edge/telemetry"
	"github.com/lorekeep/lorekeep/model"
)

const (
	requestIDHeader   = "X-Request-Id"
	maxRequestIDBytes = 128

	// writeTimeout drops a client that has stopped reading.
	writeTimeout = 30 * time.Second
	// timePerByte allows a large answer 64 KiB a second on top of that.
	timePerByte = time.Second / (64 << 10)
)

// exchange is one request and its answer. It wraps the ResponseWriter,
// and holds all that is kept per request, so that a request costs few allocations.
type exchange struct {
	http.ResponseWriter
	server  *Server
	request *http.Request
	body    body

	id      [1]string
	address netip.Addr
	// key is the prefix of the caller's API key, if they showed one.
	key     string
	began   time.Time
	status  int
	working bool
	// mutated is set once the request has begun a mutation.
	mutated bool
	dropped atomic.Bool
	// failure is the code of the last error shown. Fields are resolved concurrently.
	failure atomic.Pointer[model.ErrorCode]
}

type exchangeKey struct{}

// exchangeOf returns nil outside a request.
func exchangeOf(ctx context.Context) *exchange {
	x, _ := ctx.Value(exchangeKey{}).(*exchange)
	return x
}

// RequestID returns the id of the request that ctx belongs to, or "".
func RequestID(ctx context.Context) string {
	if x := exchangeOf(ctx); x != nil {
		return x.id[0]
	}
	return ""
}

// Middleware wraps every route. It gives a request its id and its client's
// address, answers for CORS, and feeds the log, the metrics and the traces.
func (s *Server) Middleware(routes http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		x := &exchange{ResponseWriter: w, server: s, began: time.Now(), address: s.config.TrustedProxies.ClientOf(r)}
		x.id[0] = s.idOf(r)
		ctx := context.WithValue(r.Context(), exchangeKey{}, x)
		if s.config.Tracer != nil {
			ctx = s.config.Tracer.Begin(ctx, r.Header)
		}
		x.request = r.WithContext(ctx)
		if r.ContentLength == 0 {
			x.setWorking(true)
		} else {
			x.body = body{r.Body, x, r.ContentLength}
			x.request.Body = &x.body
		}
		defer x.finish()
		if !s.config.Origins.Preflight(x, r) {
			routes.ServeHTTP(x, x.request)
		}
	})
}

// idOf keeps the id that a trusted proxy gave, so that its log and ours can be joined.
func (s *Server) idOf(r *http.Request) string {
	if len(s.config.TrustedProxies) > 0 && s.config.TrustedProxies.Has(trust.PeerOf(r)) {
		id := r.Header.Get(requestIDHeader)
		if id != "" && len(id) <= maxRequestIDBytes && !strings.ContainsFunc(id, func(c rune) bool { return c <= ' ' || c > '~' }) {
			return id
		}
	}
	return strconv.FormatUint(rand.Uint64()|1<<63, 16)
}

// setWorking counts a request as load from the end of its body to the start of
// its answer. So neither a slow client nor a stream can crowd out others.
func (x *exchange) setWorking(working bool) {
	switch {
	case working && !x.working && x.status == 0:
		x.working = true
		x.server.load.requests.held.Add(1)
	case !working && x.working:
		x.working = false
		x.server.load.requests.leave()
	}
}

type body struct {
	io.ReadCloser
	of *exchange
	// left is negative if the length was not declared.
	left int64
}

func (b *body) Read(into []byte) (int, error) {
	n, err := b.ReadCloser.Read(into)
	b.left -= int64(n)
	if err != nil || b.left == 0 {
		b.of.setWorking(true)
	}
	return n, err
}

// Unwrap lets a ResponseController reach the connection.
func (x *exchange) Unwrap() http.ResponseWriter { return x.ResponseWriter }

func (x *exchange) WriteHeader(status int) {
	if x.status == 0 {
		x.status = status
		x.setWorking(false)
		header := x.Header()
		header[requestIDHeader] = x.id[:]
		if x.code() == model.Unavailable {
			// A field that failed leaves the status at 200, but the client should still be told when to retry.
			SetRefusalHeaders(header, http.StatusServiceUnavailable)
		}
		x.server.config.Origins.Share(header, x.request)
		x.server.config.Metrics.Answered(x.route(), status, time.Since(x.began))
	}
	x.ResponseWriter.WriteHeader(status)
}

func (x *exchange) Write(data []byte) (int, error) {
	if x.status == 0 {
		x.WriteHeader(http.StatusOK)
	}
	if connection, ok := x.ResponseWriter.(interface{ SetWriteDeadline(time.Time) error }); ok {
		_ = connection.SetWriteDeadline(time.Now().Add(writeTimeout + time.Duration(len(data))*timePerByte))
	}
	if x.dropped.Load() {
		return 0, os.ErrDeadlineExceeded
	}
	return x.ResponseWriter.Write(data)
}

// drop makes the request's reads and writes fail, those that are waiting too. Any goroutine may call it while the handler runs.
func (x *exchange) drop() {
	x.dropped.Store(true)
	controller, past := http.NewResponseController(x.ResponseWriter), time.Unix(1, 0)
	_ = controller.SetReadDeadline(past)
	_ = controller.SetWriteDeadline(past)
}

// route is the pattern that matched, which unlike the path holds nothing that a client wrote.
func (x *exchange) route() string {
	if start := strings.IndexByte(x.request.Pattern, '/'); start >= 0 {
		return x.request.Pattern[start:]
	}
	return "none"
}

func (x *exchange) code() model.ErrorCode {
	if code := x.failure.Load(); code != nil {
		return *code
	}
	return ""
}

func (x *exchange) finish() {
	x.setWorking(false)
	config, ctx := &x.server.config, x.request.Context()
	if config.LogRequests {
		x.server.log.LogAttrs(ctx, slog.LevelInfo, "request",
			slog.String("method", x.request.Method), slog.String("route", x.route()), slog.Int("status", x.status),
			slog.String("code", string(x.code())), slog.Float64("seconds", time.Since(x.began).Seconds()),
			slog.String("address", x.address.String()), slog.String("key", x.key))
	}
	if config.Tracer != nil {
		config.Tracer.End(ctx, telemetry.Outcome{ID: x.id[0], Method: x.request.Method, Route: x.route(), Status: x.status, Code: x.code()})
	}
}

package server

import (
	"time"

	"github.com/lorekeep/lorekeep/internal/edge/http/trust"
	"github.com/lorekeep/lorekeep/internal/edge/telemetry"
)

// Limits bounds what one request or one caller may ask for.
type Limits struct {
	RequestBytes  int64
	UploadBytes   int64
	ResponseBytes int64
	QueryTokens   int
	QueryDepth    int
	QueryCost     int
	// QueryWork bounds the work of one query that its size does not show.
	QueryWork     int
	PageSize      int
	Subscriptions int
	// Rate is requests a second, per anonymous address or per player; 0 is no limit.
	Rate int
	// ResponseCache is the memory for answers about content, in bytes; 0 keeps none.
	ResponseCache int64
	// Requests, Streams and Uploads bound what all callers together have in progress.
	Requests, Streams, Uploads int
	// LargeAnswers bounds those being built for callers with a rate; 0 is one for every two processors.
	LargeAnswers int
	// BufferedBytes bounds the requests and answers that wait for their clients, and ClientBufferedBytes those of one client.
	BufferedBytes, ClientBufferedBytes int64
}

// DefaultLimits admit standard introspection and a full page of any catalog.
var DefaultLimits = Limits{
	RequestBytes: 1 << 20, UploadBytes: 160 << 20, ResponseBytes: 64 << 20,
	QueryTokens: 10_000, QueryDepth: 20, QueryCost: 1_000_000, QueryWork: 20_000_000,
	PageSize: 500, Subscriptions: 50, Rate: 200, ResponseCache: 64 << 20,
	Requests: 2000, Streams: 10_000, Uploads: 4,
	BufferedBytes: 256 << 20, ClientBufferedBytes: 64 << 20,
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

	Origins        trust.Origins
	TrustedProxies trust.Networks
	// MetricsFrom may read the metrics without a key.
	MetricsFrom trust.Networks
	LogRequests bool

	Metrics *telemetry.Metrics
	// Tracer is nil unless traces are on.
	Tracer *telemetry.Tracer
}

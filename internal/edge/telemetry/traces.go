package telemetry

import (
	"context"
	"log/slog"
	"net/http"
	"strings"
	"time"
	"unicode"

	"go.opentelemetry.io/otel/attribute"
	"go.opentelemetry.io/otel/codes"
	"go.opentelemetry.io/otel/propagation"
	"go.opentelemetry.io/otel/sdk/resource"
	sdk "go.opentelemetry.io/otel/sdk/trace"
	"go.opentelemetry.io/otel/trace"

	"github.com/lorekeep/lorekeep/internal/service/platform/outbound"
	"github.com/lorekeep/lorekeep/model"
)

// flushTimeout is how long a shutdown waits for the collector.
const flushTimeout = 5 * time.Second

// TraceConfig says where traces go. Without an Endpoint there are none.
type TraceConfig struct {
	// Endpoint is the base URL of an OTLP/HTTP collector.
	Endpoint string
	// Headers are name=value, separated by commas.
	Headers string
	// Ratio is the share of requests that are traced.
	Ratio float64
}

// Tracer records requests as OpenTelemetry spans.
type Tracer struct {
	provider *sdk.TracerProvider
	tracer   trace.Tracer
}

// NewTracer returns nil if traces are off.
func NewTracer(config TraceConfig, version string, log *slog.Logger) (*Tracer, error) {
	if config.Endpoint == "" {
		return nil, nil
	}
	// A collector is nearly always a neighbour, and only the operator can name it.
	client := outbound.New(outbound.Options{AllowPrivate: true})
	if err := client.CheckURL(config.Endpoint); err != nil {
		return nil, model.Errorf(model.BadUserInput, "--otlp-endpoint: %v", err)
	}
	header, err := parseHeaders(config.Headers)
	if err != nil {
		return nil, err
	}
	header.Set("Content-Type", "application/json")
	url := strings.TrimSuffix(strings.TrimSuffix(config.Endpoint, "/"), tracesPath) + tracesPath
	self, err := resource.Merge(resource.NewSchemaless(attribute.String("service.name", namespace), attribute.String("service.version", version)), resource.Environment())
	if err != nil {
		return nil, err
	}
	// A caller's own decision to sample is not followed, or anyone could have every request traced.
	provider := sdk.NewTracerProvider(sdk.WithResource(self), sdk.WithSampler(sdk.TraceIDRatioBased(config.Ratio)),
		sdk.WithBatcher(&exporter{client, url, header, log}))
	return &Tracer{provider, provider.Tracer(namespace)}, nil
}

// parseHeaders repeats none of its input in an error.
func parseHeaders(list string) (http.Header, error) {
	header := http.Header{}
	for pair := range strings.FieldsFuncSeq(list, func(r rune) bool { return r == ',' }) {
		name, value, found := strings.Cut(pair, "=")
		if name = strings.TrimSpace(name); !found || name == "" || strings.ContainsAny(name, ": ") || strings.ContainsFunc(pair, unicode.IsControl) {
			return nil, model.Errorf(model.BadUserInput, "--otlp-headers must be written as name=value,name=value")
		}
		header.Set(name, strings.TrimSpace(value))
	}
	return header, nil
}

// Begin opens a request's span, within the caller's trace if it names one.
func (t *Tracer) Begin(ctx context.Context, header http.Header) context.Context {
	ctx = propagation.TraceContext{}.Extract(ctx, propagation.HeaderCarrier(header))
	ctx, _ = t.tracer.Start(ctx, "request", trace.WithSpanKind(trace.SpanKindServer))
	return ctx
}

// Outcome is what a span tells of a request.
type Outcome struct {
	ID, Method, Route string
	Status            int
	// Code is that of the last error, if there was one.
	Code model.ErrorCode
}

// End closes the span that Begin opened.
func (*Tracer) End(ctx context.Context, outcome Outcome) {
	span := trace.SpanFromContext(ctx)
	span.SetName(outcome.Method + " " + outcome.Route)
	span.SetAttributes(attribute.String("http.request.method", outcome.Method), attribute.String("http.route", outcome.Route),
		attribute.Int("http.response.status_code", outcome.Status), attribute.String("lorekeep.request.id", outcome.ID))
	if outcome.Code != "" {
		span.SetAttributes(attribute.String("error.type", string(outcome.Code)))
	}
	if outcome.Status >= http.StatusInternalServerError || outcome.Code == model.Internal || outcome.Code == model.Unavailable {
		span.SetStatus(codes.Error, "")
	}
	span.End()
}

// Close sends the spans that are waiting, unless the collector is too slow.
func (t *Tracer) Close() {
	ctx, cancel := context.WithTimeout(context.Background(), flushTimeout)
	defer cancel()
	_ = t.provider.Shutdown(ctx)
}

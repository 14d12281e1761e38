package telemetry

import (
	"cmp"
	"context"
	"log/slog"
	"net/http"
	"os"
	"strings"
	"time"
	"unicode"

	"go.opentelemetry.io/otel/attribute"
	"go.opentelemetry.io/otel/codes"
	"go.opentelemetry.io/otel/exporters/otlp/otlptrace/otlptracehttp"
	"go.opentelemetry.io/otel/propagation"
	"go.opentelemetry.io/otel/sdk/resource"
	sdk "go.opentelemetry.io/otel/sdk/trace"
	"go.opentelemetry.io/otel/trace"

	"github.com/lorekeep/lorekeep/internal/service/platform/outbound"
	"github.com/lorekeep/lorekeep/model"
)

// flushTimeout is how long a shutdown waits for the collector.
const flushTimeout = 5 * time.Second

// tracesPath is where an OTLP/HTTP collector takes traces.
const tracesPath = "/v1/traces"

// TraceConfig says where traces go. Its values take precedence over OpenTelemetry's standard environment variables.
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

// NewTracer returns nil if traces are off, which they are unless the configuration or the environment names a collector.
func NewTracer(config TraceConfig, version string, log *slog.Logger) (*Tracer, error) {
	if config.Endpoint == "" && !environmentAsksForTraces() {
		return nil, nil
	}
	options, err := exporterOptions(config)
	if err != nil {
		return nil, err
	}
	service := resource.NewSchemaless(attribute.String("service.name", namespace), attribute.String("service.version", version))
	service, err = resource.Merge(service, resource.Environment())
	if err != nil {
		return nil, err
	}
	exporter, err := otlptracehttp.New(context.Background(), options...)
	if err != nil {
		return nil, err
	}
	// A caller's own decision to sample is not followed, or anyone could have every request traced.
	provider := sdk.NewTracerProvider(sdk.WithResource(service), sdk.WithSampler(sdk.TraceIDRatioBased(config.Ratio)),
		sdk.WithBatcher(loggingExporter{exporter, log}))
	return &Tracer{provider, provider.Tracer(namespace)}, nil
}

func environmentAsksForTraces() bool {
	disabled := strings.EqualFold(os.Getenv("OTEL_SDK_DISABLED"), "true") || os.Getenv("OTEL_TRACES_EXPORTER") == "none"
	return !disabled && exporterVariable("ENDPOINT") != ""
}

// exporterVariable reads one of the exporter's standard variables, in its form for traces or its general form.
func exporterVariable(name string) string {
	return cmp.Or(os.Getenv("OTEL_EXPORTER_OTLP_TRACES_"+name), os.Getenv("OTEL_EXPORTER_OTLP_"+name))
}

// exporterOptions returns what the flags say. The exporter reads the environment itself.
func exporterOptions(config TraceConfig) ([]otlptracehttp.Option, error) {
	var options []otlptracehttp.Option
	if config.Endpoint != "" {
		// A collector usually has a private address, and only the operator can name it.
		if err := outbound.New(outbound.Options{AllowPrivate: true}).CheckURL(config.Endpoint); err != nil {
			return nil, model.Errorf(model.BadUserInput, "--otlp-endpoint: %v", err)
		}
		base := strings.TrimSuffix(strings.TrimSuffix(config.Endpoint, "/"), tracesPath)
		options = append(options, otlptracehttp.WithEndpointURL(base+tracesPath))
		if exporterVariable("PROTOCOL") == "" {
			// The flag is documented to send JSON. The exporter's own default is protobuf.
			options = append(options, otlptracehttp.WithEncoding(otlptracehttp.EncodingJSON))
		}
	}
	headers, err := parseHeaders(config.Headers)
	if len(headers) > 0 {
		options = append(options, otlptracehttp.WithHeaders(headers))
	}
	return options, err
}

// loggingExporter reports a failed export in the server's log. OpenTelemetry would print it to standard error, in its own format.
type loggingExporter struct {
	sdk.SpanExporter
	log *slog.Logger
}

func (e loggingExporter) ExportSpans(ctx context.Context, spans []sdk.ReadOnlySpan) error {
	if err := e.SpanExporter.ExportSpans(ctx, spans); err != nil {
		e.log.Warn("traces were not delivered", "error", err)
	}
	return nil
}

// parseHeaders never quotes its input in an error, because headers hold secrets.
func parseHeaders(list string) (map[string]string, error) {
	header := map[string]string{}
	for pair := range strings.FieldsFuncSeq(list, func(r rune) bool { return r == ',' }) {
		name, value, found := strings.Cut(pair, "=")
		name = strings.TrimSpace(name)
		if !found || name == "" || strings.ContainsAny(name, ": ") || strings.ContainsFunc(pair, unicode.IsControl) {
			return nil, model.Errorf(model.BadUserInput, "--otlp-headers must be written as name=value,name=value")
		}
		header[http.CanonicalHeaderKey(name)] = strings.TrimSpace(value)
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

package telemetry

import (
	"context"
	"encoding/json"
	"log/slog"
	"net/http"

	"go.opentelemetry.io/otel/attribute"
	"go.opentelemetry.io/otel/codes"
	sdk "go.opentelemetry.io/otel/sdk/trace"

	"github.com/lorekeep/lorekeep/internal/service/platform/outbound"
)

const (
	tracesPath      = "/v1/traces"
	otlpStatusError = 2
)

// exporter speaks OTLP's JSON encoding. OpenTelemetry's own exporter for HTTP
// would link all of gRPC into the program.
type exporter struct {
	client *outbound.Client
	url    string
	header http.Header
	log    *slog.Logger
}

type (
	otlpRequest struct {
		ResourceSpans []otlpResourceSpans `json:"resourceSpans"`
	}
	otlpResourceSpans struct {
		Resource   otlpResource     `json:"resource"`
		ScopeSpans []otlpScopeSpans `json:"scopeSpans"`
	}
	otlpResource struct {
		Attributes []otlpAttribute `json:"attributes"`
	}
	otlpScopeSpans struct {
		Spans []otlpSpan `json:"spans"`
	}
	otlpSpan struct {
		TraceID    string          `json:"traceId"`
		SpanID     string          `json:"spanId"`
		ParentID   string          `json:"parentSpanId,omitempty"`
		Name       string          `json:"name"`
		Kind       int             `json:"kind"`
		Start      int64           `json:"startTimeUnixNano,string"`
		End        int64           `json:"endTimeUnixNano,string"`
		Attributes []otlpAttribute `json:"attributes,omitempty"`
		Status     struct {
			Code int `json:"code,omitempty"`
		} `json:"status"`
	}
	otlpAttribute struct {
		Key string `json:"key"`
		// Value has one entry, named for its type.
		Value map[string]string `json:"value"`
	}
)

// ExportSpans implements sdk.SpanExporter. A batch that fails is logged and dropped.
func (e *exporter) ExportSpans(ctx context.Context, spans []sdk.ReadOnlySpan) error {
	if len(spans) == 0 {
		return nil
	}
	encoded := make([]otlpSpan, len(spans))
	for i, span := range spans {
		encoded[i] = encodeSpan(span)
	}
	body, err := json.Marshal(otlpRequest{[]otlpResourceSpans{{
		otlpResource{encodeAttributes(spans[0].Resource().Attributes())}, []otlpScopeSpans{{encoded}},
	}}})
	if err != nil {
		return err
	}
	if response, err := e.client.Post(ctx, e.url, e.header, body, outbound.Bounds{}); err != nil {
		e.log.Warn("traces were not delivered", "error", err)
	} else if !response.OK() {
		e.log.Warn("traces were not delivered", "status", response.Status)
	}
	return nil
}

// Shutdown implements sdk.SpanExporter.
func (e *exporter) Shutdown(context.Context) error {
	e.client.Close()
	return nil
}

func encodeSpan(span sdk.ReadOnlySpan) otlpSpan {
	encoded := otlpSpan{
		TraceID: span.SpanContext().TraceID().String(), SpanID: span.SpanContext().SpanID().String(),
		Name: span.Name(), Kind: int(span.SpanKind()), Start: span.StartTime().UnixNano(), End: span.EndTime().UnixNano(),
		Attributes: encodeAttributes(span.Attributes()),
	}
	if span.Parent().IsValid() {
		encoded.ParentID = span.Parent().SpanID().String()
	}
	if span.Status().Code == codes.Error {
		encoded.Status.Code = otlpStatusError
	}
	return encoded
}

func encodeAttributes(attributes []attribute.KeyValue) []otlpAttribute {
	encoded := make([]otlpAttribute, len(attributes))
	for i, a := range attributes {
		kind := "stringValue"
		if a.Value.Type() == attribute.INT64 {
			kind = "intValue"
		}
		encoded[i] = otlpAttribute{string(a.Key), map[string]string{kind: a.Value.String()}}
	}
	return encoded
}

// Package telemetry shows an operator what a server is doing: logs, metrics and
// traces. None of them holds a credential, a player's key or a query's text.
package telemetry

import (
	"context"
	"log/slog"

	"go.opentelemetry.io/otel/trace"
)

// WithRequestIDs returns a logger that adds to each line the id that idOf finds
// in its context, and the id of the trace if one is being recorded.
func WithRequestIDs(log *slog.Logger, idOf func(context.Context) string) *slog.Logger {
	return slog.New(labelling{log.Handler(), idOf})
}

type labelling struct {
	slog.Handler
	idOf func(context.Context) string
}

func (h labelling) Handle(ctx context.Context, record slog.Record) error {
	record = record.Clone()
	if id := h.idOf(ctx); id != "" {
		record.AddAttrs(slog.String("request", id))
	}
	if span := trace.SpanContextFromContext(ctx); span.IsSampled() {
		record.AddAttrs(slog.String("trace", span.TraceID().String()))
	}
	return h.Handler.Handle(ctx, record)
}

func (h labelling) WithAttrs(attrs []slog.Attr) slog.Handler {
	return labelling{h.Handler.WithAttrs(attrs), h.idOf}
}

func (h labelling) WithGroup(name string) slog.Handler {
	return labelling{h.Handler.WithGroup(name), h.idOf}
}

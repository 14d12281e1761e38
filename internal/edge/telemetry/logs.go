// Package telemetry shows an operator what a server is doing: logs, metrics and
// traces. None of them holds a credential, a player's key or a query's text.
package telemetry

import (
	"context"
	"errors"
	"log/slog"

	"go.opentelemetry.io/otel/trace"

	"github.com/lorekeep/lorekeep/db"
	"github.com/lorekeep/lorekeep/model"
)

// Logger returns a logger that adds to each line the request id that idOf finds
// in its context, the id of its trace, and the cause behind an error that was
// worded for a client. It drops the lines that only repeat a known outage.
func Logger(log *slog.Logger, idOf func(context.Context) string) *slog.Logger {
	return slog.New(contextHandler{log.Handler(), idOf})
}

type contextHandler struct {
	slog.Handler
	idOf func(context.Context) string
}

func (h contextHandler) Handle(ctx context.Context, record slog.Record) error {
	failure := errorIn(record)
	if errors.Is(failure, db.ErrOutage) {
		return nil
	}
	record = record.Clone()
	if coded, ok := errors.AsType[*model.Error](failure); ok && coded.Cause != nil {
		record.AddAttrs(slog.String("cause", coded.Cause.Error()))
	}
	if id := h.idOf(ctx); id != "" {
		record.AddAttrs(slog.String("request", id))
	}
	if span := trace.SpanContextFromContext(ctx); span.IsSampled() {
		record.AddAttrs(slog.String("trace", span.TraceID().String()))
	}
	return h.Handler.Handle(ctx, record)
}

func errorIn(record slog.Record) error {
	for attr := range record.Attrs {
		if err, ok := attr.Value.Any().(error); ok {
			return err
		}
	}
	return nil
}

func (h contextHandler) WithAttrs(attrs []slog.Attr) slog.Handler {
	return contextHandler{h.Handler.WithAttrs(attrs), h.idOf}
}

func (h contextHandler) WithGroup(name string) slog.Handler {
	return contextHandler{h.Handler.WithGroup(name), h.idOf}
}

package server

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"net/http"
	"time"

	"github.com/99designs/gqlgen/graphql"

	"github.com/lorekeep/lorekeep/internal/service/platform/events"
)

// streamContext ends a subscription when the credential stops being valid, or the server shuts down.
func (s *Server) streamContext(ctx context.Context, authorization string) (context.Context, context.CancelFunc) {
	ctx, end := s.access.WhileValid(ctx, credentialIn(authorization))
	forget := context.AfterFunc(s.streams, end)
	context.AfterFunc(ctx, func() { forget() })
	return ctx, end
}

// stream sends responses as server-sent events, in the "distinct connections" mode of GraphQL over SSE.
func (s *Server) stream(ctx context.Context, w http.ResponseWriter, next func() *graphql.Response) {
	w.Header().Set("Content-Type", "text/event-stream; charset=utf-8")
	w.Header().Set("Cache-Control", noStore)
	w.Header().Set("X-Accel-Buffering", "no")
	controller := http.NewResponseController(w)
	send := func(format string, args ...any) bool {
		_, err := fmt.Fprintf(w, format, args...)
		// Over HTTP/2 the deadline of a write would end the stream even while it is idle.
		return err == nil && controller.Flush() == nil && controller.SetWriteDeadline(time.Time{}) == nil
	}

	// The goroutine ends with ctx, which is cancelled when the handler returns. It builds a
	// response only once the one before has been written, so a stream holds one at a time.
	bodies, written := make(chan []byte), make(chan struct{}, 1)
	go func() {
		defer close(bodies)
		for response := next(); response != nil; response = next() {
			select {
			case bodies <- bytes.ReplaceAll(encode(response), []byte("\n"), nil):
			case <-ctx.Done():
			}
			if !events.Await(ctx, written) {
				return
			}
		}
	}()
	sendEvent := func(body []byte) bool {
		release, err := HoldAnswer(ctx, body)
		if err != nil {
			send("event: next\ndata: %s\n\n", encode(s.failure(ctx, err)))
			return false
		}
		defer release()
		// The body is written by itself, because Fprintf would copy it.
		_, _ = io.WriteString(w, "event: next\ndata: ")
		_, _ = w.Write(body)
		return send("\n\n")
	}
	for open := send(":\n\n"); open; {
		select {
		case body, more := <-bodies:
			if !more {
				// A stream that was cut short is not complete: its client connects again.
				if ctx.Err() == nil {
					send("event: complete\ndata:\n\n")
				}
				return
			}
			open = sendEvent(body)
			written <- struct{}{}
		case <-time.After(s.config.PingInterval):
			open = send(":\n\n")
		}
	}
}

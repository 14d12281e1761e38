package server

import (
	"bytes"
	"context"
	"fmt"
	"net/http"
	"time"

	"github.com/99designs/gqlgen/graphql"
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

	// The goroutine ends with ctx, which is cancelled when the handler returns.
	bodies := make(chan []byte)
	go func() {
		defer close(bodies)
		for response := next(); response != nil; response = next() {
			select {
			case bodies <- encode(response):
			case <-ctx.Done():
				return
			}
		}
	}()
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
			open = send("event: next\ndata: %s\n\n", bytes.ReplaceAll(body, []byte("\n"), nil))
		case <-time.After(s.config.PingInterval):
			open = send(":\n\n")
		}
	}
}

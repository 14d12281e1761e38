package server

import (
	"bytes"
	"context"
	"fmt"
	"net/http"
	"strings"
	"time"

	"github.com/99designs/gqlgen/graphql"
	"github.com/99designs/gqlgen/graphql/handler/transport"
	"github.com/coder/websocket"

	"github.com/lorekeep/lorekeep/internal/service/access"
)

const (
	initTimeout  = 10 * time.Second
	pingInterval = 15 * time.Second
	// writeTimeout drops a client that has stopped reading.
	writeTimeout = 30 * time.Second
)

// streamContext ends when the credential stops being valid, or the server shuts down.
func (s *Server) streamContext(ctx context.Context, authorization string) (context.Context, context.CancelFunc) {
	ctx, end := s.access.WhileValid(ctx, credentialIn(authorization))
	forget := context.AfterFunc(s.streams, end)
	context.AfterFunc(ctx, func() { forget() })
	return ctx, end
}

// stream sends responses as server-sent events, in the "distinct connections" mode of GraphQL over SSE.
func stream(ctx context.Context, w http.ResponseWriter, next graphql.ResponseHandler) {
	w.Header().Set("Content-Type", "text/event-stream; charset=utf-8")
	w.Header().Set("Cache-Control", "private, no-store")
	w.Header().Set("X-Accel-Buffering", "no")
	controller := http.NewResponseController(w)
	send := func(format string, args ...any) bool {
		_ = controller.SetWriteDeadline(time.Now().Add(writeTimeout))
		_, err := fmt.Fprintf(w, format, args...)
		return err == nil && controller.Flush() == nil
	}

	ctx, stop := context.WithCancel(ctx)
	defer stop()
	bodies := make(chan []byte)
	go func() {
		defer close(bodies)
		for response := next(ctx); response != nil; response = next(ctx) {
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
				send("event: complete\ndata:\n\n")
				return
			}
			open = send("event: next\ndata: %s\n\n", bytes.ReplaceAll(body, []byte("\n"), nil))
		case <-time.After(pingInterval):
			open = send(":\n\n")
		}
	}
}

func isWebsocket(r *http.Request) bool {
	return strings.EqualFold(r.Header.Get("Upgrade"), "websocket")
}

// upgradeKey holds the Authorization header of a websocket's first request.
type upgradeKey struct{}

func onWebsocket(ctx context.Context) bool { return ctx.Value(upgradeKey{}) != nil }

type websocketTransport struct{ transport.Websocket }

func (websocketTransport) Supports(r *http.Request) bool { return isWebsocket(r) }

func (t websocketTransport) Do(w http.ResponseWriter, r *http.Request, executor graphql.GraphExecutor) {
	t.Websocket.Do(w, r.WithContext(context.WithValue(r.Context(), upgradeKey{}, r.Header.Get("Authorization"))), executor)
}

func (s *Server) websocket() graphql.Transport {
	return websocketTransport{transport.Websocket{
		Implementation:        transport.CoderWebsocketImplementation{AcceptOptions: websocket.AcceptOptions{}},
		InitFunc:              s.initWebsocket,
		InitTimeout:           initTimeout,
		KeepAlivePingInterval: pingInterval,
		PingPongInterval:      pingInterval,
		PayloadReadLimit:      &s.config.Limits.RequestBytes,
	}}
}

// initWebsocket takes the credential from the first message, since a browser cannot set headers.
func (s *Server) initWebsocket(ctx context.Context, payload transport.InitPayload) (context.Context, *transport.InitPayload, error) {
	authorization := payload.Authorization()
	if authorization == "" {
		authorization, _ = ctx.Value(upgradeKey{}).(string)
	}
	caller, err := s.authenticate(ctx, authorization)
	if err == nil {
		err = caller.Admitted()
	}
	if err != nil {
		return ctx, nil, err
	}
	// The request's own context ends with the connection, and this one with it.
	ctx, _ = s.streamContext(access.With(ctx, caller), authorization)
	return ctx, nil, nil
}

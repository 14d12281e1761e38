package server

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"strings"
	"sync"
	"time"

	"github.com/coder/websocket"

	"github.com/lorekeep/lorekeep/internal/service/access"
	"github.com/lorekeep/lorekeep/model"
)

const (
	subprotocol = "graphql-transport-ws"
	// closeTimeout is how long a client has to acknowledge a close.
	closeTimeout = time.Second
	// maxReasonBytes is what fits a close frame.
	maxReasonBytes = 123
)

// The close codes of the protocol. Its client gives up after any but closeForbidden,
// where it asks for a credential again.
const (
	closeBadRequest     websocket.StatusCode = 4400
	closeUnauthorized   websocket.StatusCode = 4401
	closeForbidden      websocket.StatusCode = 4403
	closeBadSubprotocol websocket.StatusCode = 4406
	closeInitTimeout    websocket.StatusCode = 4408
	closeDuplicateID    websocket.StatusCode = 4409
	closeRepeatedInit   websocket.StatusCode = 4429
)

type message struct {
	Type    string          `json:"type"`
	ID      string          `json:"id,omitempty"`
	Payload json.RawMessage `json:"payload,omitempty"`
}

// socket is one connection of graphql-transport-ws. gqlgen's own transport has
// none of the protocol's close codes, no write deadline, and must know its
// schema before the client has shown a credential.
type socket struct {
	server *Server
	conn   *websocket.Conn
	route  Route
	// upgrade is the request that opened the socket.
	upgrade *http.Request

	// open ends, with a websocket.CloseError as its cause, when the socket must close.
	open context.Context
	end  context.CancelCauseFunc
	// session carries the caller, from connection_init on.
	session context.Context
	// idle closes the socket when the client has sent nothing for too long.
	idle *time.Timer

	mu         sync.Mutex
	operations map[string]*socketOperation
	running    sync.WaitGroup
}

func isWebsocket(r *http.Request) bool {
	return strings.EqualFold(r.Header.Get("Upgrade"), "websocket")
}

func (s *Server) serveSocket(w http.ResponseWriter, r *http.Request, route Route) error {
	if err := s.config.Origins.CheckSocket(r); err != nil {
		return err
	}
	// Counted while the HTTP server still waits for this request, so that a shutdown cannot miss it.
	s.sockets.Add(1)
	defer s.sockets.Done()
	conn, err := websocket.Accept(w, r, &websocket.AcceptOptions{Subprotocols: []string{subprotocol}, InsecureSkipVerify: true})
	if err != nil {
		// Accept has already sent the error.
		return nil
	}
	conn.SetReadLimit(s.config.Limits.RequestBytes)
	k := &socket{server: s, conn: conn, route: route, upgrade: r, operations: map[string]*socketOperation{}}
	k.open, k.end = context.WithCancelCause(r.Context())
	k.idle = time.AfterFunc(s.config.ReadTimeout, func() { k.close(closeInitTimeout, "no connection_init came in time") })
	if conn.Subprotocol() != subprotocol {
		k.close(closeBadSubprotocol, "use the subprotocol "+subprotocol)
	}

	reading, stopReading := context.WithCancel(context.WithoutCancel(r.Context()))
	defer stopReading()
	var reader sync.WaitGroup
	reader.Go(func() { k.read(reading) })
	k.awaitEnd()

	closing, _ := errors.AsType[websocket.CloseError](context.Cause(k.open))
	defer time.AfterFunc(closeTimeout, stopReading).Stop()
	_ = conn.Close(max(closing.Code, websocket.StatusNormalClosure), closing.Reason)
	reader.Wait()
	k.idle.Stop()
	k.running.Wait()
	return nil
}

// awaitEnd returns once k.open has ended. At a shutdown, queries and mutations are answered first.
func (k *socket) awaitEnd() {
	select {
	case <-k.open.Done():
	case <-k.server.streams.Done():
		defer context.AfterFunc(k.server.abandoned, func() { k.end(nil) })()
		// run checks for the shutdown under this lock, so after this no operation is added.
		k.mu.Lock()
		k.mu.Unlock()
		k.running.Wait()
		k.close(websocket.StatusGoingAway, "the server is stopping")
	}
}

func (k *socket) close(code websocket.StatusCode, reason string) {
	k.end(websocket.CloseError{Code: code, Reason: strings.ToValidUTF8(reason[:min(len(reason), maxReasonBytes)], "")})
}

// refuse closes the socket because of its credential.
func (k *socket) refuse(err error) {
	if model.CodeOf(err) == model.Unauthenticated {
		k.close(closeForbidden, err.Error())
	} else {
		k.close(websocket.StatusTryAgainLater, "the credential cannot be checked now")
	}
}

func (k *socket) read(ctx context.Context) {
	defer k.end(nil)
	for {
		text, err := k.readMessage(ctx)
		if err != nil {
			return
		}
		var m message
		switch {
		case k.open.Err() != nil:
		case json.Unmarshal(text, &m) != nil:
			k.close(closeBadRequest, "a message must be a JSON object with a type")
		default:
			k.handle(m)
		}
	}
}

// readMessage counts a long message against the limits on buffers while it arrives.
func (k *socket) readMessage(ctx context.Context) ([]byte, error) {
	_, reader, err := k.conn.Reader(ctx)
	if err != nil {
		return nil, err
	}
	start, err := io.ReadAll(io.LimitReader(reader, minBufferedBytes))
	if err != nil || len(start) < minBufferedBytes {
		return start, err
	}
	release, err := k.hold(k.server.config.Limits.RequestBytes)
	if err != nil {
		return nil, err
	}
	defer release()
	rest, err := io.ReadAll(reader)
	return append(start, rest...), err
}

// hold counts a message against the limits on buffers. If there is no room for it, the socket closes.
func (k *socket) hold(bytes int64) (release func(), err error) {
	refuse := func(flag model.LimitFlag) {
		k.close(websocket.StatusTryAgainLater, "too many bytes are waiting for this client; raise the limit with "+flag.String())
	}
	release, err = k.server.buffers.hold(cmp.Or(k.session, k.open), &transfer{bytes: bytes, drop: func() { refuse(model.MaxBufferedBytes) }})
	if model.CodeOf(err) == model.LimitExceeded {
		refuse(model.MaxClientBufferedBytes)
	} else if err != nil {
		refuse(model.MaxBufferedBytes)
	}
	return release, err
}

func (k *socket) handle(m message) {
	if k.session != nil {
		k.idle.Reset(k.idleTimeout())
	}
	switch m.Type {
	case "connection_init":
		k.init(m.Payload)
	case "ping":
		k.send(message{Type: "pong", Payload: m.Payload})
	case "pong":
	case "subscribe":
		k.start(m)
	case "complete":
		if operation := k.operation(m.ID); operation != nil {
			operation.forget()
			operation.stop()
		}
	default:
		k.close(closeBadRequest, "a client does not send that type of message")
	}
}

// idleTimeout gives a client one interval to answer a ping.
func (k *socket) idleTimeout() time.Duration { return 2 * k.server.config.PingInterval }

// init takes the credential from the first message, since a browser cannot set headers.
func (k *socket) init(payload json.RawMessage) {
	given := struct{ Authorization string }{k.upgrade.Header.Get("Authorization")}
	if k.session != nil {
		k.close(closeRepeatedInit, "connection_init was sent twice")
		return
	} else if len(payload) > 0 && json.Unmarshal(payload, &given) != nil {
		k.close(closeBadRequest, `the payload must be an object such as {"Authorization": "Bearer …"}`)
		return
	}
	k.idle.Stop()
	caller, err := k.server.authenticate(k.open, given.Authorization)
	if err != nil {
		k.refuse(err)
		return
	} else if err := caller.CheckAdmitted(); err != nil {
		k.close(closeUnauthorized, err.Error())
		return
	}
	// The cancel function is not needed, because the session ends with k.open.
	k.session, _ = k.server.access.WhileValid(access.With(k.open, caller), credentialIn(given.Authorization))
	k.send(message{Type: "connection_ack"})
	k.idle = time.AfterFunc(k.idleTimeout(), func() { k.close(websocket.StatusGoingAway, "a ping went unanswered") })
	go k.keepAlive()
}

func (k *socket) keepAlive() {
	pings := time.NewTicker(k.server.config.PingInterval)
	defer pings.Stop()
	for {
		select {
		case <-pings.C:
			k.send(message{Type: "ping"})
		case <-k.session.Done():
			// If the socket closed first, that reason stands.
			k.refuse(context.Cause(k.session))
			return
		}
	}
}

func (k *socket) send(m message) {
	// Even a short message counts, because any number of operations may be waiting to write.
	release, err := k.hold(int64(len(m.Payload)) + minBufferedBytes)
	if err != nil {
		return
	}
	defer release()
	// A payload is JSON that we made, or have parsed.
	text, _ := json.Marshal(m)
	// A write that is cancelled drops the connection, which would lose the close code.
	ctx, cancel := context.WithTimeout(k.server.abandoned, writeTimeout)
	defer cancel()
	if k.open.Err() == nil && k.conn.Write(ctx, websocket.MessageText, text) != nil {
		k.end(nil)
	}
}

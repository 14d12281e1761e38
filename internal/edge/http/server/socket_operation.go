package server

import (
	"context"
	"encoding/json"
	"sync"

	"github.com/vektah/gqlparser/v2/ast"
	"github.com/vektah/gqlparser/v2/gqlerror"
)

// socketOperation is one "subscribe" message.
type socketOperation struct {
	socket *socket
	id     string
	sent   rawRequest
	stop   context.CancelFunc
	// freeSlot stops counting the operation against --max-requests. It may be called more than once.
	freeSlot func()
}

func (k *socket) operation(id string) *socketOperation {
	k.mu.Lock()
	defer k.mu.Unlock()
	return k.operations[id]
}

func (k *socket) start(m message) {
	o := &socketOperation{socket: k, id: m.ID}
	switch {
	case k.session == nil:
		k.close(closeUnauthorized, "send connection_init first")
	case m.ID == "" || json.Unmarshal(m.Payload, &o.sent) != nil:
		k.close(closeBadRequest, `subscribe needs an id, and a payload such as {"query": "…"}`)
	case k.operation(m.ID) != nil:
		k.close(closeDuplicateID, "an operation with that id is running")
	default:
		if err := k.admit(); err != nil {
			o.send("error", encodeErrors(k.server.present(k.session, err)))
			return
		}
		o.freeSlot = sync.OnceFunc(k.server.load.requests.leave)
		k.run(o)
	}
}

// admit counts an operation before it is parsed, since one that is invalid is work too.
func (k *socket) admit() error {
	if err := k.server.quotas.spend(k.session, 1); err != nil {
		return err
	}
	return k.server.load.requests.enter()
}

func (k *socket) run(o *socketOperation) {
	k.mu.Lock()
	defer k.mu.Unlock()
	if k.server.streams.Err() != nil {
		// The client sends it again when it has reconnected.
		o.freeSlot()
		return
	}
	var ctx context.Context
	ctx, o.stop = context.WithCancel(k.session)
	k.operations[o.id] = o
	k.running.Go(func() {
		defer o.freeSlot()
		defer o.stop()
		defer o.forget()
		// net/http does not recover from a panic in this goroutine.
		defer func() {
			if cause := recover(); cause != nil {
				o.fail(k.server.present(ctx, recovered(ctx, cause)))
			}
		}()
		if err := o.execute(ctx); err != nil {
			o.fail(k.server.present(ctx, err))
		}
	})
}

// forget frees the operation's id, and reports whether it still held it.
func (o *socketOperation) forget() bool {
	k := o.socket
	k.mu.Lock()
	defer k.mu.Unlock()
	held := k.operations[o.id] == o
	if held {
		delete(k.operations, o.id)
	}
	return held
}

func (o *socketOperation) send(kind string, payload []byte) {
	o.socket.send(message{Type: kind, ID: o.id, Payload: payload})
}

// finish sends an operation's last message, unless the client has ended it already.
func (o *socketOperation) finish(kind string, payload []byte) {
	o.freeSlot()
	if o.forget() {
		o.send(kind, payload)
	}
}

func (o *socketOperation) fail(problems ...*gqlerror.Error) {
	o.finish("error", encodeErrors(problems...))
}

func encodeErrors(problems ...*gqlerror.Error) []byte {
	// Errors hold only strings and numbers, which always marshal.
	listed, _ := json.Marshal(problems)
	return listed
}

// execute asks the route each time, so that an operation is served by the schema that is current when it arrives.
func (o *socketOperation) execute(ctx context.Context) error {
	k := o.socket
	endpoint, err := k.route(ctx, k.upgrade)
	if err != nil {
		return err
	}
	sent, err := o.sent.decode(k.upgrade.Header)
	if err != nil {
		return err
	}
	prepared, problems := endpoint.prepare(ctx, sent)
	if prepared == nil {
		o.fail(problems...)
		return nil
	}
	subscription := prepared.kind() == ast.Subscription
	if subscription {
		defer context.AfterFunc(k.server.streams, o.stop)()
	}
	next := prepared.start(ctx)
	if subscription {
		o.freeSlot()
	}
	for response := next(); response != nil && ctx.Err() == nil; response = next() {
		o.freeSlot()
		o.send("next", encode(response))
	}
	// A subscription that was cut short is not complete: its client starts it again on another socket.
	if ctx.Err() == nil {
		o.finish("complete", nil)
	}
	return nil
}

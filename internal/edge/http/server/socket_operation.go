package server

import (
	"context"
	"encoding/json"
	"net/http"
	"sync"

	"github.com/99designs/gqlgen/graphql"
	"github.com/vektah/gqlparser/v2/ast"
	"github.com/vektah/gqlparser/v2/gqlerror"

	"github.com/lorekeep/lorekeep/graph/request"
)

// socketOperation is one "subscribe" message. It passes through the route like
// any request, so it is served by the schema that is current when it arrives.
type socketOperation struct {
	socket *socket
	id     string
	sent   envelope
	stop   context.CancelFunc
	// rest stops counting the operation as load.
	rest func()
}

type operationKey struct{}

func socketOperationOf(ctx context.Context) *socketOperation {
	operation, _ := ctx.Value(operationKey{}).(*socketOperation)
	return operation
}

func onWebsocket(ctx context.Context) bool { return socketOperationOf(ctx) != nil }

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
		o.rest = sync.OnceFunc(k.server.load.requests.leave)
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
		o.rest()
		return
	}
	var ctx context.Context
	ctx, o.stop = context.WithCancel(context.WithValue(k.session, operationKey{}, o))
	k.operations[o.id] = o
	k.running.Go(func() {
		defer o.rest()
		defer o.stop()
		defer o.forget()
		// No handler of net/http stands above this goroutine to catch a panic.
		defer func() {
			if cause := recover(); cause != nil {
				o.fail(k.server.present(ctx, recovered(ctx, cause)))
			}
		}()
		k.route.ServeHTTP(noAnswer{}, k.upgrade.WithContext(ctx))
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
	if o.rest(); o.forget() {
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

// noAnswer is the ResponseWriter of an operation, whose answer goes to its socket.
type noAnswer struct{}

func (noAnswer) Header() http.Header            { return http.Header{} }
func (noAnswer) Write(data []byte) (int, error) { return len(data), nil }
func (noAnswer) WriteHeader(int)                {}

// socketTransport runs an operation once its route has chosen the schema.
type socketTransport struct{ server *Server }

func (socketTransport) Supports(r *http.Request) bool { return onWebsocket(r.Context()) }

func (t socketTransport) Do(w http.ResponseWriter, r *http.Request, executor graphql.GraphExecutor) {
	o := socketOperationOf(r.Context())
	params, err := o.sent.params(r)
	if err != nil {
		t.server.Refuse(w, r, err)
		return
	}
	ctx := request.WithVariables(r.Context(), o.sent.Variables)
	operation, problems := executor.CreateOperationContext(ctx, params)
	if problems != nil {
		o.fail(executor.DispatchError(graphql.WithOperationContext(ctx, operation), t.server.explain(problems)).Errors...)
		return
	}
	endless := operation.Operation.Operation == ast.Subscription
	if endless {
		defer context.AfterFunc(t.server.streams, o.stop)()
	}
	responses, ctx := executor.DispatchOperation(ctx, operation)
	if endless {
		o.rest()
	}
	for response := responses(ctx); response != nil && ctx.Err() == nil; response = responses(ctx) {
		o.rest()
		o.send("next", encode(response))
	}
	// A subscription that was cut short is not complete: its client starts it again on another socket.
	if ctx.Err() == nil {
		o.finish("complete", nil)
	}
}

package server

import (
	"context"
	"net"
	"net/http"
)

// maxHeldBytes bounds what a connection copies to save a system call.
const maxHeldBytes = 8 << 10

// JoinWrites makes a server without TLS send each large answer in one system
// call. Serve the listener that it returns.
//
// net/http sends such an answer in two writes, the header with the start of the
// body and then the rest, and has no setting for that. The second write wakes
// the reader again, and adds about a tenth to the cost of a cached answer.
func JoinWrites(server *http.Server, listener net.Listener) net.Listener {
	server.ConnContext = func(ctx context.Context, conn net.Conn) context.Context {
		return context.WithValue(ctx, connKey{}, conn)
	}
	return joiningListener{listener}
}

type connKey struct{}

type joiningListener struct{ net.Listener }

func (l joiningListener) Accept() (net.Conn, error) {
	conn, err := l.Listener.Accept()
	if tcp, ok := conn.(*net.TCPConn); ok {
		return &joiningConn{TCPConn: tcp}, nil
	}
	return conn, err
}

// joiningConn can hold one write back for the next. Only the handler of an
// HTTP/1 request asks for that, and nothing else writes while it runs.
type joiningConn struct {
	*net.TCPConn
	holdNext bool
	held     []byte
}

func (c *joiningConn) Write(data []byte) (int, error) {
	switch {
	case c.holdNext && len(data) <= maxHeldBytes:
		c.holdNext, c.held = false, append(c.held, data...)
		return len(data), nil
	case len(c.held) == 0:
		return c.TCPConn.Write(data)
	}
	held := len(c.held)
	both := net.Buffers{c.held, data}
	c.held = c.held[:0]
	written, err := both.WriteTo(c.TCPConn)
	return max(int(written)-held, 0), err
}

// writeWhole writes a body whose length has been declared.
func writeWhole(w http.ResponseWriter, r *http.Request, body []byte) {
	conn, ok := r.Context().Value(connKey{}).(*joiningConn)
	if !ok || r.ProtoMajor != 1 {
		_, _ = w.Write(body)
		return
	}
	conn.holdNext = true
	_, _ = w.Write(body)
	conn.holdNext = false
	if len(conn.held) > 0 {
		// The rest of the body may still be in net/http's buffer.
		_ = http.NewResponseController(w).Flush()
	}
	if len(conn.held) > 0 {
		// No write followed the one that was held.
		_, _ = conn.Write(nil)
	}
}

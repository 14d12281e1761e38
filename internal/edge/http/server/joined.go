package server

import (
	"context"
	"net"
	"net/http"
)

// httpBuffer is the size of net/http's buffer for a connection. It sends an
// answer that is larger in two writes: one full buffer, and then the rest.
const httpBuffer = 4 << 10

// JoinWrites makes a server without TLS send each large answer in one system
// call, which also wakes its reader only once. Serve the listener that it returns.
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
	case c.holdNext && len(data) <= httpBuffer:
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
	var conn *joiningConn
	if len(body) > httpBuffer && r.ProtoMajor == 1 && r.Method != http.MethodHead {
		conn, _ = r.Context().Value(connKey{}).(*joiningConn)
	}
	if conn == nil {
		_, _ = w.Write(body)
		return
	}
	conn.holdNext = true
	_, _ = w.Write(body)
	// A short rest is still in net/http's buffer.
	_ = http.NewResponseController(w).Flush()
	if conn.holdNext = false; len(conn.held) > 0 {
		_, _ = conn.Write(nil)
	}
}

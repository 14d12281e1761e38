package app

import (
	"net"
	"net/http"
	"sync"
	"sync/atomic"
)

// unusedConnections are those on which no request has come. Browsers and pools
// open them in advance, and net/http would wait five seconds for each at a shutdown.
type unusedConnections struct {
	open    sync.Map
	closing atomic.Bool
}

func (u *unusedConnections) track(conn net.Conn, state http.ConnState) {
	if state != http.StateNew {
		u.open.Delete(conn)
		return
	}
	u.open.Store(conn, nil)
	if u.closing.Load() {
		_ = conn.Close()
	}
}

func (u *unusedConnections) close() {
	u.closing.Store(true)
	for conn := range u.open.Range {
		_ = conn.(net.Conn).Close()
	}
}

func urlOf(listener net.Listener, secure bool) string {
	address := *listener.Addr().(*net.TCPAddr)
	if address.IP.IsUnspecified() {
		address.IP = net.IPv4(127, 0, 0, 1)
	}
	if secure {
		return "https://" + address.String()
	}
	return "http://" + address.String()
}

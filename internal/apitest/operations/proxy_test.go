package operations_test

import (
	"bytes"
	"net"
	"net/url"
	"sync"
	"testing"

	"github.com/jackc/pgx/v5/pgconn"
	"github.com/stretchr/testify/require"

	"github.com/lorekeep/lorekeep/internal/edge/app"
)

type proxyMode int

const (
	passing proxyMode = iota
	// refusing drops every connection, as a database that has stopped does.
	refusing
	// hanging swallows every byte. A connection that has hung stays so, as after a failover.
	hanging
)

// proxy stands between a server and PostgreSQL.
type proxy struct {
	// deaf sends LISTEN to the wrong channel, so that notifications are lost without an error.
	deaf bool

	mu        sync.Mutex
	proxyMode proxyMode
	// hung has every open connection.
	hung map[net.Conn]bool
	// unanswered came while it was hanging, and are dropped when that ends.
	unanswered []net.Conn
}

// before returns the option that puts the proxy in a server's way.
func (p *proxy) before(t *testing.T) func(*app.Config) {
	return func(c *app.Config) {
		target, err := pgconn.ParseConfig(c.Database.URL)
		require.NoError(t, err)
		listener, err := net.Listen("tcp", "127.0.0.1:0")
		require.NoError(t, err)
		p.hung = map[net.Conn]bool{}
		t.Cleanup(func() {
			_ = listener.Close()
			p.set(refusing)
		})
		go func() {
			for client, err := listener.Accept(); err == nil; client, err = listener.Accept() {
				go p.relay(client, target)
			}
		}()

		location, err := url.Parse(c.Database.URL)
		require.NoError(t, err)
		query := location.Query()
		query.Del("host")
		query.Del("port")
		query.Set("sslmode", "disable")
		location.Host, location.RawQuery = listener.Addr().String(), query.Encode()
		c.Database.URL = location.String()
	}
}

func (p *proxy) set(next proxyMode) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.proxyMode = next
	for _, client := range p.unanswered {
		_ = client.Close()
	}
	for client := range p.hung {
		switch next {
		case hanging:
			p.hung[client] = true
		case refusing:
			_ = client.Close()
		}
	}
}

func (p *proxy) admit(client net.Conn) bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.hung[client] = p.proxyMode == hanging
	if p.hung[client] {
		p.unanswered = append(p.unanswered, client)
	}
	return p.proxyMode != refusing
}

func (p *proxy) swallows(client net.Conn) bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.hung[client]
}

func (p *proxy) relay(client net.Conn, target *pgconn.Config) {
	defer client.Close()
	if !p.admit(client) {
		return
	}
	network, address := pgconn.NetworkAddress(target.Host, target.Port)
	database, err := net.Dial(network, address)
	if err != nil {
		return
	}
	pump := func(to, from net.Conn) {
		defer to.Close()
		buffer := make([]byte, 32<<10)
		for n, err := from.Read(buffer); err == nil; n, err = from.Read(buffer) {
			data := buffer[:n]
			if p.deaf {
				data = bytes.ReplaceAll(data, []byte(`LISTEN "l`), []byte(`LISTEN "x`))
			}
			if !p.swallows(client) {
				_, _ = to.Write(data)
			}
		}
	}
	go pump(client, database)
	pump(database, client)
}

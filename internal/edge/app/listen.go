package app

import (
	"crypto/tls"
	"net"
	"net/http"
	"os"
	"sync"
	"sync/atomic"
	"time"

	"github.com/lorekeep/lorekeep/model"
)

// certificate serves the pair of files as they are now, so that a renewal needs no restart.
type certificate struct {
	certPath, keyPath string

	mu       sync.Mutex
	pair     *tls.Certificate
	modified [2]time.Time
}

// tlsConfig returns nil for plain HTTP.
func (c Config) tlsConfig() (*tls.Config, error) {
	if c.TLSCert == "" && c.TLSKey == "" {
		return nil, nil
	}
	files := &certificate{certPath: c.TLSCert, keyPath: c.TLSKey}
	if _, err := files.load(); err != nil {
		return nil, model.Errorf(model.BadUserInput, "--tls-cert and --tls-key must name a PEM certificate and its key: %v", err)
	}
	return &tls.Config{MinVersion: tls.VersionTLS12, GetCertificate: func(*tls.ClientHelloInfo) (*tls.Certificate, error) {
		pair, err := files.load()
		if err != nil {
			c.Log.Warn("the certificate's files have changed and cannot be used; keeping the last", "error", err)
		}
		return pair, nil
	}}, nil
}

// load returns the last good pair, and an error once for each change that spoils the files.
func (c *certificate) load() (*tls.Certificate, error) {
	modified := [2]time.Time{modifiedAt(c.certPath), modifiedAt(c.keyPath)}
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.pair != nil && modified == c.modified {
		return c.pair, nil
	}
	c.modified = modified
	pair, err := tls.LoadX509KeyPair(c.certPath, c.keyPath)
	if err == nil {
		c.pair = &pair
	}
	return c.pair, err
}

func modifiedAt(path string) time.Time {
	info, err := os.Stat(path)
	if err != nil {
		return time.Time{}
	}
	return info.ModTime()
}

// unusedConnections are those on which no request has come. Browsers and pools
// open them in advance, and net/http would wait five seconds for each at a shutdown.
type unusedConnections struct {
	open    sync.Map
	closing atomic.Bool
}

func (u *unusedConnections) track(conn net.Conn, state http.ConnState) {
	if state != http.StateNew {
		u.open.Delete(conn)
	} else if u.open.Store(conn, nil); u.closing.Load() {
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

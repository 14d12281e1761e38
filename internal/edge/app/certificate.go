package app

import (
	"cmp"
	"crypto/tls"
	"os"
	"sync"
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

// load returns the last valid pair. After a change that makes the files invalid, it also returns an error, once.
func (c *certificate) load() (*tls.Certificate, error) {
	modified := [2]time.Time{modifiedAt(c.certPath), modifiedAt(c.keyPath)}
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.pair != nil && modified == c.modified {
		return c.pair, nil
	}
	c.modified = modified
	pair, err := c.read()
	if err == nil {
		c.pair = &pair
	}
	return c.pair, err
}

func (c *certificate) read() (tls.Certificate, error) {
	chain, chainErr := readText(c.certPath)
	key, keyErr := readText(c.keyPath)
	if err := cmp.Or(chainErr, keyErr); err != nil {
		return tls.Certificate{}, err
	}
	return tls.X509KeyPair(chain, key)
}

func modifiedAt(path string) time.Time {
	info, err := os.Stat(path)
	if err != nil {
		return time.Time{}
	}
	return info.ModTime()
}

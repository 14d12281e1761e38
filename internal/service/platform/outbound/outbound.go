// Package outbound makes every HTTP call that leaves the server. A call is
// bounded in time and size, and reaches no private address unless the operator
// allows it. The text of its errors is fit for a client: it never holds a URL's
// path or query, which may be a secret.
package outbound

import (
	"bytes"
	"cmp"
	"context"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"io"
	"maps"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"strings"
	"sync/atomic"
	"time"
)

// AllowFlag is the name of the flag that sets Options.AllowPrivate.
const AllowFlag = "allow-private-addresses"

// The reasons for which a call fails.
var (
	ErrBadURL         = errors.New("the URL cannot be called")
	ErrPrivateAddress = errors.New("the address is not public; allow it with --" + AllowFlag)
	ErrRedirect       = errors.New("a redirect was refused")
	ErrTimeout        = errors.New("no complete answer came in time")
	ErrTooLarge       = errors.New("the answer is too large")
	ErrUnreachable    = errors.New("the connection failed")
)

const (
	defaultTimeout  = 10 * time.Second
	defaultMaxBytes = 1 << 20
	maxHeaderBytes  = 64 << 10
	maxRedirects    = 5
	maxURLBytes     = 2048
)

// Options are the rules of one Client.
type Options struct {
	AllowPrivate bool
	RequireHTTPS bool
	// Roots replaces the system's certificate authorities, unless it is nil.
	Roots *x509.CertPool
}

// Bounds limit one call. Zero means 10 seconds, and 1 MiB.
type Bounds struct {
	// Timeout covers the whole call, redirects and body included.
	Timeout time.Duration
	// MaxBytes bounds the body after decompression.
	MaxBytes int64
	// Received, if set, is raised as the body arrives.
	Received *atomic.Int64
}

// Response is a complete answer, of any status.
type Response struct {
	Status int
	Header http.Header
	Body   []byte
}

// OK reports whether the status is 2xx.
func (r *Response) OK() bool { return r.Status/100 == 2 }

// Summary gives the status and the start of the body, as one printable line.
func (r *Response) Summary() string {
	status := strings.TrimSpace(fmt.Sprintf("the endpoint answered %d %s", r.Status, http.StatusText(r.Status)))
	if body := bytes.TrimSpace(r.Body); len(body) > 0 {
		return fmt.Sprintf("%s: %.200q", status, body)
	}
	return status
}

// Host returns the part of a URL that is safe to log.
func Host(rawURL string) string {
	target, err := url.Parse(rawURL)
	if err != nil {
		return ""
	}
	return target.Host
}

// Client is safe for concurrent use.
type Client struct {
	options Options
	http    *http.Client
}

// New returns a client. It uses no proxy, which would hide the address reached.
func New(options Options) *Client {
	dialer := &net.Dialer{Timeout: defaultTimeout}
	if !options.AllowPrivate {
		dialer.Control = refusePrivate
	}
	client := &Client{options: options}
	client.http = &http.Client{
		CheckRedirect: client.checkRedirect,
		Transport: &http.Transport{
			DialContext:            dialer.DialContext,
			TLSClientConfig:        &tls.Config{RootCAs: options.Roots, MinVersion: tls.VersionTLS12},
			TLSHandshakeTimeout:    defaultTimeout,
			ForceAttemptHTTP2:      true,
			MaxIdleConns:           64,
			MaxIdleConnsPerHost:    16,
			IdleConnTimeout:        time.Minute,
			MaxResponseHeaderBytes: maxHeaderBytes,
		},
	}
	return client
}

// Close drops the connections that are kept for reuse.
func (c *Client) Close() { c.http.CloseIdleConnections() }

// CheckURL finds, without I/O, what would stop a call to a URL. A host name is
// judged only when it is dialled.
func (c *Client) CheckURL(rawURL string) error {
	target, err := url.Parse(rawURL)
	switch {
	case len(rawURL) > maxURLBytes:
		return fmt.Errorf("%w: it is longer than %d bytes", ErrBadURL, maxURLBytes)
	case c.options.RequireHTTPS && (err != nil || target.Scheme != "https" || target.Hostname() == ""):
		return fmt.Errorf("%w: it must look like https://host/path", ErrBadURL)
	case err != nil || target.Scheme != "https" && target.Scheme != "http" || target.Hostname() == "":
		return fmt.Errorf("%w: it must look like https://host/path or http://host/path", ErrBadURL)
	case target.User != nil:
		return fmt.Errorf("%w: it must not hold a user name or password", ErrBadURL)
	case c.options.AllowPrivate:
		return nil
	}
	if address, err := netip.ParseAddr(target.Hostname()); err == nil && !IsPublic(address) || target.Hostname() == "localhost" {
		return fmt.Errorf("%s: %w", target.Hostname(), ErrPrivateAddress)
	}
	return nil
}

// Get fetches a URL. It follows a few redirects, within the URL's scheme.
func (c *Client) Get(ctx context.Context, rawURL string, bounds Bounds) (*Response, error) {
	return c.call(ctx, http.MethodGet, rawURL, nil, nil, bounds)
}

// Post sends a body to a URL, and nowhere else: a redirect is the answer.
func (c *Client) Post(ctx context.Context, rawURL string, header http.Header, body []byte, bounds Bounds) (*Response, error) {
	return c.call(ctx, http.MethodPost, rawURL, header, body, bounds)
}

func (c *Client) checkRedirect(next *http.Request, via []*http.Request) error {
	switch {
	case via[0].Method != http.MethodGet:
		return http.ErrUseLastResponse
	case len(via) > maxRedirects:
		return fmt.Errorf("%w: there were more than %d", ErrRedirect, maxRedirects)
	case next.URL.Scheme != via[0].URL.Scheme:
		return fmt.Errorf("%w: it leaves %s", ErrRedirect, via[0].URL.Scheme)
	}
	next.Header.Del("Referer")
	return c.CheckURL(next.URL.String())
}

func (c *Client) call(ctx context.Context, method, rawURL string, header http.Header, body []byte, bounds Bounds) (*Response, error) {
	if err := c.CheckURL(rawURL); err != nil {
		return nil, err
	}
	timeout, maxBytes := cmp.Or(bounds.Timeout, defaultTimeout), cmp.Or(bounds.MaxBytes, defaultMaxBytes)
	ctx, cancel := context.WithTimeoutCause(ctx, timeout, fmt.Errorf("%w (%s)", ErrTimeout, timeout))
	defer cancel()
	request, err := http.NewRequestWithContext(ctx, method, rawURL, bytes.NewReader(body))
	if err != nil {
		return nil, ErrBadURL
	}
	maps.Copy(request.Header, header)
	request.Header.Set("User-Agent", cmp.Or(header.Get("User-Agent"), "Lorekeep"))
	response, err := c.send(request, maxBytes, bounds.Received)
	// An answer that arrives after the timeout is dropped: a server that sees the call end may cut its body short.
	err = cmp.Or(err, ctx.Err())
	if err != nil {
		return nil, fmt.Errorf("%s: %w", request.URL.Host, explain(ctx, err))
	}
	return response, nil
}

func (c *Client) send(request *http.Request, maxBytes int64, received *atomic.Int64) (*Response, error) {
	response, err := c.http.Do(request)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	body, err := io.ReadAll(io.LimitReader(countingReader{response.Body, received}, maxBytes+1))
	if err != nil {
		return nil, err
	}
	if int64(len(body)) > maxBytes {
		return nil, fmt.Errorf("%w (over %d bytes)", ErrTooLarge, maxBytes)
	}
	return &Response{Status: response.StatusCode, Header: response.Header, Body: body}, nil
}

// countingReader adds what it reads to a count, if there is one.
type countingReader struct {
	io.Reader
	count *atomic.Int64
}

func (r countingReader) Read(into []byte) (int, error) {
	n, err := r.Reader.Read(into)
	if r.count != nil {
		r.count.Add(int64(n))
	}
	return n, err
}

package outbound

import (
	"compress/gzip"
	"crypto/x509"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
)

// Nothing is dialled here: the rule is a function of the address alone.
func TestAddressRule(t *testing.T) {
	for public, addresses := range map[bool]string{
		true: "1.1.1.1 100.128.0.1 172.32.0.1 ::ffff:8.8.8.8 2606:4700::1111 64:ff9b::808:808",
		false: `0.0.0.0 0.1.2.3 127.0.0.1 10.0.0.1 172.16.0.1 192.168.1.1 169.254.1.1 100.64.0.1 192.0.0.8 198.18.0.1 224.0.0.1
			255.255.255.255 :: ::1 fe80::1 fe80::1%eth0 fec0::1 fd00::1 ff02::1 ::ffff:127.0.0.1 ::10.0.0.1 64:ff9b::a00:1
			64:ff9b:1::1 2002:7f00:1:: 2001::1 2001:db8::1`,
	} {
		for text := range strings.FieldsSeq(addresses) {
			address := netip.MustParseAddr(text)
			require.Equal(t, public, IsPublic(address), text)
			require.Equal(t, public, refusePrivate("tcp", netip.AddrPortFrom(address, 443).String(), nil) == nil, text)
		}
	}
}

func TestCheckURL(t *testing.T) {
	client := New(Options{RequireHTTPS: true})
	for rawURL, want := range map[string]error{
		"https://example.com/a?b":    nil,
		"http://example.com":         ErrBadURL,
		"file:///etc/hosts":          ErrBadURL,
		"https://":                   ErrBadURL,
		"https://a b":                ErrBadURL,
		"https://me:pw@example.com/": ErrBadURL,
		"https://localhost:8443":     ErrPrivateAddress,
		"https://[::1]/":             ErrPrivateAddress,
		"https://10.1.2.3/":          ErrPrivateAddress,
	} {
		require.ErrorIs(t, client.CheckURL(rawURL), want, rawURL)
	}
}

func TestTheDialledAddressIsChecked(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { t.Error("the call arrived") }))
	defer server.Close()
	// send skips CheckURL, as a name that resolves to loopback would.
	request, err := http.NewRequestWithContext(t.Context(), http.MethodGet, server.URL, nil)
	require.NoError(t, err)
	_, err = New(Options{}).send(request, 100, nil)
	require.ErrorIs(t, explain(t.Context(), err), ErrPrivateAddress)
}

func TestCalls(t *testing.T) {
	plain := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { t.Error("the call left https") }))
	defer plain.Close()
	routes := http.NewServeMux()
	routes.HandleFunc("/file", func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, "12345") })
	routes.Handle("/moved", http.RedirectHandler("/file", http.StatusTemporaryRedirect))
	routes.Handle("/loop", http.RedirectHandler("/loop", http.StatusFound))
	routes.Handle("/downgrade", http.RedirectHandler(plain.URL, http.StatusFound))
	routes.HandleFunc("/stall", func(w http.ResponseWriter, r *http.Request) {
		_ = http.NewResponseController(w).Flush()
		<-r.Context().Done()
	})
	routes.HandleFunc("/packed", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Encoding", "gzip")
		packer := gzip.NewWriter(w)
		_, _ = packer.Write(make([]byte, 100_000))
		_ = packer.Close()
	})
	server := httptest.NewUnstartedServer(routes)
	server.Config.ErrorLog = log.New(io.Discard, "", 0)
	server.StartTLS()
	defer server.Close()
	roots := x509.NewCertPool()
	roots.AddCert(server.Certificate())
	client := New(Options{AllowPrivate: true, Roots: roots})
	defer client.Close()

	response, err := client.Get(t.Context(), server.URL+"/moved", Bounds{MaxBytes: 5})
	require.NoError(t, err)
	require.Equal(t, "12345", string(response.Body))

	response, err = client.Post(t.Context(), server.URL+"/moved", nil, []byte("{}"), Bounds{})
	require.NoError(t, err)
	require.Equal(t, http.StatusTemporaryRedirect, response.Status)

	for _, c := range []struct {
		path   string
		bounds Bounds
		want   error
	}{
		{"/file", Bounds{MaxBytes: 4}, ErrTooLarge},
		{"/packed", Bounds{MaxBytes: 1000}, ErrTooLarge},
		{"/loop", Bounds{}, ErrRedirect},
		{"/downgrade", Bounds{}, ErrRedirect},
		{"/stall", Bounds{Timeout: 20 * time.Millisecond}, ErrTimeout},
	} {
		_, err := client.Get(t.Context(), server.URL+c.path, c.bounds)
		require.ErrorIs(t, err, c.want, c.path)
		require.NotContains(t, err.Error(), c.path)
	}

	_, err = New(Options{AllowPrivate: true}).Get(t.Context(), server.URL+"/file", Bounds{})
	require.ErrorContains(t, err, "its certificate is not trusted")
}

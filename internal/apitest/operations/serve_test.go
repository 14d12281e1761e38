package operations_test

import (
	"context"
	"crypto/ed25519"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"encoding/pem"
	"io"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"

	"github.com/lorekeep/lorekeep/db/dbtest"
	"github.com/lorekeep/lorekeep/internal/edge/app"
	"github.com/lorekeep/lorekeep/internal/edge/cli/root"
	"github.com/lorekeep/lorekeep/internal/testkit"
)

// certify writes a new certificate and its key to one file, and returns a client that trusts no other.
func certify(t *testing.T, path string, modified time.Time) *http.Client {
	public, private, err := ed25519.GenerateKey(rand.Reader)
	require.NoError(t, err)
	template := &x509.Certificate{IPAddresses: []net.IP{net.IPv4(127, 0, 0, 1)}, NotAfter: time.Now().Add(time.Hour)}
	certificate, err := x509.CreateCertificate(rand.Reader, template, template, public, private)
	require.NoError(t, err)
	key, err := x509.MarshalPKCS8PrivateKey(private)
	require.NoError(t, err)
	text := append(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: certificate}),
		pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: key})...)
	require.NoError(t, os.WriteFile(path, text, 0o600))
	require.NoError(t, os.Chtimes(path, modified, modified))
	roots := x509.NewCertPool()
	roots.AppendCertsFromPEM(text)
	return &http.Client{Transport: &http.Transport{
		TLSClientConfig: &tls.Config{RootCAs: roots}, ForceAttemptHTTP2: true, DisableKeepAlives: true,
	}}
}

func TestServeSpeaksTLSTakesARenewalAndDrains(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	pair := filepath.Join(dir, "pair.pem")
	client := certify(t, pair, time.Unix(1, 0))
	var stdout, stderr record
	ctx, terminate := context.WithCancel(t.Context())
	defer terminate()
	exited := make(chan int, 1)
	go func() {
		exited <- root.Run(ctx, root.Process{
			Args: []string{"serve", "--listen=127.0.0.1:0", "--data-dir", dir, "--tls-cert", pair, "--tls-key", pair,
				"--log-format=json", "--log-requests", "--allowed-origins=*", "--drain-delay=2s"},
			Stdout: &stdout, Stderr: &stderr, LookupEnv: func(string) (string, bool) { return "", false },
		})
	}()
	var url string
	eventually(t, "it listens", func() bool {
		url = regexp.MustCompile(`https://[\d.:]+`).FindString(stdout.String())
		return url != ""
	})
	ready := func() string {
		response, err := client.Get(url + "/readyz")
		require.NoError(t, err)
		defer response.Body.Close()
		require.Equal(t, "HTTP/2.0 *", response.Proto+" "+response.Header.Get("Access-Control-Allow-Origin"))
		body, err := io.ReadAll(response.Body)
		require.NoError(t, err)
		return string(body)
	}
	require.Equal(t, "ok\n", ready())
	client = certify(t, pair, time.Unix(2, 0))
	require.Equal(t, "ok\n", ready())
	require.NoError(t, os.WriteFile(pair, []byte("half written"), 0o600))
	require.Equal(t, "ok\n", ready())

	terminate()
	eventually(t, "it drains", func() bool { return ready() == "the server is stopping\n" })
	require.Zero(t, <-exited, stderr.String())
	first, _, _ := strings.Cut(stderr.String(), "\n")
	testkit.ParseJSON(t, first).Is("/route", `"/readyz"`)
	require.Contains(t, stderr.String(), "keeping the last")
}

func TestAKeyAndACertificateAreReadAsWindowsSavesThem(t *testing.T) {
	t.Parallel()
	for name, form := range map[string]encoding.Encoding{
		"UTF-8 with a mark": unicode.UTF8BOM, "UTF-16": unicode.UTF16(unicode.LittleEndian, unicode.UseBOM),
	} {
		t.Run(name, func(t *testing.T) {
			save := func(path, text string) {
				saved, err := form.NewEncoder().String(strings.ReplaceAll(text, "\n", "\r\n"))
				require.NoError(t, err)
				require.NoError(t, os.WriteFile(path, []byte(saved), 0o600))
			}
			dir := t.TempDir()
			save(app.AdminKeyPath(dir), testkit.AdminKey+"\n")
			key, err := app.ReadAdminKey(dir)
			require.NoError(t, err)
			require.Equal(t, testkit.AdminKey, key)

			pair := filepath.Join(dir, "pair.pem")
			client := certify(t, pair, time.Unix(1, 0))
			text, err := os.ReadFile(pair)
			require.NoError(t, err)
			save(pair, string(text))
			s := testkit.Start(t, dbtest.SQLite(t), func(c *app.Config) { c.TLSCert, c.TLSKey = pair, pair })
			response, err := client.Get(s.URL + "/healthz")
			require.NoError(t, err)
			require.NoError(t, response.Body.Close())
			require.Equal(t, http.StatusOK, response.StatusCode)
		})
	}
}

func TestServeNamesABadFlag(t *testing.T) {
	t.Parallel()
	const issuer = "--token-issuer=issuer=a,audience=b,setting=game"
	for flags, cause := range map[string]string{
		"--tls-cert=a.pem":                      "together",
		"--tls-cert=a.pem --tls-key=a.pem":      "PEM certificate",
		"--allowed-origins=play.example":        "not an origin",
		"--allowed-origins=https://a.example/b": "not an origin",
		"--trusted-proxies=10.0.0.0/40":         "not an address",
		"--log-format=xml":                      "text or json",
		"--log-level=loud":                      "debug, info",
		"--trace-ratio=2":                       "from 0 to 1",
		"--otlp-endpoint=collector":             "must look like",
		"--listen=4400":                         "an address and a port",
		"--drain-delay=-1s":                     "negative",
		"--ping-interval=0":                     "above 0",
		"--database-pooler":                     "needs --database-url",
		issuer:                                  "give all of",
		issuer + ",jwks=http://127.0.0.1/keys":  "https://",
		issuer + ",jwks=https://127.0.0.1/keys": "--allow-private-addresses",
	} {
		result := testkit.Run(t, append([]string{"serve", "--listen=127.0.0.1:0", "--data-dir", t.TempDir()}, strings.Fields(flags)...)...)
		require.NotZero(t, result.Status, flags)
		require.Contains(t, result.Stderr, cause)
	}
}

func TestAVariableMayEndAsALineDoes(t *testing.T) {
	s := open(t)
	environment := map[string]string{"LOREKEEP_URL": s.URL + "\r", "LOREKEEP_KEY": testkit.AdminKey + "\r\n"}
	var output record
	status := root.Run(t.Context(), root.Process{
		Args: []string{"key", "list"}, Stdout: &output, Stderr: &output,
		LookupEnv: func(name string) (string, bool) { return environment[name], environment[name] != "" },
	})
	require.Zero(t, status, output.String())
}

func TestACommandBesideTheServerUsesTheAdminKeyThatTheServerWasGiven(t *testing.T) {
	s := open(t)
	environment := map[string]string{"LOREKEEP_URL": s.URL, "LOREKEEP_DATA_DIR": s.DataDir(), "LOREKEEP_ADMIN_KEY": testkit.AdminKey}
	var output record
	status := root.Run(t.Context(), root.Process{
		Args: []string{"key", "create", "me", "--role", "admin"}, Stdout: &output, Stderr: &output,
		LookupEnv: func(name string) (string, bool) { return environment[name], environment[name] != "" },
	})
	require.Zero(t, status, output.String())
}

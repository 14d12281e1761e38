package languages

import (
	"crypto/x509"
	"fmt"
	"net/http"
	"net/http/httptest"
	"path"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/lorekeep/lorekeep/db"
	"github.com/lorekeep/lorekeep/db/dbtest"
	"github.com/lorekeep/lorekeep/internal/edge/app"
	"github.com/lorekeep/lorekeep/internal/rules/content/contenttest"
	"github.com/lorekeep/lorekeep/internal/rules/json/jsondoc"
	"github.com/lorekeep/lorekeep/internal/rules/ruleset/rulepack"
	"github.com/lorekeep/lorekeep/internal/rules/ruleset/rulesettest"
	"github.com/lorekeep/lorekeep/internal/testkit"
	"github.com/lorekeep/lorekeep/model"
)

// fakeRegistry is a registry on a loopback TLS server.
type fakeRegistry struct {
	*httptest.Server
	t *testing.T

	mu       sync.Mutex
	entries  map[string]*jsondoc.Value
	files    map[string]http.HandlerFunc
	requests map[string]int
}

func newFakeRegistry(t *testing.T) *fakeRegistry {
	s := &fakeRegistry{t: t, entries: map[string]*jsondoc.Value{}, files: map[string]http.HandlerFunc{}, requests: map[string]int{}}
	s.Server = httptest.NewTLSServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		s.handlerOf(path.Base(r.URL.Path))(w, r)
	}))
	t.Cleanup(s.Close)
	return s
}

func (s *fakeRegistry) handlerOf(name string) http.HandlerFunc {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.requests[name]++
	if handler := s.files[name]; handler != nil {
		return handler
	}
	if name != "index.json" {
		return http.NotFound
	}
	packages := jsondoc.NewArray()
	for _, entry := range s.entries {
		packages.Items = append(packages.Items, entry)
	}
	return serving(`{"schemaVersion": 1, "packages": ` + packages.String() + `}`)
}

func serving(body string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) { _, _ = w.Write([]byte(body)) }
}

// serve changes what a name gives, without telling the index.
func (s *fakeRegistry) serve(name string, handler http.HandlerFunc) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.files[name] = handler
}

func (s *fakeRegistry) count(name string) int {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.requests[name]
}

// host serves a file, and returns what an index says of it.
func (s *fakeRegistry) host(name, body string) string {
	s.serve(name, serving(body))
	return fmt.Sprintf(`{"url": "%s/%s", "bytes": %d, "sha256": %q}`, s.URL, name, len(body), jsondoc.HashBytes([]byte(body)))
}

func packageFile(version string, ruleset []byte) string {
	header := rulepack.Header{Key: "ruleset-fen", Name: "Fen", Description: "Wet ground.", Version: version, API: rulepack.Supported}
	return string(rulepack.Write(header, []rulepack.File{{Path: rulepack.RulesetPath, Data: ruleset}}))
}

func pack(language, name string) string { return rulesettest.Translation(language, "Fen", name) }

// list offers ruleset-fen N.0.0, which holds version N of fen. Packs are pairs of a language and its word for "Fen".
func (s *fakeRegistry) list(version int, packs ...string) {
	semver := strconv.Itoa(version) + ".0.0"
	locales := jsondoc.NewObject()
	for i := 0; i < len(packs); i += 2 {
		listing := contenttest.JSON(s.t, s.host("ruleset-fen-"+semver+"."+packs[i]+".json", pack(packs[i], packs[i+1])))
		listing.Set("name", jsondoc.NewString(packs[i+1]))
		locales.Set(packs[i], listing)
	}
	file := packageFile(semver, rulesettest.Fen(s.t, "/version", strconv.Itoa(version)))
	s.listFile(semver, "ruleset-fen-"+semver+".ruleset.json", file, jsondoc.Member{Key: "locales", Value: locales})
}

// listFile offers any package file, in an entry that the test knows by a handle.
func (s *fakeRegistry) listFile(handle, name, file string, more ...jsondoc.Member) {
	entry := jsondoc.NewObject(more...)
	entry.Set("artifact", contenttest.JSON(s.t, s.host(name, file)))
	entry.Set("manifest", contenttest.JSON(s.t, file).Get("manifest"))
	s.mu.Lock()
	defer s.mu.Unlock()
	s.entries[handle] = entry
}

// edit changes the entry of 1.0.0, with edits as rulesettest.Edit takes them.
func (s *fakeRegistry) edit(edits ...string) {
	const semver = "1.0.0"
	s.mu.Lock()
	defer s.mu.Unlock()
	s.entries[semver] = contenttest.JSON(s.t, string(rulesettest.Edit(s.t, []byte(s.entries[semver].String()), edits...)))
}

func (s *fakeRegistry) unlist(semver string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	delete(s.entries, semver)
}

func (s *fakeRegistry) option(c *app.Config) {
	c.Registry.URL, c.Outbound.AllowPrivate, c.Outbound.Roots = s.URL+"/index.json", true, x509.NewCertPool()
	c.Outbound.Roots.AddCert(s.Certificate())
}

func keeping(locales ...model.Locale) testkit.Option {
	return func(c *app.Config) { c.Library.Locales = locales }
}

// withStore runs a test on each database, against a server whose registry is a new store.
func withStore(t *testing.T, test func(*testing.T, *testkit.Server, *fakeRegistry), options ...testkit.Option) {
	t.Parallel()
	dbtest.Each(t, func(t *testing.T, database db.Config) {
		registry := newFakeRegistry(t)
		test(t, testkit.Start(t, database, append([]testkit.Option{registry.option}, options...)...), registry)
	})
}

// nameIn reads the ruleset's name, which is also what makes the server retry a pack.
func nameIn(s *testkit.Server, locale string) string {
	return s.Anyone.Query(`query($locale: Locale) { ruleset(key: "fen") { view(locale: $locale) { name } } }`,
		testkit.Vars{"locale": locale}).Text("/ruleset/view/name")
}

// record looks at the library without reading the ruleset.
func record(s *testkit.Server) testkit.JSON {
	return s.Admin.Query(`{ ruleset(key: "fen") { libraryVersion { version locales packs { locale isInstalled failure retryAt } } } }`,
		nil).At("/ruleset/libraryVersion")
}

// awaitRecord waits for the background work to leave some text at a pointer of the record.
func awaitRecord(t *testing.T, s *testkit.Server, pointer, want string) {
	t.Helper()
	require.Eventually(t, func() bool { return strings.Contains(record(s).Value.At(pointer).String(), want) },
		30*time.Second, 5*time.Millisecond, "%s never held %s", pointer, want)
}

func install(s *testkit.Server, version string) testkit.JSON {
	return s.Admin.Try(`mutation($version: String) { rulesetInstall(input: {package: "ruleset-fen", version: $version}) {
		current { version locales packs { locale isInstalled failure } } previous { version } diagnostics { message } userErrors { code message }
	} }`, testkit.Vars{"version": version})
}

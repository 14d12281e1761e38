package web

import (
	"bytes"
	"compress/gzip"
	"crypto/sha256"
	"fmt"
	"io/fs"
	"net/http"
	"path"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/lorekeep/lorekeep/internal/edge/http/negotiate"
)

// contentSecurityPolicy allows the dashboard's own files and its own server,
// and makes the browser refuse any string that a script hands it as markup.
const contentSecurityPolicy = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; " +
	"base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'"

const assetPrefix = "/assets/"

// The system's table of types differs between machines, and can be wrong about scripts.
var contentTypes = map[string]string{
	".html": "text/html; charset=utf-8",
	".js":   "text/javascript; charset=utf-8",
	".css":  "text/css; charset=utf-8",
	".svg":  "image/svg+xml",
}

type file struct {
	contentType string
	hash        string
	plain       []byte
	gzipped     []byte
}

// site holds each file of a build by its address. A file is compressed when it is first requested.
type site map[string]func() file

func siteOf(build fs.FS) site {
	// The pattern is well formed, which is all that Glob checks.
	assets, _ := fs.Glob(build, path.Join(".", assetPrefix, "*"))
	files := site{"/": lazily(build, "index.html")}
	for _, name := range assets {
		files["/"+name] = lazily(build, name)
	}
	return files
}

func lazily(build fs.FS, name string) func() file {
	return sync.OnceValue(func() file {
		// Neither reading an embedded file nor writing to memory can fail.
		plain, _ := fs.ReadFile(build, name)
		var packed bytes.Buffer
		writer := gzip.NewWriter(&packed)
		_, _ = writer.Write(plain)
		_ = writer.Close()
		return file{contentTypes[path.Ext(name)], fmt.Sprintf("%.16x", sha256.Sum256(plain)), plain, packed.Bytes()}
	})
}

// Handler serves the dashboard at "/". A browser that opens an unknown address
// gets the dashboard too, which routes it; any other client gets 404.
func Handler() http.Handler { return dashboard }

// BuildHandler serves another embedded build of Vite, in the same way and under the same policy as the dashboard.
func BuildHandler(build fs.FS) http.Handler { return siteOf(build) }

func (files site) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	isAsset := strings.HasPrefix(r.URL.Path, assetPrefix)
	load, found := files[r.URL.Path]
	if !found && !isAsset && strings.Contains(r.Header.Get("Accept"), "text/html") {
		load, found = files["/"]
	}
	switch {
	case !found:
		http.NotFound(w, r)
	case r.Method != http.MethodGet && r.Method != http.MethodHead:
		w.Header().Set("Allow", "GET, HEAD")
		http.Error(w, "this is a web page; the API is at /graphql", http.StatusMethodNotAllowed)
	case isAsset:
		// An asset's name holds its hash.
		load().send(w, r, "public, max-age=31536000, immutable")
	default:
		w.Header().Add("Vary", "Accept")
		load().send(w, r, "no-cache")
	}
}

func (f file) send(w http.ResponseWriter, r *http.Request, caching string) {
	header := w.Header()
	header.Set("Content-Type", f.contentType)
	header.Set("Cache-Control", caching)
	header.Set("Content-Security-Policy", contentSecurityPolicy)
	header.Set("X-Content-Type-Options", "nosniff")
	header.Set("Referrer-Policy", "no-referrer")
	header.Add("Vary", "Accept-Encoding")
	body, tag := f.plain, f.hash
	if negotiate.AcceptsGzip(r.Header) {
		header.Set("Content-Encoding", "gzip")
		body, tag = f.gzipped, f.hash+"-gzip"
	}
	header.Set("ETag", strconv.Quote(tag))
	http.ServeContent(w, r, "", time.Time{}, bytes.NewReader(body))
}

package trust

import (
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/lorekeep/lorekeep/model"
)

const (
	anyOrigin = "*"
	// preflightSeconds is the longest that every browser keeps a preflight's answer.
	preflightSeconds = "7200"
)

// Origins are the other sites whose pages may call the server. It is a pflag.Value.
type Origins []string

// Type implements pflag.Value.
func (*Origins) Type() string { return "origins" }

// String implements pflag.Value.
func (o *Origins) String() string { return strings.Join(*o, ",") }

// Set adds origins, separated by commas. One may be "*", or have "*." before its host.
func (o *Origins) Set(list string) error {
	for text := range strings.SplitSeq(list, ",") {
		origin := strings.TrimSuffix(strings.ToLower(strings.TrimSpace(text)), "/")
		exact := strings.Replace(origin, "://*.", "://", 1)
		parsed, err := url.Parse(exact)
		if origin != anyOrigin && (err != nil || parsed.Host == "" || exact != parsed.Scheme+"://"+parsed.Host || strings.Contains(exact, "*")) {
			return fmt.Errorf("%q is not an origin such as https://play.example.com, https://*.example.com or *", text)
		}
		if origin != anyOrigin && defaultPorts[parsed.Scheme] != "" {
			// A browser leaves it out.
			origin = strings.TrimSuffix(origin, defaultPorts[parsed.Scheme])
		}
		*o = append(*o, origin)
	}
	return nil
}

var defaultPorts = map[string]string{"http": ":80", "https": ":443"}

func (o *Origins) allow(origin string) bool {
	return origin != "" && slices.ContainsFunc(*o, func(allowed string) bool {
		if before, after, wild := strings.Cut(allowed, "*"); wild {
			return strings.HasPrefix(origin, before) && strings.HasSuffix(origin, after)
		}
		return origin == allowed
	})
}

// Share lets an allowed page read an answer. Credentials are never cookies, so none are allowed.
func (o *Origins) Share(header http.Header, r *http.Request) {
	if len(*o) == 0 {
		return
	}
	origin := anyOrigin
	if !slices.Contains(*o, anyOrigin) {
		// The handler's slice may be shared between answers.
		header["Vary"] = append(slices.Clip(header["Vary"]), "Origin")
		origin = r.Header.Get("Origin")
		if !o.allow(origin) {
			return
		}
	}
	header.Set("Access-Control-Allow-Origin", origin)
	header.Set("Access-Control-Expose-Headers", "ETag, Retry-After, X-Request-Id")
}

// Preflight answers a browser that asks permission to send a request, and reports whether r was such a question.
func (o *Origins) Preflight(w http.ResponseWriter, r *http.Request) bool {
	if r.Method != http.MethodOptions || r.Header.Get("Access-Control-Request-Method") == "" {
		return false
	}
	if origin := r.Header.Get("Origin"); !o.allow(origin) {
		http.Error(w, foreignOrigin(origin).Error(), http.StatusForbidden)
		return true
	}
	header := w.Header()
	header.Set("Access-Control-Allow-Methods", "GET, HEAD, POST, PUT")
	header["Access-Control-Allow-Headers"] = r.Header["Access-Control-Request-Headers"]
	header.Set("Access-Control-Max-Age", preflightSeconds)
	header.Set("Vary", "Access-Control-Request-Headers")
	w.WriteHeader(http.StatusNoContent)
	return true
}

// CheckSocket refuses a websocket from a page that is not allowed. Browsers apply no cross-origin rules to websockets.
func (o *Origins) CheckSocket(r *http.Request) error {
	origin := r.Header.Get("Origin")
	if _, host, _ := strings.Cut(origin, "://"); origin == "" || strings.EqualFold(host, r.Host) || o.allow(origin) {
		return nil
	}
	return foreignOrigin(origin)
}

func foreignOrigin(origin string) error {
	return model.Errorf(model.Forbidden, "pages from %.128q may not call this server; add that origin to --allowed-origins", origin)
}

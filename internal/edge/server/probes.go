package server

import (
	"context"
	"io"
	"net/http"

	"github.com/lorekeep/lorekeep/model"
)

// Probe answers a health check with 200, or with 503 if check fails.
func Probe(check func(context.Context) error) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Cache-Control", "no-store")
		if err := check(r.Context()); err != nil {
			SetRefusalHeaders(w.Header(), http.StatusServiceUnavailable)
			http.Error(w, err.Error(), http.StatusServiceUnavailable)
			return
		}
		_, _ = io.WriteString(w, "ok\n")
	})
}

// Metrics serves the metrics to those who may read them. It is never shed,
// since an overloaded server is the one that an operator needs to see.
func (s *Server) Metrics() http.Handler {
	metrics := s.config.Metrics.Handler()
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if err := s.admitScraper(r); err != nil {
			s.Refuse(w, r, err)
			return
		}
		w.Header().Set("Cache-Control", "no-store")
		metrics.ServeHTTP(w, r)
	})
}

func (s *Server) admitScraper(r *http.Request) error {
	// What an unknown proxy passes on could be from anywhere.
	relayed := r.Header.Get(forwardedFor)+r.Header.Get("Forwarded")+r.Header.Get("X-Real-Ip") != ""
	address := exchangeOf(r.Context()).address
	authorization := r.Header.Get("Authorization")
	if authorization == "" && s.config.MetricsFrom.has(address) && (!relayed || address != peerOf(r)) {
		return nil
	}
	_, caller, err := s.identify(r)
	switch {
	case err != nil:
		return err
	case caller.Anonymous():
		return model.Errorf(model.Unauthenticated, "the metrics need a key, or an address in --metrics-from")
	case caller.Unlimited() != nil:
		return model.Errorf(model.Forbidden, "the metrics need a key that is not limited to settings")
	}
	return nil
}

package server

import (
	"context"
	"io"
	"net/http"

	"github.com/lorekeep/lorekeep/internal/edge/http/trust"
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
			s.refuse(w, r, err)
			return
		}
		w.Header().Set("Cache-Control", "no-store")
		metrics.ServeHTTP(w, r)
	})
}

func (s *Server) admitScraper(r *http.Request) error {
	address := exchangeOf(r.Context()).address
	// A request that an untrusted proxy relays could come from any address.
	fromAnywhere := trust.Relayed(r) && address == trust.PeerOf(r)
	if r.Header.Get("Authorization") == "" && s.config.MetricsFrom.Has(address) && !fromAnywhere {
		return nil
	}
	_, caller, err := s.identify(r)
	switch {
	case err != nil:
		return err
	case caller.Anonymous():
		return model.Errorf(model.Unauthenticated, "the metrics need a key, or an address in --metrics-from")
	case caller.CheckAllSettings() != nil:
		return model.Errorf(model.Forbidden, "the metrics need a key that is not limited to settings")
	}
	return nil
}

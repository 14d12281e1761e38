package server

import (
	"context"
	"net/http"
	"strings"
	"time"

	"github.com/lorekeep/lorekeep/internal/service/access"
	"github.com/lorekeep/lorekeep/model"
)

// Admit sheds a request if the server is overloaded, identifies the caller, and
// counts the request against their rate. The request that it returns carries the caller.
func (s *Server) Admit(r *http.Request) (*http.Request, error) {
	counted, err := s.count(r)
	// A browser's websocket can show its credential only once it is open.
	if err == nil && !isWebsocket(r) {
		err = access.From(counted.Context()).CheckAdmitted()
	}
	return counted, err
}

// count is Admit, except that it also lets in an anonymous caller of a private server.
func (s *Server) count(r *http.Request) (*http.Request, error) {
	if err := s.load.requests.checkRoom(exchangeOf(r.Context()).working); err != nil {
		return nil, err
	}
	ctx, _, err := s.identify(r)
	return r.WithContext(ctx), err
}

func (s *Server) identify(r *http.Request) (context.Context, access.Caller, error) {
	caller, err := s.authenticate(r.Context(), r.Header.Get("Authorization"))
	if caller.Key != nil {
		exchangeOf(r.Context()).key = caller.Key.Prefix
	}
	ctx := access.With(r.Context(), caller)
	// A bad credential counts against its address.
	if tooFast := s.quotas.spend(ctx, 1); tooFast != nil {
		err = tooFast
	}
	return ctx, caller, err
}

// GraphQL serves a route to admitted callers, over HTTP, server-sent events and websockets.
func (s *Server) GraphQL(route Route) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		admitted, err := s.Admit(r)
		if err == nil {
			err = s.serve(w, admitted, route)
		}
		if err != nil {
			s.refuse(w, r, err)
		}
	})
}

// serve holds a slot while it serves a websocket or a large upload.
func (s *Server) serve(w http.ResponseWriter, r *http.Request, route Route) error {
	if isWebsocket(r) {
		if err := s.load.streams.enter(); err != nil {
			return err
		}
		defer s.load.streams.leave()
		return s.serveSocket(w, r, route)
	}
	if (r.ContentLength < 0 || r.ContentLength > s.config.Limits.RequestBytes) && mayUpload(r) {
		if err := s.load.uploads.enter(); err != nil {
			return err
		}
		defer s.load.uploads.leave()
		_ = http.NewResponseController(w).SetReadDeadline(time.Now().Add(uploadReadFactor * s.config.ReadTimeout))
	}
	return s.serveHTTP(w, r, route)
}

func (s *Server) authenticate(ctx context.Context, authorization string) (access.Caller, error) {
	if authorization != "" && credentialIn(authorization) == "" {
		return access.Caller{}, model.Errorf(model.Unauthenticated, `write the credential as "Authorization: Bearer <key or token>"`)
	}
	return s.access.Authenticate(ctx, credentialIn(authorization))
}

func credentialIn(authorization string) string {
	scheme, credential, _ := strings.Cut(authorization, " ")
	if !strings.EqualFold(scheme, "Bearer") {
		return ""
	}
	return strings.TrimSpace(credential)
}

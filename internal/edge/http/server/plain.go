package server

import (
	"errors"
	"io"
	"net/http"
	"time"

	"github.com/lorekeep/lorekeep/internal/service/access"
	"github.com/lorekeep/lorekeep/model"
)

// Plain serves a route that is not GraphQL to admitted callers. An error has the form of GraphQL's,
// so serve must return it before it writes anything.
func (s *Server) Plain(serve func(http.ResponseWriter, *http.Request) error) http.Handler {
	return s.Unguarded(func(w http.ResponseWriter, r *http.Request) error {
		if err := access.From(r.Context()).CheckAdmitted(); err != nil {
			return err
		}
		return serve(w, r)
	})
}

// Unguarded is Plain for a route that decides by itself whom a private server answers.
func (s *Server) Unguarded(serve func(http.ResponseWriter, *http.Request) error) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		counted, err := s.count(r)
		if err == nil {
			err = serve(w, counted)
		}
		if err != nil {
			s.refuse(w, r, err)
		}
	})
}

// Upload gives use the body of a request as a stream, within the limits on uploads.
// The client may take as long as it needs, as long as it keeps sending.
func (s *Server) Upload(w http.ResponseWriter, r *http.Request, use func(io.Reader) error) error {
	limit := s.config.Limits.UploadBytes
	tooLarge := WithStatus(http.StatusRequestEntityTooLarge, model.OverLimit("the upload, in bytes,", limit, model.MaxUploadBytes))
	if r.ContentLength > limit {
		return tooLarge
	}
	if r.ContentLength < 0 || r.ContentLength > s.config.Limits.RequestBytes {
		if err := s.load.uploads.enter(); err != nil {
			return err
		}
		defer s.load.uploads.leave()
	}
	return use(uploadReader{http.MaxBytesReader(w, r.Body, limit), http.NewResponseController(w), s.config.ReadTimeout, tooLarge})
}

type uploadReader struct {
	body       io.Reader
	connection *http.ResponseController
	timeout    time.Duration
	tooLarge   error
}

func (u uploadReader) Read(into []byte) (int, error) {
	_ = u.connection.SetReadDeadline(time.Now().Add(u.timeout))
	n, err := u.body.Read(into)
	switch _, isTooLarge := errors.AsType[*http.MaxBytesError](err); {
	case errors.Is(err, io.EOF):
		// A deadline that passed after the body had ended would cancel the request.
		_ = u.connection.SetReadDeadline(time.Time{})
	case isTooLarge:
		err = u.tooLarge
	case err != nil:
		err = model.Errorf(model.BadUserInput, "the upload did not arrive whole, so nothing of it was stored; send it again")
	}
	return n, err
}

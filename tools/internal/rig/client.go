package rig

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
)

// HTTP keeps enough connections open for a load test, and uses no proxy.
var HTTP = &http.Client{Transport: &http.Transport{MaxIdleConnsPerHost: 1024}}

// Vars are an operation's variables.
type Vars = map[string]any

// Error is the first top-level error of a response.
type Error struct {
	Message    string
	Extensions struct{ Code string }
}

func (e *Error) Error() string { return e.Extensions.Code + ": " + e.Message }

// Call runs an operation with a key or token, or with none if it is empty, and
// decodes the response's data into the pointer data, unless that is nil.
func (s *Server) Call(ctx context.Context, credential, query string, variables Vars, data any) error {
	body, err := json.Marshal(Vars{"query": query, "variables": variables})
	if err != nil {
		return err
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, s.URL+"/graphql", bytes.NewReader(body))
	if err != nil {
		return err
	}
	request.Header.Set("Content-Type", "application/json")
	if credential != "" {
		request.Header.Set("Authorization", "Bearer "+credential)
	}
	response, err := HTTP.Do(request)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	body, err = io.ReadAll(response.Body)
	if err != nil {
		return err
	}
	answer := struct {
		Data   any
		Errors []*Error
	}{Data: data}
	if err := json.Unmarshal(body, &answer); err != nil {
		return fmt.Errorf("status %d: %w", response.StatusCode, err)
	}
	if len(answer.Errors) > 0 {
		return answer.Errors[0]
	}
	return nil
}

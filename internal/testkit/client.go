package testkit

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"io"
	"net/http"
	"strings"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/lorekeep/lorekeep/model"
)

// Vars are the variables of an operation.
type Vars map[string]any

// Client calls a Server with one credential. Its methods may run concurrently.
type Client struct {
	Credential string

	server *Server
	path   string
	header http.Header
}

// With returns a client that shows a credential.
func (s *Server) With(credential string) Client {
	return Client{Credential: credential, server: s, path: "/graphql", header: http.Header{}}
}

// As makes a key, limited to the settings if any are given, and returns its holder.
func (s *Server) As(role model.Role, settings ...string) Client {
	s.t.Helper()
	return s.With(s.Admin.Mutate(`mutation($role: Role!, $settings: [String!]) {
		apiKeyCreate(input: {name: "test", role: $role, settings: $settings}) { secret userErrors { code message } }
	}`, Vars{"role": role, "settings": settings}).Text("/secret"))
}

// Player returns the holder of a token for a player of Setting, on the live channel.
func (s *Server) Player(key string) Client {
	s.t.Helper()
	return s.PlayerIn(model.World{Setting: Setting, Channel: model.LiveChannel}, key)
}

// PlayerIn returns the holder of a token for a player of a world. It lasts a day of the server's clock.
func (s *Server) PlayerIn(world model.World, key string) Client {
	s.t.Helper()
	return s.With(s.Admin.Mutate(`mutation($input: PlayerTokenCreateInput!) {
		playerTokenCreate(input: $input) { token userErrors { code message } } }`,
		Vars{"input": Vars{"setting": world.Setting, "channel": world.Channel, "player": key, "ttlSeconds": 86400}}).Text("/token"))
}

// At returns a client of another route.
func (c Client) At(path string) Client {
	c.path = path
	return c
}

// WithHeader returns a client that sends a header too.
func (c Client) WithHeader(name, value string) Client {
	c.header = c.header.Clone()
	c.header.Set(name, value)
	return c
}

func (c Client) open(ctx context.Context, method string, body []byte) *http.Response {
	t := c.server.t
	t.Helper()
	request, err := http.NewRequestWithContext(ctx, method, c.server.URL+c.path, bytes.NewReader(body))
	require.NoError(t, err)
	request.Header = c.header.Clone()
	if body != nil && request.Header.Get("Content-Type") == "" {
		request.Header.Set("Content-Type", "application/json")
	}
	if c.Credential != "" {
		request.Header.Set("Authorization", "Bearer "+c.Credential)
	}
	response, err := c.server.http.Do(request)
	require.NoError(t, err)
	return response
}

// Send makes any request of the client's route.
func (c Client) Send(method string, body []byte) Response {
	t := c.server.t
	t.Helper()
	response := c.open(t.Context(), method, body)
	defer response.Body.Close()
	text, err := io.ReadAll(response.Body)
	require.NoError(t, err)
	return newResponse(t, response, text)
}

func (c Client) envelope(query string, vars Vars) []byte {
	body, err := json.Marshal(Vars{"query": query, "variables": vars})
	require.NoError(c.server.t, err)
	return body
}

// Do runs an operation, whatever comes of it.
func (c Client) Do(query string, vars Vars) Response {
	c.server.t.Helper()
	return c.Send(http.MethodPost, c.envelope(query, vars))
}

// Query runs an operation that must have no top-level error, and returns its data.
func (c Client) Query(query string, vars Vars) JSON {
	c.server.t.Helper()
	return c.Do(query, vars).Data()
}

// Try runs a mutation of one field and returns its payload, refused or not.
func (c Client) Try(mutation string, vars Vars) JSON {
	c.server.t.Helper()
	data := c.Query(mutation, vars)
	return JSON{data.t, data.Value.Members[0].Value}
}

// Mutate is Try for a mutation that must not be refused.
func (c Client) Mutate(mutation string, vars Vars) JSON {
	c.server.t.Helper()
	payload := c.Try(mutation, vars)
	require.Empty(c.server.t, payload.Refusal(), "%s", payload)
	return payload
}

// Subscription is a stream of server-sent events.
type Subscription struct {
	// Close ends it; so does the end of the test.
	Close context.CancelFunc

	client Client
	events chan Response
}

// Subscribe starts a subscription. It is in place when this returns.
func (c Client) Subscribe(query string, vars Vars) *Subscription {
	t := c.server.t
	t.Helper()
	ctx, cancel := context.WithCancel(t.Context())
	streaming := c.WithHeader("Accept", "text/event-stream")
	response := streaming.open(ctx, http.MethodPost, c.envelope(query, vars)) //nolint:bodyclose // The reader below closes it.
	require.Equal(t, http.StatusOK, response.StatusCode)
	subscription := &Subscription{Close: cancel, client: c, events: make(chan Response)}
	go func() {
		defer response.Body.Close()
		defer close(subscription.events)
		lines := bufio.NewReader(response.Body)
		for line, err := lines.ReadString('\n'); err == nil; line, err = lines.ReadString('\n') {
			if data, ok := strings.CutPrefix(line, "data: "); ok {
				select {
				case subscription.events <- newResponse(t, response, []byte(data)):
				case <-ctx.Done():
				}
			}
		}
	}()
	return subscription
}

// Receive waits for the next event, and reports false if the stream ended instead.
func (s *Subscription) Receive() (Response, bool) {
	s.client.server.t.Helper()
	select {
	case event, open := <-s.events:
		return event, open
	case <-time.After(Patience):
		s.client.server.t.Fatal("the subscription sent nothing")
		return Response{}, false
	}
}

// Next waits for an event without errors, and returns its data.
func (s *Subscription) Next() JSON {
	s.client.server.t.Helper()
	event, open := s.Receive()
	require.True(s.client.server.t, open, "the subscription ended")
	return event.Data()
}

package cli

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"strings"

	"github.com/spf13/cobra"

	"github.com/lorekeep/lorekeep/internal/edge/app"
	"github.com/lorekeep/lorekeep/model"
)

// client calls a server's GraphQL API.
type client struct {
	url, key, dataDir string
}

// variables are the arguments of an operation.
type variables map[string]any

// clientFlags gives a command the flags that say which server to call, and as whom.
func clientFlags(cmd *cobra.Command) *client {
	c := &client{}
	cmd.Flags().StringVar(&c.url, "url", "http://"+app.DefaultListen, "the server")
	cmd.Flags().StringVar(&c.key, "key", "", "an API key (default: for a server on this machine, admin.key in --data-dir)")
	cmd.Flags().StringVar(&c.dataDir, "data-dir", app.DefaultDataDir, "the server's data folder, in which to find admin.key")
	return c
}

// credential never sends the local admin key to another machine.
func (c *client) credential(host string) (string, error) {
	if c.key != "" || !isLoopback(host) {
		return c.key, nil
	}
	return app.ReadAdminKey(c.dataDir)
}

func isLoopback(host string) bool { return host == "localhost" || net.ParseIP(host).IsLoopback() }

func (c *client) request(ctx context.Context, operation string, arguments variables) (*http.Request, error) {
	server, err := url.Parse(strings.TrimSuffix(strings.TrimRight(c.url, "/"), "/graphql"))
	if err != nil || server.Host == "" || server.Scheme != "http" && server.Scheme != "https" {
		return nil, usagef("--url must look like http://%s", app.DefaultListen)
	}
	credential, err := c.credential(server.Hostname())
	if err != nil {
		return nil, err
	}
	body, err := json.Marshal(variables{"query": operation, "variables": arguments})
	if err != nil {
		return nil, err
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, server.JoinPath("graphql").String(), bytes.NewReader(body))
	if err != nil {
		return nil, err
	}
	request.Header.Set("Content-Type", "application/json")
	if len(body) > 1<<20 {
		// So that a refusal is read, and not lost in a broken upload.
		request.Header.Set("Expect", "100-continue")
	}
	if credential != "" {
		request.Header.Set("Authorization", "Bearer "+credential)
	}
	return request, nil
}

// call runs an operation and returns its data. A top-level error comes back with its code.
func call[Data any](ctx context.Context, c *client, operation string, arguments variables) (Data, error) {
	var answer struct {
		Data   Data
		Errors []struct {
			Message    string
			Extensions struct{ Code model.ErrorCode }
		}
	}
	request, err := c.request(ctx, operation, arguments)
	if err != nil {
		return answer.Data, err
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return answer.Data, model.Errorf(model.Unavailable, "cannot reach the server; start it with `lorekeep serve`, or name it with --url: %v", err)
	}
	defer response.Body.Close()
	if err := json.NewDecoder(response.Body).Decode(&answer); err != nil {
		return answer.Data, fmt.Errorf("%s answered %q, and not as Lorekeep does; check --url: %w", request.URL.Redacted(), response.Status, err)
	}
	if len(answer.Errors) == 0 {
		return answer.Data, nil
	}
	first := answer.Errors[0]
	if first.Extensions.Code == model.Unauthenticated {
		first.Message += "; give a key with --key, or the server's folder with --data-dir"
	}
	return answer.Data, model.Errorf(first.Extensions.Code, "%s", first.Message)
}

// userErrors is embedded in the Go type of a payload that selects `userErrors { code message }`.
type userErrors struct {
	UserErrors []model.Refusal `json:"userErrors,omitempty"`
}

// refusal returns the payload's first refusal, or nil.
func (u userErrors) refusal() error {
	if len(u.UserErrors) == 0 {
		return nil
	}
	return &u.UserErrors[0]
}

// mutate runs a mutation whose field is aliased `payload`, and returns a refusal as an error.
func mutate[Payload interface{ refusal() error }](ctx context.Context, c *client, operation string, arguments variables) (Payload, error) {
	data, err := call[struct{ Payload Payload }](ctx, c, operation, arguments)
	if err != nil {
		return data.Payload, err
	}
	return data.Payload, data.Payload.refusal()
}

// page is a connection that selects `nodes` and `pageInfo { hasNextPage endCursor }`.
type page[Node any] struct {
	Nodes    []Node
	PageInfo struct {
		HasNextPage bool
		EndCursor   string
	}
}

// allPages runs an operation with `$after` until its connection ends.
func allPages[Data, Node any](ctx context.Context, c *client, operation string, arguments variables, connection func(Data) page[Node]) ([]Node, error) {
	nodes := []Node{}
	for {
		data, err := call[Data](ctx, c, operation, arguments)
		if err != nil {
			return nil, err
		}
		current := connection(data)
		nodes = append(nodes, current.Nodes...)
		if !current.PageInfo.HasNextPage {
			return nodes, nil
		}
		arguments["after"] = current.PageInfo.EndCursor
	}
}

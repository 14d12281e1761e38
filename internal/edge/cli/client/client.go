package client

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
	"github.com/lorekeep/lorekeep/internal/edge/cli"
	"github.com/lorekeep/lorekeep/model"
)

// Client calls a server's GraphQL API.
type Client struct {
	url, key, DataDir string
}

// Variables are the arguments of an operation.
type Variables map[string]any

// Flags gives a command the flags that say which server to call, and as whom.
func Flags(cmd *cobra.Command) *Client {
	c := &Client{}
	cmd.Flags().StringVar(&c.url, "url", "http://"+app.DefaultListen, "the server")
	cmd.Flags().StringVar(&c.key, "key", "", "an API key (default: for a server on this machine, admin.key in --data-dir)")
	cmd.Flags().StringVar(&c.DataDir, "data-dir", app.DefaultDataDir, "the server's data folder, in which to find admin.key")
	return c
}

// credential never sends the local admin key to another machine.
func (c *Client) credential(host string) (string, error) {
	if c.key != "" || !IsLoopback(host) {
		return c.key, nil
	}
	return app.ReadAdminKey(c.DataDir)
}

func IsLoopback(host string) bool { return host == "localhost" || net.ParseIP(host).IsLoopback() }

func (c *Client) request(ctx context.Context, operation string, arguments Variables) (*http.Request, error) {
	server, err := url.Parse(strings.TrimSuffix(strings.TrimRight(c.url, "/"), "/graphql"))
	if err != nil || server.Host == "" || server.Scheme != "http" && server.Scheme != "https" {
		return nil, cli.Usagef("--url must look like http://%s", app.DefaultListen)
	}
	credential, err := c.credential(server.Hostname())
	if err != nil {
		return nil, err
	}
	body, err := json.Marshal(Variables{"query": operation, "variables": arguments})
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

// Call runs an operation and returns its data. A top-level error comes back with its code.
func Call[Data any](ctx context.Context, c *Client, operation string, arguments Variables) (Data, error) {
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

// UserErrors is embedded in the Go type of a payload that selects `userErrors { code message }`.
type UserErrors struct {
	Refusals []model.Refusal `json:"userErrors,omitempty"`
}

// Refusal returns the payload's first refusal, or nil.
func (u UserErrors) Refusal() error {
	if len(u.Refusals) == 0 {
		return nil
	}
	return &u.Refusals[0]
}

// Mutate runs a mutation whose field is aliased `payload`, and returns a refusal as an error.
func Mutate[Payload interface{ Refusal() error }](ctx context.Context, c *Client, operation string, arguments Variables) (Payload, error) {
	data, err := Call[struct{ Payload Payload }](ctx, c, operation, arguments)
	if err != nil {
		return data.Payload, err
	}
	return data.Payload, data.Payload.Refusal()
}

// Page is a connection that selects `nodes` and `pageInfo { hasNextPage endCursor }`.
type Page[Node any] struct {
	Nodes    []Node
	PageInfo struct {
		HasNextPage bool
		EndCursor   string
	}
}

// AllPages runs an operation with `$after` until its connection ends.
func AllPages[Data, Node any](ctx context.Context, c *Client, operation string, arguments Variables, connection func(Data) Page[Node]) ([]Node, error) {
	nodes := []Node{}
	for {
		data, err := Call[Data](ctx, c, operation, arguments)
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

type UploadedFile struct {
	Path string `json:"path"`
	// Data travels as bytes, so that the server judges its encoding.
	Data []byte `json:"base64"`
}

// Package client calls a server's GraphQL API for the commands. Each command package has its operations in
// operations.graphql, and genqlient makes a typed function of each in the package generated.
package client

import (
	"bytes"
	"cmp"
	"context"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math"
	"net"
	"net/http"
	"net/url"
	"strings"

	"github.com/Khan/genqlient/graphql"
	"github.com/spf13/cobra"

	"github.com/lorekeep/lorekeep/graph/bind"
	"github.com/lorekeep/lorekeep/internal/edge/app"
	"github.com/lorekeep/lorekeep/internal/edge/cli"
	"github.com/lorekeep/lorekeep/internal/edge/cli/client/generated"
	"github.com/lorekeep/lorekeep/model"
)

//go:generate go tool genqlient

// Client calls a server's GraphQL API.
type Client struct {
	url, key, DataDir string
	// adminKey is the one that the server on this machine was started with. Such a server writes no admin.key.
	adminKey string
}

// Flags gives a command the flags that say which server to call, and as whom.
func Flags(cmd *cobra.Command) *Client {
	c := &Client{}
	cmd.Flags().StringVar(&c.url, "url", "http://"+app.DefaultListen, "the server")
	cmd.Flags().StringVar(&c.key, "key", "", "an API key (default: for a server on this machine, admin.key in --data-dir)")
	cmd.Flags().StringVar(&c.DataDir, "data-dir", app.DefaultDataDir, "the server's data folder, in which to find admin.key")
	// This flag is here for its variable, which a command shares with the server in a container.
	cmd.Flags().StringVar(&c.adminKey, "admin-key", "", "the key for a server on this machine, if there is no admin.key")
	cmd.Flags().Lookup("admin-key").Hidden = true
	return c
}

// credential returns the key to send. The local admin key is never sent to another machine.
func (c *Client) credential(host string) (string, error) {
	if c.key != "" || !IsLoopback(host) {
		return c.key, nil
	}
	saved, err := app.ReadAdminKey(c.DataDir)
	return cmp.Or(saved, c.adminKey), err
}

// IsLoopback reports whether a host name or address is this machine.
func IsLoopback(host string) bool { return host == "localhost" || net.ParseIP(host).IsLoopback() }

// request prepares a request for a path on the server, with a body of so many bytes.
func (c *Client) request(ctx context.Context, method string, body io.Reader, size int64, path ...string) (*http.Request, error) {
	server, err := url.Parse(strings.TrimSuffix(strings.TrimRight(c.url, "/"), "/graphql"))
	if err != nil || server.Host == "" || server.Scheme != "http" && server.Scheme != "https" {
		return nil, cli.Usagef("--url must look like http://%s", app.DefaultListen)
	}
	credential, err := c.credential(server.Hostname())
	if err != nil {
		return nil, err
	}
	request, err := http.NewRequestWithContext(ctx, method, server.JoinPath(path...).String(), body)
	if err != nil {
		return nil, err
	}
	request.ContentLength = size
	if size == 0 {
		request.Body = http.NoBody
	}
	if size > largeBytes {
		// The server can then refuse a large body before it is sent. A refusal during the upload would look like a broken connection.
		request.Header.Set("Expect", "100-continue")
	}
	if credential != "" {
		request.Header.Set("Authorization", "Bearer "+credential)
	}
	return request, nil
}

// MakeRequest implements graphql.Client. It returns the first top-level error as a *model.Error with the server's code.
func (c *Client) MakeRequest(ctx context.Context, operation *graphql.Request, answer *graphql.Response) error {
	body, err := json.Marshal(operation)
	if err != nil {
		return err
	}
	request, err := c.request(ctx, http.MethodPost, bytes.NewReader(body), int64(len(body)), "graphql")
	if err != nil {
		return err
	}
	request.Header.Set("Content-Type", "application/json")
	return send(request, answer)
}

// send decodes an answer that has the form of GraphQL's, and returns its first error.
func send(request *http.Request, answer *graphql.Response) error {
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return model.Errorf(model.Unavailable, "cannot reach the server; start it with `lorekeep serve`, or name it with --url: %v", err)
	}
	defer response.Body.Close()
	if response.StatusCode == http.StatusNoContent && request.Method == http.MethodPut {
		return nil
	}
	if err := json.NewDecoder(response.Body).Decode(answer); err != nil {
		return fmt.Errorf("%s answered %q, and not as Lorekeep does; check --url: %w", request.URL.Redacted(), response.Status, err)
	}
	if len(answer.Errors) == 0 {
		return nil
	}
	first := answer.Errors[0]
	code, _ := first.Extensions["code"].(string)
	if model.ErrorCode(code) == model.Unauthenticated {
		first.Message += "; give a key with --key, or the server's folder with --data-dir"
	}
	return model.Errorf(model.ErrorCode(code), "%s", first.Message)
}

// Payload takes the results of a mutation whose field has the alias `payload`.
// It returns that payload, and as its error either the request's or the payload's first refusal.
func Payload[P any, Pointer interface {
	*P
	GetUserErrors() []model.Refusal
}](response interface{ GetPayload() P }, err error) (P, error) {
	payload := response.GetPayload()
	if refusals := Pointer(&payload).GetUserErrors(); err == nil && len(refusals) > 0 {
		err = &refusals[0]
	}
	return payload, err
}

// RefusedWith reports whether err is a refusal with this code.
func RefusedWith(err error, code string) bool {
	refusal, refused := errors.AsType[model.UserError](err)
	return refused && refusal.Reason().Code == code
}

// Page is a connection that selects `nodes` and `pageInfo { hasNextPage endCursor }`.
type Page[Node any] interface {
	GetNodes() []Node
	GetPageInfo() bind.PageInfo
}

// AllNodes fetches a connection's pages until it ends.
func AllNodes[Node any](fetch func(after *string) (Page[Node], error)) ([]Node, error) {
	return FirstNodes(0, 0, func(_ int, after *string) (Page[Node], error) { return fetch(after) })
}

// FirstNodes fetches pages of at most pageSize nodes, until the connection ends or there are limit nodes. A limit of 0 is no limit.
func FirstNodes[Node any](limit, pageSize int, fetch func(first int, after *string) (Page[Node], error)) ([]Node, error) {
	if limit <= 0 {
		limit = math.MaxInt
	}
	nodes := []Node{}
	var after *string
	for {
		page, err := fetch(min(pageSize, limit-len(nodes)), after)
		if err != nil {
			return nil, err
		}
		nodes = append(nodes, page.GetNodes()...)
		if !page.GetPageInfo().HasNextPage || len(nodes) >= limit {
			return nodes, nil
		}
		after = page.GetPageInfo().EndCursor
	}
}

// File prepares a file for upload. It is sent as bytes, so that the server decides how it is encoded.
func File(path string, data []byte) generated.FileInput {
	return generated.FileInput{Path: path, Base64: new(base64.StdEncoding.EncodeToString(data))}
}

package client

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"

	"github.com/lorekeep/lorekeep/model"
)

// Download starts to read a file of some media type from a path of the server.
func (c *Client) Download(ctx context.Context, query url.Values, mediaType string, path ...string) (io.ReadCloser, error) {
	request, err := c.request(ctx, http.MethodGet, nil, 0, path...)
	if err != nil {
		return nil, err
	}
	request.URL.RawQuery = query.Encode()
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return nil, model.Errorf(model.Unavailable, "cannot reach the server: %v", err)
	}
	if response.StatusCode == http.StatusOK && strings.HasPrefix(response.Header.Get("Content-Type"), mediaType) {
		return response.Body, nil
	}
	defer response.Body.Close()
	// The REST routes answer with a problem's details, and the others as GraphQL does.
	var problem struct {
		Detail string
		Errors []struct{ Message string }
	}
	if err := json.NewDecoder(response.Body).Decode(&problem); err != nil {
		return nil, fmt.Errorf("%s answered %q, and not as Lorekeep does; check --url: %w", request.URL.Redacted(), response.Status, err)
	}
	if len(problem.Errors) > 0 {
		return nil, errors.New(problem.Errors[0].Message)
	}
	return nil, errors.New(problem.Detail)
}

// DownloadCSV copies one of a setting's CSV files to out, as it arrives.
func (c *Client) DownloadCSV(ctx context.Context, out io.Writer, query url.Values, setting, file string) error {
	body, err := c.Download(ctx, query, "text/csv", "api/v1/economy", url.PathEscape(setting), file)
	if err != nil {
		return err
	}
	defer body.Close()
	if _, err := io.Copy(out, body); err != nil {
		return fmt.Errorf("the file is not complete: %w", err)
	}
	return nil
}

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

// DownloadCSV copies one of a setting's CSV files to out, as it arrives.
func (c *Client) DownloadCSV(ctx context.Context, out io.Writer, query url.Values, setting, file string) error {
	request, err := c.request(ctx, http.MethodGet, nil, 0, "api/v1/economy", url.PathEscape(setting), file)
	if err != nil {
		return err
	}
	request.URL.RawQuery = query.Encode()
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return model.Errorf(model.Unavailable, "cannot reach the server: %v", err)
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK || !strings.HasPrefix(response.Header.Get("Content-Type"), "text/csv") {
		var problem struct{ Detail string }
		if err := json.NewDecoder(response.Body).Decode(&problem); err != nil {
			return fmt.Errorf("%s answered %q, and not as Lorekeep does; check --url: %w", request.URL.Redacted(), response.Status, err)
		}
		return errors.New(problem.Detail)
	}
	if _, err := io.Copy(out, response.Body); err != nil {
		return fmt.Errorf("the file is not complete: %w", err)
	}
	return nil
}

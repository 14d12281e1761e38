package outbound

import (
	"context"
	"net/http"
	"time"

	"github.com/lorekeep/lorekeep/internal/lib/signature"
	"github.com/lorekeep/lorekeep/model"
)

// Message is JSON for an endpoint that an admin has set up. Its receiver can
// check that it was signed with one of the secrets.
type Message struct {
	// ID is the same in every attempt to send it.
	ID      string
	At      time.Time
	Body    []byte
	Secrets []signature.Secret
	// UserAgent replaces the usual one, unless it is empty.
	UserAgent string
}

// CheckEndpoint is CheckURL as a refusal of an input's url.
func (c *Client) CheckEndpoint(rawURL string) error {
	if err := c.CheckURL(rawURL); err != nil {
		return model.Refusef(model.CodeInvalidInput, "%v", err).At("url")
	}
	return nil
}

// PostSigned is Post for a message.
func (c *Client) PostSigned(ctx context.Context, rawURL string, message Message, bounds Bounds) (*Response, error) {
	header := http.Header(signature.Headers(message.ID, message.At, message.Body, message.Secrets...))
	header.Set("Content-Type", "application/json")
	header.Set("User-Agent", message.UserAgent)
	return c.Post(ctx, rawURL, header, message.Body, bounds)
}

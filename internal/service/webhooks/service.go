// Package webhooks tells outside endpoints of trades and releases. An event is
// written to an outbox in the transaction that causes it, and sent afterwards:
// so it is sent at least once if that commits and never otherwise, and no
// endpoint can slow or undo it.
package webhooks

import (
	"context"
	"log/slog"

	"github.com/lorekeep/lorekeep/db"
	"github.com/lorekeep/lorekeep/internal/service/platform/events"
	"github.com/lorekeep/lorekeep/internal/service/platform/outbound"
	"github.com/lorekeep/lorekeep/internal/service/publishing"
	"github.com/lorekeep/lorekeep/model"
)

var outboxTopic = events.NewTopic("webhook outbox")

// Service keeps the endpoints and sends them their events.
type Service struct {
	database   *db.DB
	bus        *events.Bus
	publishing *publishing.Service
	client     *outbound.Client
	now        model.Clock
	log        *slog.Logger
}

// New returns a service that sends nothing until Run is called.
func New(
	database *db.DB, bus *events.Bus, publishing *publishing.Service, client *outbound.Client, now model.Clock, log *slog.Logger,
) *Service {
	return &Service{database, bus, publishing, client, now, log}
}

// Wake makes every server look at the outbox now.
func (s *Service) Wake() { s.bus.Publish(outboxTopic) }

func (s *Service) warn(ctx context.Context, message string, err error) {
	if err != nil && ctx.Err() == nil {
		s.log.WarnContext(ctx, message, "error", err)
	}
}

// Package webhooks tells outside endpoints of trades and releases. An event is
// written to an outbox in the transaction that causes it, and sent afterwards:
// so it is sent at least once if that commits and never otherwise, and no
// endpoint can slow or undo it.
package webhooks

import (
	"cmp"
	"context"
	"log/slog"
	"time"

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
	// discordAgent is the User-Agent, in the form that Discord requires.
	discordAgent string
	// correctedAt is when Run last corrected the outbox's times. It is read only for the time that has passed since.
	correctedAt time.Time
}

// New returns a service that sends nothing until Run is called.
func New(
	database *db.DB, bus *events.Bus, publishing *publishing.Service, client *outbound.Client, now model.Clock, log *slog.Logger,
	version string,
) *Service {
	return &Service{
		database: database, bus: bus, publishing: publishing, client: client, now: now, log: log,
		discordAgent: "DiscordBot (https://github.com/lorekeep/lorekeep, " + cmp.Or(version, "development") + ")",
	}
}

// Wake makes every server look at the outbox now.
func (s *Service) Wake() { s.bus.Publish(outboxTopic) }

func (s *Service) warn(ctx context.Context, message string, err error) {
	if err != nil && ctx.Err() == nil {
		s.log.WarnContext(ctx, message, "error", err)
	}
}

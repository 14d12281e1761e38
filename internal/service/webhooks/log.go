package webhooks

import (
	"context"
	"time"

	"github.com/lorekeep/lorekeep/db"
	"github.com/lorekeep/lorekeep/internal/service/platform/expiry"
	"github.com/lorekeep/lorekeep/model"
)

// Expiry says how long a delivery is kept, sent or not. This is what limits the outbox's size.
var Expiry = expiry.Rule{
	What: "webhook deliveries", Age: 30 * 24 * time.Hour,
	Delete: func(tx *db.Session, before time.Time, limit int) (int, error) {
		return tx.Deliveries().DeleteBefore(before, limit)
	},
}

// Log is the part of a webhook's deliveries that a caller asked for.
type Log struct {
	database *db.DB
	webhook  int64
	status   *model.WebhookDeliveryStatus
}

// Log opens a webhook's deliveries. A nil status means any.
func (s *Service) Log(webhook *model.Webhook, status *model.WebhookDeliveryStatus) Log {
	return Log{s.database, webhook.Sequence, status}
}

// List returns deliveries older than before, newest first.
func (l Log) List(ctx context.Context, before int64, limit int) ([]*model.WebhookDelivery, error) {
	return db.Query(ctx, l.database, func(tx *db.Session) ([]*model.WebhookDelivery, error) {
		return tx.Deliveries().List(l.webhook, l.status, before, limit)
	})
}

// Count counts the deliveries.
func (l Log) Count(ctx context.Context) (int, error) {
	return db.Query(ctx, l.database, func(tx *db.Session) (int, error) { return tx.Deliveries().Count(l.webhook, l.status) })
}

// Delivery returns one delivery, or nil if the caller may not know of it.
func (s *Service) Delivery(ctx context.Context, sequence int64) (*model.WebhookDelivery, error) {
	return db.Query(ctx, s.database, func(tx *db.Session) (*model.WebhookDelivery, error) {
		delivery, _, err := visibleDelivery(ctx, tx, sequence)
		return delivery, err
	})
}

func visibleDelivery(ctx context.Context, tx *db.Session, sequence int64) (*model.WebhookDelivery, *model.Webhook, error) {
	delivery, err := tx.Deliveries().BySequence(sequence)
	if delivery == nil {
		return nil, nil, err
	}
	webhook, err := visible(ctx, tx, delivery.WebhookSequence)
	if webhook == nil {
		return nil, nil, err
	}
	return delivery, webhook, nil
}

// Replay sends a delivery again, under the same event id.
func (s *Service) Replay(ctx context.Context, sequence int64) (*model.WebhookDelivery, error) {
	return db.Transact(ctx, s.database, func(tx *db.Session) (*model.WebhookDelivery, error) {
		delivery, webhook, err := visibleDelivery(ctx, tx, sequence)
		switch {
		case err != nil:
			return nil, err
		case delivery == nil:
			return nil, model.Refusef(model.CodeNotFound, "no delivery has that id").At("delivery")
		}
		if err := prepareReplay(tx, webhook); err != nil {
			return nil, err
		}
		if err := tx.Deliveries().Replay(sequence, s.now()); err != nil {
			return nil, err
		}
		if err := s.audit(ctx, tx, webhook, "webhookDeliveryReplay", "replayed "+delivery.EventID+" to"); err != nil {
			return nil, err
		}
		tx.AfterCommit(s.Wake)
		return tx.Deliveries().BySequence(sequence)
	})
}

// ReplayFailed sends again what a webhook has missed since an instant, and counts it.
func (s *Service) ReplayFailed(ctx context.Context, ref Ref, since time.Time) (webhook *model.Webhook, count int, err error) {
	replay := func(tx *db.Session, webhook *model.Webhook) (err error) {
		if err := prepareReplay(tx, webhook); err != nil {
			return err
		}
		count, err = tx.Deliveries().ReplayFailed(webhook.Sequence, since.UTC(), s.now())
		return err
	}
	webhook, err = s.change(ctx, ref, "webhookFailuresReplay", "replayed the failures of", replay)
	return webhook, count, err
}

// prepareReplay refuses a disabled webhook, and ends the pause of any other, so that the replay is sent at once.
func prepareReplay(tx *db.Session, webhook *model.Webhook) error {
	if !webhook.Enabled {
		return refuseDisabled(webhook)
	}
	webhook.PausedUntil = time.Time{}
	return tx.Webhooks().Pause(webhook, webhook.PausedUntil)
}

func refuseDisabled(webhook *model.Webhook) error {
	return model.Refusef(CodeWebhookDisabled, "webhook %q is disabled; enable it first", webhook.Key)
}

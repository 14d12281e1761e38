package webhooks

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"slices"
	"strings"
	"time"

	"github.com/lorekeep/lorekeep/db"
	"github.com/lorekeep/lorekeep/model"
)

func wanting(webhooks []*model.Webhook, eventType model.WebhookEventType) []*model.Webhook {
	return slices.DeleteFunc(slices.Clone(webhooks), func(w *model.Webhook) bool { return !w.Enabled || !slices.Contains(w.Events, eventType) })
}

func (s *Service) announceRelease(_ context.Context, tx *db.Session, previous, next *model.Release) error {
	webhooks, err := tx.Webhooks().InWorld(next.World)
	if err != nil {
		return err
	}
	data := releaseData{worldData: worldData(next.World), Revision: next.Revision.Hash, Actor: next.Actor, Note: next.Note}
	if previous != nil {
		data.PreviousRevision = previous.Revision.Hash
	}
	const eventType = model.WebhookEventTypeReleaseCreated
	deliveries, err := address(wanting(webhooks, eventType), eventType, next.ReleasedAt, data)
	if err != nil {
		return err
	}
	return s.enqueue(tx, deliveries)
}

// Test sends a webhook an event that means nothing.
func (s *Service) Test(ctx context.Context, ref Ref) (*model.WebhookDelivery, error) {
	var deliveries []*model.WebhookDelivery
	_, err := s.change(ctx, ref, "webhookTest", "tested", func(tx *db.Session, webhook *model.Webhook) (err error) {
		if !webhook.Enabled {
			return refuseDisabled(webhook)
		}
		if deliveries, err = address([]*model.Webhook{webhook}, model.WebhookEventTypeWebhookTested, s.now(), worldData(ref.World)); err != nil {
			return err
		}
		return s.enqueue(tx, deliveries)
	})
	if err != nil {
		return nil, err
	}
	return deliveries[0], nil
}

// address makes one event, and a delivery of it to each webhook.
func address[Data any](webhooks []*model.Webhook, eventType model.WebhookEventType, now time.Time, data Data) ([]*model.WebhookDelivery, error) {
	id := "evt_" + strings.ToLower(rand.Text())
	payload, err := json.Marshal(event[Data]{ID: id, Type: wireTypes[eventType], Timestamp: now, Data: data})
	deliveries := make([]*model.WebhookDelivery, len(webhooks))
	for i, webhook := range webhooks {
		deliveries[i] = &model.WebhookDelivery{
			WebhookSequence: webhook.Sequence, EventID: id, EventType: eventType, Payload: string(payload),
			Status: model.WebhookDeliveryStatusPending, NextAttemptAt: &now, CreatedAt: now,
		}
	}
	return deliveries, err
}

func (s *Service) enqueue(tx *db.Session, deliveries []*model.WebhookDelivery) error {
	if len(deliveries) > 0 {
		tx.AfterCommit(s.Wake)
	}
	return tx.Deliveries().Add(deliveries)
}

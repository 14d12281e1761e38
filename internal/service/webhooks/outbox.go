package webhooks

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"slices"
	"strings"
	"time"

	"github.com/lorekeep/lorekeep/db"
	"github.com/lorekeep/lorekeep/internal/rules/content/content"
	"github.com/lorekeep/lorekeep/internal/rules/economy/shop"
	"github.com/lorekeep/lorekeep/internal/service/economy/trading"
	"github.com/lorekeep/lorekeep/model"
)

// AnnounceTrades is a trading.PrepareRecorder. Its recorder puts trades in the outbox, within the transaction that settles or
// reverses them.
func (s *Service) AnnounceTrades(tx *db.Session, world model.World, players []string) trading.Recorder {
	queuedWebhooks, queuedNames := tx.Webhooks().InWorld(world), tx.Players().DisplayNames(world, players...)
	return func(_ context.Context, tx *db.Session, snapshot *content.Snapshot, trades []*model.Trade) error {
		webhooks, err := queuedWebhooks.Get()
		if err != nil {
			return err
		}
		names, err := queuedNames.Get()
		if err != nil {
			return err
		}
		deliveries, err := s.tradeDeliveries(webhooks, shop.Of(snapshot), trades, names)
		if err == nil {
			s.enqueue(tx, deliveries)
		}
		return err
	}
}

func (s *Service) tradeDeliveries(
	webhooks []*model.Webhook, shops *shop.Set, trades []*model.Trade, names map[string]string,
) (deliveries []*model.WebhookDelivery, err error) {
	now := s.now()
	for _, trade := range trades {
		recipients := subscribedToTrade(webhooks, shops.Shop(trade.Shop), tradeEventType(trade))
		if len(recipients) == 0 {
			continue
		}
		more, err := newDeliveries(recipients, tradeEventType(trade), now, newTradeData(trade, names[trade.Player]))
		if err != nil {
			return nil, err
		}
		for _, delivery := range more {
			delivery.Player = trade.Player
		}
		deliveries = append(deliveries, more...)
	}
	return deliveries, nil
}

func tradeEventType(trade *model.Trade) model.WebhookEventType {
	if trade.Status == model.TradeReversed {
		return model.WebhookEventTypeTradeReversed
	}
	return model.WebhookEventTypeTradeSettled
}

// subscribedToTrade returns the webhooks that want a trade in a shop. The shop is nil if a release has removed it.
func subscribedToTrade(webhooks []*model.Webhook, in *shop.Shop, eventType model.WebhookEventType) []*model.Webhook {
	return slices.DeleteFunc(subscribed(webhooks, eventType), func(w *model.Webhook) bool {
		return !w.AllShops && (in == nil || in.NotificationWebhookID != w.Key)
	})
}

func subscribed(webhooks []*model.Webhook, eventType model.WebhookEventType) []*model.Webhook {
	return slices.DeleteFunc(slices.Clone(webhooks), func(w *model.Webhook) bool {
		return !w.Enabled || !slices.Contains(w.Events, eventType)
	})
}

// AnnounceTransaction is a transactions.Recorder. It queues a delivery for each webhook that wants to hear of transactions.
func (s *Service) AnnounceTransaction(tx *db.Session, t *model.Transaction, entries []model.LedgerEntry) error {
	webhooks, err := tx.Webhooks().InWorld(t.World).Get()
	eventType := model.WebhookEventTypeTransactionApplied
	if t.ReversedAt != nil {
		eventType = model.WebhookEventTypeTransactionReversed
	}
	recipients := subscribed(webhooks, eventType)
	if len(recipients) == 0 {
		return err
	}
	deliveries, err := newDeliveries(recipients, eventType, s.now(), newTransactionData(t, entries))
	if err != nil {
		return err
	}
	s.enqueue(tx, deliveries)
	return nil
}

// AnnounceRelease is a publishing.Hook. It queues a delivery for each webhook that wants to hear of releases.
func (s *Service) AnnounceRelease(_ context.Context, tx *db.Session, previous, next *model.Release) error {
	webhooks, err := tx.Webhooks().InWorld(next.World).Get()
	if err != nil {
		return err
	}
	data := releaseData{worldData: worldData(next.World), Revision: next.Revision.Hash, Actor: next.Actor, Note: next.Note}
	if previous != nil {
		data.PreviousRevision = previous.Revision.Hash
	}
	const eventType = model.WebhookEventTypeReleaseCreated
	deliveries, err := newDeliveries(subscribed(webhooks, eventType), eventType, next.ReleasedAt, data)
	if err != nil {
		return err
	}
	s.enqueue(tx, deliveries)
	return nil
}

// Test sends a webhook a test event.
func (s *Service) Test(ctx context.Context, ref Ref) (*model.WebhookDelivery, error) {
	var deliveries []*model.WebhookDelivery
	_, err := s.change(ctx, ref, "webhookTest", "tested", func(tx *db.Session, webhook *model.Webhook) (err error) {
		if !webhook.Enabled {
			return refuseDisabled(webhook)
		}
		deliveries, err = newDeliveries([]*model.Webhook{webhook}, model.WebhookEventTypeWebhookTested, s.now(), worldData(ref.World))
		if err != nil {
			return err
		}
		s.enqueue(tx, deliveries)
		return nil
	})
	if err != nil {
		return nil, err
	}
	return deliveries[0], nil
}

// newDeliveries makes one event, and a delivery of it to each webhook.
func newDeliveries[Data any](
	webhooks []*model.Webhook, eventType model.WebhookEventType, now time.Time, data Data,
) ([]*model.WebhookDelivery, error) {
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

func (s *Service) enqueue(tx *db.Session, deliveries []*model.WebhookDelivery) {
	if len(deliveries) > 0 {
		tx.AfterCommit(s.Wake)
	}
	tx.Deliveries().Add(deliveries)
}

package webhooks

import (
	"cmp"
	"context"
	"encoding/json"
	"net/url"
	"strings"

	"github.com/lorekeep/lorekeep/db"
	"github.com/lorekeep/lorekeep/internal/rules/content/content"
	"github.com/lorekeep/lorekeep/internal/rules/economy/notification"
	"github.com/lorekeep/lorekeep/internal/rules/economy/shop"
	"github.com/lorekeep/lorekeep/internal/rules/language/locale"
	"github.com/lorekeep/lorekeep/model"
)

// forDiscord writes the message for a stored event only when it is sent, which keeps that work out of
// the trade and lets a replay use a corrected template.
func (s *Service) forDiscord(
	ctx context.Context, webhook *model.Webhook, delivery *model.WebhookDelivery,
) (target string, body []byte, err error) {
	var release *model.Release
	var snapshot *content.Snapshot
	// Asks the database, since this server may not have heard of the release that it is announcing.
	err = s.database.Read(ctx, func(tx *db.Session) (err error) {
		release, snapshot, err = s.publishing.LockRelease(tx, webhook.World).Get()
		return err
	})
	if err != nil {
		return "", nil, err
	}
	wording := shop.NewWording(snapshot, locale.Prefer(webhook.Locale), release.SourceLocale)
	announcement, err := announce(delivery, wording)
	if err != nil {
		return "", nil, err
	}
	announcement.Webhook = webhook.Key
	announcement.Values["setting"], announcement.Values["channel"] = cmp.Or(release.DisplayName, release.Setting), release.Channel
	body, err = json.Marshal(notification.Discord(snapshot, wording.Translator, announcement))
	if err != nil {
		return "", nil, err
	}
	target, err = withConfirmation(webhook.URL)
	return target, body, err
}

func announce(delivery *model.WebhookDelivery, wording shop.Wording) (notification.Announcement, error) {
	switch delivery.EventType {
	case model.WebhookEventTypeTradeSettled, model.WebhookEventTypeTradeReversed:
		var stored event[tradeData]
		if err := json.Unmarshal([]byte(delivery.Payload), &stored); err != nil {
			return notification.Announcement{}, err
		}
		data := stored.Data
		costs, err := data.costs()
		if err != nil {
			return notification.Announcement{}, err
		}
		total, err := model.ParseMoney(data.Total)
		trade := &model.Trade{
			Shop: data.Shop, ShopItem: data.ShopItem, Item: data.Item, Player: data.Player,
			Side: data.Side, Quantity: data.Quantity, Price: model.Price{Total: total}, Payment: data.Payment, Costs: costs,
		}
		if delivery.EventType == model.WebhookEventTypeTradeReversed {
			trade.Status = model.TradeReversed
		}
		return notification.OfTrade(wording, trade, data.PlayerName), err
	case model.WebhookEventTypeTransactionApplied, model.WebhookEventTypeTransactionReversed:
		var stored event[transactionData]
		err := json.Unmarshal([]byte(delivery.Payload), &stored)
		return announceTransaction(delivery.EventType, stored.Data), err
	case model.WebhookEventTypeReleaseCreated:
		var stored event[releaseData]
		err := json.Unmarshal([]byte(delivery.Payload), &stored)
		return notification.Announcement{Occasion: notification.Release, Values: map[string]string{
			"revision": stored.Data.Revision, "author": stored.Data.Actor, "note": stored.Data.Note,
		}}, err
	}
	return notification.Announcement{Occasion: notification.Test, Values: map[string]string{}}, nil
}

func announceTransaction(eventType model.WebhookEventType, data transactionData) notification.Announcement {
	changes := make([]string, len(data.Entries))
	for i, entry := range data.Entries {
		changes[i] = entry.Player + " +" + entry.Change + " " + entry.Asset
		if strings.HasPrefix(entry.Change, "-") {
			changes[i] = entry.Player + " " + entry.Change + " " + entry.Asset
		}
	}
	occasion := notification.Transaction
	if eventType == model.WebhookEventTypeTransactionReversed {
		occasion = notification.TransactionReversal
	}
	return notification.Announcement{Occasion: occasion, Values: map[string]string{
		"source": cmp.Or(data.Source, data.Transaction), "changes": strings.Join(changes, ", "),
	}}
}

// withConfirmation asks Discord to answer only once it has saved the message.
// Otherwise it reports success for one that it goes on to drop.
func withConfirmation(rawURL string) (string, error) {
	target, err := url.Parse(rawURL)
	if err != nil {
		return "", err
	}
	query := target.Query()
	query.Set("wait", "true")
	target.RawQuery = query.Encode()
	return target.String(), nil
}

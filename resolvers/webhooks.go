package resolvers

import (
	"context"
	"strconv"
	"time"

	"github.com/lorekeep/lorekeep/graph/bind"
	"github.com/lorekeep/lorekeep/graph/generated"
	"github.com/lorekeep/lorekeep/graph/generated/api"
	"github.com/lorekeep/lorekeep/internal/lib/signature"
	"github.com/lorekeep/lorekeep/internal/rules/json/jsondoc"
	"github.com/lorekeep/lorekeep/internal/service/access"
	"github.com/lorekeep/lorekeep/internal/service/webhooks"
	"github.com/lorekeep/lorekeep/model"
)

type (
	webhookResolver         struct{ *Resolver }
	webhookDeliveryResolver struct{ *Resolver }
)

func (r root) Webhook() generated.WebhookResolver                 { return webhookResolver(r) }
func (r root) WebhookDelivery() generated.WebhookDeliveryResolver { return webhookDeliveryResolver(r) }

func (r settingResolver) Webhooks(ctx context.Context, setting *bind.Setting, first int, after *string) (*bind.WebhookConnection, error) {
	all, err := r.WebhookService.List(ctx, setting.Release.World)
	if err != nil {
		return nil, err
	}
	return bind.PageByKey(bind.Page{First: first, After: after}, all, func(w *model.Webhook) string { return w.Key }, bind.Same)
}

func (r settingResolver) Webhook(ctx context.Context, setting *bind.Setting, key string) (*model.Webhook, error) {
	return r.WebhookService.ByKey(ctx, webhooks.Ref{World: setting.Release.World, Key: key})
}

func (r *Resolver) findWebhook(ctx context.Context, parts []string) (*model.Webhook, error) {
	return r.WebhookService.BySequence(ctx, sequenceOf(parts))
}

func (r *Resolver) findWebhookDelivery(ctx context.Context, parts []string) (*model.WebhookDelivery, error) {
	return r.WebhookService.Delivery(ctx, sequenceOf(parts))
}

// sequenceOf reads an id that is one number. Any other gives 0, which no row has.
func sequenceOf(parts []string) (sequence int64) {
	if len(parts) == 1 {
		sequence, _ = strconv.ParseInt(parts[0], 10, 64)
	}
	return sequence
}

func (webhookResolver) Locale(_ context.Context, webhook *model.Webhook) (*model.Locale, error) {
	return bind.OrNull(webhook.Locale), nil
}

func (r webhookResolver) PausedUntil(_ context.Context, webhook *model.Webhook) (*time.Time, error) {
	if !webhook.PausedUntil.After(r.Now()) {
		return nil, nil
	}
	return &webhook.PausedUntil, nil
}

func (r webhookResolver) Deliveries(
	ctx context.Context, webhook *model.Webhook, status *model.WebhookDeliveryStatus, first int, after *string,
) (*bind.WebhookDeliveryConnection, error) {
	log := r.WebhookService.Log(webhook, status)
	return bind.PageBySequence(bind.Page{First: first, After: after}, bind.Stored[int64, *model.WebhookDelivery]{
		Fetch:    func(before int64, limit int) ([]*model.WebhookDelivery, error) { return log.List(ctx, before, limit) },
		Count:    func() (int, error) { return log.Count(ctx) },
		Position: func(delivery *model.WebhookDelivery) int64 { return delivery.Sequence },
	}, bind.Same)
}

func (webhookDeliveryResolver) Payload(_ context.Context, delivery *model.WebhookDelivery) (*jsondoc.Value, error) {
	return jsondoc.Parse([]byte(delivery.Payload), 0)
}

func webhookRef(ctx context.Context, input api.WebhookInput) webhooks.Ref {
	return webhooks.Ref{World: access.From(ctx).World(input.Setting, input.Channel), Key: input.Key}
}

func secretPayload(webhook *model.Webhook, err error) (*api.WebhookSecretPayload, error) {
	if err != nil {
		userErrors, err := refusals(err)
		return &api.WebhookSecretPayload{UserErrors: userErrors}, err
	}
	return &api.WebhookSecretPayload{Webhook: webhook, Secret: new(signature.Secret(webhook.Secret).String())}, nil
}

func deliveryPayload(delivery *model.WebhookDelivery, err error) (*api.WebhookDeliveryPayload, error) {
	userErrors, err := refusals(err)
	return &api.WebhookDeliveryPayload{Delivery: delivery, UserErrors: userErrors}, err
}

func (r mutationResolver) WebhookCreate(ctx context.Context, input api.WebhookCreateInput) (*api.WebhookSecretPayload, error) {
	webhook := &model.Webhook{
		World: access.From(ctx).World(input.Setting, input.Channel), Key: input.Key, URL: input.URL,
		Format: input.Format, Events: input.Events, AllShops: input.AllShops, Locale: valueOr(input.Locale, ""),
	}
	return secretPayload(webhook, r.WebhookService.Create(ctx, webhook))
}

func (r mutationResolver) WebhookUpdate(ctx context.Context, input api.WebhookUpdateInput) (*api.WebhookPayload, error) {
	ref := webhookRef(ctx, api.WebhookInput{Setting: input.Setting, Channel: input.Channel, Key: input.Key})
	webhook, err := r.WebhookService.Update(ctx, ref, func(w *model.Webhook) {
		w.URL, w.Format = valueOr(input.URL, w.URL), valueOr(input.Format, w.Format)
		w.AllShops, w.Enabled = valueOr(input.AllShops, w.AllShops), valueOr(input.Enabled, w.Enabled)
		if input.Events != nil {
			w.Events = input.Events
		}
		if locale, given := input.Locale.ValueOK(); given {
			w.Locale = valueOr(locale, "")
		}
	})
	userErrors, err := refusals(err)
	return &api.WebhookPayload{Webhook: webhook, UserErrors: userErrors}, err
}

func (r mutationResolver) WebhookDelete(ctx context.Context, input api.WebhookInput) (*api.WebhookDeletePayload, error) {
	webhook, err := r.WebhookService.Delete(ctx, webhookRef(ctx, input))
	if err != nil {
		userErrors, err := refusals(err)
		return &api.WebhookDeletePayload{UserErrors: userErrors}, err
	}
	return &api.WebhookDeletePayload{DeletedID: new(webhook.ID())}, nil
}

func (r mutationResolver) WebhookSecretRotate(ctx context.Context, input api.WebhookInput) (*api.WebhookSecretPayload, error) {
	return secretPayload(r.WebhookService.RotateSecret(ctx, webhookRef(ctx, input)))
}

func (r mutationResolver) WebhookTest(ctx context.Context, input api.WebhookInput) (*api.WebhookDeliveryPayload, error) {
	return deliveryPayload(r.WebhookService.Test(ctx, webhookRef(ctx, input)))
}

func (r mutationResolver) WebhookDeliveryReplay(
	ctx context.Context, input api.WebhookDeliveryReplayInput,
) (*api.WebhookDeliveryPayload, error) {
	typeName, parts := model.ParseID(input.Delivery)
	if typeName != "WebhookDelivery" {
		parts = nil
	}
	return deliveryPayload(r.WebhookService.Replay(ctx, sequenceOf(parts)))
}

func (r mutationResolver) WebhookFailuresReplay(
	ctx context.Context, input api.WebhookFailuresReplayInput,
) (*api.WebhookFailuresReplayPayload, error) {
	ref := webhookRef(ctx, api.WebhookInput{Setting: input.Setting, Channel: input.Channel, Key: input.Key})
	webhook, count, err := r.WebhookService.ReplayFailed(ctx, ref, valueOr(input.Since, time.Time{}))
	userErrors, err := refusals(err)
	return &api.WebhookFailuresReplayPayload{Webhook: webhook, ReplayedCount: count, UserErrors: userErrors}, err
}

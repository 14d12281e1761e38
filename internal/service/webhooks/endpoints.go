package webhooks

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/lorekeep/lorekeep/db"
	"github.com/lorekeep/lorekeep/internal/lib/signature"
	"github.com/lorekeep/lorekeep/internal/service/access"
	"github.com/lorekeep/lorekeep/internal/service/platform/outbound"
	"github.com/lorekeep/lorekeep/internal/service/publishing"
	"github.com/lorekeep/lorekeep/model"
)

// The codes of this package's refusals.
const (
	CodeKeyTaken        = "KEY_TAKEN"
	CodeTooManyWebhooks = "TOO_MANY_WEBHOOKS"
	CodeWebhookDisabled = "WEBHOOK_DISABLED"
)

const (
	// maxPerWorld bounds the rows that one trade adds to the outbox.
	maxPerWorld = 100
	// secretOverlap is how long a replaced secret goes on signing.
	secretOverlap = 24 * time.Hour
)

// Ref names a webhook.
type Ref struct {
	model.World
	Key string
}

// List returns a world's webhooks, by key.
func (s *Service) List(ctx context.Context, world model.World) ([]*model.Webhook, error) {
	if err := access.From(ctx).CheckWorld(world); err != nil {
		return nil, err
	}
	return db.Query(ctx, s.database, func(tx *db.Session) ([]*model.Webhook, error) { return tx.Webhooks().InWorld(world).Get() })
}

// ByKey returns one webhook, or nil.
func (s *Service) ByKey(ctx context.Context, ref Ref) (*model.Webhook, error) {
	all, err := s.List(ctx, ref.World)
	return withKey(all, ref.Key), err
}

// BySequence returns one webhook, or nil if the caller may not know of it.
func (s *Service) BySequence(ctx context.Context, sequence int64) (*model.Webhook, error) {
	return db.Query(ctx, s.database, func(tx *db.Session) (*model.Webhook, error) { return visible(ctx, tx, sequence) })
}

func visible(ctx context.Context, tx *db.Session, sequence int64) (*model.Webhook, error) {
	webhook, err := tx.Webhooks().BySequence(sequence)
	if caller := access.From(ctx); webhook == nil || !caller.Has(model.RoleAdmin) || caller.CheckWorld(webhook.World) != nil {
		return nil, err
	}
	return webhook, nil
}

// Create stores a new, enabled webhook with a secret of its own.
func (s *Service) Create(ctx context.Context, webhook *model.Webhook) error {
	if err := cmp.Or(access.From(ctx).CheckWorld(webhook.World), s.client.CheckEndpoint(webhook.URL)); err != nil {
		return err
	}
	if !model.IsIdentifier(webhook.Key) {
		return model.Refusef(model.CodeInvalidInput, "a webhook's key has 1 to 128 letters, digits, dots, dashes or underscores").At("key")
	}
	webhook.Enabled, webhook.Secret, webhook.CreatedAt = true, signature.NewSecret(), s.now()
	return s.withWorld(ctx, webhook.World, func(tx *db.Session, existing []*model.Webhook) error {
		switch {
		case withKey(existing, webhook.Key) != nil:
			return model.Refusef(CodeKeyTaken, "this channel already has a webhook %q", webhook.Key).At("key")
		case len(existing) >= maxPerWorld:
			return model.Refusef(CodeTooManyWebhooks, "a channel has at most %d webhooks; delete one first", maxPerWorld)
		}
		webhook.Sequence = 0
		if err := tx.Webhooks().Create(webhook); err != nil {
			return err
		}
		return s.audit(ctx, tx, webhook, "webhookCreate", "created")
	})
}

// Update lets edit change a webhook. Waiting deliveries follow the change at once.
func (s *Service) Update(ctx context.Context, ref Ref, edit func(*model.Webhook)) (*model.Webhook, error) {
	return s.change(ctx, ref, "webhookUpdate", "changed", func(tx *db.Session, webhook *model.Webhook) error {
		url := webhook.URL
		edit(webhook)
		if webhook.URL != url {
			if err := s.client.CheckEndpoint(webhook.URL); err != nil {
				return err
			}
			webhook.PausedUntil = time.Time{}
		}
		return tx.Webhooks().Update(webhook)
	})
}

// RotateSecret gives a webhook a new secret. The old one signs too for a day,
// so that the receiver can change over without losing an event.
func (s *Service) RotateSecret(ctx context.Context, ref Ref) (*model.Webhook, error) {
	return s.change(ctx, ref, "webhookSecretRotate", "replaced the secret of", func(tx *db.Session, webhook *model.Webhook) error {
		webhook.Secret, webhook.OldSecret, webhook.OldSecretUntil = signature.NewSecret(), webhook.Secret, s.now().Add(secretOverlap)
		return tx.Webhooks().Update(webhook)
	})
}

// Delete removes a webhook, with its log and whatever it has not been sent.
func (s *Service) Delete(ctx context.Context, ref Ref) (*model.Webhook, error) {
	return s.change(ctx, ref, "webhookDelete", "deleted", func(tx *db.Session, webhook *model.Webhook) error {
		return tx.Webhooks().Delete(webhook.Sequence)
	})
}

// change does audited work on one webhook, and wakes the senders afterwards.
func (s *Service) change(
	ctx context.Context, ref Ref, action, verb string, work func(*db.Session, *model.Webhook) error,
) (*model.Webhook, error) {
	if err := access.From(ctx).CheckWorld(ref.World); err != nil {
		return nil, err
	}
	var webhook *model.Webhook
	err := s.withWorld(ctx, ref.World, func(tx *db.Session, existing []*model.Webhook) error {
		webhook = withKey(existing, ref.Key)
		if webhook == nil {
			return model.Refusef(model.CodeNotFound, "this channel has no webhook %.128q", ref.Key).At("key")
		}
		if err := work(tx, webhook); err != nil {
			return err
		}
		tx.AfterCommit(s.Wake)
		return s.audit(ctx, tx, webhook, action, verb)
	})
	if err != nil {
		return nil, err
	}
	return webhook, nil
}

// withWorld lets one admin at a time work on a world's webhooks.
func (s *Service) withWorld(ctx context.Context, world model.World, work func(*db.Session, []*model.Webhook) error) error {
	return s.database.Write(ctx, func(tx *db.Session) error {
		if err := publishing.LockIntegrations(tx, world); err != nil {
			return err
		}
		existing, err := tx.Webhooks().InWorld(world).Get()
		if err != nil {
			return err
		}
		return work(tx, existing)
	})
}

func (s *Service) audit(ctx context.Context, tx *db.Session, webhook *model.Webhook, action, verb string) error {
	return access.Audit(ctx, tx, model.AuditEntry{At: s.now(), Action: action, World: webhook.World,
		Summary: fmt.Sprintf("%s webhook %s, which calls %s", verb, webhook.Key, outbound.Host(webhook.URL))})
}

func withKey(webhooks []*model.Webhook, key string) *model.Webhook {
	if i := slices.IndexFunc(webhooks, func(w *model.Webhook) bool { return w.Key == key }); i >= 0 {
		return webhooks[i]
	}
	return nil
}

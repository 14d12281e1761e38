package resolvers

import (
	"context"
	"time"

	"github.com/lorekeep/lorekeep/graph/bind"
	"github.com/lorekeep/lorekeep/graph/generated/api"
	"github.com/lorekeep/lorekeep/internal/service/access"
	"github.com/lorekeep/lorekeep/internal/service/publishing"
	"github.com/lorekeep/lorekeep/model"
)

func (r queryResolver) Viewer(ctx context.Context) (*api.Viewer, error) {
	caller := access.From(ctx)
	if player := caller.Player; player != nil {
		return &api.Viewer{PlayerKey: &player.Key, SettingKey: &player.Setting, Channel: &player.Channel, ExpiresAt: &caller.ExpiresAt}, nil
	}
	return &api.Viewer{APIKey: caller.Key}, nil
}

func (r queryResolver) APIKeys(ctx context.Context, first int, after *string) (*bind.APIKeyConnection, error) {
	keys, err := r.AccessService.Keys(ctx)
	if err != nil {
		return nil, err
	}
	return bind.PageByIndex(bind.Page{First: first, After: after}, keys, bind.Same)
}

func (r *Resolver) findAPIKey(ctx context.Context, parts []string) (*model.APIKey, error) {
	return r.AccessService.Key(ctx, parts[0]), nil
}

func (r queryResolver) AuditLog(ctx context.Context, setting *string, first int, after *string) (*bind.AuditEntryConnection, error) {
	log, err := r.AccessService.AuditLog(ctx, setting)
	if err != nil {
		return nil, err
	}
	return bind.PageBySequence(bind.Page{First: first, After: after}, bind.Stored[int64, *model.AuditEntry]{
		Fetch:    func(before int64, limit int) ([]*model.AuditEntry, error) { return log.List(ctx, before, limit) },
		Count:    func() (int, error) { return log.Count(ctx) },
		Position: func(entry *model.AuditEntry) int64 { return entry.Sequence },
	}, func(entry *model.AuditEntry) *bind.AuditEntry { return &bind.AuditEntry{AuditEntry: entry} })
}

func (r mutationResolver) APIKeyCreate(ctx context.Context, input api.APIKeyCreateInput) (*api.APIKeyCreatePayload, error) {
	key, secret, err := r.AccessService.CreateKey(ctx, access.NewKey{
		Name: input.Name, Role: input.Role, Settings: input.Settings, Channels: input.Channels, Locales: input.Locales,
	})
	userErrors, err := refusals(err)
	payload := &api.APIKeyCreatePayload{APIKey: key, Secret: bind.OrNull(secret), UserErrors: userErrors}
	if key != nil {
		payload.Warnings = r.PublishingService.WarnOfUnknown(ctx, key.Settings)
	}
	return payload, err
}

func (r mutationResolver) APIKeyRevoke(ctx context.Context, input api.APIKeyRevokeInput) (*api.APIKeyRevokePayload, error) {
	key, err := r.AccessService.RevokeKey(ctx, input.Prefix)
	userErrors, err := refusals(err)
	return &api.APIKeyRevokePayload{APIKey: key, UserErrors: userErrors}, err
}

func (r mutationResolver) PlayerTokenCreate(ctx context.Context, input api.PlayerTokenCreateInput) (*api.PlayerTokenCreatePayload, error) {
	player, err := subject(ctx, input.Setting, input.Channel, &input.Player)
	if err != nil {
		return nil, err
	}
	var token string
	var expiresAt time.Time
	if r.PublishingService.Current(ctx, player.World) == nil {
		err = publishing.NotReleased(player.World)
	} else {
		token, expiresAt, err = r.AccessService.MintToken(ctx, player, time.Duration(input.TTLSeconds)*time.Second)
	}
	userErrors, err := refusals(err)
	return &api.PlayerTokenCreatePayload{Token: bind.OrNull(token), ExpiresAt: bind.OrNull(expiresAt), UserErrors: userErrors}, err
}

func (r mutationResolver) PlayerTokenSecretRotate(ctx context.Context) (*api.PlayerTokenSecretRotatePayload, error) {
	rotatedAt, err := r.AccessService.RotateSigningSecret(ctx)
	return &api.PlayerTokenSecretRotatePayload{RotatedAt: &rotatedAt}, err
}

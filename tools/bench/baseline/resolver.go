package main

import (
	"context"
	"errors"

	"github.com/lorekeep/lorekeep/tools/bench/baseline/generated"
	"github.com/lorekeep/lorekeep/tools/bench/game"
)

// resolver has either content or a store.
type resolver struct {
	content *game.Content
	store   *store
}

var errNoStore = errors.New("shops need a database")

func (r resolver) Query() generated.QueryResolver       { return queryResolver(r) }
func (r resolver) Mutation() generated.MutationResolver { return r }
func (r resolver) Setting() generated.SettingResolver   { return settingResolver{r.store} }

type queryResolver resolver

func (r queryResolver) Ruleset(_ context.Context, key string) (*game.Ruleset, error) {
	if key != game.Key || r.content == nil {
		return nil, nil
	}
	return &game.Ruleset{Content: r.content}, nil
}

func (r queryResolver) Creatures(ctx context.Context, first int, locale string) (*game.CreaturePage, error) {
	if r.content != nil {
		return game.First(r.content.Creatures[locale], first), nil
	}
	return r.store.creatures(ctx, first, locale)
}

func (r queryResolver) Setting(_ context.Context, key string) (*generated.Setting, error) {
	if key != game.Key || r.store == nil {
		return nil, nil
	}
	return &generated.Setting{}, nil
}

func (r resolver) ShopBuy(ctx context.Context, input generated.ShopBuyInput) (*game.Purchase, error) {
	if r.store == nil {
		return nil, errNoStore
	}
	return r.store.buy(ctx, input)
}

type settingResolver struct{ store *store }

func (r settingResolver) Shop(ctx context.Context, _ *generated.Setting, key string, player, locale *string) (*game.Storefront, error) {
	if player == nil || locale == nil {
		return nil, errors.New("name a player and a locale")
	}
	return r.store.storefront(ctx, key, *player, *locale)
}

package resolvers

import (
	"context"

	"github.com/lorekeep/lorekeep/graph/bind"
	"github.com/lorekeep/lorekeep/internal/rules/economy/shop"
	"github.com/lorekeep/lorekeep/model"
)

func (r revisionResolver) LootTable(
	ctx context.Context, revision *model.Revision, key string, locale *model.Locale,
) (*bind.LootTable, error) {
	snapshot, err := r.PublishingService.Snapshot(ctx, revision)
	if err != nil {
		return nil, err
	}
	wording := shop.Wording{Snapshot: snapshot, Translator: translatorOf(ctx, revision, snapshot, locale)}
	return bind.NewLootTable(wording, shop.Of(snapshot).LootTable(key)), nil
}

func (r playerResolver) PityCount(ctx context.Context, player *model.Player, key string) (*int, error) {
	shops, err := r.shopsOf(ctx, player.World)
	if err != nil {
		return nil, err
	}
	table := shops.LootTable(key)
	if table == nil || table.Pity == nil {
		return nil, nil
	}
	customer, err := loadFor(ctx, player, r.LedgerService.Holdings)
	if err != nil {
		return nil, err
	}
	return new(int(customer.Holdings[model.PityAsset(table.Pity.Key)])), nil
}

func (r tradeResolver) Granted(ctx context.Context, trade *model.Trade, locale *model.Locale) ([]*bind.AssetAmount, error) {
	if trade.Granted == nil {
		return nil, nil
	}
	wording, err := r.wordingOf(ctx, trade.World, locale)
	return bind.NewAssetAmounts(wording, trade.Granted.Postings), err
}

func (r tradeResolver) Costs(ctx context.Context, trade *model.Trade, locale *model.Locale) ([]*bind.AssetAmount, error) {
	wording, err := r.wordingOf(ctx, trade.World, locale)
	return bind.NewAssetAmounts(wording, trade.Costs), err
}

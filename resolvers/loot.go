package resolvers

import (
	"context"

	"github.com/lorekeep/lorekeep/graph/bind"
	"github.com/lorekeep/lorekeep/graph/request"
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
	wording := shop.NewWording(snapshot, request.Preference(ctx, locale), revision.SourceLocale)
	return bind.NewLootTable(wording, shop.Of(wording.Snapshot).LootTable(key)), nil
}

func (r playerResolver) PityCount(ctx context.Context, player *model.Player, key string) (*int, error) {
	wording, err := r.wordingOf(ctx, player.World, nil)
	if err != nil || wording.Hides(shop.KindLootTables) {
		return nil, err
	}
	table := shop.Of(wording.Snapshot).LootTable(key)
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

func (r tradeResolver) Picks(ctx context.Context, trade *model.Trade) ([]*model.LootPick, error) {
	wording, err := r.wordingOf(ctx, trade.World, nil)
	if err != nil || wording.Hides(shop.KindLootTables) {
		return nil, err
	}
	return bind.Pointers(trade.Picks()), nil
}

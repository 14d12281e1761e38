package resolvers

import (
	"context"

	"github.com/lorekeep/lorekeep/graph/bind"
	"github.com/lorekeep/lorekeep/graph/request"
	"github.com/lorekeep/lorekeep/internal/service/access"
	"github.com/lorekeep/lorekeep/internal/service/economy/history"
	"github.com/lorekeep/lorekeep/model"
)

func (r settingResolver) Trades(
	ctx context.Context, setting *bind.Setting, filter *model.TradeFilter, first int, after *string,
) (*bind.TradeConnection, error) {
	return r.tradePage(ctx, setting.Release.World, valueOr(filter, model.TradeFilter{}), bind.Page{First: first, After: after})
}

func (r playerResolver) Trades(
	ctx context.Context, player *model.Player, filter *model.TradeFilter, first int, after *string,
) (*bind.TradeConnection, error) {
	own := valueOr(filter, model.TradeFilter{})
	if valueOr(own.Player, player.Key) != player.Key {
		return nil, model.Errorf(model.BadUserInput, "a player's trades cannot be filtered by another player; leave `player` out")
	}
	own.Player = &player.Key
	return r.tradePage(ctx, player.World, own, bind.Page{First: first, After: after})
}

func (r *Resolver) tradePage(
	ctx context.Context, world model.World, filter model.TradeFilter, page bind.Page,
) (*bind.TradeConnection, error) {
	trades, err := r.HistoryService.Trades(ctx, world, filter)
	if err != nil {
		return nil, err
	}
	return bind.PageByText(page, bind.Stored[string, *model.Trade]{
		Fetch:    func(before string, limit int) ([]*model.Trade, error) { return trades.List(ctx, before, limit) },
		Count:    func() (int, error) { return trades.Count(ctx) },
		Position: func(trade *model.Trade) string { return trade.Key },
	}, bind.Same)
}

func (r settingResolver) TradeTotals(
	ctx context.Context, setting *bind.Setting, filter *model.TradeFilter, first int, after *string,
) (*bind.TradeTotalConnection, error) {
	trades, err := r.HistoryService.Trades(ctx, setting.Release.World, valueOr(filter, model.TradeFilter{}))
	if err != nil {
		return nil, err
	}
	return bind.PageByText(bind.Page{First: first, After: after}, bind.Stored[string, *model.TradeTotal]{
		Fetch: func(past string, limit int) ([]*model.TradeTotal, error) {
			var key model.TradeTotalKey
			if day, rest := model.ParseID(past); len(rest) == 3 {
				key = model.TradeTotalKey{Day: day, ShopKey: rest[0], ItemKey: rest[1], Currency: rest[2]}
			} else if past != "" {
				return nil, model.Errorf(model.BadUserInput, "`after` is not a cursor of `tradeTotals`")
			}
			return trades.Totals(ctx, key, limit)
		},
		Count:    func() (int, error) { return trades.CountTotals(ctx) },
		Position: func(t *model.TradeTotal) string { return model.NewID(t.Day, t.ShopKey, t.ItemKey, t.Currency) },
	}, bind.Same)
}

func (r playerResolver) Ledger(
	ctx context.Context, player *model.Player, kind *model.AssetKind, asset, trade, transaction *string, first int, after *string,
) (*bind.LedgerEntryConnection, error) {
	ledger := r.HistoryService.Ledger(*player, history.LedgerFilter{Kind: kind, Asset: asset, Trade: trade, Transaction: transaction})
	return bind.PageByText(bind.Page{First: first, After: after}, bind.Stored[string, *model.LedgerEntry]{
		Fetch:    func(before string, limit int) ([]*model.LedgerEntry, error) { return ledger.List(ctx, before, limit) },
		Count:    func() (int, error) { return ledger.Count(ctx) },
		Position: func(entry *model.LedgerEntry) string { return entry.Key },
	}, bind.NewLedgerEntry)
}

func (r tradeResolver) Entries(ctx context.Context, trade *model.Trade) ([]*bind.LedgerEntry, error) {
	entries, err := r.HistoryService.EntriesOfTrade(ctx, trade)
	return bind.Map(entries, bind.NewLedgerEntry), err
}

func (tradeResolver) Actor(_ context.Context, trade *model.Trade) (*string, error) {
	return bind.OrNull(trade.Actor), nil
}

// verified keeps aliases from reading one world's ledger several times.
type verified model.World

func (r queryResolver) Verify(ctx context.Context, setting, channel *string) ([]*model.Verification, error) {
	var results []*model.Verification
	for _, release := range r.PublishingService.Readable(ctx) {
		world := release.World
		wanted := valueOr(setting, world.Setting) == world.Setting && valueOr(channel, world.Channel) == world.Channel
		if !wanted || access.From(ctx).CheckWorld(world) != nil {
			continue
		}
		result, err := request.Once(ctx, verified(world), func() (*model.Verification, error) { return r.HistoryService.Verify(ctx, world) })
		if err != nil {
			return nil, err
		}
		results = append(results, result)
	}
	// An empty answer to a mistyped name would read as a clean one.
	if len(results) == 0 && (setting != nil || channel != nil) {
		return nil, model.Errorf(model.BadUserInput, "nothing was verified: this key reaches no release of that setting and channel")
	}
	return results, nil
}

package resolvers

import (
	"context"
	"slices"
	"time"

	"github.com/lorekeep/lorekeep/graph/bind"
	"github.com/lorekeep/lorekeep/internal/rules/economy/shop"
	"github.com/lorekeep/lorekeep/model"
)

func (r settingResolver) WalletCurrencies(ctx context.Context, setting *bind.Setting) ([]*shop.Currency, error) {
	keys, err := r.HistoryService.Currencies(ctx, setting.Release.World)
	if err != nil {
		return nil, err
	}
	shops, err := r.shopsOf(ctx, setting.Release.World)
	if err != nil {
		return nil, err
	}
	keys = append(keys, shops.VisibleKeys(nil, model.AssetWallet)...)
	slices.Sort(keys)
	return bind.Pointers(bind.Map(slices.Compact(keys), shops.Wallet)), nil
}

func (r settingResolver) EconomyFlows(
	ctx context.Context, setting *bind.Setting, currency string, from, until *time.Time, first int, after *string,
) (*bind.EconomyDayConnection, error) {
	flows, err := r.HistoryService.Flows(ctx, setting.Release.World, currency, from, until)
	if err != nil {
		return nil, err
	}
	return bind.PageByText(bind.Page{First: first, After: after}, bind.Stored[string, *model.DayFlow]{
		Fetch:    func(before string, limit int) ([]*model.DayFlow, error) { return flows.List(ctx, before, limit) },
		Count:    func() (int, error) { return flows.Count(ctx) },
		Position: func(day *model.DayFlow) string { return day.Day },
	}, bind.NewEconomyDay)
}

func (r settingResolver) LargestWallets(ctx context.Context, setting *bind.Setting, currency string, first int) ([]*bind.Wallet, error) {
	wallets, err := r.HistoryService.LargestWallets(ctx, setting.Release.World, currency, first)
	return bind.Map(wallets, bind.NewWallet), err
}

package resolvers

import (
	"context"
	"strconv"

	"github.com/lorekeep/lorekeep/graph/bind"
	"github.com/lorekeep/lorekeep/graph/generated"
	"github.com/lorekeep/lorekeep/graph/generated/api"
	"github.com/lorekeep/lorekeep/internal/rules/economy/markets"
	"github.com/lorekeep/lorekeep/internal/rules/ruleset/rulesetview"
	"github.com/lorekeep/lorekeep/internal/service/saves/bags"
	"github.com/lorekeep/lorekeep/model"
)

type (
	marketDayResolver    struct{ *Resolver }
	marketSellerResolver struct{ *Resolver }
)

func (r root) MarketDay() generated.MarketDayResolver       { return marketDayResolver(r) }
func (r root) MarketSeller() generated.MarketSellerResolver { return marketSellerResolver(r) }

func (r runResolver) MarketDay(ctx context.Context, run *model.Run) (*model.MarketDay, error) {
	return r.BagService.DayOf(ctx, run)
}

func (r *Resolver) findMarketDay(ctx context.Context, parts []string) (*model.MarketDay, error) {
	run, err := r.findRun(ctx, parts[:model.SaveParts])
	if run == nil {
		return nil, err
	}
	day, err := r.BagService.DayOf(ctx, run)
	if day == nil || strconv.Itoa(day.Number) != parts[model.SaveParts] {
		return nil, err
	}
	return day, nil
}

// fromDay takes one part of a market day, in a reader's language.
func fromDay[Part any](
	ctx context.Context, r *Resolver, day *model.MarketDay, locale *model.Locale, part func(markets.Day) Part,
) (none Part, err error) {
	rules, err := r.BagService.Rules(ctx, day.Run, r.readerIn(ctx, locale))
	if err != nil {
		return none, err
	}
	return part(rules.Day(day)), nil
}

func (r marketDayResolver) Place(ctx context.Context, day *model.MarketDay, locale *model.Locale) (*rulesetview.Place, error) {
	return fromDay(ctx, r.Resolver, day, locale, markets.Day.Place)
}

func (r marketDayResolver) Purse(ctx context.Context, day *model.MarketDay, locale *model.Locale) (*markets.Total, error) {
	return fromDay(ctx, r.Resolver, day, locale, markets.Day.Purse)
}

func (r marketDayResolver) Sellers(ctx context.Context, day *model.MarketDay, locale *model.Locale) ([]*markets.Seller, error) {
	return fromDay(ctx, r.Resolver, day, locale, markets.Day.Sellers)
}

// wareWork is what pricing one ware and rolling its limit costs, in units of budget.Work.
const wareWork = 100

func (r marketSellerResolver) Wares(
	_ context.Context, seller *markets.Seller, priceLevel, search *string, where *rulesetview.Where,
	sort *rulesetview.Sort, first int, after *string,
) (*bind.MarketWareConnection, error) {
	wares, err := seller.Wares(rulesetview.Query{Search: search, Where: where, Sort: sort}, priceLevel)
	if err != nil {
		return nil, err
	}
	page := bind.Page{First: first, After: after, Work: wares.Work + wareWork*min(first, len(wares.Entries))}
	return bind.PageByIndex(page, wares.Entries, wares.Show)
}

func (r sheetResolver) MarketQuote(
	ctx context.Context, sheet *model.Sheet, side model.Side, item string, quantity int, seller, priceLevel *string, locale *model.Locale,
) (*markets.Quote, error) {
	order := markets.Order{Side: side, Item: item, Quantity: quantity, Seller: seller, PriceLevel: priceLevel}
	return r.BagService.Quote(ctx, sheet, order, r.readerIn(ctx, locale))
}

func (r mutationResolver) MarketVisit(ctx context.Context, input api.MarketVisitInput) (*api.MarketVisitPayload, error) {
	outcome, err := r.BagService.Visit(ctx, bags.Visit{
		Run: input.Run, Place: input.Place, IdempotencyKey: input.IdempotencyKey, Reader: r.readerIn(ctx, input.Locale),
	})
	userErrors, err := refusals(err)
	return &api.MarketVisitPayload{Day: outcome.Day, Replayed: outcome.Replayed, UserErrors: userErrors}, err
}

func (r mutationResolver) MarketBuy(ctx context.Context, input api.MarketBuyInput) (*api.MarketTradePayload, error) {
	request := bags.Request{Sheet: input.Sheet, IdempotencyKey: input.IdempotencyKey, Reader: r.readerIn(ctx, input.Locale)}
	order := markets.Order{Side: model.Buy, Item: input.Item, Quantity: input.Quantity, Seller: input.Seller, PriceLevel: input.PriceLevel}
	return marketTradePayload(r.BagService.Trade(ctx, request, order))
}

func (r mutationResolver) MarketSell(ctx context.Context, input api.MarketSellInput) (*api.MarketTradePayload, error) {
	request := bags.Request{Sheet: input.Sheet, IdempotencyKey: input.IdempotencyKey, Reader: r.readerIn(ctx, input.Locale)}
	order := markets.Order{Side: model.Sell, Item: input.Item, Quantity: input.Quantity, Seller: input.Seller}
	return marketTradePayload(r.BagService.Trade(ctx, request, order))
}

func marketTradePayload(outcome bags.Outcome, err error) (*api.MarketTradePayload, error) {
	userErrors, err := refusals(err)
	return &api.MarketTradePayload{
		Total: outcome.Total, Bag: outcome.Bag, Changes: outcome.Changes, Day: outcome.Day, Replayed: outcome.Replayed, UserErrors: userErrors,
	}, err
}

func (r subscriptionResolver) MarketDayChanged(ctx context.Context, run string) (<-chan *model.MarketDay, error) {
	return r.BagService.WatchDay(ctx, run)
}

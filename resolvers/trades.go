package resolvers

import (
	"context"
	"errors"

	"github.com/lorekeep/lorekeep/graph/bind"
	"github.com/lorekeep/lorekeep/graph/generated"
	"github.com/lorekeep/lorekeep/graph/generated/api"
	"github.com/lorekeep/lorekeep/graph/request"
	"github.com/lorekeep/lorekeep/internal/rules/economy/richtext"
	"github.com/lorekeep/lorekeep/internal/rules/economy/shop"
	"github.com/lorekeep/lorekeep/internal/service/access"
	"github.com/lorekeep/lorekeep/internal/service/economy/trading"
	"github.com/lorekeep/lorekeep/model"
)

type (
	tradeResolver        struct{ *Resolver }
	tradePayloadResolver struct{ *Resolver }
)

func (r root) Trade() generated.TradeResolver               { return tradeResolver(r) }
func (r root) TradePayload() generated.TradePayloadResolver { return tradePayloadResolver(r) }

func (r mutationResolver) ShopBuy(ctx context.Context, input api.ShopBuyInput) (*bind.TradePayload, error) {
	return r.trade(ctx, model.Buy, input, input.MaxTotal)
}

func (r mutationResolver) ShopSell(ctx context.Context, input api.ShopSellInput) (*bind.TradePayload, error) {
	return r.trade(ctx, model.Sell, api.ShopBuyInput{
		Setting: input.Setting, Channel: input.Channel, Shop: input.Shop, Item: input.Item, Player: input.Player,
		Quantity: input.Quantity, Measure: input.Measure, IdempotencyKey: input.IdempotencyKey, Locale: input.Locale,
	}, input.MinTotal)
}

func (r mutationResolver) trade(
	ctx context.Context, side model.Side, input api.ShopBuyInput, priceLimit *model.Amount,
) (*bind.TradePayload, error) {
	player, err := subject(ctx, input.Setting, input.Channel, input.Player)
	if err != nil {
		return nil, err
	}
	quantity, err := bind.Units(input.Quantity, input.Measure)
	if err != nil {
		return nil, err
	}
	order := trading.Order{
		Player: player, Shop: input.Shop, Item: input.Item, Side: side, Measure: input.Measure, Quantity: quantity,
		PriceLimit: priceLimit, IdempotencyKey: input.IdempotencyKey, Language: request.Preference(ctx, input.Locale),
	}
	outcome, err := r.TradingService.Trade(ctx, order)
	if refusal, ok := errors.AsType[*shop.TradeRefusal](err); ok && !refusal.Draft.IsComplete() {
		refusal.SetText(r.TradingService.CompleteMessage(ctx, order, refusal.Draft))
	}
	payload, err := tradePayload(outcome, err)
	payload.Order = order
	return payload, err
}

func (r tradePayloadResolver) Message(ctx context.Context, payload *bind.TradePayload) (*richtext.Text, error) {
	message := r.TradingService.CompleteMessage(ctx, payload.Order, payload.Message)
	if message.IsEmpty() {
		return nil, nil
	}
	return &message, nil
}

func (r mutationResolver) TradeReverse(ctx context.Context, input api.TradeReverseInput) (*bind.TradePayload, error) {
	return tradePayload(r.TradingService.Reverse(ctx, trading.Reversal{
		World: access.From(ctx).World(input.Setting, input.Channel), Trade: input.Trade, Reason: input.Reason,
		IdempotencyKey: input.IdempotencyKey,
	}))
}

func tradePayload(outcome trading.Outcome, err error) (*bind.TradePayload, error) {
	payload := &bind.TradePayload{Outcome: outcome}
	for _, holding := range outcome.Holdings {
		if holding.Kind == model.AssetItem {
			payload.Inventory = append(payload.Inventory, bind.NewInventoryEntry(holding))
			continue
		}
		payload.Wallets = append(payload.Wallets, bind.NewWallet(holding))
		if holding.Key == outcome.Trade.Currency && !outcome.Trade.External {
			payload.Wallet = bind.NewWallet(holding)
		}
	}
	payload.UserErrors, err = refusals(err)
	return payload, err
}

func (r subscriptionResolver) TradeMade(ctx context.Context, setting string, channel, shopKey *string) (<-chan *model.Trade, error) {
	return r.TradingService.WatchTrades(ctx, access.From(ctx).World(setting, channel), valueOr(shopKey, ""))
}

func (r settingResolver) Trade(ctx context.Context, setting *bind.Setting, key string) (*model.Trade, error) {
	return r.TradingService.FindTrade(ctx, setting.Release.World, key)
}

func (r *Resolver) findTrade(ctx context.Context, parts []string) (*model.Trade, error) {
	return r.TradingService.FindTrade(ctx, worldOf(parts), parts[2])
}

func (r tradeResolver) Player(_ context.Context, trade *model.Trade) (*model.Player, error) {
	return &model.Player{World: trade.World, Key: trade.Player}, nil
}

func (r tradeResolver) Item(ctx context.Context, trade *model.Trade, locale *model.Locale) (*bind.GameItem, error) {
	return r.gameItem(ctx, trade.World, trade.Item, locale)
}

func (r tradeResolver) Payment(ctx context.Context, trade *model.Trade, locale *model.Locale) ([]*bind.ItemQuantity, error) {
	payment := make([]*bind.ItemQuantity, len(trade.Payment))
	for i, paid := range trade.Payment {
		item, err := r.gameItem(ctx, trade.World, paid.Item, locale)
		if err != nil {
			return nil, err
		}
		payment[i] = &bind.ItemQuantity{Item: item, Quantity: paid.Quantity}
	}
	return payment, nil
}

func (r tradeResolver) Currency(ctx context.Context, trade *model.Trade) (*shop.Currency, error) {
	if trade.Currency == "" {
		return nil, nil
	}
	shops, err := r.shopsOf(ctx, trade.World)
	if err != nil {
		return nil, err
	}
	return new(shops.CurrencyOf(trade)), nil
}

package resolvers

import (
	"cmp"
	"context"
	"math/big"
	"time"

	"github.com/lorekeep/lorekeep/graph/bind"
	"github.com/lorekeep/lorekeep/graph/generated/api"
	"github.com/lorekeep/lorekeep/graph/request"
	"github.com/lorekeep/lorekeep/internal/rules/economy/shop"
	"github.com/lorekeep/lorekeep/internal/service/access"
	"github.com/lorekeep/lorekeep/internal/service/economy/trading"
)

func shopTarget(ctx context.Context, setting string, channel *string, shopKey, reason string) trading.Target {
	return trading.Target{World: access.From(ctx).World(setting, channel), Shop: shopKey, Reason: reason,
		Language: request.Preference(ctx, nil)}
}

func shopPayload(front *trading.Storefront, err error) (*api.ShopPayload, error) {
	userErrors, err := refusals(err)
	return &api.ShopPayload{Shop: bind.NewShop(front), UserErrors: userErrors}, err
}

func itemStatePayload(state *shop.ItemState, err error) (*api.ShopItemStatePayload, error) {
	userErrors, err := refusals(err)
	return &api.ShopItemStatePayload{State: state, UserErrors: userErrors}, err
}

func pricePayload(change trading.PriceChange, item string, err error) (*api.ShopItemStatePayload, error) {
	payload, err := itemStatePayload(itemStateIn(change.Front, item), err)
	payload.Warnings = change.Warnings
	return payload, err
}

func (r mutationResolver) ShopStockSet(ctx context.Context, input api.ShopStockSetInput) (*api.ShopItemStatePayload, error) {
	return itemStatePayload(r.TradingService.SetStock(ctx, shopTarget(ctx, input.Setting, input.Channel, input.Shop, input.Reason),
		shop.StockChange{Item: input.Item, Player: valueOr(input.Player, ""), Set: &input.Stock, Expected: input.ExpectedStock}))
}

func (r mutationResolver) ShopStockUpdate(ctx context.Context, input api.ShopStockUpdateInput) (*api.ShopStockUpdatePayload, error) {
	changes := bind.Map(input.Changes, func(change *api.StockChangeInput) shop.StockChange {
		return shop.StockChange{Item: change.Item, Player: valueOr(change.Player, ""), Set: change.Stock, Add: change.Add,
			Fill: valueOr(change.Fill, false), Expected: change.ExpectedStock}
	})
	states, err := r.TradingService.UpdateStock(ctx, shopTarget(ctx, input.Setting, input.Channel, input.Shop, input.Reason), changes,
		input.IdempotencyKey)
	userErrors, err := refusals(err)
	return &api.ShopStockUpdatePayload{States: states, UserErrors: userErrors}, err
}

func (r mutationResolver) ShopReset(ctx context.Context, input api.ShopResetInput) (*api.ShopPayload, error) {
	return shopPayload(r.TradingService.Reset(ctx, shopTarget(ctx, input.Setting, input.Channel, input.Shop, input.Reason)))
}

func (r mutationResolver) ShopPause(ctx context.Context, input api.ShopPauseInput) (*api.ShopPayload, error) {
	return shopPayload(r.TradingService.Pause(ctx, shopTarget(ctx, input.Setting, input.Channel, input.Shop, input.Reason), input.Item, true))
}

func (r mutationResolver) ShopResume(ctx context.Context, input api.ShopPauseInput) (*api.ShopPayload, error) {
	return shopPayload(r.TradingService.Pause(ctx, shopTarget(ctx, input.Setting, input.Channel, input.Shop, input.Reason), input.Item, false))
}

func (r mutationResolver) ShopPriceOverride(ctx context.Context, input api.ShopPriceOverrideInput) (*api.ShopItemStatePayload, error) {
	buyPrice, buyFault := moneyOf(input.BuyPrice, "buyPrice")
	sellPrice, sellFault := moneyOf(input.SellPrice, "sellPrice")
	if err := cmp.Or(buyFault, sellFault); err != nil {
		return itemStatePayload(nil, err)
	}
	change, err := r.TradingService.OverridePrice(ctx, shopTarget(ctx, input.Setting, input.Channel, input.Shop, input.Reason),
		input.Item, &shop.Override{BuyPrice: buyPrice, SellPrice: sellPrice, Until: input.Until})
	return pricePayload(change, input.Item, err)
}

func (r mutationResolver) ShopPriceRestore(ctx context.Context, input api.ShopPriceRestoreInput) (*api.ShopItemStatePayload, error) {
	change, err := r.TradingService.OverridePrice(ctx, shopTarget(ctx, input.Setting, input.Channel, input.Shop, input.Reason),
		input.Item, nil)
	return pricePayload(change, input.Item, err)
}

func (r mutationResolver) ShopPromotionStart(
	ctx context.Context, input api.ShopPromotionStartInput,
) (*api.ShopPromotionStartPayload, error) {
	// What is not a number stays nil, which the rules refuse.
	percent, _ := shop.ParseDecimal(input.DiscountPercent)
	promotion := &shop.Promotion{
		Key: input.Key, DisplayName: shop.Text{Source: input.DisplayName}, Percent: percent, AppliesTo: input.AppliesTo, Items: input.Items,
		StartsAt: valueOr(input.StartsAt, time.Time{}), EndsAt: valueOr(input.EndsAt, time.Time{}),
	}
	if input.BonusPercent != nil {
		// What is not a number counts as 0, which the rules refuse.
		bonus, _ := shop.ParseDecimal(*input.BonusPercent)
		promotion.Bonus = cmp.Or(bonus, new(big.Rat))
	}
	change, err := r.TradingService.StartPromotion(ctx, shopTarget(ctx, input.Setting, input.Channel, input.Shop, input.Reason), promotion)
	if err != nil {
		userErrors, err := refusals(err)
		return &api.ShopPromotionStartPayload{UserErrors: userErrors}, err
	}
	return &api.ShopPromotionStartPayload{
		Promotion: bind.NewPromotion(change.Front, promotion), Shop: bind.NewShop(change.Front), Warnings: change.Warnings,
	}, nil
}

func (r mutationResolver) ShopPromotionEnd(ctx context.Context, input api.ShopPromotionEndInput) (*api.ShopPayload, error) {
	change, err := r.TradingService.EndPromotion(ctx, shopTarget(ctx, input.Setting, input.Channel, input.Shop, input.Reason), input.Key)
	payload, err := shopPayload(change.Front, err)
	payload.Warnings = change.Warnings
	return payload, err
}

package trading

import (
	"context"
	"fmt"
	"sync"
	"time"
	"unicode/utf8"

	"github.com/lorekeep/lorekeep/db"
	"github.com/lorekeep/lorekeep/internal/rules/economy/moneyloop"
	"github.com/lorekeep/lorekeep/internal/rules/economy/shop"
	"github.com/lorekeep/lorekeep/internal/rules/language/locale"
	"github.com/lorekeep/lorekeep/internal/service/access"
	"github.com/lorekeep/lorekeep/internal/service/economy/ledger"
	"github.com/lorekeep/lorekeep/model"
)

const maxPromotionNameLength = 200

// Target is the shop that an operator changes, and why.
type Target struct {
	World    model.World
	Shop     string
	Reason   string
	Language locale.Preference
}

// withShop runs an operator's change under one shop's lock, with the counters of some stock changes loaded.
func withShop[T any](
	ctx context.Context, s *Service, target Target, stock []shop.StockChange, work func(*shopTx, *shop.LiveState) (T, error),
) (none T, err error) {
	if err := ledger.CheckReason(target.Reason); err != nil {
		return none, err
	}
	caller, touched := access.From(ctx), shopScope(target.World, target.Shop)
	for _, change := range stock {
		if change.Player != "" {
			if _, err := caller.Subject(target.World, &change.Player); err != nil {
				return none, err
			}
			touched.owners = append(touched.owners, change.Player)
		}
		key := shop.CounterKey{Item: change.Item, Player: change.Player}
		touched.counters = append(touched.counters, db.ShopCounterKey{Shop: target.Shop, CounterKey: key})
	}
	if err := caller.CheckWorld(target.World); err != nil {
		return none, err
	}
	return transact(ctx, s, touched, func(tx *shopTx) (T, error) {
		live, err := tx.findShop(target.Shop)
		if err != nil {
			return none, err
		}
		return work(tx, live)
	})
}

// shopChange changes a shop's state, and returns a summary for the audit log.
type shopChange func(*shop.LiveState) (summary string, err error)

// operate makes and audits a change. It returns the shop as nobody in particular sees it afterwards.
func (s *Service) operate(ctx context.Context, action string, target Target, change shopChange) (*Storefront, error) {
	return withShop(ctx, s, target, nil, func(tx *shopTx, live *shop.LiveState) (*Storefront, error) {
		summary, err := change(live)
		if err != nil {
			return nil, err
		}
		tx.changedStates[target.Shop] = live.State
		tx.Audit(access.From(ctx), "", action, target.Reason, "%s in shop %s", summary, target.Shop)

		// The counters go into a copy of the shop, so that flush does not take them for changed ones.
		after := s.liveShop(live.Shop, live.State, tx.Now)
		counters, err := tx.Session.Counters().Shared(tx.World, []string{target.Shop}).Get()
		for _, counter := range counters {
			after.Counters[counter.CounterKey] = counter.Counter
		}
		wording := shop.NewWording(tx.Snapshot, target.Language, tx.Release.SourceLocale)
		return &Storefront{&shop.Storefront{LiveState: after, Release: tx.Release, Wording: wording}, s.newTemplateLoader(ctx, ""), nil}, err
	})
}

// overrideContent is operate for a change that departs from the content, which needs a reason.
func (s *Service) overrideContent(ctx context.Context, action string, target Target, change shopChange) (*Storefront, error) {
	if err := ledger.RequireReason(target.Reason); err != nil {
		return nil, err
	}
	return s.operate(ctx, action, target, change)
}

// Reset refills a shop, clears its limits and draws its pools, at a cost that does not grow with its players.
func (s *Service) Reset(ctx context.Context, target Target) (*Storefront, error) {
	return s.operate(ctx, "shopReset", target, func(live *shop.LiveState) (string, error) {
		live.State.Reset(live.Shop, live.Now, s.config.TimeZone)
		return fmt.Sprintf("started cycle %d", live.State.Cycle), nil
	})
}

// Pause stops or resumes trade in one product, or with nil in the whole shop.
func (s *Service) Pause(ctx context.Context, target Target, productKey *string, paused bool) (*Storefront, error) {
	action, verb := "shopResume", "resumed "
	if paused {
		action, verb = "shopPause", "paused "
	}
	return s.overrideContent(ctx, action, target, func(live *shop.LiveState) (string, error) {
		if productKey == nil {
			live.Pause(nil, paused)
			return verb + "all trade", nil
		}
		product, unknown := live.Shop.FindProduct(*productKey)
		if unknown != nil {
			return "", unknown
		}
		live.Pause(product, paused)
		return verb + product.Key, nil
	})
}

// OverridePrice replaces a product's list prices for a time. Nil ends the override.
func (s *Service) OverridePrice(ctx context.Context, target Target, productKey string, override *shop.Override) (PriceChange, error) {
	action := "shopPriceOverride"
	if override == nil {
		action = "shopPriceRestore"
	}
	concerns := func(loop moneyloop.Loop) bool {
		return loop.Passes(target.Shop, func(product *shop.Product, _ model.Side) bool { return product.Key == productKey })
	}
	return s.changePrices(ctx, action, target, concerns, func(live *shop.LiveState) (string, error) {
		product, unknown := live.Shop.FindProduct(productKey)
		switch {
		case unknown != nil:
			return "", unknown
		case override == nil:
			return "restored the prices of " + product.Key, live.EndOverride(product)
		}
		return fmt.Sprintf("overrode the prices of %s (buy %s, sell %s) until %s", product.Key, describePrice(override.BuyPrice),
			describePrice(override.SellPrice), override.Until.Format(time.RFC3339)), live.SetOverride(product, *override)
	})
}

func describePrice(price *model.Money) string {
	if price == nil {
		return "unchanged"
	}
	return price.String()
}

// StartPromotion runs a promotion without a publish, and fills in its start.
func (s *Service) StartPromotion(ctx context.Context, target Target, promotion *shop.Promotion) (PriceChange, error) {
	if utf8.RuneCountInString(promotion.DisplayName.Source) > maxPromotionNameLength {
		return PriceChange{}, model.Refusef(model.CodeInvalidInput, "a name has at most %d characters", maxPromotionNameLength).At("displayName")
	}
	var started *shop.LiveState
	profits := sync.OnceValue(func() []string { return started.ProfitWarnings(promotion) })
	concerns := func(loop moneyloop.Loop) bool {
		told := loop.SellsBack() && len(profits()) > 0
		return !told && loop.Passes(target.Shop, promotion.Covers)
	}
	result, err := s.changePrices(ctx, "shopPromotionStart", target, concerns, func(live *shop.LiveState) (string, error) {
		started = live
		if err := live.StartPromotion(promotion); err != nil {
			return "", err
		}
		summary := fmt.Sprintf("started promotion %s of %s%%", promotion.Key, shop.FormatDecimal(promotion.Percent))
		if promotion.HasBonus() {
			summary += fmt.Sprintf(", with a bonus of %s%%", shop.FormatDecimal(promotion.Bonus))
		}
		return summary, nil
	})
	if err == nil {
		result.Warnings = append(profits(), result.Warnings...)
	}
	return result, err
}

// EndPromotion ends an operator's or the content's promotion.
func (s *Service) EndPromotion(ctx context.Context, target Target, key string) (PriceChange, error) {
	var ended *shop.Promotion
	concerns := func(loop moneyloop.Loop) bool { return loop.Passes(target.Shop, ended.Covers) }
	return s.changePrices(ctx, "shopPromotionEnd", target, concerns, func(live *shop.LiveState) (string, error) {
		for _, promotion := range live.Promotions() {
			if promotion.Key == key {
				ended = promotion
			}
		}
		return "ended promotion " + key, live.EndPromotion(key)
	})
}

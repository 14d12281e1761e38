package trading

import (
	"context"
	"fmt"
	"time"
	"unicode/utf8"

	"github.com/lorekeep/lorekeep/internal/rules/economy/shop"
	"github.com/lorekeep/lorekeep/internal/rules/language/locale"
	"github.com/lorekeep/lorekeep/internal/service/access"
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

// operate changes a shop's state and audits the summary that change returns.
// It returns the shop as nobody in particular sees it afterwards.
func (s *Service) operate(ctx context.Context, action string, target Target, change func(*shop.LiveState) (summary string, err error)) (*Storefront, error) {
	return withShop(ctx, s, target, nil, func(b *books, market *shop.LiveState) (*Storefront, error) {
		summary, err := change(market)
		if err != nil {
			return nil, err
		}
		b.changedStates[target.Shop] = market.State
		b.note(access.From(ctx), action, target.Reason, "%s in shop %s", summary, target.Shop)

		// A market of its own, so that the books do not take these counters for changed ones.
		after := s.newMarket(market.Shop, market.State, b.at)
		counters, err := b.tx.Shops().CountersSeenBy(b.world, []string{target.Shop}, "")
		for _, counter := range counters {
			after.Counters[counter.CounterKey] = counter.Counter
		}
		wording := shop.NewWording(b.snapshot, target.Language, b.release.SourceLocale)
		return &Storefront{&shop.Storefront{LiveState: after, Release: b.release, Wording: wording}, s.newTemplateLoader(ctx, "")}, err
	})
}

// operateLive is operate for a change to what the content says, which needs a reason.
func (s *Service) operateLive(ctx context.Context, action string, target Target, change func(*shop.LiveState) (string, error)) (*Storefront, error) {
	if err := requireReason(target.Reason); err != nil {
		return nil, err
	}
	return s.operate(ctx, action, target, change)
}

// Reset refills a shop, clears its limits and draws its pools, at a cost that does not grow with its players.
func (s *Service) Reset(ctx context.Context, target Target) (*Storefront, error) {
	if err := checkReason(target.Reason); err != nil {
		return nil, err
	}
	return s.operate(ctx, "shopReset", target, func(market *shop.LiveState) (string, error) {
		market.State.Reset(market.Shop, market.Now, s.config.TimeZone)
		return fmt.Sprintf("started cycle %d", market.State.Cycle), nil
	})
}

// Pause stops or resumes trade in one item, or with nil in the whole shop.
func (s *Service) Pause(ctx context.Context, target Target, itemKey *string, paused bool) (*Storefront, error) {
	action, verb := "shopResume", "resumed "
	if paused {
		action, verb = "shopPause", "paused "
	}
	return s.operateLive(ctx, action, target, func(market *shop.LiveState) (string, error) {
		if itemKey == nil {
			market.Pause(nil, paused)
			return verb + "all trade", nil
		}
		item, unknown := market.Shop.FindProduct(*itemKey)
		if unknown != nil {
			return "", unknown
		}
		market.Pause(item, paused)
		return verb + item.Key, nil
	})
}

// OverridePrice replaces an item's list prices for a time. Nil ends the override.
func (s *Service) OverridePrice(ctx context.Context, target Target, itemKey string, override *shop.Override) (*Storefront, error) {
	action := "shopPriceOverride"
	if override == nil {
		action = "shopPriceRestore"
	}
	return s.operateLive(ctx, action, target, func(market *shop.LiveState) (string, error) {
		item, unknown := market.Shop.FindProduct(itemKey)
		switch {
		case unknown != nil:
			return "", unknown
		case override == nil:
			return "restored the prices of " + item.Key, market.EndOverride(item)
		}
		return fmt.Sprintf("overrode the prices of %s (buy %s, sell %s) until %s", item.Key, describe(override.BuyPrice),
			describe(override.SellPrice), override.Until.Format(time.RFC3339)), market.SetOverride(item, *override)
	})
}

func describe(price *model.Money) string {
	if price == nil {
		return "unchanged"
	}
	return price.String()
}

// StartPromotion runs a promotion without a publish, and fills in its start.
func (s *Service) StartPromotion(ctx context.Context, target Target, promotion *shop.Promotion) (*Storefront, error) {
	if utf8.RuneCountInString(promotion.DisplayName.Source) > maxPromotionNameLength {
		return nil, model.Refusef(model.CodeInvalidInput, "a name has at most %d characters", maxPromotionNameLength).At("displayName")
	}
	return s.operateLive(ctx, "shopPromotionStart", target, func(market *shop.LiveState) (string, error) {
		if err := market.StartPromotion(promotion); err != nil {
			return "", err
		}
		return fmt.Sprintf("started promotion %s of %s%%", promotion.Key, shop.FormatDecimal(promotion.Percent)), nil
	})
}

// EndPromotion ends an operator's or the content's promotion.
func (s *Service) EndPromotion(ctx context.Context, target Target, key string) (*Storefront, error) {
	return s.operateLive(ctx, "shopPromotionEnd", target, func(market *shop.LiveState) (string, error) {
		return "ended promotion " + key, market.EndPromotion(key)
	})
}

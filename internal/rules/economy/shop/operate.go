package shop

import (
	"slices"

	"github.com/lorekeep/lorekeep/model"
)

// maxLivePromotions bounds what every read of a shop's state has to decode.
const maxLivePromotions = 100

// FindProduct returns the product with a key, drawn or not, or refuses.
func (s *Shop) FindProduct(key string) (*Product, *model.Refusal) {
	if product := s.Product(key); product != nil {
		return product, nil
	}
	return nil, model.Refusef(model.CodeNotFound, "shop %q has no item %.128q%s", s.Key, key, s.SuggestProduct(key)).At("item")
}

// StockChange is an operator's change to one stock. Exactly one of Set, Add and Fill is given.
type StockChange struct {
	Item string
	// Player is given where, and only where, each player has a stock of their own.
	Player   string
	Set, Add *int
	// Expected, if given, is what the stock must be beforehand.
	Expected *int
	// Fill is left out of the JSON when false, so that stored idempotency keys still match their input.
	Fill bool `json:",omitempty"`
}

// ChangeStock makes a change and returns the stock before it. A refusal's field is relative to the change.
func (l *LiveState) ChangeStock(world model.World, change StockChange) (before int, refusal model.UserError) {
	product, unknown := l.Shop.FindProduct(change.Item)
	switch {
	case unknown != nil:
		return 0, unknown
	case change.Fill && (change.Set != nil || change.Add != nil):
		return 0, model.Refusef(model.CodeInvalidInput, "to fill a stock, give no number of units").At("fill")
	case !change.Fill && (change.Set == nil) == (change.Add == nil):
		return 0, model.Refusef(model.CodeInvalidInput, "give one of stock, add and fill").At("stock")
	case product.StockMax == 0:
		return 0, model.Refusef(CodeStockNotTracked, "%q has unlimited stock; give it a dynamicPricing.stockMax to track it",
			product.Key).At("item")
	case l.Shop.PerPlayer && change.Player == "":
		return 0, model.Refusef(model.CodeInvalidInput, "in shop %q each player has a stock of their own; name the player",
			l.Shop.Key).At("player")
	case !l.Shop.PerPlayer && change.Player != "":
		return 0, model.Refusef(model.CodeInvalidInput, "all players share the stock of shop %q; leave the player out", l.Shop.Key).At("player")
	}
	state := l.ItemState(world, product, change.Player)
	before, ceiling := *state.Stock, l.stockCeiling(product, change.Player)
	after, field := ceiling, "fill"
	if change.Set != nil {
		after, field = *change.Set, "stock"
	} else if change.Add != nil {
		after, field = before+*change.Add, "add"
	}
	switch {
	case change.Expected != nil && *change.Expected != before:
		return 0, &StockRefusal{*model.Refusef(CodeStockConflict,
			"the stock of %q is now %d, not %d", product.Key, before, *change.Expected).At("expectedStock"), state}
	case after < 0 || after > ceiling:
		return 0, &StockRefusal{*model.Refusef(CodeStockOutOfRange,
			"the stock of %q must stay between 0 and %d, and would be %d", product.Key, ceiling, after).At(field), state}
	}
	l.SetStock(product, change.Player, after)
	return before, nil
}

// Pause stops or resumes trade in one product, or in the whole shop if product is nil. Resuming the shop does not resume a
// product that was paused by itself.
func (l *LiveState) Pause(product *Product, paused bool) {
	switch {
	case product == nil:
		l.State.Paused = paused
	case paused:
		l.State.PausedItems = with(l.State.PausedItems, product.Key, true)
	default:
		delete(l.State.PausedItems, product.Key)
	}
}

// SetOverride replaces a product's override. Its prices must pass the same checks as prices in content.
func (l *LiveState) SetOverride(product *Product, override Override) error {
	switch {
	case override.BuyPrice == nil && override.SellPrice == nil:
		return model.Refusef(model.CodeInvalidInput, "give a buy price, a sell price or both").At("buyPrice")
	case !override.Until.After(l.Now):
		return model.Refusef(model.CodeInvalidInput, "until must lie in the future").At("until")
	}
	if fault := override.Fault(product); fault != "" {
		return model.Refusef(CodeInvalidPrice, "%q %s", product.Key, fault)
	}
	l.State.Overrides = with(l.State.Overrides, product.Key, override)
	return nil
}

// EndOverride gives a product its content's prices back.
func (l *LiveState) EndOverride(product *Product) error {
	if _, found := l.State.Overrides[product.Key]; !found {
		return model.Refusef(model.CodeNotFound, "the price of %q is not overridden", product.Key).At("item")
	}
	delete(l.State.Overrides, product.Key)
	return nil
}

// StartPromotion adds an operator's promotion. One without a start starts now.
func (l *LiveState) StartPromotion(promotion *Promotion) error {
	promotion.Live = true
	if promotion.StartsAt.IsZero() {
		promotion.StartsAt = l.Now
	}
	hasKey := func(p *Promotion) bool { return p.Key == promotion.Key }
	switch {
	case !ValidKey(promotion.Key):
		return model.Refusef(model.CodeInvalidInput, "a key has 1 to %d bytes and no control characters", MaxKeyBytes).At("key")
	case slices.ContainsFunc(l.Shop.Promotions, hasKey) || slices.ContainsFunc(l.State.Promotions, hasKey):
		return model.Refusef(model.CodeInvalidInput, "shop %q already has a promotion %q; end it or choose another key", l.Shop.Key,
			promotion.Key).At("key")
	case promotion.Bonus != nil && (!promotion.HasBonus() || promotion.Bonus.Cmp(whole(maxBonusPercent)) > 0):
		return model.Refusef(model.CodeInvalidInput, "the bonus must be above 0 and at most %d", maxBonusPercent).At("bonusPercent")
	case promotion.HasBonus() && promotion.AppliesTo == BuyOnly:
		return model.Refusef(model.CodeInvalidInput, "a bonus raises what sellers are paid, so it must apply to sales").At("appliesTo")
	case !promotion.hasValidDiscount():
		return model.Refusef(model.CodeInvalidInput, "the discount must be above 0 and at most 100").At("discountPercent")
	case promotion.Over(l.Now) || promotion.Over(promotion.StartsAt):
		return model.Refusef(model.CodeInvalidInput, "the end must lie in the future, and after the start").At("endsAt")
	case promotion.Items != nil && len(promotion.Items) == 0:
		return model.Refusef(model.CodeInvalidInput, "name at least one item, or leave items out for all").At("items")
	case len(l.State.Promotions) >= maxLivePromotions:
		return model.Refusef(model.CodeInvalidInput, "a shop runs at most %d promotions besides its content's; end one first", maxLivePromotions)
	}
	promotion.Items = slices.Compact(slices.Sorted(slices.Values(promotion.Items)))
	for _, key := range promotion.Items {
		if _, unknown := l.Shop.FindProduct(key); unknown != nil {
			return unknown.At("items")
		}
	}
	l.State.Promotions = append(l.State.Promotions, promotion)
	return nil
}

// hasValidDiscount accepts a discount of 0 only beside a bonus.
func (p *Promotion) hasValidDiscount() bool {
	return p.Percent != nil && p.Percent.Cmp(hundred) <= 0 && (p.Percent.Sign() > 0 || p.Percent.Sign() == 0 && p.HasBonus())
}

// EndPromotion ends one of the content's or the operators' promotions permanently.
func (l *LiveState) EndPromotion(key string) error {
	hasKey := func(p *Promotion) bool { return p.Key == key }
	switch {
	case slices.ContainsFunc(l.State.Promotions, hasKey):
		l.State.Promotions = slices.DeleteFunc(l.State.Promotions, hasKey)
	case slices.ContainsFunc(l.Promotions(), hasKey):
		l.State.Ended = with(l.State.Ended, key, true)
	default:
		return model.Refusef(model.CodeNotFound, "shop %q has no promotion %.128q that is running or still to come", l.Shop.Key, key).At("key")
	}
	return nil
}

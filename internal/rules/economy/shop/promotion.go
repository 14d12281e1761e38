package shop

import (
	"fmt"
	"math"
	"math/big"
	"slices"
	"time"

	"github.com/lorekeep/lorekeep/internal/rules/json/jsondoc"
	"github.com/lorekeep/lorekeep/internal/rules/json/shape"
	"github.com/lorekeep/lorekeep/model"
)

const (
	// maxEpochMillis is the end of the year 9999.
	maxEpochMillis     = 253402300799999
	maxBonusPercent    = 10_000
	maxDurationSeconds = math.MaxInt64 / int(time.Second)
)

// Sides says which trades a promotion applies to.
type Sides string

// The choices of sides.
const (
	BuyOnly   Sides = "BUY"
	SellOnly  Sides = "SELL"
	BothSides Sides = "BOTH"
)

// Promotion takes a percentage off a shop's costs and rewards, or adds one to its rewards.
// One that an operator started is stored as JSON.
type Promotion struct {
	Key         string   `json:"key"`
	DisplayName Text     `json:"displayName"`
	Percent     *big.Rat `json:"percent"`
	AppliesTo   Sides    `json:"appliesTo"`
	// Bonus is the percentage added to rewards. It may be nil.
	Bonus *big.Rat `json:"bonus,omitempty"`
	// Items holds the keys of the products covered, and is empty for all.
	Items    []string `json:"items,omitempty"`
	Criteria Criteria `json:"criteria,omitempty"`
	// StartsAt is zero for a promotion that starts when first released.
	StartsAt time.Time `json:"startsAt"`
	// EndsAt is the first instant at which it is over, and zero for never.
	EndsAt time.Time `json:"endsAt,omitzero"`
	// Duration, unless 0, also ends it once more than that has passed.
	Duration time.Duration `json:"-"`
	// Live marks a promotion that an operator started.
	Live bool `json:"live"`
}

// Covers reports whether the promotion concerns one side of a product. Barter has no promotions.
func (p *Promotion) Covers(product *Product, side model.Side) bool {
	if side == model.Buy && p.HasBonus() && p.Percent.Sign() == 0 {
		return false
	}
	return product.Mode != Barter && (p.AppliesTo == BothSides || p.AppliesTo == Sides(side)) &&
		(len(p.Items) == 0 || slices.Contains(p.Items, product.Key))
}

// HasBonus reports whether the promotion raises rewards.
func (p *Promotion) HasBonus() bool { return p.Bonus != nil && p.Bonus.Sign() > 0 }

// Factor returns the share of a price that the promotion leaves.
func (p *Promotion) Factor() *big.Rat { return sub(one, quo(p.Percent, hundred)) }

// End returns when the promotion ends, or the zero time. StartsAt must be set.
func (p *Promotion) End() time.Time {
	if end := p.StartsAt.Add(p.Duration); p.Duration > 0 && (p.EndsAt.IsZero() || end.Before(p.EndsAt)) {
		return end
	}
	return p.EndsAt
}

// Over reports whether the promotion has ended.
func (p *Promotion) Over(now time.Time) bool {
	return (!p.EndsAt.IsZero() && !now.Before(p.EndsAt)) || (p.Duration > 0 && now.Sub(p.StartsAt) > p.Duration)
}

// Active reports whether the promotion has started and not ended.
func (p *Promotion) Active(now time.Time) bool { return !now.Before(p.StartsAt) && !p.Over(now) }

func (r reader) promotion(n shape.Node, shop *Shop) *Promotion {
	checkKey(n, r.definition.Key)
	promotion := &Promotion{
		Key: r.definition.Key, DisplayName: ReadText(r.definition, n.Key("displayName"), ""),
		Bonus:     readNumber(addedKey(n.Key("bonusPercent"), jsondoc.Number), nil, 0, maxBonusPercent),
		AppliesTo: shape.Word(n.Key("appliesTo"), BothSides, BuyOnly, SellOnly, BothSides),
		Criteria:  ReadCriteria(n.Key("criteria")),
		StartsAt:  readTime(n.Key("startsAt")), EndsAt: readTime(n.Key("endsAt")),
		Duration: time.Duration(n.Key("durationSeconds").IntOr(0, 0, maxDurationSeconds)) * time.Second,
	}
	if !promotion.HasBonus() && !n.Key("discountPercent").Nullable().Present() {
		n.Key("discountPercent").Warnf(codeNoEffect, "is missing, so the promotion takes nothing off")
	}
	if promotion.HasBonus() && promotion.AppliesTo == BuyOnly {
		n.Key("bonusPercent").Warnf(codeNoEffect, "raises what sellers are paid, so it has no effect while appliesTo is BUY")
	}
	promotion.Percent = readDiscount(n.Key("discountPercent"))
	for _, product := range shop.selection(n.Key("targetItemIndices"), n.Key("targetItems")) {
		promotion.Items = append(promotion.Items, product.Key)
	}
	if created := n.Key("createdAt").Nullable(); created.Present() && promotion.StartsAt.IsZero() {
		millis := created.IntOr(0, 0, maxEpochMillis)
		promotion.StartsAt = time.UnixMilli(int64(millis)).UTC()
		if millis == 0 && promotion.Duration > 0 {
			created.Warnf(codeNoEffect, "is 0, so the promotion ran in 1970; leave it out to start at the first release")
		}
	}
	if !promotion.EndsAt.IsZero() && !promotion.EndsAt.After(promotion.StartsAt) {
		n.Key("endsAt").Failf("must be after the start, %s", promotion.StartsAt.Format(time.RFC3339))
	}
	for _, warning := range shop.profitWarnings(promotion, nil, (*Product).Curve) {
		n.Key("discountPercent").Warnf(codePromotionPay, "%s", warning)
	}
	return promotion
}

func readDiscount(n shape.Node) *big.Rat {
	percent := readNumber(n, zero, math.MinInt32, math.MaxInt32)
	clamped := percent
	if percent.Sign() < 0 {
		clamped = zero
	} else if percent.Cmp(hundred) > 0 {
		clamped = hundred
	}
	if clamped != percent {
		n.Warnf(codeNoEffect, "is %s, which counts as %s", FormatDecimal(percent), FormatDecimal(clamped))
	}
	return clamped
}

// ProfitWarnings names the products that a promotion makes cheaper than what the shop
// pays for them without one. It counts tax, and the other promotions and the
// overrides that are in force when this one starts.
func (l *LiveState) ProfitWarnings(promotion *Promotion) []string {
	start := promotion.StartsAt
	if start.Before(l.Now) {
		start = l.Now
	}
	others := slices.DeleteFunc(slices.Clone(l.Promotions()), func(p *Promotion) bool { return p.Key == promotion.Key || !p.Active(start) })
	return l.Shop.profitWarnings(promotion, others, func(product *Product, side model.Side) *Curve {
		if override := l.override(product); override != nil && override.Until.After(start) {
			return override.curve(product, side)
		}
		return product.Curve(side)
	})
}

func (s *Shop) profitWarnings(promotion *Promotion, others []*Promotion, curve func(*Product, model.Side) *Curve) []string {
	var warnings []string
	for _, product := range s.AllProducts() {
		if !promotion.Covers(product, model.Buy) || product.TaxRate.Cmp(hundred) == 0 || product.Costs != nil {
			continue
		}
		costFactor, rewardFactor := mul(promotion.Factor(), product.TaxFactor(model.Buy)), product.TaxFactor(model.Sell)
		for _, other := range others {
			if other.Covers(product, model.Buy) {
				costFactor = mul(costFactor, other.Factor())
			}
		}
		buy, sell := curve(product, model.Buy), curve(product, model.Sell)
		if sold, found := FirstGain(buy, sell, quo(costFactor, rewardFactor)); found {
			warnings = append(warnings, fmt.Sprintf("lets players buy %q for %s and later sell it back for %s", product.Key,
				describePrice(mul(buy.At(sold), costFactor)), describePrice(mul(sell.At(sold), rewardFactor))))
		}
	}
	return warnings
}

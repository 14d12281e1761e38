package shop

import (
	"reflect"
	"slices"
	"time"

	"github.com/lorekeep/lorekeep/model"
)

// UntilNextChange returns how long it is until the shop resets, an override ends, or a promotion starts or ends.
// It returns false if none of these is planned.
func (l *LiveState) UntilNextChange() (time.Duration, bool) {
	all := *l
	all.HidesUpcoming = false
	times := []time.Time{l.State.CheckAt()}
	for _, promotion := range all.Promotions() {
		if promotion.Active(l.Now) {
			times = append(times, promotion.End())
		} else {
			times = append(times, promotion.StartsAt)
		}
	}
	if times = slices.DeleteFunc(times, time.Time.IsZero); len(times) == 0 {
		return 0, false
	}
	return slices.MinFunc(times, time.Time.Compare).Sub(l.Now), true
}

// PricesDiffer reports whether a product's promotions, override or pause differ from an earlier read of the same
// revision. It ignores what a change of stock does to the price.
func (s *Storefront) PricesDiffer(earlier *Storefront, product *Product) bool {
	if s.paused(product) != earlier.paused(product) || !reflect.DeepEqual(s.override(product), earlier.override(product)) {
		return true
	}
	return slices.ContainsFunc([]model.Side{model.Buy, model.Sell}, func(side model.Side) bool {
		return !slices.EqualFunc(s.PromotionsOn(product, side, s.Customer), earlier.PromotionsOn(product, side, earlier.Customer), sameRun)
	})
}

// sameRun also compares the starts, because an operator can end a promotion and start another under its key.
func sameRun(a, b *Promotion) bool { return a.Key == b.Key && a.StartsAt.Equal(b.StartsAt) }

package trading

import (
	"context"

	"github.com/lorekeep/lorekeep/internal/service/access"
)

// TradeTogether commits orders as one batch, which a queue would do only by chance of timing.
func (s *Service) TradeTogether(ctx context.Context, orders ...Order) (outcomes []Outcome, errs []error) {
	var batch []*ticket
	for _, order := range orders {
		request, err := newRequest(access.From(ctx), order.Player, order.IdempotencyKey, "trade", order)
		if err != nil {
			panic(err)
		}
		batch = append(batch, &ticket{Order: order, caller: access.From(ctx), request: request})
	}
	s.commit(orders[0].Player.World, batch)
	for _, t := range batch {
		outcomes, errs = append(outcomes, t.outcome), append(errs, t.err)
	}
	return outcomes, errs
}

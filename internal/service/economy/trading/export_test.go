package trading

import (
	"context"
)

// TradeTogether commits orders as one batch, which a queue would do only by chance of timing.
func (s *Service) TradeTogether(ctx context.Context, orders ...Order) (outcomes []Outcome, errs []error) {
	var batch []*queuedOrder
	for _, order := range orders {
		queued, err := newQueuedOrder(ctx, order)
		if err != nil {
			panic(err)
		}
		if queued.dependencies, err = s.dependenciesOf(ctx, order.Player.World, order.Shop, order.Item); err != nil {
			panic(err)
		}
		batch = append(batch, queued)
	}
	s.commit(batch)
	for _, order := range batch {
		outcome, err := s.answer(ctx, order.result)
		outcomes, errs = append(outcomes, outcome), append(errs, err)
	}
	return outcomes, errs
}

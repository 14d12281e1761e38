package menus

import (
	"context"
	"errors"

	"github.com/lorekeep/lorekeep/internal/rules/economy/richtext"
	"github.com/lorekeep/lorekeep/internal/rules/economy/shop"
	"github.com/lorekeep/lorekeep/internal/service/economy/trading"
)

// Deal makes a trade without a menu, and words its message as a click's would
// be. Only a message that asks for more than the trade knows costs another read.
func (s *Service) Deal(ctx context.Context, order trading.Order) (trading.Outcome, richtext.Text, error) {
	outcome, err := s.trading.Trade(ctx, order)
	refusal, refused := errors.AsType[*shop.TradeRefusal](err)
	if outcome.Message.IsComplete() && (!refused || refusal.Draft.IsComplete()) {
		return outcome, outcome.Message.Text(), err
	}
	front, unread := s.enter(ctx, order.Player, order.Shop, order.Language)
	if unread != nil {
		// The trade stands whatever happens here, so a failed read only leaves the tokens as written.
		return outcome, outcome.Message.Text(), err
	}
	_ = front.FillRefusal(order.Item, refusal)
	message, _ := front.TradeMessage(order.Item, outcome.Message)
	return outcome, message, err
}

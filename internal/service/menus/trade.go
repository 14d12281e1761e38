package menus

import (
	"context"
	"errors"
	"strings"

	"github.com/lorekeep/lorekeep/internal/rules/menu"
	"github.com/lorekeep/lorekeep/internal/rules/shop"
	"github.com/lorekeep/lorekeep/internal/service/trading"
)

// Deal makes a trade without a menu, and words its message as a click's would
// be. Only a message with tokens left in it costs another read.
func (s *Service) Deal(ctx context.Context, order trading.Order) (trading.Outcome, error) {
	outcome, err := s.trading.Trade(ctx, order)
	refusal, refused := errors.AsType[*shop.TradeRefusal](err)
	message := outcome.Message
	if refused {
		message = refusal.Text
	}
	if !strings.ContainsAny(message.Source(), "{%") {
		return outcome, err
	}
	// The trade stands whatever happens here, so a failed read only leaves the tokens as written.
	switch front, unread := s.enter(ctx, order.Player, order.Shop, order.Language); {
	case unread != nil:
	case refused:
		menu.Scene{Storefront: front}.Reword(order.Item, refusal)
	default:
		outcome.Message = menu.Scene{Storefront: front}.About(order.Item, message)
	}
	return outcome, err
}

package menus

import (
	"context"
	"errors"

	"github.com/lorekeep/lorekeep/internal/rules/economy/menu"
	"github.com/lorekeep/lorekeep/internal/rules/economy/richtext"
	"github.com/lorekeep/lorekeep/internal/rules/economy/shop"
	"github.com/lorekeep/lorekeep/internal/rules/language/locale"
	"github.com/lorekeep/lorekeep/internal/service/access"
	"github.com/lorekeep/lorekeep/internal/service/economy/trading"
	"github.com/lorekeep/lorekeep/model"
)

// Press is a click on a slot, or the answer to the quantity dialog.
type Press struct {
	Token string
	// Slot is nil for an answer.
	Slot   *int
	Click  menu.Click
	Amount *string
	// MaxTotal bounds a purchase and MinTotal a sale.
	MaxTotal, MinTotal *model.Amount
	IdempotencyKey     string
}

// Result is everything that a click leads to. A refusal is part of it, since the
// player is still told something and shown a menu.
type Result struct {
	// Action is empty for a click that did nothing.
	Action menu.Action
	trading.Outcome
	Refusal  model.UserError
	Messages []richtext.Text
	Sound    *shop.Sound
	// Screen is nil once the menu is closed.
	Screen *Screen
}

// click holds what is known about one press while it is handled.
type click struct {
	*Service
	Result
	token    menu.ClickToken
	step     menu.Step
	player   model.Player
	language locale.Preference
}

// Click does what a slot offered when its menu was drawn, and draws the next one.
func (s *Service) Click(ctx context.Context, press Press) (Result, error) {
	c, err := s.interpret(ctx, press)
	if err != nil {
		return Result{}, err
	}
	if c.step.Order != nil {
		if err := c.trade(ctx, press); err != nil {
			return Result{}, err
		}
	}
	// The state is read after the trade, so that the next menu shows what it did.
	front, err := s.storefront(ctx, c.player, c.step.Next.Shop, c.language)
	switch {
	case model.IsRefusal(err):
		c.closeRemovedShop(err)
	case err != nil:
		return Result{}, err
	default:
		if err := c.answer(front); err != nil {
			return Result{}, err
		}
	}
	return c.Result, s.updateOpenMenu(ctx, c.player, c.token, c.Screen)
}

func (s *Service) interpret(ctx context.Context, press Press) (*click, error) {
	token, err := menu.ParseClickToken(press.Token)
	if err != nil {
		return nil, model.Errorf(model.BadUserInput, "%v", err)
	}
	c := &click{Service: s, token: token, language: locale.ParseAcceptLanguage(token.Locale)}
	var named *string
	if token.Player != "" {
		named = &token.Player
	}
	c.player, err = access.From(ctx).Subject(token.World(), named)
	if named == nil && model.CodeOf(err) == model.BadUserInput {
		return nil, model.Errorf(model.BadUserInput, "this menu was drawn for nobody; ask for the shop with a player")
	}
	if err != nil {
		return nil, err
	}
	switch {
	case press.Slot != nil:
		c.step = token.Press(*press.Slot, press.Click, press.Amount)
	case press.Amount == nil:
		return nil, model.Errorf(model.BadUserInput, "give the slot that was clicked, or the amount that was typed")
	default:
		step, dialogOpen := token.Answer(*press.Amount)
		if !dialogOpen {
			return nil, model.Errorf(model.BadUserInput, "this menu has no dialog open; give the slot that was clicked")
		}
		c.step = step
	}
	c.Action = c.step.Action
	return c, nil
}

// trade places the click's order, with the revision that the player saw. Trading checks
// that revision under its locks, and only after it has checked the idempotency key.
func (c *click) trade(ctx context.Context, press Press) (err error) {
	asked := c.step.Order
	order := trading.Order{
		Player: c.player, Shop: c.token.Position.Shop, Item: asked.Item, Side: asked.Side, Measure: asked.Measure, Quantity: asked.Quantity,
		PriceLimit: press.MaxTotal, Revision: c.token.Revision, IdempotencyKey: press.IdempotencyKey, Language: c.language,
	}
	if asked.Side == model.Sell {
		order.PriceLimit = press.MinTotal
	}
	c.Outcome, err = c.trading.Trade(ctx, order)
	if refusal, refused := errors.AsType[model.UserError](err); refused {
		c.Refusal, err = refusal, nil
	}
	return err
}

// closeRemovedShop closes the menu of a shop that a release removed. A retry of a trade made before still gets its answer.
func (c *click) closeRemovedShop(cause error) {
	if c.Trade != nil {
		c.Messages = []richtext.Text{c.Message.Text()}
	} else if c.Action != menu.Close {
		c.Refusal = model.Refusef(shop.CodeMenuOutdated, "%v", cause)
	}
}

// answer sets the sound, the messages and the next menu.
func (c *click) answer(front *trading.Storefront) (err error) {
	next, stays := c.step.Next, c.Action != menu.Close
	if c.Action == menu.Back {
		next, stays = menu.PlanOf(front.Wording.Snapshot, next.Shop).Before(next)
	}
	outdated := front.Release.Revision.Hash != c.token.Revision && c.Action.NeedsProduct() && c.step.Order == nil
	if outdated || c.Refusal != nil && c.Refusal.Reason().Code == shop.CodeMenuOutdated {
		// The key may stand for another product by now, so the player starts again from the page.
		next.Item, next.Question = "", nil
		var text richtext.Text
		text, err = trading.Render(front, menu.Renderer.Outdated)
		c.Refusal = refuse(shop.CodeMenuOutdated, text)
	} else {
		err = c.setMessages(front)
	}
	// A trade stands even if its message mentions something that cannot be loaded.
	if err != nil && c.Trade == nil {
		return err
	}
	if c.Refusal != nil {
		c.Messages, c.Sound = []richtext.Text{textOf(c.Refusal)}, front.Shop.DeniedSound
	}
	if !stays {
		return nil
	}
	c.Screen, err = draw(front, next, c.token.Opening)
	return err
}

// setMessages sets the messages and the sound of the click's result, or the refusal that the menu itself makes.
func (c *click) setMessages(front *trading.Storefront) (err error) {
	refuseWith := func(code string, message shop.Text, field ...string) error {
		text, err := trading.Render(front, func(r menu.Renderer) richtext.Text { return r.Render(message) })
		refusal := refuse(code, text)
		refusal.Field = field
		c.Refusal = refusal
		return err
	}
	worded, isWorded := errors.AsType[*shop.TradeRefusal](c.Refusal)
	switch {
	case isWorded:
		err = front.FillRefusal(c.step.Order.Item, worded)
	case c.Refusal != nil:
	case c.Trade != nil:
		var message richtext.Text
		message, err = front.TradeMessage(c.Trade.ShopItem, c.Message)
		c.Messages, c.Sound = []richtext.Text{message}, front.Shop.BuySound
		if c.Trade.Side == model.Sell {
			c.Sound = front.Shop.SellSound
		}
	case c.Action != menu.Close && !front.Customer.Meets(front.Shop.Criteria):
		err = refuseWith(shop.CodeCriteriaNotMet, front.Shop.Texts.CriteriaFail)
	case c.step.BadAmount:
		err = refuseWith(shop.CodeInvalidAmount, front.Shop.Texts.InvalidAmount, "amount")
	case c.Action == menu.Info:
		c.Messages, err = trading.Render(front, menu.Renderer.Info)
	}
	return err
}

func textOf(refusal model.UserError) richtext.Text {
	if worded, ok := errors.AsType[*shop.TradeRefusal](refusal); ok {
		return worded.Text
	}
	return richtext.Literal(refusal.Reason().Message)
}

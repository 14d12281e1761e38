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
	Ticket string
	// Slot is nil for an answer.
	Slot   *int
	Click  menu.Click
	Amount *string
	// MaxTotal bounds a purchase and MinTotal a sale.
	MaxTotal, MinTotal *model.Amount
	IdempotencyKey     string
}

// Result is all that comes of a click. A refusal is part of it, since the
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

// click is one press on its way to a result.
type click struct {
	*Service
	Result
	ticket   menu.ClickToken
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
	front, err := s.enter(ctx, c.player, c.step.Next.Shop, c.language)
	switch {
	case isRefusal(err):
		c.shopIsGone(err)
	case err != nil:
		return Result{}, err
	default:
		if err := c.answer(front); err != nil {
			return Result{}, err
		}
	}
	return c.Result, s.follow(ctx, c.player, c.ticket, c.Screen)
}

func (s *Service) interpret(ctx context.Context, press Press) (*click, error) {
	ticket, err := menu.ParseClickToken(press.Ticket)
	if err != nil {
		return nil, model.Errorf(model.BadUserInput, "%v", err)
	}
	c, caller := &click{Service: s, ticket: ticket, language: locale.ParseAcceptLanguage(ticket.Locale)}, access.From(ctx)
	if ticket.Player != "" {
		c.player, err = caller.Subject(ticket.World(), &ticket.Player)
	} else if c.player, err = caller.Subject(ticket.World(), nil); model.CodeOf(err) == model.BadUserInput {
		err = model.Errorf(model.BadUserInput, "this menu was drawn for nobody; ask for the shop with a player")
	}
	if err != nil {
		return nil, err
	}
	switch asking := false; {
	case press.Slot != nil:
		c.step = ticket.Press(*press.Slot, press.Click, press.Amount)
	case press.Amount == nil:
		return nil, model.Errorf(model.BadUserInput, "give the slot that was clicked, or the amount that was typed")
	default:
		if c.step, asking = ticket.Answer(*press.Amount); !asking {
			return nil, model.Errorf(model.BadUserInput, "this menu has no dialog open; give the slot that was clicked")
		}
	}
	c.Action = c.step.Action
	return c, nil
}

// trade names the product by key and the revision that the player saw. The trade
// path checks the revision under its locks, after it has looked for a retry.
func (c *click) trade(ctx context.Context, press Press) (err error) {
	asked := c.step.Order
	order := trading.Order{
		Player: c.player, Shop: c.ticket.Position.Shop, Item: asked.Item, Side: asked.Side, Measure: asked.Measure, Quantity: asked.Quantity,
		PriceLimit: press.MaxTotal, Revision: c.ticket.Revision, IdempotencyKey: press.IdempotencyKey, Language: c.language,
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

// shopIsGone closes the menu of a shop that a release removed. A retry of a trade made before still gets its answer.
func (c *click) shopIsGone(cause error) {
	if c.Trade != nil {
		c.Messages = []richtext.Text{c.Message.Text()}
	} else if c.Action != menu.Close {
		c.Refusal = model.Refusef(shop.CodeMenuOutdated, "%v", cause)
	}
}

// answer works out what the player hears, reads and sees next.
func (c *click) answer(front *trading.Storefront) (err error) {
	next, stays := c.step.Next, c.Action != menu.Close
	if c.Action == menu.Back {
		next, stays = menu.PlanOf(front.Wording.Snapshot, next.Shop).Before(next)
	}
	outdated := front.Release.Revision.Hash != c.ticket.Revision && c.Action.NeedsProduct() && c.step.Order == nil
	if outdated || c.Refusal != nil && c.Refusal.Reason().Code == shop.CodeMenuOutdated {
		// The key may stand for other goods by now, so the player starts again from the page.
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
	c.Screen, err = draw(front, next, c.ticket.Opening)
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

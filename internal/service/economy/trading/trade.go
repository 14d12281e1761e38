package trading

import (
	"context"
	"errors"

	"github.com/lorekeep/lorekeep/internal/rules/economy/richtext"
	"github.com/lorekeep/lorekeep/internal/rules/economy/shop"
	"github.com/lorekeep/lorekeep/internal/rules/language/locale"
	"github.com/lorekeep/lorekeep/internal/service/access"
	"github.com/lorekeep/lorekeep/internal/service/platform/idempotency"
	"github.com/lorekeep/lorekeep/model"
)

// Order is a request to buy or sell. What has a JSON name is its input, which
// an idempotency key stands for.
type Order struct {
	// Player must come from the caller's Subject.
	Player   model.Player `json:"-"`
	Shop     string       `json:"shop"`
	Item     string       `json:"item"`
	Side     model.Side   `json:"side"`
	Measure  shop.Measure `json:"measure"`
	Quantity int          `json:"quantity"`
	// PriceLimit is the highest cost or the lowest reward accepted, if any.
	PriceLimit *model.Amount `json:"worst,omitempty"`
	// Revision, if set, is the one that the caller saw. Under another the trade is refused.
	Revision string `json:"revision,omitempty"`

	IdempotencyKey string            `json:"-"`
	Language       locale.Preference `json:"-"`
}

func (o Order) worstIsFaulty() bool {
	return o.PriceLimit != nil && (o.PriceLimit.Fault != "" || o.PriceLimit.Money < 0)
}

// Outcome is what a trade or a reversal did. A shop's refusal comes with the State that it was judged by.
type Outcome struct {
	Trade *model.Trade    `json:"trade"`
	State *shop.ItemState `json:"state,omitempty"`
	// Holdings are the player's wallet and items that took part, as they stood afterwards.
	Holdings []model.Holding `json:"holdings"`
	// Message is the shop's word on a trade, in the language of the first request.
	Message richtext.Draft `json:"wording,omitzero"`
	// Replayed is set when the idempotency key was known, and this is its first answer.
	Replayed bool `json:"-"`
}

// ticket is an order on its way through a queue.
type ticket struct {
	Order
	caller  access.Caller
	request idempotency.Request
	// game is nil until the game has been asked for the balance.
	game *gameReport

	// abandoned is closed when the caller has left, and answered when outcome and err are final.
	abandoned <-chan struct{}
	answered  chan struct{}
	outcome   Outcome
	err       error
}

// Trade buys or sells, whole or not at all, and returns after the commit.
func (s *Service) Trade(ctx context.Context, order Order) (Outcome, error) {
	t := &ticket{Order: order, caller: access.From(ctx)}
	var err error
	if t.request, err = newRequest(t.caller, order.Player, order.IdempotencyKey, "trade", order); err != nil {
		return Outcome{}, err
	}
	if !shop.ValidKey(order.Shop) || !shop.ValidKey(order.Item) {
		return Outcome{}, model.Refusef(model.CodeNotFound, "there is no item %.128q in a shop %.128q", order.Item, order.Shop).At("item")
	}
	return s.carryOut(ctx, t)
}

func newRequest[Input any](caller access.Caller, player model.Player, key, operation string, input Input) (idempotency.Request, error) {
	retryKey, err := caller.RetryKey(player, key)
	if err != nil {
		return idempotency.Request{}, err
	}
	return idempotency.NewRequest(retryKey, operation, input)
}

// trade judges one order against the books as the orders before it left them.
// Unless it returns an error, it has entered the trade.
func (b *books) trade(t *ticket) (Outcome, error) {
	market, item, err := b.offer(t.Order)
	if err != nil {
		return Outcome{}, err
	}
	wording := shop.NewWording(b.snapshot, t.Language, b.release.SourceLocale)
	decision := b.decide(market, item, t)
	if refusal := wording.Refusal(market.Shop, decision); refusal != nil {
		if t.worstIsFaulty() {
			refusal.Field = []string{shop.PriceLimitField(t.Side)}
		}
		return Outcome{State: market.ItemState(b.world, item, t.Player.Key)}, refusal
	}
	if needsGame(market, decision) {
		return b.reserve(t, market, decision, wording)
	}
	trade := market.Apply(decision, t.Player.Key)
	b.enter(trade)
	b.noteTrade(t.caller, trade)
	outcome := b.outcomeOf(trade)
	outcome.Message = wording.Message(market.Shop, decision)
	return outcome, nil
}

func (b *books) noteTrade(caller access.Caller, trade *model.Trade) {
	action, verb := "shopBuy", "bought"
	if trade.Side == model.Sell {
		action, verb = "shopSell", "sold"
	}
	if trade.Status == model.TradePending {
		verb += ", if the game moves the money,"
	}
	b.noteOn(trade.Player, caller, action, "", "%s %d × %s in shop %s as player %s (trade %s)", verb, trade.Quantity, trade.ShopItem, trade.Shop, trade.Player, trade.Key)
}

// offer finds what an order names.
func (b *books) offer(order Order) (*shop.LiveState, *shop.Product, error) {
	if order.Revision != "" && order.Revision != b.release.Revision.Hash {
		return nil, nil, model.Refusef(shop.CodeMenuOutdated, "the shop has changed since it was shown; nothing was traded")
	}
	market, err := b.market(order.Shop)
	if err != nil {
		return nil, nil, err
	}
	item, unknown := market.Shop.FindProduct(order.Item)
	if unknown != nil {
		return nil, nil, unknown
	}
	return market, item, nil
}

func (b *books) decide(market *shop.LiveState, item *shop.Product, t *ticket) shop.Decision {
	order := t.Order
	asked := shop.Order{Product: item, Side: order.Side, Measure: order.Measure, Quantity: order.Quantity}
	denied := func(code string, message shop.Text) shop.Decision {
		return shop.Decision{Product: item, Side: order.Side, Quantity: order.Quantity, Denial: &shop.Denial{Code: code, Message: message}}
	}
	if order.worstIsFaulty() {
		return denied(shop.CodeInvalidAmount, market.Shop.Texts.InvalidAmount)
	}
	if order.PriceLimit != nil {
		asked.PriceLimit = &order.PriceLimit.Money
	}
	decision := market.Decide(asked, b.customerOf(t))
	if needsGame(market, decision) && t.game != nil && !t.game.usable {
		return denied(shop.CodeNoEconomy, market.Shop.Texts.NoEconomy)
	}
	return decision
}

// outcomeOf reads from the books where a trade left the item and the player.
func (b *books) outcomeOf(trade *model.Trade) Outcome {
	outcome := Outcome{Trade: trade}
	if market := b.markets[trade.Shop]; market != nil && market.Shop.Product(trade.ShopItem) != nil {
		outcome.State = market.ItemState(b.world, market.Shop.Product(trade.ShopItem), trade.Player)
	}
	assets := []model.Asset{model.ItemAsset(trade.Item)}
	for _, paid := range trade.Payment {
		assets = append(assets, model.ItemAsset(paid.Item))
	}
	if trade.Currency != "" && !trade.External {
		assets = append(assets, model.WalletAsset(trade.Currency))
	}
	for _, asset := range distinct(assets) {
		outcome.Holdings = append(outcome.Holdings, b.holding(trade.Player, asset))
	}
	return outcome
}

func (b *books) holding(player string, asset model.Asset) model.Holding {
	return model.Holding{Player: model.Player{World: b.world, Key: player}, Asset: asset, Amount: b.customers[player].Holdings[asset]}
}

func isRefusal(err error) bool {
	_, refused := errors.AsType[model.UserError](err)
	return refused
}

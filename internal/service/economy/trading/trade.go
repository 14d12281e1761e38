package trading

import (
	"context"
	"slices"

	"github.com/lorekeep/lorekeep/db"
	"github.com/lorekeep/lorekeep/internal/rules/economy/loot"
	"github.com/lorekeep/lorekeep/internal/rules/economy/richtext"
	"github.com/lorekeep/lorekeep/internal/rules/economy/shop"
	"github.com/lorekeep/lorekeep/internal/rules/language/locale"
	"github.com/lorekeep/lorekeep/internal/service/access"
	"github.com/lorekeep/lorekeep/internal/service/economy/ledger"
	"github.com/lorekeep/lorekeep/internal/service/publishing"
	"github.com/lorekeep/lorekeep/model"
)

// Order is a request to buy or sell. The fields with JSON names are the input that
// its idempotency key is checked against. Stored keys depend on those names.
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

func (o Order) hasInvalidPriceLimit() bool {
	return o.PriceLimit != nil && (o.PriceLimit.Fault != "" || o.PriceLimit.Money < 0)
}

// Outcome is what a trade or a reversal did. A shop's refusal comes with the State that it was judged by.
type Outcome struct {
	Trade *model.Trade    `json:"trade"`
	State *shop.ItemState `json:"state,omitempty"`
	// Holdings are the player's wallets and items that took part, as they stood afterwards.
	Holdings []model.Holding `json:"holdings"`
	// Message is what the shop says about the trade, in the language of the first request.
	Message richtext.Draft `json:"wording,omitzero"`
	// Replayed is set when the idempotency key was known, and this is its first answer.
	Replayed bool `json:"-"`
}

// Trade buys or sells, whole or not at all, and returns after the commit.
func (s *Service) Trade(ctx context.Context, order Order) (Outcome, error) {
	queued, err := newQueuedOrder(ctx, order)
	if err != nil {
		return Outcome{}, err
	}
	for range maxPasses {
		if err := s.passThroughBatch(ctx, queued); err != nil {
			return Outcome{}, err
		}
		switch queued.result.state {
		case finished:
			return s.answer(ctx, queued.result)
		case needsBalance:
			if err := s.askBalance(ctx, queued); err != nil {
				return Outcome{}, err
			}
		case needsTransfer:
			pending, err := s.findPending(ctx, order.Player.World, queued.result.outcome.Trade.Key)
			if err != nil {
				return Outcome{}, err
			}
			if pending != nil {
				return s.transfer(ctx, queued, pending)
			}
			// Someone else has just concluded the trade. The next pass replays it if it settled, and starts over if not.
		}
	}
	return Outcome{}, model.Errorf(model.Unavailable, "the trade kept changing; send it again with the same idempotency key")
}

// passThroughBatch queues an order until a batch has processed it.
func (s *Service) passThroughBatch(ctx context.Context, order *queuedOrder) (err error) {
	for ; ; order.skips++ {
		if order.dependencies, err = s.dependenciesOf(ctx, order.Player.World, order.Shop, order.Item); err != nil {
			return err
		}
		if err := s.queues.await(ctx, order); err != nil || order.result.state != playerBusy {
			return err
		}
	}
}

// answer returns the outcome of a finished order.
func (s *Service) answer(ctx context.Context, r result) (Outcome, error) {
	if r.err != nil || r.outcome.Trade.Number != 0 {
		return r.outcome, r.err
	}
	return db.Query(ctx, s.database, func(session *db.Session) (Outcome, error) { return withNumber(session, r.outcome) })
}

// withNumber completes an outcome that was read from its idempotency key, where it is stored before its trade has a number.
func withNumber(session *db.Session, outcome Outcome) (_ Outcome, err error) {
	trade := outcome.Trade
	trade.Number, err = session.Trades().NumberOf(model.Player{World: trade.World, Key: trade.Player}, trade.Key)
	return outcome, err
}

// process takes one order of a batch as far as it can go inside the transaction. Only a new trade changes anything.
func (tx *shopTx) process(order *queuedOrder) result {
	if tx.Busy(order.Player.Key) {
		return result{state: playerBusy}
	}
	if definition := tx.shopNeedingBalance(order); definition != nil {
		return result{state: needsBalance, shop: definition}
	}
	outcome, replayed, err := ledger.Once(tx.Tx, order.request, func() (Outcome, error) { return tx.trade(order) })
	outcome.Replayed = replayed
	if err == nil && outcome.Trade.Status == model.TradePending {
		return result{state: needsTransfer, outcome: outcome}
	}
	return result{state: finished, outcome: outcome, err: err}
}

// trade decides one order, given what the orders before it in the batch did, and makes the trade unless it returns an error.
func (tx *shopTx) trade(order *queuedOrder) (Outcome, error) {
	live, product, err := tx.findProduct(order.Order)
	if err != nil {
		return Outcome{}, err
	}
	wording := shop.NewWording(publishing.ShownTo(order.caller, tx.Snapshot), order.Language, tx.Release.SourceLocale)
	decision := tx.decide(live, product, order)
	if refusal := wording.Refusal(live.Shop, decision); refusal != nil {
		if order.hasInvalidPriceLimit() {
			refusal.Field = []string{shop.PriceLimitField(order.Side)}
		}
		return Outcome{State: live.ItemState(tx.World, product, order.Player.Key)}, refusal
	}
	if needsGame(live, decision) {
		return tx.reserve(order, live, decision, wording)
	}
	trade := live.Apply(decision, order.Player.Key)
	tx.stamp(trade, order.caller)
	live.CountTrade()
	tx.take(trade)
	tx.give(trade, product.Bundle)
	tx.trades = append(tx.trades, trade)
	tx.auditTrade(order.caller, trade)
	outcome := tx.outcomeOf(trade)
	outcome.Message = wording.WithGranted(live.Shop, wording.Message(live.Shop, decision), trade.Granted)
	return outcome, nil
}

// take posts what a trade takes from its player.
func (tx *shopTx) take(trade *model.Trade) {
	tx.PostChecked(entryFor(trade, model.CauseTrade), shop.Taken(trade)...)
}

// give posts what a trade gives its player. It opens the product's bundle, if there is one, and that may roll.
// So it must be the last step of a trade, after which nothing can refuse.
func (tx *shopTx) give(trade *model.Trade, bundle *shop.Bundle) {
	if bundle != nil {
		var pity model.Holdings
		trade.Granted, pity = bundle.Open(trade.Quantity, tx.Customer(trade.Player).Holdings, loot.Unpredictable())
		for asset, count := range pity {
			tx.SetPity(trade.Player, asset.Key, count)
		}
	}
	tx.PostChecked(entryFor(trade, model.CauseTrade), shop.Given(trade)...)
}

// stamp gives a new trade its key, world, revision and actor.
func (tx *shopTx) stamp(trade *model.Trade, caller access.Caller) {
	trade.Actor = ledger.ActorOf(caller)
	trade.Key, trade.World, trade.Revision = model.NewTimeKey(tx.Now), tx.World, tx.Release.Revision.Hash
}

// entryFor returns what the ledger entries of a trade have in common.
func entryFor(trade *model.Trade, cause model.LedgerCause) model.LedgerEntry {
	return model.LedgerEntry{Player: trade.Player, Cause: cause, Trade: trade.Key, Source: trade.Shop, Actor: trade.Actor}
}

func (tx *shopTx) auditTrade(caller access.Caller, trade *model.Trade) {
	action, verb := "shopBuy", "bought"
	if trade.Side == model.Sell {
		action, verb = "shopSell", "sold"
	}
	if trade.Status == model.TradePending {
		verb += ", if the game moves the money,"
	}
	tx.Audit(caller, trade.Player, action, "", "%s %d × %s in shop %s as player %s (trade %s)",
		verb, trade.Quantity, trade.ShopItem, trade.Shop, trade.Player, trade.Key)
}

// findProduct returns the locked shop and the product that an order names.
func (tx *shopTx) findProduct(order Order) (*shop.LiveState, *shop.Product, error) {
	if order.Revision != "" && order.Revision != tx.Release.Revision.Hash {
		return nil, nil, model.Refusef(shop.CodeMenuOutdated, "the shop has changed since it was shown; nothing was traded")
	}
	live, err := tx.findShop(order.Shop)
	if err != nil {
		return nil, nil, err
	}
	product, unknown := live.Shop.FindProduct(order.Item)
	if unknown != nil {
		return nil, nil, unknown
	}
	return live, product, nil
}

func (tx *shopTx) decide(live *shop.LiveState, product *shop.Product, order *queuedOrder) shop.Decision {
	asked := shop.Order{Product: product, Side: order.Side, Measure: order.Measure, Quantity: order.Quantity}
	denied := func(code string, message shop.Text) shop.Decision {
		return shop.Decision{Product: product, Side: order.Side, Quantity: order.Quantity, Denial: &shop.Denial{Code: code, Message: message}}
	}
	if order.hasInvalidPriceLimit() {
		return denied(shop.CodeInvalidAmount, live.Shop.Texts.InvalidAmount)
	}
	if order.PriceLimit != nil {
		asked.PriceLimit = &order.PriceLimit.Money
	}
	decision := live.Decide(asked, tx.customerOf(order))
	if needsGame(live, decision) && order.game != nil && !order.game.usable {
		return denied(shop.CodeNoEconomy, live.Shop.Texts.NoEconomy)
	}
	return decision
}

// outcomeOf returns a trade with the product's state and the player's holdings as they now stand.
func (tx *shopTx) outcomeOf(trade *model.Trade) Outcome {
	outcome := Outcome{Trade: trade}
	if live := tx.shops[trade.Shop]; live != nil && live.Shop.Product(trade.ShopItem) != nil {
		outcome.State = live.ItemState(tx.World, live.Shop.Product(trade.ShopItem), trade.Player)
	}
	var assets []model.Asset
	for _, posting := range slices.Concat(shop.Given(trade), shop.Taken(trade)) {
		if posting.Kind != model.AssetFact {
			assets = append(assets, posting.Asset)
		}
	}
	if trade.Currency != "" && !trade.External {
		assets = append(assets, model.WalletAsset(trade.Currency))
	}
	for _, asset := range distinct(assets) {
		outcome.Holdings = append(outcome.Holdings, tx.Holding(trade.Player, asset))
	}
	return outcome
}

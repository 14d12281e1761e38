package trading

import (
	"context"
	"errors"
	"time"

	"github.com/lorekeep/lorekeep/db"
	"github.com/lorekeep/lorekeep/internal/rules/economy/gamecurrency"
	"github.com/lorekeep/lorekeep/internal/rules/economy/richtext"
	"github.com/lorekeep/lorekeep/internal/rules/economy/shop"
	"github.com/lorekeep/lorekeep/internal/service/economy/gamebank"
	"github.com/lorekeep/lorekeep/internal/service/platform/idempotency"
	"github.com/lorekeep/lorekeep/model"
)

// A trade whose money the game holds takes the same path as any other, in steps
// with no transaction open between them:
//
//  1. It is judged without funds, and comes back as needsBalance.
//  2. The game is asked for the balance.
//  3. It is judged again, and stored as pending with what it reserves: needsTransfer.
//  4. The game is asked to move the money, under the trade's key.
//  5. The answer settles or releases it; see pending.go.
//
// Nothing is stored before step 3. From then on 4 and 5 are repeated until they succeed.

// gameReport is what step 2 found.
type gameReport struct {
	// balance is nil for a seller whose balance is unreadable, which a sale can do without.
	balance *model.Money
	usable  bool
}

// maxPasses bounds the batches that one order goes through. Steps 1 and 3 take one each,
// and may be needed twice, because a replay can find that its trade has just been released.
const maxPasses = 4

// shopNeedingBalance returns the shop of a new order that can be decided only with the
// player's balance in the game, and nil for any other order.
func (tx *shopTx) shopNeedingBalance(order *queuedOrder) *shop.Shop {
	live, product, refusal := tx.findProduct(order.Order)
	if refusal != nil || !live.Shop.Currency.External() || order.game != nil || tx.Answered(order.request.Key) {
		return nil
	}
	if !needsGame(live, tx.decide(live, product, order)) {
		return nil
	}
	return live.Shop
}

// askBalance is step 2.
func (s *Service) askBalance(ctx context.Context, order *queuedOrder) error {
	in := order.result.shop
	balance, err := s.bank.Balance(ctx, order.Player, in)
	switch {
	case err == nil:
		order.game = &gameReport{&balance, true}
	case model.IsRefusal(err), model.CodeOf(err) == model.Unavailable:
		return err
	default:
		// A sale asks too, so that items are not taken for a game that is known to be down.
		order.game = &gameReport{usable: order.Side == model.Sell && errors.Is(err, gamebank.ErrUnreadable)}
		s.log.WarnContext(ctx, "could not read a balance from the game", "setting", order.Player.Setting, "shop", in.Key, "error", err)
	}
	return nil
}

// customerOf returns an order's locked player, with the balance that the game reported.
func (tx *shopTx) customerOf(order *queuedOrder) *shop.Customer {
	customer := *tx.Customer(order.Player.Key)
	if order.game != nil {
		customer.ExternalBalance = order.game.balance
	}
	return &customer
}

// needsGame reports whether a decision moves money that the game holds.
func needsGame(live *shop.LiveState, decision shop.Decision) bool {
	return decision.Denial == nil && decision.Price != nil && decision.Price.Total > 0 && live.Shop.Currency.External()
}

// reserve stores a trade as pending. A purchase holds stock. Its costs, and the items of a sale, are taken
// at once. Both keep room for what may arrive or be refunded. Nothing is rolled until the trade settles.
func (tx *shopTx) reserve(order *queuedOrder, live *shop.LiveState, decision shop.Decision, wording shop.Wording) (Outcome, error) {
	template := live.Shop.Currency.RemoveCommand
	refused := &shop.Denial{Message: live.Shop.Texts.CannotAfford}
	if order.Side == model.Sell {
		template, refused.Message = live.Shop.Currency.AddCommand, live.Shop.Texts.CannotSell
	}
	command, err := gamecurrency.Command(template, order.Player.Key, decision.Price.Total)
	if err != nil {
		return Outcome{}, err
	}
	say := func(denial *shop.Denial) string {
		decision.Denial = denial
		return wording.Message(live.Shop, decision).Pack()
	}
	p := live.Reserve(decision, order.Player.Key)
	tx.stamp(&p.Trade, order.caller)
	p.Command, p.Request, p.Fingerprint = command, order.request.Key, order.request.Fingerprint
	p.NextAttemptAt, p.Language = tx.Now.Add(retryDelay(0)), order.Language.String()
	p.IfSettled, p.IfRefused, p.WhilePending = say(nil), say(refused), say(&shop.Denial{Message: live.Shop.Texts.TradePending})
	tx.take(&p.Trade)
	for asset, amount := range shop.RoomToKeep(decision.Product, &p.Trade) {
		tx.KeepRoom(p.Player, asset, amount)
	}
	tx.pending = append(tx.pending, p)
	tx.auditTrade(order.caller, &p.Trade)
	return Outcome{Trade: &p.Trade}, nil
}

// transfer is steps 4 and 5. It then reads the answer from the order's idempotency key,
// because another server or an operator may have concluded the trade.
func (s *Service) transfer(ctx context.Context, order *queuedOrder, p *model.PendingTrade) (Outcome, error) {
	if err := s.attempt(context.WithoutCancel(ctx), p); err != nil {
		return Outcome{}, err
	}
	return db.Query(ctx, s.database, func(session *db.Session) (Outcome, error) {
		outcome, found, err := idempotency.Replay[Outcome](idempotency.NewReceipts(session), order.request)
		switch {
		case err != nil:
			return Outcome{}, err
		case !found && p.Side == model.Sell:
			return Outcome{}, pendingRefusal(p, shop.CodeCannotSell, p.IfRefused)
		case !found:
			return Outcome{}, pendingRefusal(p, shop.CodeInsufficientFunds, p.IfRefused)
		case outcome.Trade.Status == model.TradePending:
			return Outcome{}, pendingRefusal(p, shop.CodeTradePending, p.WhilePending)
		}
		outcome.Replayed = order.result.outcome.Replayed
		return withNumber(session, outcome)
	})
}

func pendingRefusal(p *model.PendingTrade, code, message string) error {
	refusal := shop.NewTradeRefusal(code, richtext.Unpack(message))
	refusal.CurrentTotal = &p.Total
	return refusal
}

// retryDelay is the wait before the server tries a pending trade by itself. Even the
// shortest wait is longer than a call to the game, so two servers seldom ask at once.
func retryDelay(failures int) time.Duration {
	return min(2*gamebank.DefaultTimeout<<min(failures, 8), 5*time.Minute)
}

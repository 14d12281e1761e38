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
	"github.com/lorekeep/lorekeep/model"
)

// A trade whose money the game holds takes the same path as any other, in steps
// with no transaction open between them:
//
//  1. It is judged without funds, and stops at balanceNeeded.
//  2. The game is asked for the balance.
//  3. It is judged again, and stored as pending with what it reserves.
//  4. The game is asked to move the money, under the trade's key.
//  5. The answer settles or releases it; see pending.go.
//
// Nothing is stored before step 3. From then on 4 and 5 are repeated until they succeed.

// balanceNeeded interrupts an order that nothing but its player's funds could still refuse.
type balanceNeeded struct{ shop *shop.Shop }

func (balanceNeeded) Error() string { return "the game's balance is needed" }

// gameReport is what step 2 found.
type gameReport struct {
	// balance is nil for a seller whose balance is unreadable, which a sale can do without.
	balance *model.Money
	usable  bool
}

// maxPasses allows for steps 1 and 3, twice: a replay may find its trade just released.
const maxPasses = 4

// carryOut takes a ticket through its queue, and through the game if that holds the money.
func (s *Service) carryOut(ctx context.Context, t *ticket) (Outcome, error) {
	for range maxPasses {
		if err := s.queues.await(ctx, t); err != nil {
			return Outcome{}, err
		}
		if needed, asked := errors.AsType[balanceNeeded](t.err); asked {
			if err := s.askBalance(ctx, t, needed.shop); err != nil {
				return Outcome{}, err
			}
			continue
		}
		if t.err != nil || t.outcome.Trade.Status != model.TradePending {
			return t.outcome, t.err
		}
		pending, err := s.findPending(ctx, t.Player.World, t.outcome.Trade.Key)
		if err != nil {
			return Outcome{}, err
		}
		if pending != nil {
			if err := s.attempt(context.WithoutCancel(ctx), pending); err != nil {
				return Outcome{}, err
			}
			return s.answerPending(ctx, t, pending)
		}
	}
	return Outcome{}, model.Errorf(model.Unavailable, "the trade kept changing; send it again with the same idempotency key")
}

func (s *Service) askBalance(ctx context.Context, t *ticket, in *shop.Shop) error {
	balance, err := s.bank.Balance(ctx, t.Player, in)
	switch {
	case err == nil:
		t.game = &gameReport{&balance, true}
	case isRefusal(err), model.CodeOf(err) == model.Unavailable:
		return err
	default:
		// A sale asks too, so that goods are not taken for a game that is known to be down.
		t.game = &gameReport{usable: t.Side == model.Sell && errors.Is(err, gamebank.ErrUnreadable)}
		s.log.WarnContext(ctx, "could not read a balance from the game", "setting", t.Player.Setting, "shop", in.Key, "error", err)
	}
	return nil
}

// customerOf returns a ticket's locked player, with the balance that the game reported.
func (b *books) customerOf(t *ticket) *shop.Customer {
	customer := *b.customers[t.Player.Key]
	if t.game != nil {
		customer.ExternalBalance = t.game.balance
	}
	return &customer
}

// needsGame reports whether a decision moves money that the game holds.
func needsGame(market *shop.LiveState, decision shop.Decision) bool {
	return decision.Denial == nil && decision.Price != nil && decision.Price.Total > 0 && market.Shop.Currency.External()
}

// reserve enters a trade as pending. A buy holds stock and a sale gives up its
// goods. Both keep room, for the goods that may come or come back.
func (b *books) reserve(t *ticket, market *shop.LiveState, decision shop.Decision, wording shop.Wording) (Outcome, error) {
	if t.game == nil {
		return Outcome{}, balanceNeeded{market.Shop}
	}
	template := market.Shop.Currency.RemoveCommand
	refused := &shop.Denial{Message: market.Shop.Texts.CannotAfford}
	if t.Side == model.Sell {
		template, refused.Message = market.Shop.Currency.AddCommand, market.Shop.Texts.CannotSell
	}
	command, err := gamecurrency.Command(template, t.Player.Key, decision.Price.Total)
	if err != nil {
		return Outcome{}, err
	}
	say := func(denial *shop.Denial) string {
		decision.Denial = denial
		return wording.Message(market.Shop, decision).Pack()
	}
	p := market.Reserve(decision, t.Player.Key)
	p.Key, p.World, p.Revision = model.NewTimeKey(b.at), b.world, b.release.Revision.Hash
	p.Command, p.Request, p.Fingerprint, p.NextAttemptAt = command, t.request.Key, t.request.Fingerprint, b.at.Add(retryDelay(0))
	p.IfSettled, p.IfRefused, p.WhilePending = say(nil), say(refused), say(&shop.Denial{Message: market.Shop.Texts.TradePending})
	if p.Side == model.Sell {
		b.post(model.LedgerEntry{Player: p.Player, Cause: model.CauseTrade, Trade: p.Key}, shop.Postings(&p.Trade)...)
	}
	b.keepRoom(p, int64(p.Quantity))
	b.pending = append(b.pending, p)
	b.noteTrade(t.caller, &p.Trade)
	return Outcome{Trade: &p.Trade}, nil
}

// keepRoom sets the units of a trade's goods that its player's inventory keeps room for.
func (b *books) keepRoom(p *model.PendingTrade, units int64) {
	customer, asset := b.customers[p.Player], model.ItemAsset(p.Item)
	customer.Incoming[p.Item] = units
	if units == 0 {
		delete(customer.Incoming, p.Item)
	}
	b.hold(p.Player, asset, customer.Holdings[asset])
}

// answerPending tells an order what has become of its trade. It asks the
// receipt, because another server or an operator may have concluded it.
func (s *Service) answerPending(ctx context.Context, t *ticket, p *model.PendingTrade) (Outcome, error) {
	receipts, err := db.Query(ctx, s.database, func(tx *db.Session) (map[model.RetryKey]model.Receipt, error) {
		return tx.Receipts().Find(p.Request)
	})
	if err != nil {
		return Outcome{}, err
	}
	stored, found := receipts[p.Request]
	if !found {
		code := shop.CodeInsufficientFunds
		if p.Side == model.Sell {
			code = shop.CodeCannotSell
		}
		return Outcome{}, pendingRefusal(p, code, p.IfRefused)
	}
	outcome, err := replay(t.request, stored)
	if err == nil && outcome.Trade.Status == model.TradePending {
		return Outcome{}, pendingRefusal(p, shop.CodeTradePending, p.WhilePending)
	}
	outcome.Replayed = t.outcome.Replayed
	return outcome, err
}

func pendingRefusal(p *model.PendingTrade, code, message string) error {
	refusal := shop.NewTradeRefusal(code, richtext.Unpack(message))
	refusal.CurrentTotal = &p.Total
	return refusal
}

// retryDelay is the wait before the server tries a pending trade by itself. The
// shortest outlasts a call, so two servers seldom ask at once.
func retryDelay(failures int) time.Duration {
	return min(2*gamebank.DefaultTimeout<<min(failures, 8), 5*time.Minute)
}

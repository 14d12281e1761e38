package trading

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/lorekeep/lorekeep/db"
	"github.com/lorekeep/lorekeep/internal/rules/economy/shop"
	"github.com/lorekeep/lorekeep/internal/service/economy/ledger"
	"github.com/lorekeep/lorekeep/internal/service/platform/events"
	"github.com/lorekeep/lorekeep/model"
)

// errNeedsExclusive ends a transaction that cannot go on while it shares its shops. It never leaves transact.
var errNeedsExclusive = errors.New("the transaction must run again with its shops to itself")

// shopTx is a transaction of the ledger that also holds locked shops. Changes stay in memory until flush.
type shopTx struct {
	*ledger.Tx
	service *Service
	// shops holds those of the scope's shops that the release has.
	shops map[string]*shop.LiveState

	recorders      []Recorder
	storedCounters map[db.ShopCounterKey]shop.Counter
	changedStates  map[string]*shop.State
	trades         []*model.Trade
	reversed       []*model.Trade
	pending        []*model.PendingTrade
}

// transact makes one change in a transaction of its own. An error, a refusal included, undoes the whole change.
func transact[T any](ctx context.Context, s *Service, scope scope, change func(*shopTx) (T, error)) (T, error) {
	result, err := transactOnce(ctx, s, scope.withDistinctKeys(), change)
	if errors.Is(err, errNeedsExclusive) {
		return transact(ctx, s, scope.madeExclusive(), change)
	}
	return result, err
}

func transactOnce[T any](ctx context.Context, s *Service, scope scope, change func(*shopTx) (T, error)) (T, error) {
	return db.Transact(ctx, s.database, func(session *db.Session) (result T, err error) {
		tx, err := s.begin(session, scope)
		if err != nil {
			return result, err
		}
		if result, err = change(tx); err != nil {
			return result, err
		}
		return result, tx.flush(ctx)
	})
}

// begin locks and loads a scope in one round trip, and applies the resets that are due in its shops.
func (s *Service) begin(session *db.Session, scope scope) (tx *shopTx, err error) {
	tx = &shopTx{
		service: s, shops: map[string]*shop.LiveState{},
		storedCounters: map[db.ShopCounterKey]shop.Counter{}, changedStates: map[string]*shop.State{},
	}
	var states db.Queued[map[string]*shop.State]
	var counters db.Queued[[]db.ShopCounter]
	scope.BeforePlayers = func() {
		session.Shops().Lock(scope.World, scope.shops, scope.exclusive())
		session.Players().LockOwners(scope.World, scope.owners...)
	}
	scope.AfterPlayers = func() {
		if len(scope.Players) > 0 {
			for _, prepare := range s.recorders {
				tx.recorders = append(tx.recorders, prepare(session, scope.World, scope.Players))
			}
		}
		states = session.Shops().States(scope.World, scope.shops)
		session.Counters().LockShared(scope.World, scope.countersToLock())
		counters = session.Counters().Find(scope.World, scope.counters)
	}
	if tx.Tx, err = s.ledger.Begin(session, scope.Scope); err != nil {
		return nil, err
	}
	if !scope.fits(tx.Release.Revision.Hash) {
		return nil, errNeedsExclusive
	}
	if err := tx.setShops(scope, states); err != nil {
		return nil, err
	}
	if len(tx.changedStates) > 0 && !scope.exclusive() {
		return nil, errNeedsExclusive
	}
	return tx, tx.setCounters(counters)
}

func (tx *shopTx) setShops(scope scope, queued db.Queued[map[string]*shop.State]) error {
	states, err := queued.Get()
	if err != nil {
		return err
	}
	for _, key := range scope.shops {
		definition, state := shop.Of(tx.Snapshot).Shop(key), states[key]
		if definition == nil && scope.fallback == nil {
			continue
		}
		if state == nil {
			return fmt.Errorf("shop %q was released without a state", key)
		}
		tx.shops[key] = tx.service.liveShop(cmp.Or(definition, scope.fallback), state, tx.Now)
		if definition != nil && state.Advance(definition, tx.Now, tx.service.config.TimeZone) {
			tx.changedStates[key] = state
		}
	}
	return nil
}

func (tx *shopTx) setCounters(queued db.Queued[[]db.ShopCounter]) error {
	counters, err := queued.Get()
	for _, counter := range counters {
		if live := tx.shops[counter.Shop]; live != nil {
			live.Counters[counter.CounterKey], tx.storedCounters[counter.ShopCounterKey] = counter.Counter, counter.Counter
		}
	}
	return err
}

func (s *Service) liveShop(definition *shop.Shop, state *shop.State, now time.Time) *shop.LiveState {
	return &shop.LiveState{Shop: definition, State: state, Counters: map[shop.CounterKey]shop.Counter{}, Now: now, MaxUnits: s.config.MaxUnits}
}

// findShop returns a locked shop, or refuses a key that the release lacks.
func (tx *shopTx) findShop(key string) (*shop.LiveState, error) {
	if live := tx.shops[key]; live != nil {
		return live, nil
	}
	return nil, ledger.UnknownShop(shop.Of(tx.Snapshot), key).At("shop")
}

// flush queues what changed, with one statement per table, and announces it once the transaction commits.
func (tx *shopTx) flush(ctx context.Context) error {
	if err := tx.Flush(); err != nil {
		return err
	}
	if err := tx.Session.Shops().SaveStates(tx.World, tx.changedStates); err != nil {
		return err
	}
	own, addedToShared := tx.changedCounters()
	tx.Session.Counters().SaveOwn(tx.World, own)
	tx.Session.PendingTrades().Add(tx.pending)
	// From here on the transaction holds the counters that number its shops' trades, so as little as possible follows.
	tx.Session.Counters().AddToShared(tx.World, addedToShared)
	tx.Session.Trades().Add(tx.trades)
	tx.Announce(tx.topics(slices.Concat(own, addedToShared))...)
	return tx.runRecorders(ctx)
}

// changedCounters returns the players' own counters that have changed, and what has been added to those that they share.
func (tx *shopTx) changedCounters() (own, addedToShared []db.ShopCounter) {
	for shopKey, live := range tx.shops {
		for counterKey, counter := range live.Counters {
			key := db.ShopCounterKey{Shop: shopKey, CounterKey: counterKey}
			switch stored := tx.storedCounters[key]; {
			case counter == stored:
			case key.Player == "":
				addedToShared = append(addedToShared, db.ShopCounter{ShopCounterKey: key, Counter: counter.Since(stored)})
			default:
				own = append(own, db.ShopCounter{ShopCounterKey: key, Counter: counter})
			}
		}
	}
	return own, addedToShared
}

func (tx *shopTx) runRecorders(ctx context.Context) error {
	trades := slices.Concat(tx.trades, tx.reversed)
	if len(trades) == 0 {
		return nil
	}
	for _, recorder := range tx.recorders {
		if err := recorder(ctx, tx.Session, tx.Snapshot, trades); err != nil {
			return err
		}
	}
	return nil
}

func (tx *shopTx) topics(counters []db.ShopCounter) (topics []events.Topic) {
	shops := slices.Collect(maps.Keys(tx.changedStates))
	for _, counter := range counters {
		shops = append(shops, counter.Shop)
	}
	for _, key := range distinct(shops) {
		topics = append(topics, ShopTopic(tx.World, key))
	}
	if len(tx.trades) > 0 {
		topics = append(topics, tradesTopic(tx.World))
	}
	return topics
}

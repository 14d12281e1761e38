package trading

import (
	"cmp"
	"context"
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

// scope is what a transaction locks and loads: the ledger's scope, and shops. Its lists may hold repeats.
type scope struct {
	ledger.Scope
	shops    []string
	counters []db.ShopCounterKey
	// orders, if any, are all that the transaction will do, so only the holdings involved in them are loaded.
	orders []Order
	// fallback is used in place of its shop if a release has removed that, so that a pending trade can end, or a trade be reversed.
	fallback *shop.Shop
}

func shopScope(world model.World, shops ...string) scope {
	return scope{Scope: ledger.Scope{World: world}, shops: shops}
}

// addTrade adds all that a player's trade of one product touches.
func (s *scope) addTrade(player model.Player, shopKey, product string) {
	s.World, s.Players, s.shops = player.World, append(s.Players, player.Key), append(s.shops, shopKey)
	for _, key := range shop.CounterKeys(product, player.Key) {
		s.counters = append(s.counters, db.ShopCounterKey{Shop: shopKey, CounterKey: key})
	}
}

// shopTx is a transaction of the ledger that also holds locked shops. Changes stay in memory until flush.
type shopTx struct {
	*ledger.Tx
	service *Service
	// shops holds those of the scope's shops that the release has.
	shops map[string]*shop.LiveState

	storedCounters map[db.ShopCounterKey]shop.Counter
	changedStates  map[string]*shop.State
	trades         []*model.Trade
	reversed       []*model.Trade
	pending        []*model.PendingTrade
}

// transact makes one change in a transaction of its own. An error, a refusal included, undoes the whole change.
func transact[T any](ctx context.Context, s *Service, scope scope, change func(*shopTx) (T, error)) (T, error) {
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

// begin locks and loads a scope, and applies the resets that are due in its shops.
func (s *Service) begin(session *db.Session, scope scope) (tx *shopTx, err error) {
	var shops []string
	var states map[string]*shop.State
	scope.LockShared = func(locked *ledger.Tx) (err error) {
		removed := func(key string) bool { return shop.Of(locked.Snapshot).Shop(key) == nil && scope.fallback == nil }
		shops = slices.DeleteFunc(distinct(scope.shops), removed)
		states, err = session.Shops().Lock(scope.World, shops)
		return err
	}
	tx = &shopTx{
		service: s, shops: map[string]*shop.LiveState{},
		storedCounters: map[db.ShopCounterKey]shop.Counter{}, changedStates: map[string]*shop.State{},
	}
	if tx.Tx, err = s.ledger.Begin(session, scope.Scope); err != nil {
		return nil, err
	}
	for _, key := range shops {
		definition, state := shop.Of(tx.Snapshot).Shop(key), states[key]
		if state == nil {
			return nil, fmt.Errorf("shop %q was released without a state", key)
		}
		tx.shops[key] = s.liveShop(cmp.Or(definition, scope.fallback), state, tx.Now)
		if definition == nil {
			continue
		}
		if changed := state.Advance(definition, tx.Now, s.config.TimeZone); changed {
			tx.changedStates[key] = state
		}
	}
	if err := tx.loadCounters(scope.counters); err != nil {
		return nil, err
	}
	return tx, tx.loadHoldings(scope.orders)
}

func (s *Service) liveShop(definition *shop.Shop, state *shop.State, now time.Time) *shop.LiveState {
	return &shop.LiveState{Shop: definition, State: state, Counters: map[shop.CounterKey]shop.Counter{}, Now: now, MaxUnits: s.config.MaxUnits}
}

func distinct[T comparable](values []T) []T {
	seen := make(map[T]bool, len(values))
	return slices.DeleteFunc(slices.Clone(values), func(value T) bool {
		repeat := seen[value]
		seen[value] = true
		return repeat
	})
}

func (tx *shopTx) loadCounters(keys []db.ShopCounterKey) error {
	keys = slices.DeleteFunc(distinct(keys), func(key db.ShopCounterKey) bool { return tx.shops[key.Shop] == nil })
	counters, err := tx.Session.Shops().Counters(tx.World, keys)
	for _, counter := range counters {
		tx.shops[counter.Shop].Counters[counter.CounterKey] = counter.Counter
		tx.storedCounters[counter.ShopCounterKey] = counter.Counter
	}
	return err
}

// loadHoldings loads the holdings involved in the orders, or all holdings if those cannot be listed.
func (tx *shopTx) loadHoldings(orders []Order) error {
	if len(orders) == 0 {
		return tx.LoadAll()
	}
	var involved []db.PlayerAsset
	for _, order := range orders {
		live, product, refusal := tx.findProduct(order)
		if refusal != nil {
			continue
		}
		assets, listed := live.AssetsInvolved(product)
		if !listed {
			return tx.LoadAll()
		}
		for _, asset := range assets {
			involved = append(involved, db.PlayerAsset{Player: order.Player.Key, Asset: asset})
		}
	}
	return tx.Load(involved)
}

// findShop returns a locked shop, or refuses a key that the release lacks.
func (tx *shopTx) findShop(key string) (*shop.LiveState, error) {
	if live := tx.shops[key]; live != nil {
		return live, nil
	}
	return nil, ledger.UnknownShop(shop.Of(tx.Snapshot), key).At("shop")
}

// flush writes what changed, with one statement per table, and announces it once the transaction commits.
func (tx *shopTx) flush(ctx context.Context) error {
	counters := tx.changedCounters()
	for _, write := range []func() error{
		func() error { return tx.Session.Shops().SaveStates(tx.World, tx.changedStates) },
		func() error { return tx.Session.Shops().SaveCounters(tx.World, counters) },
		func() error { return tx.Session.Trades().Add(tx.trades) },
		func() error { return tx.Session.PendingTrades().Add(tx.pending) },
		tx.Flush,
		func() error { return tx.runRecorders(ctx) },
	} {
		if err := write(); err != nil {
			return err
		}
	}
	tx.Announce(tx.topics(counters)...)
	return nil
}

func (tx *shopTx) changedCounters() []db.ShopCounter {
	var changed []db.ShopCounter
	for shopKey, live := range tx.shops {
		for key, counter := range live.Counters {
			if key := (db.ShopCounterKey{Shop: shopKey, CounterKey: key}); counter != tx.storedCounters[key] {
				changed = append(changed, db.ShopCounter{ShopCounterKey: key, Counter: counter})
			}
		}
	}
	return changed
}

func (tx *shopTx) runRecorders(ctx context.Context) error {
	trades := slices.Concat(tx.trades, tx.reversed)
	if len(trades) == 0 {
		return nil
	}
	for _, recorder := range tx.service.recorders {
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

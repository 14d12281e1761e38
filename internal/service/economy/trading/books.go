package trading

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/lorekeep/lorekeep/db"
	"github.com/lorekeep/lorekeep/internal/rules/content/content"
	"github.com/lorekeep/lorekeep/internal/rules/economy/shop"
	"github.com/lorekeep/lorekeep/internal/service/access"
	"github.com/lorekeep/lorekeep/internal/service/platform/events"
	"github.com/lorekeep/lorekeep/model"
)

// scope is what a transaction will lock and load. Repeats do no harm.
type scope struct {
	shops    []string
	counters []db.ShopCounterKey
	players  []string
	// orders, if any, are all that the transaction will do, so that only the holdings at stake in them are loaded.
	orders []Order
	// standIn takes the place of its shop if a release has removed that, so that a pending trade can end.
	standIn *shop.Shop
}

// addTrade adds all that a player's trade of one item touches.
func (s *scope) addTrade(shopKey, item, player string) {
	s.shops, s.players = append(s.shops, shopKey), append(s.players, player)
	for _, key := range shop.CounterKeys(item, player) {
		s.counters = append(s.counters, db.ShopCounterKey{Shop: shopKey, CounterKey: key})
	}
}

// books is the locked state of one transaction. It is changed in memory, and
// close writes the changes with one statement per table, however many they are.
type books struct {
	*Service
	tx       *db.Session
	world    model.World
	release  *model.Release
	snapshot *content.Snapshot
	catalog  *shop.Set
	// at is the one instant by which everything in the transaction is judged.
	at time.Time

	// markets lacks the shops that the release lacks.
	markets   map[string]*shop.LiveState
	customers map[string]*shop.Customer
	// newcomers are the players whom locking created.
	newcomers []string

	storedCounters  map[db.ShopCounterKey]shop.Counter
	changedStates   map[string]*shop.State
	changedHoldings map[db.PlayerAsset]bool
	trades          []*model.Trade
	reversed        []*model.Trade
	pending         []*model.PendingTrade
	ledger          []model.LedgerEntry
	audit           []model.AuditEntry
}

// open locks the world, the shops and the players, in that order, and loads
// them. The release and the clock are read under the locks, so no server sells
// at a withdrawn price.
func (s *Service) open(tx *db.Session, world model.World, scope scope) (*books, error) {
	release, snapshot, err := s.publishing.LockRelease(tx, world)
	if err != nil {
		return nil, err
	}
	b := &books{
		Service: s, tx: tx, world: world, release: release, snapshot: snapshot, catalog: shop.Of(snapshot),
		markets: map[string]*shop.LiveState{}, storedCounters: map[db.ShopCounterKey]shop.Counter{},
		changedStates: map[string]*shop.State{}, changedHoldings: map[db.PlayerAsset]bool{},
	}
	shops := slices.DeleteFunc(distinct(scope.shops), func(key string) bool { return b.catalog.Shop(key) == nil && scope.standIn == nil })
	states, err := tx.Shops().Lock(world, shops)
	if err != nil {
		return nil, err
	}
	if b.newcomers, err = tx.Players().LockAndListNew(world, scope.players...); err != nil {
		return nil, err
	}
	b.at = s.now()
	for _, key := range shops {
		if states[key] == nil {
			return nil, fmt.Errorf("shop %q was released without a state", key)
		}
		definition := b.catalog.Shop(key)
		b.markets[key] = s.newMarket(cmp.Or(definition, scope.standIn), states[key], b.at)
		if definition != nil && states[key].Advance(definition, b.at, s.config.TimeZone) {
			b.changedStates[key] = states[key]
		}
	}
	return b, b.load(scope)
}

func (s *Service) newMarket(definition *shop.Shop, state *shop.State, now time.Time) *shop.LiveState {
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

func (b *books) load(scope scope) error {
	keys := slices.DeleteFunc(distinct(scope.counters), func(key db.ShopCounterKey) bool { return b.markets[key.Shop] == nil })
	counters, err := b.tx.Shops().Counters(b.world, keys)
	if err != nil {
		return err
	}
	for _, counter := range counters {
		b.markets[counter.Shop].Counters[counter.CounterKey] = counter.Counter
		b.storedCounters[counter.ShopCounterKey] = counter.Counter
	}
	if atStake, listed := b.assetsAtStake(scope.orders); listed {
		b.customers, err = b.tx.Holdings().Among(b.world, scope.players, atStake)
	} else {
		b.customers, err = b.tx.Holdings().Of(b.world, scope.players...)
	}
	return err
}

// assetsAtStake returns false if any of the players' holdings might matter.
func (b *books) assetsAtStake(orders []Order) (atStake []db.PlayerAsset, listed bool) {
	for _, order := range orders {
		market, item, refusal := b.offer(order)
		if refusal != nil {
			continue
		}
		assets, listed := market.AssetsInvolved(item)
		if !listed {
			return nil, false
		}
		for _, asset := range assets {
			atStake = append(atStake, db.PlayerAsset{Player: order.Player.Key, Asset: asset})
		}
	}
	return atStake, len(orders) > 0
}

// market returns a locked shop, or refuses a key that the release lacks.
func (b *books) market(key string) (*shop.LiveState, error) {
	if market := b.markets[key]; market != nil {
		return market, nil
	}
	return nil, unknownShop(b.catalog, key)
}

func unknownShop(catalog *shop.Set, key string) *model.Refusal {
	return model.Refusef(model.CodeNotFound, "there is no shop %.128q%s", key, catalog.SuggestShop(key)).At("shop")
}

// hold sets one of a locked player's holdings. Wallets and items go through post.
func (b *books) hold(player string, asset model.Asset, amount int64) {
	b.customers[player].Holdings[asset] = amount
	b.changedHoldings[db.PlayerAsset{Player: player, Asset: asset}] = true
}

// post is the only way in which a wallet or an inventory changes, so that the
// ledger always adds up. The entry gives the player and the cause, and the
// postings must be covered.
func (b *books) post(entry model.LedgerEntry, postings ...model.Posting) {
	for _, posting := range postings {
		entry.Key, entry.World, entry.CreatedAt = model.NewTimeKey(b.at), b.world, b.at
		entry.Posting, entry.Balance = posting, b.customers[entry.Player].Holdings[posting.Asset]+posting.Delta
		b.hold(entry.Player, posting.Asset, entry.Balance)
		b.ledger = append(b.ledger, entry)
	}
}

// enter books a trade that a locked shop has applied.
func (b *books) enter(trade *model.Trade) {
	trade.Key, trade.World, trade.Revision = model.NewTimeKey(b.at), b.world, b.release.Revision.Hash
	trade.Number = b.markets[trade.Shop].NextNumber()
	b.post(model.LedgerEntry{Player: trade.Player, Cause: model.CauseTrade, Trade: trade.Key}, shop.Postings(trade)...)
	b.trades = append(b.trades, trade)
}

// note adds an audit entry, if the caller holds a key.
func (b *books) note(caller access.Caller, action, reason, format string, args ...any) {
	b.noteOn("", caller, action, reason, format, args...)
}

// noteOn is note for an entry that names a player.
func (b *books) noteOn(player string, caller access.Caller, action, reason, format string, args ...any) {
	if caller.Key != nil {
		b.audit = append(b.audit, model.AuditEntry{
			At: b.at, Actor: caller.Actor(), Action: action, World: b.world, Player: player, Reason: reason, Summary: fmt.Sprintf(format, args...),
		})
	}
}

// close writes what changed, and announces it once the transaction commits.
func (b *books) close(ctx context.Context) error {
	counters, holdings := b.changedCounters(), slices.Collect(maps.Keys(b.changedHoldings))
	for _, write := range []func() error{
		func() error { return b.tx.Shops().SaveStates(b.world, b.changedStates) },
		func() error { return b.tx.Shops().SaveCounters(b.world, counters) },
		func() error { return b.tx.Holdings().Save(b.world, b.customers, holdings) },
		func() error { return b.tx.Trades().Add(b.trades) },
		func() error { return b.tx.PendingTrades().Add(b.pending) },
		func() error { return b.tx.Trades().Post(b.ledger) },
		func() error { return b.tx.Audit().Append(b.audit...) },
		func() error { return b.record(ctx) },
	} {
		if err := write(); err != nil {
			return err
		}
	}
	topics := b.topics(counters, holdings)
	b.tx.AfterCommit(func() { b.bus.Publish(topics...) })
	return nil
}

func (b *books) changedCounters() []db.ShopCounter {
	var changed []db.ShopCounter
	for shopKey, market := range b.markets {
		for key, counter := range market.Counters {
			if key := (db.ShopCounterKey{Shop: shopKey, CounterKey: key}); counter != b.storedCounters[key] {
				changed = append(changed, db.ShopCounter{ShopCounterKey: key, Counter: counter})
			}
		}
	}
	return changed
}

func (b *books) record(ctx context.Context) error {
	trades := slices.Concat(b.trades, b.reversed)
	if len(trades) == 0 {
		return nil
	}
	for _, recorder := range b.recorders {
		if err := recorder(ctx, b.tx, b.snapshot, trades); err != nil {
			return err
		}
	}
	return nil
}

func (b *books) topics(counters []db.ShopCounter, holdings []db.PlayerAsset) []events.Topic {
	shops, players := slices.Collect(maps.Keys(b.changedStates)), []string{}
	for _, counter := range counters {
		shops = append(shops, counter.Shop)
	}
	for _, holding := range holdings {
		players = append(players, holding.Player)
	}
	var topics []events.Topic
	for _, key := range distinct(shops) {
		topics = append(topics, ShopTopic(b.world, key))
	}
	for _, key := range distinct(players) {
		topics = append(topics, PlayerTopic(model.Player{World: b.world, Key: key}))
	}
	if len(b.trades) > 0 {
		topics = append(topics, tradesTopic(b.world))
	}
	return topics
}

// transact runs one change on freshly opened books. An error, a refusal included, undoes all of it.
func transact[T any](ctx context.Context, s *Service, world model.World, scope scope, change func(*books) (T, error)) (T, error) {
	return db.Transact(ctx, s.database, func(tx *db.Session) (result T, err error) {
		b, err := s.open(tx, world, scope)
		if err != nil {
			return result, err
		}
		if result, err = change(b); err != nil {
			return result, err
		}
		return result, b.close(ctx)
	})
}

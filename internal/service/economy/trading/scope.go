package trading

import (
	"context"
	"slices"

	"github.com/lorekeep/lorekeep/db"
	"github.com/lorekeep/lorekeep/internal/rules/economy/shop"
	"github.com/lorekeep/lorekeep/internal/service/economy/ledger"
	"github.com/lorekeep/lorekeep/model"
)

// dependencies is the state that decides a trade of one product, apart from its shop's state and its player's own counters.
// It is worked out before the transaction begins, so that every lock and read can be sent at once.
type dependencies struct {
	// revision is the one that they were worked out from, or "" if this server knows of no release.
	revision string
	// sharedCounters is empty for a trade that waits for no other player.
	sharedCounters []db.ShopCounterKey
	// assets are the holdings involved, unless allAssets is set.
	assets    []model.Asset
	allAssets bool
}

// dependenciesOf uses the newest release that this server knows. A product that the release lacks depends on nothing.
func (s *Service) dependenciesOf(ctx context.Context, world model.World, shopKey, productKey string) (dependencies, error) {
	release := s.publishing.Channels(s.publishing.Pin(ctx)).Of(world)
	if release == nil {
		return dependencies{}, nil
	}
	snapshot, err := s.publishing.WholeSnapshot(ctx, release.Revision)
	if err != nil {
		return dependencies{}, err
	}
	found, definition := dependencies{revision: release.Revision.Hash}, shop.Of(snapshot).Shop(shopKey)
	if definition == nil {
		return found, nil
	}
	product := definition.Product(productKey)
	if product == nil {
		return found, nil
	}
	for _, key := range definition.SharedCountersInvolved(product) {
		found.sharedCounters = append(found.sharedCounters, db.ShopCounterKey{Shop: shopKey, CounterKey: key})
	}
	assets, listed := definition.AssetsInvolved(product)
	found.assets, found.allAssets = assets, !listed
	return found, nil
}

// scope is what a transaction locks and loads: the ledger's scope, and shops. Its lists may hold repeats.
type scope struct {
	ledger.Scope
	shops    []string
	counters []db.ShopCounterKey
	// dependencies, if any, are those of every trade that the transaction will make. It then holds its shops together with
	// other transactions, and locks only the shared counters that they name. With none it has its shops to itself.
	dependencies []dependencies
	// owners are the players whose private stock the transaction changes, if it has no Players.
	owners []string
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

// batchScope returns the scope of some orders of one world.
func batchScope(batch []*queuedOrder) scope {
	var touched scope
	holdings, allAssets := []db.PlayerAsset{}, false
	for _, order := range batch {
		touched.addTrade(order.Player, order.Shop, order.Item)
		touched.Keys, touched.dependencies = append(touched.Keys, order.request.Key), append(touched.dependencies, order.dependencies)
		allAssets = allAssets || order.dependencies.allAssets
		for _, asset := range order.dependencies.assets {
			holdings = append(holdings, db.PlayerAsset{Player: order.Player.Key, Asset: asset})
		}
	}
	if !allAssets {
		touched.Holdings = holdings
	}
	touched.Players, touched.SkipBusy = distinct(touched.Players), !batch[0].waitsForPlayer()
	return touched
}

// exclusive reports whether the transaction has its shops to itself.
func (s scope) exclusive() bool { return len(s.dependencies) == 0 }

// madeExclusive returns a scope that is right under any release.
func (s scope) madeExclusive() scope {
	s.dependencies, s.Holdings = nil, nil
	return s
}

// fits reports whether the scope is right under a revision.
func (s scope) fits(revision string) bool {
	return !slices.ContainsFunc(s.dependencies, func(d dependencies) bool { return d.revision != revision })
}

func (s scope) countersToLock() (keys []db.ShopCounterKey) {
	for _, trade := range s.dependencies {
		keys = append(keys, trade.sharedCounters...)
	}
	return distinct(keys)
}

// withDistinctKeys drops repeats, and the keys that no shop or product can have, which a database might not take.
func (s scope) withDistinctKeys() scope {
	s.shops = slices.DeleteFunc(distinct(s.shops), func(key string) bool { return !shop.ValidKey(key) })
	s.counters = slices.DeleteFunc(distinct(s.counters), func(key db.ShopCounterKey) bool {
		return !shop.ValidKey(key.Shop) || (key.Item != "" && !shop.ValidKey(key.Item))
	})
	return s
}

func distinct[T comparable](values []T) []T {
	seen := make(map[T]bool, len(values))
	return slices.DeleteFunc(slices.Clone(values), func(value T) bool {
		repeat := seen[value]
		seen[value] = true
		return repeat
	})
}

package trading

import (
	"cmp"
	"context"
	"slices"
	"sync"

	"github.com/lorekeep/lorekeep/db"
	"github.com/lorekeep/lorekeep/internal/rules/content/content"
	"github.com/lorekeep/lorekeep/internal/rules/economy/shop"
	"github.com/lorekeep/lorekeep/model"
)

// shopsRead is the state behind the storefronts of one or more players. Its maps are never changed.
type shopsRead struct {
	// live is by shop, and has the counters of all the players.
	live      map[string]*shop.LiveState
	customers map[string]*shop.Customer
	// counters has the number of each player's counters, and under "" that of the shared ones.
	counters map[string]int
	// itemStates is set if several readers share the read, and the shop's stock is the same for them all.
	itemStates *itemStates
}

// itemStates holds each *shop.ItemState that one of the readers has worked out.
type itemStates struct{ byProduct sync.Map }

// rowsFor returns how many states and counters were read for one of the players, or for "".
func (r *shopsRead) rowsFor(player string) int {
	rows := len(r.live) + r.counters[""]
	if player != "" {
		rows += r.counters[player]
	}
	return rows
}

// shownShop is equal for the readers who can share a read.
type shownShop struct {
	world    model.World
	snapshot *content.Snapshot
	shop     *shop.Shop
}

// readShops reads for one player, who may be "". Those who ask for the same single shop at about the same time share a read.
// It begins after each of them has asked, so it has every trade that was answered before.
func (s *Service) readShops(
	ctx context.Context, world model.World, shown *content.Snapshot, shops []*shop.Shop, player string,
) (*shopsRead, error) {
	read := func(players []string) (*shopsRead, error) {
		players = slices.DeleteFunc(distinct(players), func(key string) bool { return key == "" })
		return db.Query(ctx, s.database, func(session *db.Session) (*shopsRead, error) {
			holdings := session.Holdings().Of(world, players...)
			found, err := s.readLiveShops(session, world, shown, shops, players)
			if err == nil {
				found.customers, err = holdings.Get()
			}
			return found, err
		})
	}
	if len(shops) != 1 {
		return read([]string{player})
	}
	return s.storefrontReads.Read(ctx, shownShop{world, shown, shops[0]}, player, func(players []string) (*shopsRead, error) {
		found, err := read(players)
		if err == nil && len(players) > 1 && !shops[0].PerPlayer {
			found.itemStates = &itemStates{}
		}
		return found, err
	})
}

// readLiveShops leaves out the customers.
func (s *Service) readLiveShops(
	session *db.Session, world model.World, shown *content.Snapshot, shops []*shop.Shop, players []string,
) (*shopsRead, error) {
	// The counters are read before the states, so that no counter belongs to a later cycle than its shop's state.
	keys := keysOf(shops)
	counters := []db.Queued[[]db.ShopCounter]{session.Counters().Shared(world, keys), session.Counters().OfPlayers(world, keys, players)}
	states, err := session.Shops().States(world, keys).Get()
	if err != nil {
		return nil, err
	}
	now, read := s.now(), &shopsRead{live: make(map[string]*shop.LiveState, len(shops)), counters: map[string]int{}}
	for _, definition := range shops {
		state := cmp.Or(states[definition.Key], &shop.State{})
		state.Advance(definition, now, s.config.TimeZone)
		read.live[definition.Key] = s.liveShop(definition, state, now)
		read.live[definition.Key].HidesUpcoming = shown.Hides(shop.KindPromotions)
	}
	for _, queued := range counters {
		found, err := queued.Get()
		if err != nil {
			return nil, err
		}
		for _, counter := range found {
			read.live[counter.Shop].Counters[counter.CounterKey] = counter.Counter
			read.counters[counter.Player]++
		}
	}
	return read, nil
}

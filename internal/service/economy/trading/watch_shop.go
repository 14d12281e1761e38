package trading

import (
	"context"
	"reflect"
	"strconv"

	"github.com/lorekeep/lorekeep/db"
	"github.com/lorekeep/lorekeep/internal/rules/economy/shop"
	"github.com/lorekeep/lorekeep/internal/service/access"
	"github.com/lorekeep/lorekeep/internal/service/platform/events"
	"github.com/lorekeep/lorekeep/internal/service/publishing"
	"github.com/lorekeep/lorekeep/model"
)

// WatchStock sends the state of each product on display, and again whenever it changes.
func (s *Service) WatchStock(ctx context.Context, world model.World, shopKey string, named *string) (<-chan *shop.ItemState, error) {
	player, err := Viewer{Player: named}.playerIn(ctx, world)
	if err != nil {
		return nil, err
	}
	return shopFeed[shop.ItemState]{
		Service: s, reads: &s.stockReads, key: func(state *shop.ItemState) string { return state.ItemKey },
		view: func(live *shop.LiveState, player string) (states []*shop.ItemState) {
			for _, product := range live.Products() {
				states = append(states, live.ItemState(world, product, player))
			}
			return states
		},
	}.follow(ctx, world, shopKey, player)
}

// WatchShop sends a shop's status, and again whenever it changes.
func (s *Service) WatchShop(ctx context.Context, world model.World, shopKey string) (<-chan *shop.Status, error) {
	return shopFeed[shop.Status]{
		Service: s, reads: &s.statusReads, key: (*shop.Status).ID,
		view: func(live *shop.LiveState, _ string) []*shop.Status { return []*shop.Status{live.Status(world)} },
	}.follow(ctx, world, shopKey, "")
}

// shopFeed is a kind of subscription to a shop.
type shopFeed[T any] struct {
	*Service
	reads *events.SharedReads[shopView[T]]
	view  func(live *shop.LiveState, player string) []*T
	key   func(*T) string
}

// shopView is the values that one read of a shop gave. A value that has not changed keeps its
// address from the read before, so that each subscriber finds the changes without comparing the rest.
type shopView[T any] struct {
	values []*T
	byKey  map[string]*T
}

// follow sends every value of a shop at first, and then those that are new or differ from the last one
// sent under their key. It sends nothing while the release lacks the shop.
func (f shopFeed[T]) follow(ctx context.Context, world model.World, shopKey, player string) (<-chan *T, error) {
	if definition, err := f.currentShop(ctx, world, shopKey); err != nil {
		return nil, err
	} else if definition == nil {
		return nil, model.Errorf(model.BadUserInput, "setting %.128q has no shop %.128q on channel %.128q", world.Setting, shopKey, world.Channel)
	}
	topics := []events.Topic{ShopTopic(world, shopKey), publishing.Topic}
	readers := map[string]*events.Reader[shopView[T]]{}
	var sent shopView[T]
	return events.Follow(ctx, f.bus, topics, func(ctx context.Context) ([]*T, error) {
		definition, err := f.currentShop(ctx, world, shopKey)
		if err != nil {
			return nil, err
		}
		// All players see the same, unless each has a stock of their own.
		owner := ""
		if definition != nil && definition.PerPlayer {
			owner = player
		}
		if readers[owner] == nil {
			// A key may see promotions that are hidden from players, so the two never share a read.
			reach := strconv.FormatBool(access.From(ctx).ReadsServerOnly(world.Setting))
			readers[owner] = f.reads.Join(ctx, f.bus, events.NewTopic(world.Setting, world.Channel, shopKey, owner, reach), topics)
		}
		latest, err := readers[owner].Read(ctx, func(before shopView[T]) (shopView[T], error) {
			return f.read(ctx, world, shopKey, owner, before)
		})
		if err != nil {
			return nil, err
		}
		changed := f.changes(sent, latest)
		sent = latest
		return changed, nil
	})
}

func (f shopFeed[T]) read(ctx context.Context, world model.World, shopKey, player string, before shopView[T]) (shopView[T], error) {
	snapshot, err := f.currentSnapshot(ctx, world)
	if snapshot == nil {
		return shopView[T]{}, err
	}
	definition := shop.Of(snapshot.Whole()).Shop(shopKey)
	if definition == nil {
		return shopView[T]{}, nil
	}
	read, err := db.Query(ctx, f.database, func(session *db.Session) (*shopsRead, error) {
		return f.readLiveShops(session, world, snapshot, []*shop.Shop{definition}, []string{player})
	})
	if err != nil {
		return shopView[T]{}, err
	}
	if wait, planned := read.live[shopKey].UntilNextChange(); planned {
		f.bus.PublishHereAfter(ShopTopic(world, shopKey), wait)
	}
	values := f.view(read.live[shopKey], player)
	byKey := make(map[string]*T, len(values))
	for i, value := range values {
		key := f.key(value)
		if reflect.DeepEqual(before.byKey[key], value) {
			values[i] = before.byKey[key]
		}
		byKey[key] = values[i]
	}
	return shopView[T]{values, byKey}, nil
}

func (f shopFeed[T]) changes(from, to shopView[T]) (changed []*T) {
	for i, value := range to.values {
		kept := i < len(from.values) && from.values[i] == value
		if !kept && !reflect.DeepEqual(from.byKey[f.key(value)], value) {
			changed = append(changed, value)
		}
	}
	return changed
}

// currentShop returns a shop of a world's newest release, or nil.
func (s *Service) currentShop(ctx context.Context, world model.World, key string) (*shop.Shop, error) {
	shops, err := s.currentShops(ctx, world)
	if shops == nil {
		return nil, err
	}
	return shops.Shop(key), nil
}

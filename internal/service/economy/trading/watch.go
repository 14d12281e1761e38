package trading

import (
	"context"
	"maps"
	"reflect"
	"slices"
	"strings"

	"golang.org/x/time/rate"

	"github.com/lorekeep/lorekeep/db"
	"github.com/lorekeep/lorekeep/internal/rules/economy/shop"
	"github.com/lorekeep/lorekeep/internal/service/access"
	"github.com/lorekeep/lorekeep/internal/service/economy/ledger"
	"github.com/lorekeep/lorekeep/internal/service/platform/events"
	"github.com/lorekeep/lorekeep/internal/service/publishing"
	"github.com/lorekeep/lorekeep/model"
)

const (
	// A subscriber reads this often at most, so that watching a busy shop cannot slow it.
	readsPerSecond, readBurst = 10, 20
	// feedPage bounds what one subscriber to the trades holds in memory, per shop.
	feedPage = 500
)

// followPaced is events.Follow with a bound on how often it reads.
func followPaced[T any](ctx context.Context, s *Service, topics []events.Topic, read func(context.Context) ([]T, error)) (<-chan T, error) {
	pace := rate.NewLimiter(readsPerSecond, readBurst)
	return events.Follow(ctx, s.bus, topics, func(ctx context.Context) ([]T, error) {
		if pace.Wait(ctx) != nil {
			return nil, nil
		}
		return read(ctx)
	})
}

// currentShops returns the shops of a world's newest release, or nil if the caller can read none.
func (s *Service) currentShops(ctx context.Context, world model.World) (*shop.Set, error) {
	release := s.publishing.Current(s.publishing.Pin(ctx), world)
	if release == nil {
		return nil, nil
	}
	snapshot, err := s.publishing.Snapshot(ctx, release.Revision)
	if err != nil {
		return nil, err
	}
	return shop.Of(snapshot), nil
}

// followShop sends every value that view makes of a shop at first, and then those that are new or differ
// from the last one sent under their key. It sends nothing while the release lacks the shop.
func followShop[T any](
	ctx context.Context, s *Service, world model.World, shopKey, player string, key func(T) string, view func(*shop.LiveState) []T,
) (<-chan T, error) {
	if shops, err := s.currentShops(ctx, world); err != nil {
		return nil, err
	} else if shops == nil || shops.Shop(shopKey) == nil {
		return nil, model.Errorf(model.BadUserInput, "setting %.128q has no shop %.128q on channel %.128q", world.Setting, shopKey, world.Channel)
	}
	sent := map[string]T{}
	return followPaced(ctx, s, []events.Topic{ShopTopic(world, shopKey), publishing.Topic}, func(ctx context.Context) ([]T, error) {
		shops, err := s.currentShops(ctx, world)
		if err != nil {
			return nil, err
		}
		if shops == nil || shops.Shop(shopKey) == nil {
			clear(sent)
			return nil, nil
		}
		live, err := db.Query(ctx, s.database, func(session *db.Session) (map[string]*shop.LiveState, error) {
			return s.readLiveShops(session, world, []*shop.Shop{shops.Shop(shopKey)}, player)
		})
		if err != nil {
			return nil, err
		}
		before := sent
		sent = map[string]T{}
		return slices.DeleteFunc(view(live[shopKey]), func(value T) bool {
			last, known := before[key(value)]
			sent[key(value)] = value
			return known && reflect.DeepEqual(last, value)
		}), nil
	})
}

// WatchStock sends the state of each product on display, and again whenever it changes.
func (s *Service) WatchStock(ctx context.Context, world model.World, shopKey string, named *string) (<-chan *shop.ItemState, error) {
	player, err := Viewer{Player: named}.playerIn(ctx, world)
	if err != nil {
		return nil, err
	}
	itemKey := func(state *shop.ItemState) string { return state.ItemKey }
	return followShop(ctx, s, world, shopKey, player, itemKey, func(live *shop.LiveState) (states []*shop.ItemState) {
		for _, product := range live.Products() {
			states = append(states, live.ItemState(world, product, player))
		}
		return states
	})
}

// WatchShop sends a shop's status, and again whenever it changes.
func (s *Service) WatchShop(ctx context.Context, world model.World, shopKey string) (<-chan *shop.Status, error) {
	return followShop(ctx, s, world, shopKey, "", (*shop.Status).ID, func(live *shop.LiveState) []*shop.Status {
		return []*shop.Status{live.Status(world)}
	})
}

// WatchHoldings sends each of a player's holdings of one kind, and again
// whenever it changes. The player must come from the caller's Subject.
func WatchHoldings[T any](
	ctx context.Context, s *Service, player model.Player, kind model.AssetKind, show func(model.Holding) T,
) (<-chan T, error) {
	sent, first := map[string]int64{}, true
	return followPaced(ctx, s, []events.Topic{ledger.PlayerTopic(player)}, func(ctx context.Context) (changed []T, err error) {
		shops, err := s.releasedShops(ctx, player.World)
		if err != nil {
			return nil, err
		}
		customers, err := s.ledger.Holdings(ctx, player.World, player.Key)
		if err != nil {
			return nil, err
		}
		holdings := customers[player.Key].Holdings
		keys := shops.VisibleKeys(holdings, kind)
		for _, key := range distinct(append(keys, slices.Sorted(maps.Keys(sent))...)) {
			asset := model.Asset{Kind: kind, Key: key}
			if first || sent[key] != holdings[asset] {
				sent[key] = holdings[asset]
				changed = append(changed, show(model.Holding{Player: player, Asset: asset, Amount: holdings[asset]}))
			}
		}
		first = false
		return changed, nil
	})
}

func (s *Service) releasedShops(ctx context.Context, world model.World) (*shop.Set, error) {
	shops, err := s.currentShops(ctx, world)
	if shops == nil && err == nil {
		err = model.Errorf(model.BadUserInput, "%v", publishing.NotReleased(world))
	}
	return shops, err
}

// WatchTrades sends every trade from now on, of one shop or with "" of all. A
// subscriber that falls behind misses none: it follows each shop's numbers.
func (s *Service) WatchTrades(ctx context.Context, world model.World, shopKey string) (<-chan *model.Trade, error) {
	if err := access.From(ctx).CheckWorld(world); err != nil {
		return nil, err
	}
	feed := &tradeFeed{Service: s, world: world, shop: shopKey}
	return followPaced(ctx, s, []events.Topic{tradesTopic(world)}, feed.next)
}

type tradeFeed struct {
	*Service
	world model.World
	shop  string
	// sent holds the number of each shop's last trade sent, and is nil before the first read.
	sent map[string]int64
}

func (f *tradeFeed) next(ctx context.Context) ([]*model.Trade, error) {
	if f.sent == nil {
		if shops, err := f.releasedShops(ctx, f.world); err != nil {
			return nil, err
		} else if f.shop != "" && shops.Shop(f.shop) == nil {
			return nil, model.Errorf(model.BadUserInput, "%v", ledger.UnknownShop(shops, f.shop))
		}
	}
	return db.Query(ctx, f.database, f.read)
}

func (f *tradeFeed) read(session *db.Session) ([]*model.Trade, error) {
	latest, err := session.Shops().TradeCounts(f.world)
	if err != nil {
		return nil, err
	}
	if f.sent == nil {
		f.sent = latest
		return nil, nil
	}
	var trades []*model.Trade
	for shopKey, number := range latest {
		if number == f.sent[shopKey] || (f.shop != "" && shopKey != f.shop) {
			continue
		}
		page, err := session.Trades().After(f.world, shopKey, f.sent[shopKey], feedPage)
		if err != nil {
			return nil, err
		}
		trades = append(trades, page...)
		if len(page) == feedPage {
			f.bus.PublishHere(tradesTopic(f.world))
		}
	}
	for _, trade := range trades {
		f.sent[trade.Shop] = trade.Number
	}
	slices.SortFunc(trades, func(a, b *model.Trade) int { return strings.Compare(a.Key, b.Key) })
	return trades, nil
}

package trading

import (
	"context"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/lorekeep/lorekeep/db"
	"github.com/lorekeep/lorekeep/internal/rules/content/content"
	"github.com/lorekeep/lorekeep/internal/rules/economy/shop"
	"github.com/lorekeep/lorekeep/internal/service/access"
	"github.com/lorekeep/lorekeep/internal/service/economy/ledger"
	"github.com/lorekeep/lorekeep/internal/service/platform/events"
	"github.com/lorekeep/lorekeep/internal/service/publishing"
	"github.com/lorekeep/lorekeep/model"
)

// feedPage bounds what one subscriber to the trades holds in memory, per shop.
const feedPage = 500

// currentShops returns the shops of a world's newest release, or nil if the caller can read none.
func (s *Service) currentShops(ctx context.Context, world model.World) (*shop.Set, error) {
	snapshot, err := s.currentSnapshot(ctx, world)
	if snapshot == nil {
		return nil, err
	}
	return shop.Of(snapshot.Whole()), nil
}

// currentSnapshot returns a world's newest release as the caller may read it, or nil.
func (s *Service) currentSnapshot(ctx context.Context, world model.World) (*content.Snapshot, error) {
	release := s.publishing.Current(s.publishing.Pin(ctx), world)
	if release == nil {
		return nil, nil
	}
	return s.publishing.Snapshot(ctx, release.Revision)
}

// WatchHoldings sends each of a player's holdings of one kind, and again
// whenever it changes. The player must come from the caller's Subject.
func WatchHoldings[T any](
	ctx context.Context, s *Service, player model.Player, kind model.AssetKind, show func(model.Holding) T,
) (<-chan T, error) {
	sent, first, pace := map[string]int64{}, true, events.NewPace()
	return events.Follow(ctx, s.bus, []events.Topic{ledger.PlayerTopic(player)}, func(ctx context.Context) (changed []T, err error) {
		if err := pace.Wait(ctx); err != nil {
			return nil, err
		}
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
	return events.Follow(ctx, s.bus, []events.Topic{tradesTopic(world)}, feed.next)
}

type tradeFeed struct {
	*Service
	world model.World
	shop  string
	// sent holds the number of each shop's last trade sent, and is nil before the first read.
	sent   map[string]int64
	reader *events.Reader[*tradeLog]
}

// tradeLog is a world's trades after one change, as all its subscribers see them.
type tradeLog struct {
	// latest holds the number of each shop's last trade.
	latest map[string]int64

	mu sync.Mutex
	// pages holds those that have been read. Subscribers that keep up all ask for the same ones.
	pages map[tradePage][]*model.Trade
}

type tradePage struct {
	shop  string
	after int64
}

func (f *tradeFeed) next(ctx context.Context) ([]*model.Trade, error) {
	if f.sent == nil {
		if shops, err := f.releasedShops(ctx, f.world); err != nil {
			return nil, err
		} else if f.shop != "" && shops.Shop(f.shop) == nil {
			return nil, model.Errorf(model.BadUserInput, "%v", ledger.UnknownShop(shops, f.shop))
		}
		f.reader = f.tradeReads.Join(ctx, f.bus, tradesTopic(f.world), []events.Topic{tradesTopic(f.world)})
	}
	log, err := f.reader.Read(ctx, func(*tradeLog) (*tradeLog, error) {
		latest, err := db.Query(ctx, f.database, func(session *db.Session) (map[string]int64, error) {
			return session.Counters().LastTradeNumbers(f.world)
		})
		return &tradeLog{latest: latest, pages: map[tradePage][]*model.Trade{}}, err
	})
	if err != nil {
		return nil, err
	}
	if f.sent == nil {
		f.sent = maps.Clone(log.latest)
		return nil, nil
	}
	return f.unsent(ctx, log)
}

func (f *tradeFeed) page(ctx context.Context, log *tradeLog, wanted tradePage) ([]*model.Trade, error) {
	log.mu.Lock()
	defer log.mu.Unlock()
	if page, found := log.pages[wanted]; found {
		return page, nil
	}
	page, err := db.Query(ctx, f.database, func(session *db.Session) ([]*model.Trade, error) {
		return session.Trades().After(f.world, wanted.shop, wanted.after, feedPage)
	})
	if err == nil {
		log.pages[wanted] = page
	}
	return page, err
}

func (f *tradeFeed) unsent(ctx context.Context, log *tradeLog) ([]*model.Trade, error) {
	var trades []*model.Trade
	for shopKey, number := range log.latest {
		if number <= f.sent[shopKey] || (f.shop != "" && shopKey != f.shop) {
			continue
		}
		page, err := f.page(ctx, log, tradePage{shopKey, f.sent[shopKey]})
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
	return inSendingOrder(trades), nil
}

// inSendingOrder sorts trades by their keys, which is by time, but keeps each shop's trades in the order of their numbers.
// The two can differ, because a trade gets its key when it is decided and its number when it commits.
func inSendingOrder(byNumber []*model.Trade) []*model.Trade {
	byShop := map[string][]*model.Trade{}
	for _, trade := range byNumber {
		byShop[trade.Shop] = append(byShop[trade.Shop], trade)
	}
	trades := slices.SortedFunc(slices.Values(byNumber), func(a, b *model.Trade) int { return strings.Compare(a.Key, b.Key) })
	for i, trade := range trades {
		trades[i], byShop[trade.Shop] = byShop[trade.Shop][0], byShop[trade.Shop][1:]
	}
	return trades
}

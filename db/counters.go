package db

import (
	"cmp"
	"fmt"
	"slices"

	"gorm.io/gorm"
	"gorm.io/gorm/clause"

	"github.com/lorekeep/lorekeep/internal/rules/economy/shop"
	"github.com/lorekeep/lorekeep/model"
)

// counts are the columns that both kinds of counter have.
type counts struct {
	Cycle        int64
	Bought       int64
	Sold         int64
	Depleted     int64
	Reserved     int64
	PendingSales int64
	LastPrice    *model.Money
}

func countsOf(c shop.Counter) counts {
	return counts{c.Cycle, c.Bought, c.Sold, c.Depleted, c.Reserved, c.PendingSales, c.LastPrice}
}

type sharedCounterRecord struct {
	Setting string `gorm:"primaryKey"`
	Channel string `gorm:"primaryKey"`
	Shop    string `gorm:"primaryKey"`
	Item    string `gorm:"primaryKey"`
	Counts  counts `gorm:"embedded"`
	Trades  int64
}

func (sharedCounterRecord) TableName() string { return "shop_counters" }

type playerCounterRecord struct {
	Setting  string `gorm:"primaryKey"`
	Channel  string `gorm:"primaryKey"`
	Shop     string `gorm:"primaryKey"`
	Player   string `gorm:"primaryKey"`
	Item     string `gorm:"primaryKey"`
	Counts   counts `gorm:"embedded"`
	Lifetime int64
}

func (playerCounterRecord) TableName() string { return "player_counters" }

// ShopCounterKey names a counter within a world. Without a player, it names one that all players share.
type ShopCounterKey struct {
	Shop string
	shop.CounterKey
}

// ShopCounter is a counter with its name.
type ShopCounter struct {
	ShopCounterKey
	shop.Counter
}

// CounterStore holds the shops' counters: those that players share, and each player's own.
type CounterStore struct{ session *Session }

// Counters returns the store of counters.
func (s *Session) Counters() CounterStore { return CounterStore{s} }

const (
	countColumns         = "cycle, bought, sold, depleted, reserved, pending_sales, last_price"
	sharedCounterColumns = "shop, '' AS player, item, " + countColumns + ", trades, 0 AS lifetime"
	playerCounterColumns = "shop, player, item, " + countColumns + ", 0 AS trades, lifetime"
)

var (
	sharedCountersByKey  = newProbe("shop_counters", sharedCounterColumns, "shop", "item")
	sharedCountersByShop = newProbe("shop_counters", sharedCounterColumns, "shop")
	playerCountersByKey  = newProbe("player_counters", playerCounterColumns, "shop", "player", "item")
	playerCountersByShop = newProbe("player_counters", playerCounterColumns, "shop", "player")
)

// Find returns those of the named counters that exist.
func (s CounterStore) Find(world model.World, keys []ShopCounterKey) Queued[[]ShopCounter] {
	var shared, own [][]string
	for _, key := range keys {
		if key.Player == "" {
			shared = append(shared, []string{key.Shop, key.Item})
		} else {
			own = append(own, []string{key.Shop, key.Player, key.Item})
		}
	}
	var counters []ShopCounter
	playerCountersByKey.queue(s.session, world, own, readCounterInto(&counters))
	sharedCountersByKey.queue(s.session, world, shared, readCounterInto(&counters))
	return queued(s.session, &counters)
}

// Shared returns all the counters of some shops that players share.
func (s CounterStore) Shared(world model.World, shops []string) Queued[[]ShopCounter] {
	var counters []ShopCounter
	sharedCountersByShop.queue(s.session, world, tuplesOfOne(shops), readCounterInto(&counters))
	return queued(s.session, &counters)
}

// OfPlayers returns some players' own counters in some shops. A player without a key has none.
func (s CounterStore) OfPlayers(world model.World, shops, players []string) Queued[[]ShopCounter] {
	var wanted [][]string
	for _, key := range shops {
		for _, player := range players {
			if player != "" {
				wanted = append(wanted, []string{key, player})
			}
		}
	}
	var counters []ShopCounter
	playerCountersByShop.queue(s.session, world, wanted, readCounterInto(&counters))
	return queued(s.session, &counters)
}

// readCounterInto scans by hand, since a storefront reads a row for each item.
func readCounterInto(counters *[]ShopCounter) func(gorm.Rows) error {
	var c ShopCounter
	var lastPrice *int64
	fields := []any{
		&c.Shop, &c.Player, &c.Item, &c.Cycle, &c.Bought, &c.Sold, &c.Depleted, &c.Reserved, &c.PendingSales, &lastPrice, &c.Trades, &c.Lifetime,
	}
	return func(row gorm.Rows) error {
		err := row.Scan(fields...)
		c.LastPrice = (*model.Money)(lastPrice)
		*counters = append(*counters, c)
		return err
	}
}

// SaveOwn stores counters of locked players.
func (s CounterStore) SaveOwn(world model.World, counters []ShopCounter) {
	queueInsert(s.session, s.session.byColumns(clause.OnConflict{UpdateAll: true}), counters, func(c ShopCounter) playerCounterRecord {
		return playerCounterRecord{world.Setting, world.Channel, c.Shop, c.Player, c.Item, countsOf(c.Counter), c.Lifetime}
	}, nil)
}

var sharedCounterKey = []clause.Column{{Name: "setting"}, {Name: "channel"}, {Name: "shop"}, {Name: "item"}}

// lockCounter is an update that matches nothing. It still locks the row, and writes no new version of it.
var lockCounter = clause.OnConflict{
	Columns: sharedCounterKey, DoUpdates: clause.AssignmentColumns([]string{"cycle"}),
	Where: clause.Where{Exprs: []clause.Expression{gorm.Expr("false")}},
}

// LockShared holds shared counters until the transaction ends, and creates those that are new. It comes after the players' lock.
func (s CounterStore) LockShared(world model.World, keys []ShopCounterKey) {
	if !s.session.can.concurrentWrites {
		return
	}
	counters := make([]ShopCounter, len(keys))
	for i, key := range keys {
		counters[i].ShopCounterKey = key
	}
	s.upsertShared(world, counters, lockCounter)
}

// addToCounter adds a change to the stored counter. Counts of an earlier cycle are replaced, because they read as 0.
var addToCounter = func() clause.OnConflict {
	upsert := clause.OnConflict{Columns: sharedCounterKey, DoUpdates: clause.AssignmentColumns([]string{"cycle", "last_price"})}
	set := func(column, value string) {
		upsert.DoUpdates = append(upsert.DoUpdates, clause.Assignment{Column: clause.Column{Name: column}, Value: gorm.Expr(value)})
	}
	set("trades", "shop_counters.trades + excluded.trades")
	for _, column := range []string{"bought", "sold", "depleted", "reserved", "pending_sales"} {
		set(column, fmt.Sprintf("CASE WHEN shop_counters.cycle <> excluded.cycle THEN %[1]s WHEN %[2]s > 0 THEN %[2]s ELSE 0 END",
			"excluded."+column, "shop_counters."+column+" + excluded."+column))
	}
	return upsert
}()

// AddToShared adds changes, from shop.Counter.Since, to shared counters. They need not be locked, so a transaction that
// only counts holds them for no longer than the database takes to commit. It must then send no other statement that waits for an answer.
func (s CounterStore) AddToShared(world model.World, changes []ShopCounter) {
	s.upsertShared(world, changes, addToCounter)
}

// upsertShared sorts the counters, so that every transaction takes their locks in one order.
func (s CounterStore) upsertShared(world model.World, counters []ShopCounter, onConflict clause.OnConflict) {
	slices.SortFunc(counters, func(a, b ShopCounter) int { return cmp.Or(cmp.Compare(a.Shop, b.Shop), cmp.Compare(a.Item, b.Item)) })
	queueInsert(s.session, s.session.byColumns(onConflict), counters, func(c ShopCounter) sharedCounterRecord {
		return sharedCounterRecord{world.Setting, world.Channel, c.Shop, c.Item, countsOf(c.Counter), c.Trades}
	}, nil)
}

// LastTradeNumbers returns, by shop, the number of its latest trade.
func (s CounterStore) LastTradeNumbers(world model.World) (map[string]int64, error) {
	var shops []string
	if err := inWorld(s.session.gorm.Model(&shopStateRecord{}), world).Pluck("shop", &shops).Error; err != nil {
		return nil, err
	}
	keys := make([]ShopCounterKey, len(shops))
	for i, key := range shops {
		keys[i].Shop = key
	}
	counters, err := s.Find(world, keys).Get()
	numbers := map[string]int64{}
	for _, counter := range counters {
		numbers[counter.Shop] = counter.Trades
	}
	return numbers, err
}

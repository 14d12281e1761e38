package db

import (
	"fmt"
	"slices"
	"time"

	"gorm.io/gorm"
	"gorm.io/gorm/clause"

	"github.com/lorekeep/lorekeep/model"
)

type tradeRecord struct {
	Setting    string `gorm:"primaryKey"`
	Channel    string `gorm:"primaryKey"`
	ID         string `gorm:"primaryKey"`
	Shop       string
	Number     int64
	Player     string
	ShopItem   string
	ItemIndex  int
	Item       string
	Side       model.Side
	Quantity   int
	Overstock  int
	Currency   string
	External   bool
	Price      model.Price        `gorm:"embedded"`
	Payment    []model.ItemAmount `gorm:"serializer:json"`
	Costs      []model.Posting    `gorm:"serializer:json"`
	Granted    *model.Granted     `gorm:"serializer:json"`
	Status     model.TradeStatus
	Revision   string
	Cycle      int64
	Actor      string
	CreatedAt  time.Time
	ReversedAt *time.Time
}

func (tradeRecord) TableName() string { return "trades" }

func newTradeRecord(t *model.Trade) tradeRecord {
	return tradeRecord{
		Setting: t.World.Setting, Channel: t.World.Channel, ID: t.Key, Shop: t.Shop, Number: t.Number, Player: t.Player,
		ShopItem: t.ShopItem, ItemIndex: t.ItemIndex, Item: t.Item, Side: t.Side, Quantity: t.Quantity, Overstock: t.Overstock,
		Currency: t.Currency, External: t.External, Price: t.Price, Payment: t.Payment, Costs: t.Costs, Granted: t.Granted,
		Status: t.Status, Revision: t.Revision, Cycle: t.Cycle, Actor: t.Actor, CreatedAt: t.CreatedAt, ReversedAt: t.ReversedAt,
	}
}

func (r *tradeRecord) trade() *model.Trade {
	return &model.Trade{
		World: model.World{Setting: r.Setting, Channel: r.Channel}, Key: r.ID, Shop: r.Shop, Number: r.Number, Player: r.Player,
		ShopItem: r.ShopItem, ItemIndex: r.ItemIndex, Item: r.Item, Side: r.Side, Quantity: r.Quantity, Overstock: r.Overstock,
		Currency: r.Currency, External: r.External, Price: r.Price, Payment: r.Payment, Costs: r.Costs, Granted: r.Granted,
		Status: r.Status, Revision: r.Revision, Cycle: r.Cycle, Actor: r.Actor, CreatedAt: r.CreatedAt.UTC(), ReversedAt: utc(r.ReversedAt),
	}
}

type ledgerRecord struct {
	Setting   string `gorm:"primaryKey"`
	Channel   string `gorm:"primaryKey"`
	Player    string `gorm:"primaryKey"`
	ID        string `gorm:"primaryKey"`
	Kind      model.AssetKind
	Asset     string
	Delta     int64
	Balance   int64
	Cause     model.LedgerCause
	TradeID   string
	Reason    string
	CreatedAt time.Time

	TransactionID string
	Source        string
	Actor         string
}

func (ledgerRecord) TableName() string { return "ledger_entries" }

func (r *ledgerRecord) entry() *model.LedgerEntry {
	return &model.LedgerEntry{
		Key: r.ID, World: model.World{Setting: r.Setting, Channel: r.Channel}, Player: r.Player,
		Posting: model.Posting{Asset: model.Asset{Kind: r.Kind, Key: r.Asset}, Delta: r.Delta}, Balance: r.Balance, Cause: r.Cause,
		Trade: r.TradeID, Transaction: r.TransactionID, Source: r.Source, Actor: r.Actor, Reason: r.Reason, CreatedAt: r.CreatedAt.UTC(),
	}
}

// TradeStore holds every trade, and the ledger.
type TradeStore struct{ *Session }

// Trades returns the store of trades.
func (s *Session) Trades() TradeStore { return TradeStore{s} }

// countBack computes a new trade's number from its record's, which says how many trades of its shop follow it.
var countBack = map[string]string{"number": `(SELECT trades FROM shop_counters AS counter
	WHERE counter.setting = new.setting AND counter.channel = new.channel AND counter.shop = new.shop AND counter.item = '') - new.number`}

// Add stores new trades, which the transaction must have added to their shops' counters. The database gives them
// the last numbers that were counted, and each trade's Number is set by the time of the commit.
func (s TradeStore) Add(trades []*model.Trade) {
	byKey, following := make(map[string]*model.Trade, len(trades)), map[string]int64{}
	for _, trade := range trades {
		byKey[trade.Key] = trade
		following[trade.Shop]++
	}
	query := s.build().Clauses(byColumns{s.can, countBack}, clause.Returning{Columns: []clause.Column{{Name: "id"}, {Name: "number"}}})
	queueInsert(s.Session, query, trades, func(trade *model.Trade) tradeRecord {
		record := newTradeRecord(trade)
		following[trade.Shop]--
		record.Number = following[trade.Shop]
		return record
	}, func(row gorm.Rows) error {
		var key string
		var number int64
		if err := row.Scan(&key, &number); err != nil {
			return err
		}
		byKey[key].Number = number
		return nil
	})
}

// Post appends to the ledger.
func (s TradeStore) Post(entries []model.LedgerEntry) {
	queueInsert(s.Session, s.byColumns(), entries, func(e model.LedgerEntry) ledgerRecord {
		return ledgerRecord{
			e.World.Setting, e.World.Channel, e.Player, e.Key, e.Kind, e.Asset.Key,
			e.Delta, e.Balance, e.Cause, e.Trade, e.Reason, e.CreatedAt, e.Transaction, e.Source, e.Actor,
		}
	}, nil)
}

// LastEntryKeys returns, by player, the key of their latest ledger entry, or "". Each is one search of the primary key.
func (s TradeStore) LastEntryKeys(world model.World, players []string) Queued[map[string]string] {
	keys := make(map[string]string, len(players))
	const last = " FROM ledger_entries WHERE setting = $1 AND channel = $2 AND player = %s ORDER BY id DESC LIMIT 1"
	s.queueForPlayers(readPairInto(keys), world, players,
		"SELECT wanted.value, coalesce((SELECT id"+fmt.Sprintf(last, "wanted.value")+"), '') FROM "+s.can.elementsOf("$3")+" AS wanted",
		"SELECT player, id"+fmt.Sprintf(last, "$3"))
	return queued(s.Session, &keys)
}

// readPairInto reads rows of a key and its value.
func readPairInto(values map[string]string) func(gorm.Rows) error {
	return func(row gorm.Rows) error {
		var key, value string
		err := row.Scan(&key, &value)
		values[key] = value
		return err
	}
}

// NumberOf returns the number of a player's stored trade, or 0.
func (s TradeStore) NumberOf(player model.Player, key string) (number int64, err error) {
	err = ofPlayer(s.gorm.Model(&tradeRecord{}), player).Where("id = ?", key).Select("number").Scan(&number).Error
	return number, err
}

// Find returns one trade, or nil.
func (s TradeStore) Find(world model.World, key string) (*model.Trade, error) {
	row, err := findOne[tradeRecord](inWorld(s.gorm, world).Where("id = ?", key))
	if row == nil {
		return nil, err
	}
	return row.trade(), nil
}

// After returns a shop's trades past a number, oldest first. On a distributed database a trade can become visible
// before an earlier one, so the list ends before the first number that is missing.
func (s TradeStore) After(world model.World, shop string, number int64, limit int) ([]*model.Trade, error) {
	query := inWorld(s.gorm, world).Where("shop = ? AND number > ?", shop, number)
	trades, err := findAll(query.Order("number").Limit(limit), (*tradeRecord).trade)
	if s.can.instantCommits {
		return trades, err
	}
	// An erasure moves trades between shards, and one can be seen on both.
	trades = slices.CompactFunc(trades, func(a, b *model.Trade) bool { return a.Number == b.Number })
	for i, trade := range trades {
		if trade.Number != number+int64(i)+1 {
			return trades[:i], err
		}
	}
	return trades, err
}

// MarkReversed reports false if the trade was reversed already.
func (s TradeStore) MarkReversed(trade *model.Trade, at time.Time) (bool, error) {
	result := inWorld(s.gorm.Model(&tradeRecord{}), trade.World).Where("id = ? AND status = ?", trade.Key, model.TradeSettled).
		Updates(tradeRecord{Status: model.TradeReversed, ReversedAt: &at})
	return result.RowsAffected == 1, result.Error
}

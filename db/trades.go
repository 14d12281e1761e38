package db

import (
	"encoding/json"
	"time"

	"gorm.io/gorm"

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
type TradeStore struct {
	gorm *gorm.DB
	can  capabilities
}

// Trades returns the store of trades.
func (s *Session) Trades() TradeStore { return TradeStore{s.gorm, s.can} }

// Add stores new trades.
func (s TradeStore) Add(trades []*model.Trade) error {
	return insert(s.gorm.Clauses(byColumns{}), trades, newTradeRecord)
}

// Post appends to the ledger.
func (s TradeStore) Post(entries []model.LedgerEntry) error {
	return insert(s.gorm.Clauses(byColumns{}), entries, func(e model.LedgerEntry) ledgerRecord {
		return ledgerRecord{
			e.World.Setting, e.World.Channel, e.Player, e.Key, e.Kind, e.Asset.Key,
			e.Delta, e.Balance, e.Cause, e.Trade, e.Reason, e.CreatedAt, e.Transaction, e.Source, e.Actor,
		}
	})
}

// LastEntryKeys returns, by player, the key of their latest ledger entry, or "". Each is one search of the primary key.
func (s TradeStore) LastEntryKeys(world model.World, players []string) (map[string]string, error) {
	if len(players) == 0 {
		return nil, nil
	}
	list, _ := json.Marshal(players) // Strings always marshal.
	wanted := "json_each(?)"
	if s.can.dialect == postgresDialect {
		wanted = "jsonb_array_elements_text(?::text::jsonb)"
	}
	var rows []struct{ Player, ID string }
	err := s.gorm.Raw(`SELECT wanted.value AS player, coalesce((SELECT id FROM ledger_entries
		WHERE setting = ? AND channel = ? AND player = wanted.value ORDER BY id DESC LIMIT 1), '') AS id FROM `+wanted+` AS wanted`,
		world.Setting, world.Channel, string(list)).Scan(&rows).Error
	keys := make(map[string]string, len(rows))
	for _, row := range rows {
		keys[row.Player] = row.ID
	}
	return keys, err
}

// Find returns one trade, or nil.
func (s TradeStore) Find(world model.World, key string) (*model.Trade, error) {
	row, err := findOne[tradeRecord](inWorld(s.gorm, world).Where("id = ?", key))
	if row == nil {
		return nil, err
	}
	return row.trade(), nil
}

// After returns a shop's trades past a number, oldest first.
func (s TradeStore) After(world model.World, shop string, number int64, limit int) ([]*model.Trade, error) {
	return findAll(inWorld(s.gorm, world).Where("shop = ? AND number > ?", shop, number).Order("number").Limit(limit), (*tradeRecord).trade)
}

// MarkReversed reports false if the trade was reversed already.
func (s TradeStore) MarkReversed(trade *model.Trade, at time.Time) (bool, error) {
	result := inWorld(s.gorm.Model(&tradeRecord{}), trade.World).Where("id = ? AND status = ?", trade.Key, model.TradeSettled).
		Updates(tradeRecord{Status: model.TradeReversed, ReversedAt: &at})
	return result.RowsAffected == 1, result.Error
}

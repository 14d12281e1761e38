package db

import (
	"fmt"
	"math/big"
	"time"

	"gorm.io/gorm"
	"gorm.io/gorm/clause"

	"github.com/lorekeep/lorekeep/model"
)

type tradeDayRecord struct {
	Setting     string `gorm:"primaryKey"`
	Channel     string `gorm:"primaryKey"`
	Day         string `gorm:"primaryKey"`
	Shop        string `gorm:"primaryKey"`
	ShopItem    string `gorm:"primaryKey"`
	Currency    string `gorm:"primaryKey"`
	Revision    string `gorm:"primaryKey"`
	Trades      int64
	Reversed    int64
	UnitsBought int64
	UnitsSold   int64
	MoneyIn     model.Money
	MoneyOut    model.Money
}

func (tradeDayRecord) TableName() string { return "trade_days" }

// add counts a new trade, or takes a reversed one back out.
func (r *tradeDayRecord) add(trade *model.Trade) {
	sign, count, units, money := int64(1), &r.Trades, &r.UnitsBought, &r.MoneyIn
	if trade.Status == model.TradeReversed {
		sign, count = -1, &r.Reversed
	}
	if trade.Side == model.Sell {
		units, money = &r.UnitsSold, &r.MoneyOut
	}
	*count++
	*units += sign * int64(trade.Quantity)
	sum, fits := money.Add(model.Money(sign) * trade.Total)
	*money = sum
	if !fits {
		*money = model.MaxMoney
	}
}

// addToDay adds a row to the stored one. A sum that reaches the largest amount
// stays there: a statistic that overflowed must not fail the trade.
var addToDay = func() clause.OnConflict {
	upsert := clause.OnConflict{}
	for _, column := range []string{"setting", "channel", "day", "shop", "shop_item", "currency", "revision"} {
		upsert.Columns = append(upsert.Columns, clause.Column{Name: column})
	}
	for _, column := range []string{"trades", "reversed", "units_bought", "units_sold", "money_in", "money_out"} {
		sum := fmt.Sprintf("CASE WHEN %[1]s = %[3]d OR %[2]s > %[3]d - %[1]s THEN %[3]d ELSE %[1]s + %[2]s END",
			"trade_days."+column, "excluded."+column, int64(model.MaxMoney))
		upsert.DoUpdates = append(upsert.DoUpdates, clause.Assignment{Column: clause.Column{Name: column}, Value: gorm.Expr(sum)})
	}
	return upsert
}()

// Tally adds trades that were just stored, or just reversed, to their days. The transaction
// holds their shops or the shops' counters by then, so no other waits for these rows in another order.
func (s HistoryStore) Tally(trades []*model.Trade) {
	var rows []*tradeDayRecord
	byKey := map[tradeDayRecord]*tradeDayRecord{}
	for _, t := range trades {
		key := tradeDayRecord{
			Setting: t.World.Setting, Channel: t.World.Channel, Day: dayOf(t.CreatedAt),
			Shop: t.Shop, ShopItem: t.ShopItem, Currency: t.Currency, Revision: t.Revision,
		}
		if byKey[key] == nil {
			byKey[key] = new(key)
			rows = append(rows, byKey[key])
		}
		byKey[key].add(t)
	}
	queueInsert(s.Session, s.byColumns(addToDay), rows, func(row *tradeDayRecord) tradeDayRecord { return *row }, nil)
}

// dayOf keeps to four-digit years, which sort as text.
func dayOf(at time.Time) string {
	if at.UTC().Year() > 9999 {
		return "9999-12-32"
	}
	return at.UTC().Format(time.DateOnly)
}

// days selects rows like those of trade_days, for every day that the filter touches.
func (s HistoryStore) days(world model.World, filter model.TradeFilter) *gorm.DB {
	var query *gorm.DB
	if filter.Player == nil {
		query = s.matching(inWorld(s.gorm.Model(&tradeDayRecord{}), world), filter)
	} else {
		query = s.gorm.Table("(?) AS days", s.trades(world, between(filter, nil, nil)).Select(s.tradeAsDay()))
	}
	if filter.From != nil {
		query = query.Where("day >= ?", dayOf(*filter.From))
	}
	if filter.Until != nil {
		query = query.Where("day < ?", dayOf(nextMidnight(*filter.Until)))
	}
	return query
}

func (s HistoryStore) tradeAsDay() string {
	day := s.can.pick("to_char(created_at AT TIME ZONE 'UTC', 'YYYY-MM-DD')", "substr(created_at, 1, 10)")
	return day + ` AS day, shop, shop_item, currency, 1 AS trades,
		CASE WHEN status = 'REVERSED' THEN 1 ELSE 0 END AS reversed,
		CASE WHEN status = 'SETTLED' AND side = 'BUY' THEN quantity ELSE 0 END AS units_bought,
		CASE WHEN status = 'SETTLED' AND side = 'SELL' THEN quantity ELSE 0 END AS units_sold,
		CASE WHEN status = 'SETTLED' AND side = 'BUY' THEN total ELSE 0 END AS money_in,
		CASE WHEN status = 'SETTLED' AND side = 'SELL' THEN total ELSE 0 END AS money_out`
}

const totalKey = "day, shop, shop_item, currency"

type totalRow struct {
	Day, Shop, ShopItem, Currency            string
	Trades, Reversed, UnitsBought, UnitsSold int64
	In                                       wideSum `gorm:"embedded;embeddedPrefix:money_in_"`
	Out                                      wideSum `gorm:"embedded;embeddedPrefix:money_out_"`
}

// Totals returns the totals past a key: the newest day first, then by shop and item.
func (s HistoryStore) Totals(
	world model.World, filter model.TradeFilter, past model.TradeTotalKey, limit int,
) ([]*model.TradeTotal, error) {
	query := s.days(world, filter).Select(totalKey + `, sum(trades) AS trades, sum(reversed) AS reversed,
		sum(units_bought) AS units_bought, sum(units_sold) AS units_sold, ` + sumWidely("money_in") + ", " + sumWidely("money_out"))
	if past.Day != "" {
		query = query.Where("day <= ? AND (day < ? OR (shop, shop_item, currency) > (?, ?, ?))",
			past.Day, past.Day, past.ShopKey, past.ItemKey, past.Currency)
	}
	return findAll(query.Group(totalKey).Order("day DESC, shop, shop_item, currency").Limit(limit), func(r *totalRow) *model.TradeTotal {
		return &model.TradeTotal{
			TradeTotalKey: model.TradeTotalKey{Day: r.Day, ShopKey: r.Shop, ItemKey: r.ShopItem, Currency: r.Currency},
			TradeCount:    r.Trades, ReversedCount: r.Reversed, UnitsBought: r.UnitsBought, UnitsSold: r.UnitsSold,
			MoneyIn: r.In.money(), MoneyOut: r.Out.money(),
		}
	})
}

// CountTotals counts what Totals pages through.
func (s HistoryStore) CountTotals(world model.World, filter model.TradeFilter) (int, error) {
	return count(s.gorm.Table("(?) AS totals", s.days(world, filter).Select(totalKey).Group(totalKey)))
}

// wideSum is a sum taken in two halves, because SQLite's sum fails on overflow.
type wideSum struct{ High, Low int64 }

func sumWidely(column string) string {
	return fmt.Sprintf("sum(%[1]s >> 32) AS %[1]s_high, sum(%[1]s & 4294967295) AS %[1]s_low", column)
}

func (s wideSum) value() *big.Int {
	sum := big.NewInt(s.High)
	return sum.Lsh(sum, 32).Add(sum, big.NewInt(s.Low))
}

func (s wideSum) money() model.Money {
	if sum := s.value(); sum.IsInt64() {
		return model.Money(sum.Int64())
	}
	return model.MaxMoney
}

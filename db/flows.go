package db

import (
	"math"
	"math/big"
	"slices"
	"time"

	"gorm.io/gorm"
	"gorm.io/gorm/clause"
	"gorm.io/gorm/schema"

	"github.com/lorekeep/lorekeep/model"
)

// flowKey names one sum. With an empty day, cause and source it names the sum of all the days of a currency.
type flowKey struct {
	Currency string
	Day      string
	Cause    model.LedgerCause
	Source   string
}

type flowSums struct {
	Created   wideSum `gorm:"embedded;embeddedPrefix:created_"`
	Destroyed wideSum `gorm:"embedded;embeddedPrefix:destroyed_"`
}

func (s *flowSums) add(other flowSums) {
	s.Created.add(other.Created)
	s.Destroyed.add(other.Destroyed)
}

func (s flowSums) flow() model.Flow {
	return model.Flow{Created: s.Created.value(), Destroyed: s.Destroyed.value()}
}

// add carries into the high half, so that the low one stays below 2^32.
func (s *wideSum) add(other wideSum) {
	low := s.Low + other.Low
	s.High, s.Low = s.High+other.High+low>>32, low&math.MaxUint32
}

func widen(amount int64) wideSum { return wideSum{amount >> 32, amount & math.MaxUint32} }

type flowDayRecord struct {
	Setting  string            `gorm:"primaryKey"`
	Channel  string            `gorm:"primaryKey"`
	Currency string            `gorm:"primaryKey"`
	Day      string            `gorm:"primaryKey"`
	Cause    model.LedgerCause `gorm:"primaryKey"`
	Source   string            `gorm:"primaryKey"`
	Sums     flowSums          `gorm:"embedded"`
}

func (flowDayRecord) TableName() string { return "flow_days" }

type flowChangeRecord struct {
	Setting string   `gorm:"primaryKey"`
	Channel string   `gorm:"primaryKey"`
	Player  string   `gorm:"primaryKey"`
	ID      string   `gorm:"primaryKey"`
	Key     flowKey  `gorm:"embedded"`
	Sums    flowSums `gorm:"embedded"`
}

func (flowChangeRecord) TableName() string { return "flow_changes" }

// FlowStore keeps the sums of the money that was created and destroyed. A change of wallets only inserts into
// flow_changes, so no two wait for one row. Fold later adds those rows to flow_days, and a reader adds up both tables.
type FlowStore struct{ session *Session }

// Flows returns the store of flows.
func (s *Session) Flows() FlowStore { return FlowStore{s} }

// Add counts the entries for wallets among new ledger entries of one world.
func (s FlowStore) Add(entries []model.LedgerEntry) {
	var rows []flowChangeRecord
	for _, e := range entries {
		if e.Kind != model.AssetWallet {
			continue
		}
		key := flowKey{e.Asset.Key, dayOf(e.CreatedAt), e.Cause, e.Source}
		at := slices.IndexFunc(rows, func(row flowChangeRecord) bool { return row.Key == key })
		if at < 0 {
			at = len(rows)
			rows = append(rows, flowChangeRecord{Setting: e.World.Setting, Channel: e.World.Channel, Player: e.Player, ID: e.Key, Key: key})
		}
		rows[at].Sums.add(flowSums{widen(max(e.Delta, 0)), widen(max(-e.Delta, 0))})
	}
	queueInsert(s.session, s.session.byColumns(), rows, itself, nil)
}

var flowSumColumns = []string{"created_high", "created_low", "destroyed_high", "destroyed_low"}

var addToFlowDay = func() clause.OnConflict {
	upsert := clause.OnConflict{}
	for _, column := range []string{"setting", "channel", "currency", "day", "cause", "source"} {
		upsert.Columns = append(upsert.Columns, clause.Column{Name: column})
	}
	for _, column := range flowSumColumns {
		sum := gorm.Expr("flow_days." + column + " + excluded." + column)
		upsert.DoUpdates = append(upsert.DoUpdates, clause.Assignment{Column: clause.Column{Name: column}, Value: sum})
	}
	return upsert
}()

// HasChanges reports whether at least so many changes wait to be folded.
func (s FlowStore) HasChanges(least int) (bool, error) {
	n, err := count(s.session.gorm.Table("(?) AS changes", s.session.gorm.Model(&flowChangeRecord{}).Select("id").Limit(least)))
	return n == least, err
}

// Fold moves up to limit changes of any world into their days, and counts them. One server folds at a time.
func (s FlowStore) Fold(limit int) (int, error) {
	if err := s.session.Lock("flows"); err != nil {
		return 0, err
	}
	var changes []flowChangeRecord
	err := s.session.gorm.Raw(`DELETE FROM flow_changes WHERE (setting, channel, player, id) IN
		(SELECT setting, channel, player, id FROM flow_changes LIMIT ?) RETURNING *`, limit).Find(&changes).Error
	if err != nil {
		return 0, err
	}
	var days []flowDayRecord
	places := map[flowDayRecord]int{}
	for _, c := range changes {
		for _, key := range []flowKey{c.Key, {Currency: c.Key.Currency}} {
			day := flowDayRecord{Setting: c.Setting, Channel: c.Channel, Currency: key.Currency, Day: key.Day, Cause: key.Cause, Source: key.Source}
			if _, seen := places[day]; !seen {
				places[day], days = len(days), append(days, day)
			}
			days[places[day]].Sums.add(c.Sums)
		}
	}
	return len(changes), insert(s.session.gorm.Clauses(addToFlowDay), days, itself)
}

// Currencies lists, in order, the currencies of a world in which money has ever moved.
func (s FlowStore) Currencies(world model.World) (currencies []string, err error) {
	err = s.session.gorm.Raw("? UNION ? ORDER BY currency",
		inWorld(s.session.gorm.Model(&flowDayRecord{}), world).Select("currency").Where("day = ''"),
		inWorld(s.session.gorm.Model(&flowChangeRecord{}), world).Select("currency")).Scan(&currencies).Error
	return currencies, err
}

// FlowDays is a range of days of one currency. From is included and Before is not; an empty one sets no bound.
type FlowDays struct {
	model.World
	Currency, From, Before string
}

// NewFlowDays returns the days that a time touches. From is included and until is not, and either may be nil.
func NewFlowDays(world model.World, currency string, from, until *time.Time) FlowDays {
	days := FlowDays{World: world, Currency: currency}
	if from != nil {
		days.From = dayOf(*from)
	}
	if until != nil {
		days.Before = dayOf(nextMidnight(*until))
	}
	return days
}

// Days returns the newest days of a range on which money moved, newest first. It finds their supply by going back
// from today's, so it never reads an older day. The session must see one instant.
func (s FlowStore) Days(days FlowDays, limit int) ([]*model.DayFlow, error) {
	var listed []string
	if err := s.listDays(days, limit).Scan(&listed).Error; err != nil || len(listed) == 0 {
		return nil, err
	}
	// The stored sum of all days, with the changes that it lacks, less the days after the first listed one.
	supply := new(big.Int)
	for _, term := range []struct {
		query *gorm.DB
		apply func(x, y *big.Int) *big.Int
	}{
		{s.rows(&flowDayRecord{}, days).Where("day = ''"), supply.Add},
		{s.rows(&flowChangeRecord{}, days).Where("day <= ?", listed[0]), supply.Add},
		{s.rows(&flowDayRecord{}, days).Where("day > ?", listed[0]), supply.Sub},
	} {
		var sums flowSums
		if err := term.query.Select(sumFlows).Scan(&sums).Error; err != nil {
			return nil, err
		}
		term.apply(supply, sums.flow().Net())
	}
	var rows []flowDayRecord
	listedRows := func(table schema.Tabler) *gorm.DB {
		return s.rows(table, days).Select(append([]string{"day", "cause", "source"}, flowSumColumns...)).
			Where("day >= ? AND day <= ?", listed[len(listed)-1], listed[0])
	}
	err := s.session.gorm.Raw(`SELECT day, cause, source, `+sumFlows+` FROM (? UNION ALL ?) AS flows
		GROUP BY day, cause, source ORDER BY day DESC, cause, source`, listedRows(&flowDayRecord{}), listedRows(&flowChangeRecord{})).
		Scan(&rows).Error
	return groupByDay(days.Currency, rows, supply), err
}

const sumFlows = `coalesce(sum(created_high), 0) AS created_high, coalesce(sum(created_low), 0) AS created_low,
	coalesce(sum(destroyed_high), 0) AS destroyed_high, coalesce(sum(destroyed_low), 0) AS destroyed_low`

// groupByDay takes rows with the newest day first, and the supply at the end of that day.
func groupByDay(currency string, rows []flowDayRecord, supply *big.Int) (days []*model.DayFlow) {
	for len(rows) > 0 {
		day := &model.DayFlow{Currency: currency, Day: rows[0].Day, Supply: supply}
		var sums flowSums
		for ; len(rows) > 0 && rows[0].Day == day.Day; rows = rows[1:] {
			day.Sources = append(day.Sources, &model.SourceFlow{Cause: rows[0].Cause, Source: rows[0].Source, Flow: rows[0].Sums.flow()})
			sums.add(rows[0].Sums)
		}
		day.Flow = sums.flow()
		days, supply = append(days, day), new(big.Int).Sub(supply, day.Net())
	}
	return days
}

// CountDays counts what Days pages through.
func (s FlowStore) CountDays(days FlowDays) (int, error) {
	return count(s.session.gorm.Table("(?) AS listed", s.listDays(days, math.MaxInt32)))
}

func (s FlowStore) listDays(days FlowDays, limit int) *gorm.DB {
	newest := func(table schema.Tabler) *gorm.DB {
		query := s.rows(table, days).Distinct("day").Where("day >= ?", max(days.From, "0"))
		return whereSet(query, "day < ?", nullIfZero(days.Before)).Order("day DESC").Limit(limit)
	}
	return s.session.gorm.Raw("SELECT day FROM (?) AS folded UNION SELECT day FROM (?) AS recent ORDER BY day DESC LIMIT ?",
		newest(&flowDayRecord{}), newest(&flowChangeRecord{}), limit)
}

func (s FlowStore) rows(table schema.Tabler, days FlowDays) *gorm.DB {
	return inWorld(s.session.gorm.Model(table), days.World).Where("currency = ?", days.Currency)
}

package db

import (
	"slices"
	"strings"

	"gorm.io/gorm"
	"gorm.io/gorm/clause"

	"github.com/lorekeep/lorekeep/internal/rules/economy/shop"
	"github.com/lorekeep/lorekeep/model"
)

type holdingRecord struct {
	Setting  string          `gorm:"primaryKey"`
	Channel  string          `gorm:"primaryKey"`
	Player   string          `gorm:"primaryKey"`
	Kind     model.AssetKind `gorm:"primaryKey"`
	Asset    string          `gorm:"primaryKey"`
	Amount   int64
	Incoming int64
}

func (holdingRecord) TableName() string { return "holdings" }

// HoldingStore holds the players' wallets, inventories, facts and bags.
type HoldingStore struct{ session *Session }

// Holdings returns the store of holdings.
func (s *Session) Holdings() HoldingStore { return HoldingStore{s} }

// worldKinds are the kinds of holding that are not in a bag.
var worldKinds = []model.AssetKind{model.AssetWallet, model.AssetItem, model.AssetFact, model.AssetPity}

// Of returns all that some players hold outside bags, by player. One who has nothing is there too.
func (s HoldingStore) Of(world model.World, players ...string) Queued[map[string]*shop.Customer] {
	customers := emptyCustomers(players)
	wanted := make([][]string, 0, len(customers)*len(worldKinds))
	for key := range customers {
		for _, kind := range worldKinds {
			wanted = append(wanted, []string{key, string(kind)})
		}
	}
	return s.fill(world, customers, holdingsByKind, wanted)
}

// InBags is Of for the bags of some of a player's sheets, given by number.
func (s HoldingStore) InBags(player model.Player, sheets ...int64) (map[string]*shop.Customer, error) {
	customers := emptyCustomers([]string{player.Key})
	if len(sheets) == 0 {
		return customers, nil
	}
	query := ofPlayer(s.session.gorm, player).Where("kind = ?", model.AssetBag)
	prefixes := map[string]bool{}
	for _, sheet := range sheets {
		prefixes[model.BagAsset(sheet, "").Key] = true
	}
	if len(sheets) == 1 {
		// "~" sorts after every character of a coin's id or an item's reference.
		query = query.Where("asset > ? AND asset < ?", model.BagAsset(sheets[0], "").Key, model.BagAsset(sheets[0], "~").Key)
	}
	var rows []holdingRecord
	err := query.Find(&rows).Error
	for _, row := range rows {
		if number, _, _ := strings.Cut(row.Asset, "/"); prefixes[number+"/"] {
			customers[player.Key].Holdings[model.Asset{Kind: row.Kind, Key: row.Asset}] = row.Amount
		}
	}
	return customers, err
}

// Among is Of for the named holdings alone. Its cost does not grow with what else the players hold.
func (s HoldingStore) Among(world model.World, players []string, named []PlayerAsset) Queued[map[string]*shop.Customer] {
	customers := emptyCustomers(players)
	wanted := make([][]string, len(named))
	for i, held := range named {
		wanted[i] = []string{held.Player, string(held.Kind), held.Key}
	}
	return s.fill(world, customers, holdingsByAsset, wanted)
}

func emptyCustomers(players []string) map[string]*shop.Customer {
	customers := make(map[string]*shop.Customer, len(players))
	for _, key := range players {
		customers[key] = &shop.Customer{Key: key, Holdings: model.Holdings{}, Incoming: model.Holdings{}}
	}
	return customers
}

const holdingColumns = "player, kind, asset, amount, incoming"

var (
	holdingsByKind  = newProbe("holdings", holdingColumns, "player", "kind")
	holdingsByAsset = newProbe("holdings", holdingColumns, "player", "kind", "asset")
)

// fill scans by hand, since every trade and every storefront comes through here.
func (s HoldingStore) fill(
	world model.World, customers map[string]*shop.Customer, by probe, wanted [][]string,
) Queued[map[string]*shop.Customer] {
	var r holdingRecord
	fields := []any{&r.Player, (*string)(&r.Kind), &r.Asset, &r.Amount, &r.Incoming}
	by.queue(s.session, world, wanted, func(row gorm.Rows) error {
		if err := row.Scan(fields...); err != nil {
			return err
		}
		asset := model.Asset{Kind: r.Kind, Key: r.Asset}
		customers[r.Player].Holdings[asset] = r.Amount
		if r.Incoming > 0 {
			customers[r.Player].Incoming[asset] = r.Incoming
		}
		return nil
	})
	return queued(s.session, &customers)
}

// CountHolders returns, by item, how many players of a world hold it or wait for it in a pending trade.
func (s HoldingStore) CountHolders(world model.World) (map[string]int, error) {
	var rows []struct {
		Asset   string
		Players int
	}
	err := inWorld(s.session.gorm.Model(&holdingRecord{}), world).Select("asset, count(*) AS players").
		Where("kind = ? AND (amount > 0 OR incoming > 0)", model.AssetItem).Group("asset").Scan(&rows).Error
	holders := make(map[string]int, len(rows))
	for _, row := range rows {
		holders[row.Asset] = row.Players
	}
	return holders, err
}

// PlayerAsset names one holding within a world.
type PlayerAsset struct {
	Player string
	model.Asset
}

// Save stores the named holdings of locked players, as they now stand in customers.
// A fact that is 0 is deleted, so that the limit on a player's facts also bounds their rows.
// So is a count of 0 in a bag, so that a deleted sheet leaves no row.
func (s HoldingStore) Save(world model.World, customers map[string]*shop.Customer, changed []PlayerAsset) {
	var kept []PlayerAsset
	var cleared [][]any
	for _, held := range changed {
		if (held.Kind == model.AssetFact || held.Kind == model.AssetBag) && customers[held.Player].Holdings[held.Asset] == 0 {
			cleared = append(cleared, []any{held.Player, held.Kind, held.Key})
		} else {
			kept = append(kept, held)
		}
	}
	for batch := range slices.Chunk(cleared, insertBatch) {
		s.session.queueBuilt(nil, inWorld(s.session.build(), world).Where("(player, kind, asset) IN ?", batch).Delete(&holdingRecord{}))
	}
	queueInsert(s.session, s.session.byColumns(clause.OnConflict{UpdateAll: true}), kept, func(held PlayerAsset) holdingRecord {
		customer := customers[held.Player]
		return holdingRecord{
			world.Setting, world.Channel, held.Player, held.Kind, held.Key, customer.Holdings[held.Asset], customer.Incoming[held.Asset],
		}
	}, nil)
}

// Largest returns the largest wallets of a currency that are not empty, the largest first. It reads all
// the holdings of the world, because an index on the amount would slow down every trade.
func (s HoldingStore) Largest(world model.World, currency string, limit int) ([]model.Holding, error) {
	query := inWorld(s.session.gorm, world).Where("kind = ? AND asset = ? AND amount > 0", model.AssetWallet, currency)
	return findAll(query.Order("amount DESC, player").Limit(limit), func(r *holdingRecord) model.Holding {
		return model.Holding{Player: model.Player{World: world, Key: r.Player}, Asset: model.WalletAsset(currency), Amount: r.Amount}
	})
}

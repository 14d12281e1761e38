package db

import (
	"math/big"

	"github.com/lorekeep/lorekeep/model"
)

var (
	// valuables are the kinds of holding that make up a world's economy.
	valuables = []model.AssetKind{model.AssetWallet, model.AssetItem}
	// verified are the kinds of holding that must equal the sum of their ledger entries.
	verified = []model.AssetKind{model.AssetWallet, model.AssetItem, model.AssetBag}
)

// Account is one holding of one player, as stored and as its ledger adds up.
type Account struct {
	PlayerAsset
	Stored   int64
	Computed *big.Int
	Entries  int64
}

// VisitAccounts hands over each account of a world that has a holding or a
// ledger entry, by player. In ReadConsistent it sees each player at one instant while
// trading goes on. It holds one account in memory at a time.
func (s HistoryStore) VisitAccounts(world model.World, visit func(Account)) error {
	holdings := inWorld(s.gorm.Model(&holdingRecord{}), world).Where("kind IN ?", verified).
		Select("player, kind, asset, amount, 0 AS delta, 0 AS entries")
	ledger := inWorld(s.gorm.Model(&ledgerRecord{}), world).Where("kind IN ?", verified).Select("player, kind, asset, 0, delta, 1")
	rows, err := s.gorm.Raw(`SELECT player, kind, asset, sum(amount), sum(entries), `+sumWidely("delta")+`
		FROM (? UNION ALL ?) AS accounts GROUP BY player, kind, asset ORDER BY player, kind, asset`, holdings, ledger).Rows()
	if err != nil {
		return err
	}
	defer rows.Close()
	for rows.Next() {
		var a Account
		var sum wideSum
		if err := rows.Scan(&a.Player, &a.Kind, &a.Key, &a.Stored, &a.Entries, &sum.High, &sum.Low); err != nil {
			return err
		}
		a.Computed = sum.value()
		visit(a)
	}
	return rows.Err()
}

package ledger

import (
	"context"
	"slices"

	"github.com/lorekeep/lorekeep/db"
	"github.com/lorekeep/lorekeep/internal/service/access"
	"github.com/lorekeep/lorekeep/model"
)

// TransactBags is Transact for one player's bags. It loads no holdings, so the change must call LoadBags before it posts.
func TransactBags[T any](ctx context.Context, s *Service, player model.Player, change func(*Tx) (T, error)) (T, error) {
	return Transact(ctx, s, Scope{World: player.World, Players: []string{player.Key}, Holdings: []db.PlayerAsset{}}, change)
}

// LoadBags reads the bags of some of a locked player's sheets, given by number. The transaction must not change any other holding.
func (tx *Tx) LoadBags(player model.Player, sheets ...int64) (err error) {
	tx.customers, err = tx.Session.Holdings().InBags(player, sheets...)
	return err
}

// DeleteSheets runs a transaction that deletes some of a player's sheets, and empties their bags in the ledger,
// so that the entries still add up to the holdings. The function remove deletes the sheets and returns their numbers.
func (s *Service) DeleteSheets(ctx context.Context, player model.Player, remove func(*db.Session) ([]int64, error)) error {
	_, err := TransactBags(ctx, s, player, func(tx *Tx) (none struct{}, err error) {
		sheets, err := remove(tx.Session)
		if err != nil {
			return none, err
		}
		if err := tx.LoadBags(player, sheets...); err != nil {
			return none, err
		}
		held := tx.Customer(player.Key).Holdings
		entry := model.LedgerEntry{Player: player.Key, Cause: model.CauseTake, Source: "sheetDelete", Actor: ActorOf(access.From(ctx))}
		for _, key := range slices.Sorted(slices.Values(held.OfKind(model.AssetBag))) {
			asset := model.Asset{Kind: model.AssetBag, Key: key}
			tx.PostChecked(entry, model.Posting{Asset: asset, Delta: -held[asset]})
		}
		return none, nil
	})
	return err
}

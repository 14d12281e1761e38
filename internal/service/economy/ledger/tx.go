package ledger

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/lorekeep/lorekeep/db"
	"github.com/lorekeep/lorekeep/internal/rules/content/content"
	"github.com/lorekeep/lorekeep/internal/rules/economy/shop"
	"github.com/lorekeep/lorekeep/internal/service/access"
	"github.com/lorekeep/lorekeep/internal/service/platform/events"
	"github.com/lorekeep/lorekeep/internal/service/platform/idempotency"
	"github.com/lorekeep/lorekeep/model"
)

// Tx holds the locked players of one database transaction. Changes stay in memory until Flush.
type Tx struct {
	Session  *db.Session
	World    model.World
	Release  *model.Release
	Snapshot *content.Snapshot
	// Now is the one instant by which everything in the transaction is judged.
	Now time.Time

	bus       *events.Bus
	locks     db.PlayerLocks
	customers map[string]*shop.Customer
	receipts  *idempotency.Receipts
	// keyTimes holds the instant to make a player's entry keys from, where keys made from Now would sort before their last.
	keyTimes map[string]time.Time

	changed map[db.PlayerAsset]bool
	entries []model.LedgerEntry
	audit   []model.AuditEntry
}

// Once does the work of a new request and keeps its answer. For a known request it returns the
// first answer instead. Work that fails must have changed nothing, unless the transaction is then rolled back.
func Once[Answer any](tx *Tx, request idempotency.Request, work func() (Answer, error)) (answer Answer, replayed bool, err error) {
	return idempotency.Do(tx.receipts, request, tx.Now, work)
}

// Busy reports whether a player was left out of the transaction, which Scope.SkipBusy allows.
func (tx *Tx) Busy(player string) bool { return tx.locks.Busy[player] }

// Answered reports whether a key of the scope's Keys has an answer.
func (tx *Tx) Answered(key model.RetryKey) bool { return tx.receipts.Has(key) }

// Forget removes the answer to a locked player's request, so that its key counts as new.
func (tx *Tx) Forget(key model.RetryKey) error { return tx.receipts.Delete(key) }

// Customer returns a locked player's holdings as they now stand. The caller must not change them.
func (tx *Tx) Customer(player string) *shop.Customer { return tx.customers[player] }

// Holding returns one of a locked player's holdings as it now stands.
func (tx *Tx) Holding(player string, asset model.Asset) model.Holding {
	return model.Holding{Player: model.Player{World: tx.World, Key: player}, Asset: asset, Amount: tx.customers[player].Holdings[asset]}
}

// Post applies postings in order, each with an entry in the ledger. The given entry
// names their player and cause. If one would leave a holding out of range, Post refuses and applies none.
func (tx *Tx) Post(entry model.LedgerEntry, postings ...model.Posting) error {
	if err := tx.customers[entry.Player].CheckPostings(postings); err != nil {
		return err
	}
	tx.PostChecked(entry, postings...)
	return nil
}

// PostChecked is Post for postings that the rules have already found to be in range.
func (tx *Tx) PostChecked(entry model.LedgerEntry, postings ...model.Posting) {
	for _, posting := range postings {
		if posting.Delta == 0 {
			continue
		}
		entry.Key, entry.World, entry.CreatedAt = model.NewTimeKey(cmp.Or(tx.keyTimes[entry.Player], tx.Now)), tx.World, tx.Now
		entry.Posting, entry.Balance = posting, tx.customers[entry.Player].Holdings[posting.Asset]+posting.Delta
		tx.set(entry.Player, posting.Asset, entry.Balance)
		tx.entries = append(tx.entries, entry)
	}
}

// SetPity sets one of a locked player's pity counts.
func (tx *Tx) SetPity(player, key string, count int64) { tx.set(player, model.PityAsset(key), count) }

// Entries returns the ledger entries that the transaction has made so far.
func (tx *Tx) Entries() []model.LedgerEntry { return tx.entries }

// KeepRoom sets how much of an asset a player keeps room for while a trade is pending.
func (tx *Tx) KeepRoom(player string, asset model.Asset, amount int64) {
	incoming := tx.customers[player].Incoming
	incoming[asset] = amount
	if amount == 0 {
		delete(incoming, asset)
	}
	tx.changed[db.PlayerAsset{Player: player, Asset: asset}] = true
}

func (tx *Tx) set(player string, asset model.Asset, amount int64) {
	tx.customers[player].Holdings[asset] = amount
	tx.changed[db.PlayerAsset{Player: player, Asset: asset}] = true
}

// Audit adds an entry to the audit log, if the caller holds a key. The player is "" if the change concerns none.
func (tx *Tx) Audit(caller access.Caller, player, action, reason, format string, args ...any) {
	if caller.Key != nil {
		tx.audit = append(tx.audit, model.AuditEntry{
			At: tx.Now, Actor: caller.Actor(), Action: action, World: tx.World, Player: player,
			Reason: reason, Summary: fmt.Sprintf(format, args...),
		})
	}
}

// DiscardNewPlayers removes the rows that were created only to lock players, except those
// of the players to keep. A batch uses it so that a refused request leaves no player behind.
func (tx *Tx) DiscardNewPlayers(keep []string) {
	unused := slices.DeleteFunc(tx.locks.Created, func(player string) bool { return slices.Contains(keep, player) })
	tx.locks.Created = nil
	tx.Session.Players().Discard(tx.World, unused...)
}

// Flush writes what changed, and announces it once the transaction commits. Call it once, at the end.
func (tx *Tx) Flush() error {
	changed := slices.Collect(maps.Keys(tx.changed))
	if err := tx.receipts.Flush(); err != nil {
		return err
	}
	tx.Session.Holdings().Save(tx.World, tx.customers, changed)
	tx.Session.Trades().Post(tx.entries)
	tx.Session.Flows().Add(tx.entries)
	tx.Session.Audit().Append(tx.audit...)
	topics := map[events.Topic]bool{}
	for _, holding := range changed {
		topics[PlayerTopic(model.Player{World: tx.World, Key: holding.Player})] = true
	}
	tx.Announce(slices.Collect(maps.Keys(topics))...)
	return nil
}

// Announce publishes topics once the transaction has committed.
func (tx *Tx) Announce(topics ...events.Topic) {
	if len(topics) > 0 {
		tx.Session.AfterCommit(func() { tx.bus.Publish(topics...) })
	}
}

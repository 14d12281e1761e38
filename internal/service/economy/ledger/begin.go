package ledger

import (
	"context"
	"time"

	"github.com/lorekeep/lorekeep/db"
	"github.com/lorekeep/lorekeep/internal/rules/economy/shop"
	"github.com/lorekeep/lorekeep/internal/service/platform/idempotency"
	"github.com/lorekeep/lorekeep/model"
)

// Scope is what a transaction locks and loads. Its lists may hold repeats.
type Scope struct {
	World   model.World
	Players []string
	// SkipBusy leaves out the players that another transaction holds, instead of waiting for them. See Tx.Busy.
	SkipBusy bool
	// Keys are looked up together, in one statement. Once looks up any other key by itself.
	Keys []model.RetryKey
	// Holdings, unless nil, are the only holdings that are loaded, at a cost that does not grow with what else the players
	// hold. The transaction must then read and change no other. With nil, all are loaded except the bags.
	Holdings []db.PlayerAsset
	// BeforePlayers and AfterPlayers, if set, queue the locks and the reads of state that players share, such as shops.
	// The first runs between the world's lock and the players', so that every transaction locks in one order.
	// The second runs after the players' reads, so that its locks are held for as short a time as possible.
	BeforePlayers, AfterPlayers func()
}

// Begin takes a scope's locks and loads it, in one round trip. It reads the release and the clock under
// the locks, so that no server acts on a withdrawn release.
func (s *Service) Begin(session *db.Session, scope Scope) (*Tx, error) {
	tx := &Tx{Session: session, World: scope.World, bus: s.bus, receipts: idempotency.NewReceipts(session), changed: map[db.PlayerAsset]bool{}}
	release := s.publishing.LockRelease(session, scope.World)
	locks := scope.lockPlayers(session)
	lastKeys := session.Trades().LastEntryKeys(scope.World, scope.Players)
	customers := scope.loadHoldings(session)
	waitForReceipts := tx.receipts.Queue(scope.Keys...)
	if scope.AfterPlayers != nil {
		scope.AfterPlayers()
	}

	var err error
	if tx.Release, tx.Snapshot, err = release.Get(); err != nil {
		return nil, err
	}
	tx.Now = s.now()
	if tx.locks, err = locks.Get(); err != nil {
		return nil, err
	}
	if tx.customers, err = customers.Get(); err != nil {
		return nil, err
	}
	if err := tx.setKeyTimes(lastKeys); err != nil {
		return nil, err
	}
	return tx, waitForReceipts()
}

func (s Scope) lockPlayers(session *db.Session) db.Queued[db.PlayerLocks] {
	if s.BeforePlayers != nil {
		s.BeforePlayers()
	}
	if s.SkipBusy {
		return session.Players().LockIdle(s.World, s.Players...)
	}
	return session.Players().Lock(s.World, s.Players...)
}

func (s Scope) loadHoldings(session *db.Session) db.Queued[map[string]*shop.Customer] {
	if s.Holdings == nil {
		return session.Holdings().Of(s.World, s.Players...)
	}
	return session.Holdings().Among(s.World, s.Players, s.Holdings)
}

// setKeyTimes keeps each player's ledger in order, even if the clock has stepped back or another server's is ahead.
func (tx *Tx) setKeyTimes(queued db.Queued[map[string]string]) error {
	lastKeys, err := queued.Get()
	if err != nil {
		return err
	}
	tx.keyTimes = map[string]time.Time{}
	next := model.NewTimeKey(tx.Now)
	for player, last := range lastKeys {
		if last < next {
			continue
		}
		if tx.keyTimes[player], err = model.TimeAfterKey(last); err != nil {
			return err
		}
	}
	return nil
}

// Transact makes one change in a transaction of its own. An error, a refusal included, undoes the whole change.
func Transact[T any](ctx context.Context, s *Service, scope Scope, change func(*Tx) (T, error)) (T, error) {
	return db.Transact(ctx, s.database, func(session *db.Session) (result T, err error) {
		tx, err := s.Begin(session, scope)
		if err != nil {
			return result, err
		}
		if result, err = change(tx); err != nil {
			return result, err
		}
		return result, tx.Flush()
	})
}

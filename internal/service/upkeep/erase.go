// Package upkeep removes what should no longer be stored: erased players, and
// revisions and deliveries that have served their purpose.
package upkeep

import (
	"context"
	"crypto/rand"
	"strings"

	"github.com/lorekeep/lorekeep/db"
	"github.com/lorekeep/lorekeep/internal/rules/economy/shop"
	"github.com/lorekeep/lorekeep/internal/service/access"
	"github.com/lorekeep/lorekeep/internal/service/blobs"
	"github.com/lorekeep/lorekeep/internal/service/economy/ledger"
	"github.com/lorekeep/lorekeep/internal/service/economy/menus"
	"github.com/lorekeep/lorekeep/internal/service/platform/events"
	"github.com/lorekeep/lorekeep/internal/service/publishing"
	"github.com/lorekeep/lorekeep/model"
)

// Service erases and prunes.
type Service struct {
	database   *db.DB
	bus        *events.Bus
	publishing *publishing.Service
	blobs      *blobs.Service
	now        model.Clock
}

// New returns the service.
func New(database *db.DB, bus *events.Bus, content *publishing.Service, store *blobs.Service, now model.Clock) *Service {
	return &Service{database, bus, content, store, now}
}

// Erase removes a player from one world, and counts the records that this touched.
// The player must come from the caller's Subject.
func (s *Service) Erase(ctx context.Context, player model.Player) (int64, error) {
	// Random, since a hash of the key could be matched against a list of players.
	pseudonym := "erased-" + strings.ToLower(rand.Text()[:16])
	return db.Transact(ctx, s.database, func(tx *db.Session) (int64, error) {
		if err := takeWorld(tx, player); err != nil {
			return 0, err
		}
		records, err := tx.Erase(player, pseudonym)
		if records == 0 {
			return 0, err
		}
		tx.AfterCommit(func() {
			s.bus.Publish(ledger.PlayerTopic(player))
			s.bus.Publish(menus.TopicOf(player))
		})
		return records, access.Audit(ctx, tx,
			model.AuditEntry{At: s.now(), Action: "playerErase", World: player.World, Summary: "erased a player"})
	})
}

// takeWorld locks the world exclusively, because a player's counters are guarded by the lock of every shop.
func takeWorld(tx *db.Session, player model.Player) error {
	if release, err := tx.Releases().LockWorld(player.World, true).Get(); err != nil {
		return err
	} else if release == 0 {
		return publishing.NotReleased(player.World)
	}
	if err := tx.AwaitCommits(); err != nil {
		return err
	}
	pending, err := tx.PendingTrades().Of(player)
	if pending != nil {
		return model.Refusef(shop.CodeTradePending, "the game has yet to answer about this player's trade %s; wait for that, "+
			"or resolve the pending trade yourself", pending.Key).At("player")
	}
	return err
}

package ledger

import (
	"context"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/lorekeep/lorekeep/db"
	"github.com/lorekeep/lorekeep/internal/rules/economy/shop"
	"github.com/lorekeep/lorekeep/internal/service/access"
	"github.com/lorekeep/lorekeep/model"
)

const maxDisplayNameLength = 128

// Holdings returns what some players of a world hold, by player. The caller must see them all.
func (s *Service) Holdings(ctx context.Context, world model.World, players ...string) (map[string]*shop.Customer, error) {
	return db.Query(ctx, s.database, func(session *db.Session) (map[string]*shop.Customer, error) {
		return session.Holdings().Of(world, players...).Get()
	})
}

// DisplayNames returns the names of those players who have one. The caller must see them all.
func (s *Service) DisplayNames(ctx context.Context, world model.World, players ...string) (map[string]string, error) {
	return db.Query(ctx, s.database, func(session *db.Session) (map[string]string, error) {
		return session.Players().DisplayNames(world, players...).Get()
	})
}

// Players returns the players who have any state in a world, in order of key, starting past after.
func (s *Service) Players(ctx context.Context, world model.World, search, after string, limit int) ([]*model.Player, error) {
	if err := access.From(ctx).CheckWorld(world); err != nil {
		return nil, err
	}
	return db.Query(ctx, s.database, func(session *db.Session) ([]*model.Player, error) {
		return session.Players().List(world, search, after, limit)
	})
}

// CountPlayers counts what Players pages through.
func (s *Service) CountPlayers(ctx context.Context, world model.World, search string) (int, error) {
	return db.Query(ctx, s.database, func(session *db.Session) (int, error) { return session.Players().Count(world, search) })
}

// SetDisplayName names a player. Nil removes the name.
func (s *Service) SetDisplayName(ctx context.Context, player model.Player, name *string, reason string) error {
	if name != nil && !validDisplayName(*name) {
		return model.Refusef(model.CodeInvalidInput, "a display name is one line of 1 to %d characters", maxDisplayNameLength).At("displayName")
	}
	if err := CheckReason(reason); err != nil {
		return err
	}
	_, err := Transact(ctx, s, Scope{World: player.World, Players: []string{player.Key}}, func(tx *Tx) (struct{}, error) {
		tx.Audit(access.From(ctx), player.Key, "playerDisplayNameSet", reason, "set the display name of player %s", player.Key)
		tx.Announce(PlayerTopic(player))
		return struct{}{}, tx.Session.Players().SetDisplayName(player, name)
	})
	return err
}

func validDisplayName(name string) bool {
	return strings.TrimSpace(name) != "" && utf8.RuneCountInString(name) <= maxDisplayNameLength &&
		!strings.ContainsFunc(name, unicode.IsControl)
}

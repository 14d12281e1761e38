package menus

import (
	"context"
	"fmt"
	"reflect"
	"time"

	"github.com/lorekeep/lorekeep/db"
	"github.com/lorekeep/lorekeep/internal/rules/economy/menu"
	"github.com/lorekeep/lorekeep/internal/rules/economy/shop"
	"github.com/lorekeep/lorekeep/internal/rules/language/locale"
	"github.com/lorekeep/lorekeep/internal/service/access"
	"github.com/lorekeep/lorekeep/internal/service/platform/events"
	"github.com/lorekeep/lorekeep/internal/service/platform/expiry"
	"github.com/lorekeep/lorekeep/model"
)

// CodeNotOpen refuses to refresh or close the menu of a player who has none open.
const CodeNotOpen = "MENU_NOT_OPEN"

// Expiry closes the menus that have been open for a day.
var Expiry = expiry.Rule{What: "open menus", Age: 24 * time.Hour, Delete: func(tx *db.Session, before time.Time, limit int) (int, error) {
	return tx.Menus().DeleteBefore(before, limit)
}}

// TopicOf changes when a player's open menu does.
func TopicOf(player model.Player) events.Topic {
	return events.NewTopic("menu", player.Setting, player.Channel, player.Key)
}

// Open makes a shop's menu the player's open one, if they meet the shop's criteria.
// As in every call here, the player must come from the caller's Subject.
func (s *Service) Open(ctx context.Context, player model.Player, at menu.Position, reader Reader) (*Screen, error) {
	front, err := s.storefront(ctx, player, at.Shop, reader.Language)
	if err != nil {
		return nil, err
	}
	screen, err := draw(front, at, model.NewTimeKey(s.now()))
	if err != nil {
		return nil, err
	}
	if screen.Denied != nil {
		return nil, refuse(shop.CodeCriteriaNotMet, *screen.Denied)
	}
	open := screen.stored()
	if reader.Named {
		open.Language = reader.Language.String()
	}
	return screen, s.change(ctx, player, "menuOpen", "opened shop "+at.Shop, func(tx *db.Session) (bool, error) {
		if _, err := tx.Players().Lock(player.World, player.Key).Get(); err != nil {
			return false, err
		}
		return true, tx.Menus().Open(player, open)
	})
}

func (s *Screen) stored() db.OpenMenu {
	return db.OpenMenu{Opening: s.token.Opening, Position: s.Position, Revision: s.token.Revision}
}

// Refresh has the player's open menu drawn again.
func (s *Service) Refresh(ctx context.Context, player model.Player) error {
	return s.change(ctx, player, "menuRefresh", "refreshed the menu", func(tx *db.Session) (bool, error) { return tx.Menus().Refresh(player) })
}

// Close closes the player's open menu.
func (s *Service) Close(ctx context.Context, player model.Player) error {
	return s.change(ctx, player, "menuClose", "closed the menu", func(tx *db.Session) (bool, error) { return tx.Menus().Close(player, "") })
}

// change audits and announces what write does. Write reports whether there was a menu.
func (s *Service) change(ctx context.Context, player model.Player, action, what string, write func(*db.Session) (bool, error)) error {
	return s.database.Write(ctx, func(tx *db.Session) error {
		if found, err := write(tx); err != nil {
			return err
		} else if !found {
			return model.Refusef(CodeNotOpen, "player %q has no menu open", player.Key).At("player")
		}
		tx.AfterCommit(func() { s.bus.Publish(TopicOf(player)) })
		return access.Audit(ctx, tx, model.AuditEntry{At: s.now(), Action: action, World: player.World, Player: player.Key,
			Summary: fmt.Sprintf("%s for player %s", what, player.Key)})
	})
}

// updateOpenMenu stores where a click has taken an open menu. Next is nil if the click closed it.
func (s *Service) updateOpenMenu(ctx context.Context, player model.Player, clicked menu.ClickToken, next *Screen) error {
	if clicked.Opening == "" || next != nil && reflect.DeepEqual(next.Position, clicked.Position) {
		return nil
	}
	changed, err := db.Transact(ctx, s.database, func(tx *db.Session) (bool, error) {
		if next == nil {
			return tx.Menus().Close(player, clicked.Opening)
		}
		return tx.Menus().Move(player, next.stored())
	})
	if changed {
		s.bus.Publish(TopicOf(player))
	}
	return err
}

// Reader is the language in which an open menu is to be drawn.
type Reader struct {
	Language locale.Preference
	// Named is set for a language that was asked for by name, which takes precedence over the one that the menu was opened with.
	Named bool
}

// Current draws the player's open menu, or returns nil.
func (s *Service) Current(ctx context.Context, player model.Player, reader Reader) (*Screen, error) {
	open, err := s.find(ctx, player)
	if err != nil {
		return nil, err
	}
	return s.drawOpen(ctx, player, open, reader)
}

func (s *Service) find(ctx context.Context, player model.Player) (*db.OpenMenu, error) {
	return db.Query(ctx, s.database, func(session *db.Session) (*db.OpenMenu, error) { return session.Menus().Find(player) })
}

// drawOpen returns nil if no menu is open, or if its shop has been removed.
func (s *Service) drawOpen(ctx context.Context, player model.Player, open *db.OpenMenu, reader Reader) (*Screen, error) {
	if open == nil {
		return nil, nil
	}
	if open.Language != "" && !reader.Named {
		reader.Language = locale.ParseAcceptLanguage(open.Language)
	}
	front, err := s.storefront(ctx, player, open.Position.Shop, reader.Language)
	if model.IsRefusal(err) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	at := open.Position
	if open.Revision != front.Release.Revision.Hash {
		// The key may stand for another product by now, and a dialog or a submenu would not show that.
		at.Item, at.Question = "", nil
	}
	return draw(front, at, open.Opening)
}

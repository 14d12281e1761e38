// Package menus draws shop menus from live state, carries out clicks on them,
// and delivers the menus that a game or an operator opens for a player.
package menus

import (
	"context"
	"fmt"

	"github.com/lorekeep/lorekeep/db"
	"github.com/lorekeep/lorekeep/internal/rules/economy/menu"
	"github.com/lorekeep/lorekeep/internal/rules/economy/richtext"
	"github.com/lorekeep/lorekeep/internal/rules/economy/shop"
	"github.com/lorekeep/lorekeep/internal/rules/economy/snippet"
	"github.com/lorekeep/lorekeep/internal/rules/language/locale"
	"github.com/lorekeep/lorekeep/internal/service/economy/trading"
	"github.com/lorekeep/lorekeep/internal/service/platform/events"
	"github.com/lorekeep/lorekeep/internal/service/publishing"
	"github.com/lorekeep/lorekeep/model"
)

// Service serves the menus of every world. It keeps nothing in memory: a drawn
// menu is described by its click token, and an open one is in the database.
type Service struct {
	database   *db.DB
	bus        *events.Bus
	publishing *publishing.Service
	trading    *trading.Service
	now        model.Clock
}

// New returns the service.
func New(database *db.DB, bus *events.Bus, content *publishing.Service, shops *trading.Service, now model.Clock) *Service {
	return &Service{database: database, bus: bus, publishing: content, trading: shops, now: now}
}

// Screen is a drawn menu, with the storefront that it shows.
type Screen struct {
	*menu.Menu
	Storefront *trading.Storefront

	token menu.ClickToken
}

// Ticket returns the click token, which the API calls a ticket.
func (s *Screen) Ticket() string { return s.token.For(s.Menu).String() }

// Draw draws a storefront's menu at a position.
func Draw(front *trading.Storefront, at menu.Position) (*Screen, error) { return draw(front, at, "") }

func draw(front *trading.Storefront, at menu.Position, opening string) (*Screen, error) {
	drawn, err := trading.Render(front, func(r menu.Renderer) *menu.Menu { return r.Draw(at) })
	if err != nil {
		return nil, err
	}
	return &Screen{Menu: drawn, Storefront: front, token: menu.ClickToken{
		Setting: front.Release.Setting, Channel: front.Release.Channel, Revision: front.Release.Revision.Hash,
		Player: front.PlayerKey(), Locale: front.Wording.Translator.Key(), Opening: opening,
	}}, nil
}

// storefront returns a shop of the newest release as a player sees it. It refuses a shop that is not there.
func (s *Service) storefront(
	ctx context.Context, player model.Player, shopKey string, language locale.Preference,
) (*trading.Storefront, error) {
	release := s.publishing.Current(s.publishing.Pin(ctx), player.World)
	if release == nil {
		return nil, publishing.NotReleased(player.World)
	}
	front, err := s.trading.Storefront(ctx, release, shopKey, trading.Viewer{Player: &player.Key, Language: language})
	if err != nil {
		return nil, err
	}
	if front == nil {
		return nil, s.unknownShop(ctx, release, shopKey, language)
	}
	return front, nil
}

func (s *Service) unknownShop(ctx context.Context, release *model.Release, shopKey string, language locale.Preference) error {
	snapshot, err := s.publishing.Snapshot(ctx, release.Revision)
	if err != nil {
		return err
	}
	reply, _ := snippet.Of(snapshot, shop.NewWording(snapshot, language, release.SourceLocale).Translator).Get("unknown_shop_error")
	message := reply.Fill(richtext.Values{"shop": richtext.Literal(fmt.Sprintf("%.128s", shopKey))})
	return model.Refusef(model.CodeNotFound, "%s", message.Plain()).At("shop")
}

func refuse(code string, message richtext.Text) *shop.TradeRefusal {
	return &shop.TradeRefusal{Refusal: model.Refusal{Code: code, Message: message.Plain()}, Text: message}
}

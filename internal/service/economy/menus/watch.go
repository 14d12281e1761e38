package menus

import (
	"context"
	"crypto/rand"
	"maps"
	"reflect"
	"slices"
	"sync/atomic"
	"time"

	"github.com/lorekeep/lorekeep/db"
	"github.com/lorekeep/lorekeep/internal/rules/economy/menu"
	"github.com/lorekeep/lorekeep/internal/service/economy/ledger"
	"github.com/lorekeep/lorekeep/internal/service/economy/trading"
	"github.com/lorekeep/lorekeep/internal/service/platform/events"
	"github.com/lorekeep/lorekeep/internal/service/publishing"
	"github.com/lorekeep/lorekeep/model"
)

// slowestPace is the longest wait between two reads of a busy shop, so that a reset is noticed whatever refreshTicks says.
const slowestPace = 2 * time.Second

// holdingsPace is the shortest wait between two reads for a change of the player's holdings.
const holdingsPace = 100 * time.Millisecond

// Cause says why a menu is sent.
type Cause string

// The causes.
const (
	Opened          Cause = "OPENED"
	Refreshed       Cause = "REFRESHED"
	Navigated       Cause = "NAVIGATED"
	Released        Cause = "RELEASED"
	Reset           Cause = "RESET"
	StockChanged    Cause = "STOCK_CHANGED"
	PricesChanged   Cause = "PRICES_CHANGED"
	HoldingsChanged Cause = "HOLDINGS_CHANGED"
	Closed          Cause = "CLOSED"
)

// Event is a menu to show. Its Screen is nil if the cause is Closed.
type Event struct {
	Cause  Cause
	Screen *Screen
}

// watcher follows one player's open menu.
type watcher struct {
	*Service
	player model.Player
	reader Reader
	// wake is this watcher's own topic, published when the open shop changes or a redraw is due.
	wake events.Topic

	shop         string
	stopRelaying context.CancelFunc
	// pace is the time between two reads of a busy shop.
	pace atomic.Int64

	started bool
	// open and screen are what was last sent.
	open   *db.OpenMenu
	screen *Screen
	sentAt time.Time
}

// Watch sends the player's open menu, or that there is none, and then each change.
func (s *Service) Watch(ctx context.Context, player model.Player, reader Reader) (<-chan *Event, error) {
	if s.publishing.Current(ctx, player.World) == nil {
		return nil, model.Errorf(model.BadUserInput, "%v", publishing.NotReleased(player.World))
	}
	w := &watcher{Service: s, player: player, reader: reader, wake: events.NewTopic("menu watcher", rand.Text()), stopRelaying: func() {}}
	return events.Follow(ctx, s.bus, []events.Topic{TopicOf(player), publishing.Topic, w.wake}, w.next)
}

func (w *watcher) next(ctx context.Context) ([]*Event, error) {
	open, err := w.find(ctx, w.player)
	if err != nil {
		return nil, err
	}
	w.relay(ctx, open)
	screen, err := w.drawOpen(ctx, w.player, open, w.reader)
	if err != nil {
		return nil, err
	}
	if screen != nil {
		if wait, planned := screen.Storefront.UntilNextChange(); planned {
			w.bus.PublishHereAfter(w.wake, wait)
		}
	}
	cause := w.causeOf(open, screen)
	if cause == "" {
		return nil, nil
	}
	w.started, w.open, w.screen, w.sentAt = true, open, screen, w.now()
	if screen != nil {
		interval, redraws := screen.Interval()
		if !redraws || interval > slowestPace {
			interval = slowestPace
		}
		w.pace.Store(int64(interval))
	}
	return []*Event{{cause, screen}}, nil
}

// causeOf returns why a drawing should be sent, or "".
func (w *watcher) causeOf(open *db.OpenMenu, screen *Screen) Cause {
	switch {
	case screen == nil && w.screen == nil && w.started:
		return ""
	case screen == nil:
		return Closed
	case w.screen == nil || open.Opening != w.open.Opening:
		return Opened
	case open.Refreshes != w.open.Refreshes:
		return Refreshed
	case screen.token.Revision != w.screen.token.Revision:
		return Released
	case !reflect.DeepEqual(open, w.open):
		return Navigated
	case screen.Storefront.State.Cycle != w.screen.Storefront.State.Cycle:
		return Reset
	case !maps.Equal(screen.Storefront.Customer.Holdings, w.screen.Storefront.Customer.Holdings):
		return HoldingsChanged
	case screen.pricesDiffer(w.screen):
		return PricesChanged
	}
	interval, changed := screen.StockChange(w.screen.Menu)
	if !changed {
		return ""
	}
	if wait := interval - w.now().Sub(w.sentAt); wait > 0 {
		w.bus.PublishHereAfter(w.wake, min(wait, slowestPace))
		return ""
	}
	return StockChanged
}

// pricesDiffer reports whether a product on the screen has other promotions, another override or another pause than on an earlier one.
func (s *Screen) pricesDiffer(earlier *Screen) bool {
	return slices.ContainsFunc(s.Slots, func(slot *menu.Slot) bool {
		return slot.Product != nil && s.Storefront.PricesDiffer(earlier.Storefront.Storefront, slot.Product)
	})
}

// relay passes on the changes of the open shop and of the player's holdings, no faster than they could be shown.
func (w *watcher) relay(ctx context.Context, open *db.OpenMenu) {
	shop := ""
	if open != nil {
		shop = open.Position.Shop
	}
	if shop == w.shop {
		return
	}
	w.stopRelaying()
	w.shop = shop
	if shop == "" {
		return
	}
	ctx, w.stopRelaying = context.WithCancel(ctx)
	w.relayTopic(ctx, trading.ShopTopic(w.player.World, shop), func() time.Duration { return time.Duration(w.pace.Load()) })
	w.relayTopic(ctx, ledger.PlayerTopic(w.player), func() time.Duration { return holdingsPace })
}

func (w *watcher) relayTopic(ctx context.Context, topic events.Topic, pace func() time.Duration) {
	changed := w.bus.Watch(ctx, topic)
	go func() {
		for events.Await(ctx, changed) {
			w.bus.PublishHere(w.wake)
			events.Sleep(ctx, pace())
		}
	}()
}

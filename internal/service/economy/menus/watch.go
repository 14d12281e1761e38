package menus

import (
	"context"
	"crypto/rand"
	"reflect"
	"sync/atomic"
	"time"

	"github.com/lorekeep/lorekeep/db"
	"github.com/lorekeep/lorekeep/internal/service/economy/trading"
	"github.com/lorekeep/lorekeep/internal/service/platform/events"
	"github.com/lorekeep/lorekeep/internal/service/publishing"
	"github.com/lorekeep/lorekeep/model"
)

// slowestPace is the longest wait between two reads of a busy shop, so that a reset is noticed whatever refreshTicks says.
const slowestPace = 2 * time.Second

// Cause says why a menu is sent.
type Cause string

// The causes.
const (
	Opened       Cause = "OPENED"
	Refreshed    Cause = "REFRESHED"
	Navigated    Cause = "NAVIGATED"
	Released     Cause = "RELEASED"
	Reset        Cause = "RESET"
	StockChanged Cause = "STOCK_CHANGED"
	Closed       Cause = "CLOSED"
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
	// wake is this watcher's own topic, published when the open shop changes or the timer fires.
	wake events.Topic

	shop         string
	stopRelaying context.CancelFunc
	// pace is the time between two reads of a busy shop.
	pace  atomic.Int64
	timer *time.Timer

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
	}
	interval, changed := screen.StockChange(w.screen.Menu)
	if !changed {
		return ""
	}
	if wait := interval - w.now().Sub(w.sentAt); wait > 0 {
		w.wakeIn(min(wait, slowestPace))
		return ""
	}
	return StockChanged
}

func (w *watcher) wakeIn(wait time.Duration) {
	if w.timer == nil {
		w.timer = time.AfterFunc(wait, func() { w.bus.PublishHere(w.wake) })
	} else {
		w.timer.Reset(wait)
	}
}

// relay passes on the changes of the open shop, no faster than they could be shown.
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
	changed := w.bus.Watch(ctx, trading.ShopTopic(w.player.World, shop))
	go func() {
		for events.Await(ctx, changed) {
			w.bus.PublishHere(w.wake)
			events.Sleep(ctx, time.Duration(w.pace.Load()))
		}
	}()
}

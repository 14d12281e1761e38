package trading

import (
	"cmp"
	"context"
	"maps"
	"sync"

	"github.com/lorekeep/lorekeep/internal/rules/economy/menu"
	"github.com/lorekeep/lorekeep/internal/rules/economy/richtext"
	"github.com/lorekeep/lorekeep/internal/rules/economy/shop"
	"github.com/lorekeep/lorekeep/model"
)

// Storefront is a shop as one reader sees it, with the means to Render its texts.
type Storefront struct {
	*shop.Storefront
	loader *templateLoader
	// itemStates is nil unless several readers see the same states.
	itemStates *itemStates
}

// Render returns what render makes of a storefront's texts. If they mention data that is not loaded yet, Render
// loads it and calls render again, so render must be safe to repeat. After an error the result lacks that data.
func Render[T any](front *Storefront, render func(menu.Renderer) T) (T, error) {
	for {
		renderer := menu.NewRenderer(front.Storefront, front.loader.loaded())
		result := render(renderer)
		needs := renderer.Needs()
		if needs.IsEmpty() {
			return result, nil
		}
		if err := front.loader.load(front.Storefront, needs); err != nil {
			return result, err
		}
	}
}

// FillRefusal completes the message of a refusal about a product, in place. The refusal may be nil.
func (s *Storefront) FillRefusal(productKey string, refusal *shop.TradeRefusal) error {
	if refusal == nil || refusal.Draft.IsComplete() {
		return nil
	}
	text, err := s.TradeMessage(productKey, refusal.Draft)
	refusal.SetText(text)
	return err
}

// TradeMessage completes the message of a trade with the product's tokens and the placeholders.
func (s *Storefront) TradeMessage(productKey string, message richtext.Draft) (richtext.Text, error) {
	return Render(s, func(r menu.Renderer) richtext.Text { return r.TradeMessage(productKey, message) })
}

// CompleteMessage is TradeMessage for an order that was placed without a menu. It reads the shop only if the message
// asks for more than the trade knew. The trade stands whatever happens here, so a failed read only leaves tokens unfilled.
func (s *Service) CompleteMessage(ctx context.Context, order Order, message richtext.Draft) richtext.Text {
	if message.IsComplete() {
		return message.Text()
	}
	release := s.publishing.Current(s.publishing.Pin(ctx), order.Player.World)
	if release == nil {
		return message.Text()
	}
	front, _ := s.Storefront(ctx, release, order.Shop, Viewer{Player: &order.Player.Key, Language: order.Language})
	if front == nil {
		return message.Text()
	}
	text, _ := front.TradeMessage(order.Item, message)
	return text
}

// EmptyStorefront returns a storefront without a shop, for rendering a text that belongs to none.
func (s *Service) EmptyStorefront(ctx context.Context, release *model.Release, viewer Viewer) (*Storefront, error) {
	player, err := viewer.playerIn(ctx, release.World)
	if err != nil {
		return nil, err
	}
	snapshot, err := s.publishing.Snapshot(ctx, release.Revision)
	if err != nil {
		return nil, err
	}
	wording := shop.NewWording(snapshot, viewer.Language, release.SourceLocale)
	return &Storefront{&shop.Storefront{Release: release, Wording: wording}, s.newTemplateLoader(ctx, player), nil}, nil
}

// templateLoader loads the template data for the storefronts of one read, each part at most once.
type templateLoader struct {
	service *Service
	// ctx is that of the read. It is kept because the fields that render texts are resolved without one.
	ctx    context.Context
	player string

	mu   sync.Mutex
	data menu.TemplateData
	// err is the first failure. It answers every later load, so that a failed query is not repeated for each text.
	err error
}

func (s *Service) newTemplateLoader(ctx context.Context, player string) *templateLoader {
	loader := &templateLoader{service: s, ctx: ctx, player: player}
	if player == "" {
		loader.data.PlayerName = new("")
	}
	return loader
}

func (l *templateLoader) loaded() menu.TemplateData {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.data
}

// load adds what a storefront's texts need to the data, unless another goroutine has just done so.
func (l *templateLoader) load(front *shop.Storefront, needs menu.Needs) error {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.err == nil && needs.PlayerName && l.data.PlayerName == nil {
		l.err = l.loadPlayerName(front.Release.World)
	}
	var missing []*shop.Shop
	for _, needed := range needs.Shops {
		if l.data.Shops[needed.Key] == nil {
			missing = append(missing, needed)
		}
	}
	if l.err == nil && len(missing) > 0 {
		l.err = l.loadShops(front, missing)
	}
	return l.err
}

func (l *templateLoader) loadPlayerName(world model.World) error {
	names, err := l.service.ledger.DisplayNames(l.ctx, world, l.player)
	if err != nil {
		return err
	}
	l.data.PlayerName = new(cmp.Or(names[l.player], l.player))
	return nil
}

func (l *templateLoader) loadShops(front *shop.Storefront, shops []*shop.Shop) error {
	viewer := Viewer{Nobody: l.player == ""}
	if !viewer.Nobody {
		viewer.Player = &l.player
	}
	others, err := l.service.Storefronts(l.ctx, front.Release, front.Wording.Shown(), shops, viewer)
	if err != nil {
		return err
	}
	// The map is replaced and not changed, because other goroutines may be rendering from it.
	byKey := map[string]*shop.Storefront{}
	maps.Copy(byKey, l.data.Shops)
	for _, other := range others {
		byKey[other.Shop.Key] = other.Storefront
	}
	l.data.Shops = byKey
	return nil
}

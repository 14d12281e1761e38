package trading

import (
	"context"

	"github.com/lorekeep/lorekeep/db"
	"github.com/lorekeep/lorekeep/internal/rules/budget"
	"github.com/lorekeep/lorekeep/internal/rules/content/content"
	"github.com/lorekeep/lorekeep/internal/rules/economy/shop"
	"github.com/lorekeep/lorekeep/internal/rules/language/locale"
	"github.com/lorekeep/lorekeep/internal/service/access"
	"github.com/lorekeep/lorekeep/model"
)

// rowWork is what reading a shop's state or one of its counters costs, in units of budget.Work.
const rowWork = 60

// Viewer is who looks at shops, and in which language.
type Viewer struct {
	// Player is the key that the request names. Without one, a token of that
	// world implies its own player, and any other caller is nobody in particular.
	Player *string
	// Nobody keeps a token from implying its player.
	Nobody   bool
	Language locale.Preference
}

// playerIn returns the viewer's key in a world, or "".
func (v Viewer) playerIn(ctx context.Context, world model.World) (string, error) {
	caller := access.From(ctx)
	if v.Player == nil && (v.Nobody || caller.Player == nil || caller.Player.World != world) {
		return "", nil
	}
	player, err := caller.Subject(world, v.Player)
	return player.Key, err
}

// Storefront returns one shop of a release with its live state, or nil.
func (s *Service) Storefront(ctx context.Context, release *model.Release, key string, viewer Viewer) (*Storefront, error) {
	snapshot, err := s.publishing.Snapshot(ctx, release.Revision)
	if err != nil || shop.Of(snapshot.Whole()).Shop(key) == nil {
		return nil, err
	}
	storefronts, err := s.Storefronts(ctx, release, snapshot, []*shop.Shop{shop.Of(snapshot.Whole()).Shop(key)}, viewer)
	if err != nil {
		return nil, err
	}
	return storefronts[0], nil
}

// Storefronts returns some of a release's shops with their live state. It takes
// one round trip, whatever their number and size, and writes nothing:
// a due reset is applied to the copy that it read.
func (s *Service) Storefronts(
	ctx context.Context, release *model.Release, snapshot *content.Snapshot, shops []*shop.Shop, viewer Viewer,
) ([]*Storefront, error) {
	player, err := viewer.playerIn(ctx, release.World)
	if err != nil {
		return nil, err
	}
	read, err := s.readShops(ctx, release.World, snapshot, shops, player)
	if err != nil {
		return nil, err
	}
	if counter := budget.From(ctx); counter != nil {
		counter.Charge(budget.Work, rowWork*read.rowsFor(player))
	}
	wording := shop.NewWording(snapshot, viewer.Language, release.SourceLocale)
	loader := s.newTemplateLoader(ctx, player)
	storefronts := make([]*Storefront, len(shops))
	for i, definition := range shops {
		front := &shop.Storefront{LiveState: read.live[definition.Key], Release: release, Customer: read.customers[player], Wording: wording}
		storefronts[i] = &Storefront{front, loader, read.itemStates}
	}
	return storefronts, nil
}

// StateOf returns a product's state as the reader sees it. Nobody may change it.
func (s *Storefront) StateOf(product *shop.Product) *shop.ItemState {
	if s.itemStates == nil {
		return s.ItemState(s.Release.World, product, s.PlayerKey())
	}
	state, known := s.itemStates.byProduct.Load(product)
	if !known {
		state = s.ItemState(s.Release.World, product, "")
		s.itemStates.byProduct.Store(product, state)
	}
	return state.(*shop.ItemState)
}

// FindTrade returns a trade, or nil if there is none that the caller may see.
func (s *Service) FindTrade(ctx context.Context, world model.World, key string) (*model.Trade, error) {
	trade, err := db.Query(ctx, s.database, func(session *db.Session) (*model.Trade, error) { return session.Trades().Find(world, key) })
	if trade == nil || !access.From(ctx).Sees(model.Player{World: world, Key: trade.Player}) {
		return nil, err
	}
	return trade, nil
}

package trading

import (
	"cmp"
	"context"
	"sync"

	"github.com/lorekeep/lorekeep/internal/rules/economy/shop"
	"github.com/lorekeep/lorekeep/model"
)

// surroundings implements shop.Surroundings for one read. It loads each thing at most once.
type surroundings struct {
	service *Service
	ctx     context.Context
	release *model.Release
	wording shop.Wording
	player  string

	mu     sync.Mutex
	name   string
	others map[*shop.Shop]*shop.Storefront
	err    error
}

// Lobby returns a storefront without a shop, from whose surroundings any can be reached.
func (s *Service) Lobby(ctx context.Context, release *model.Release, viewer Viewer) (*shop.Storefront, error) {
	player, err := viewer.playerIn(ctx, release.World)
	if err != nil {
		return nil, err
	}
	snapshot, err := s.publishing.Snapshot(ctx, release.Revision)
	if err != nil {
		return nil, err
	}
	wording := shop.NewWording(snapshot, viewer.Language, release.SourceLocale)
	return &shop.Storefront{Release: release, Wording: wording, Around: s.around(ctx, release, wording, player)}, nil
}

func (s *Service) around(ctx context.Context, release *model.Release, wording shop.Wording, player string) *surroundings {
	return &surroundings{service: s, ctx: ctx, release: release, wording: wording, player: player}
}

func (a *surroundings) PlayerName() string {
	a.mu.Lock()
	defer a.mu.Unlock()
	if a.name == "" && a.player != "" && a.err == nil {
		var names map[string]string
		names, a.err = a.service.DisplayNames(a.ctx, a.release.World, a.player)
		a.name = cmp.Or(names[a.player], a.player)
	}
	return a.name
}

func (a *surroundings) Storefront(other *shop.Shop) *shop.Storefront {
	a.mu.Lock()
	defer a.mu.Unlock()
	if a.others[other] != nil || a.err != nil {
		return a.others[other]
	}
	viewer := Viewer{Nobody: a.player == ""}
	if !viewer.Nobody {
		viewer.Player = &a.player
	}
	fronts, err := a.service.Storefronts(a.ctx, a.release, a.wording.Snapshot, []*shop.Shop{other}, viewer)
	if a.err = err; err != nil {
		return nil
	}
	if a.others == nil {
		a.others = map[*shop.Shop]*shop.Storefront{}
	}
	a.others[other] = fronts[0]
	return fronts[0]
}

func (a *surroundings) Err() error {
	a.mu.Lock()
	defer a.mu.Unlock()
	return a.err
}

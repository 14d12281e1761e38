package trading

import (
	"cmp"
	"context"
	"time"

	"github.com/lorekeep/lorekeep/db"
	"github.com/lorekeep/lorekeep/internal/rules/content/content"
	"github.com/lorekeep/lorekeep/internal/rules/economy/moneyloop"
	"github.com/lorekeep/lorekeep/internal/rules/economy/shop"
	"github.com/lorekeep/lorekeep/internal/service/publishing"
	"github.com/lorekeep/lorekeep/model"
)

// PriceChange is a shop after an operator has changed its prices, and the money loops that pass through those prices.
type PriceChange struct {
	Front    *Storefront
	Warnings []string
}

// changePrices is overrideContent for a change to prices. It warns of the loops that concern the change.
func (s *Service) changePrices(
	ctx context.Context, action string, target Target, concerns func(moneyloop.Loop) bool, change shopChange,
) (PriceChange, error) {
	front, err := s.overrideContent(ctx, action, target, change)
	if err != nil {
		return PriceChange{}, err
	}
	// The search runs after the commit, so that no trade waits for it.
	loops, err := s.loopsUnder(ctx, front.Release)
	if err != nil {
		s.log.WarnContext(ctx, "could not search for money loops", "error", err)
		return PriceChange{front, []string{"the change was made, but the search for money loops failed; the server's log says why"}}, nil
	}
	result := PriceChange{Front: front}
	for _, loop := range loops {
		if concerns(loop) {
			result.Warnings = append(result.Warnings, loop.Message)
		}
	}
	return result, nil
}

func (s *Service) loopsUnder(ctx context.Context, release *model.Release) ([]moneyloop.Loop, error) {
	snapshot, err := s.publishing.WholeSnapshot(ctx, release.Revision)
	if err != nil {
		return nil, err
	}
	return s.findLoops(ctx, release.World, snapshot, s.now())
}

// findLoops finds the money loops that some content has at an instant, together with what a world's operators have started.
func (s *Service) findLoops(ctx context.Context, world model.World, snapshot *content.Snapshot, at time.Time) ([]moneyloop.Loop, error) {
	definitions := shop.Of(snapshot).Shops
	states, err := db.Query(ctx, s.database, func(session *db.Session) (map[string]*shop.State, error) {
		return session.Shops().States(world, keysOf(definitions)).Get()
	})
	if err != nil {
		return nil, err
	}
	shops := make([]*shop.LiveState, len(definitions))
	for i, definition := range definitions {
		state := cmp.Or(states[definition.Key], &shop.State{})
		state.Advance(definition, at, s.config.TimeZone)
		shops[i] = s.liveShop(definition, state, at)
	}
	return moneyloop.Live(shops), nil
}

// WarnOfMoneyLoops is a publishing.Check. It names the loops that a release has in its world.
func (s *Service) WarnOfMoneyLoops(ctx context.Context, change publishing.Change) ([]model.Diagnostic, error) {
	loops, err := s.findLoops(ctx, change.World, change.After.Snapshot, change.At)
	var warnings []model.Diagnostic
	for _, loop := range loops {
		if loop.NeedsOperator() || !change.JustCompiled {
			warnings = append(warnings, model.Warningf(moneyloop.Code, "%s", loop.Message))
		}
	}
	return warnings, err
}

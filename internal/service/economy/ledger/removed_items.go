package ledger

import (
	"context"
	"fmt"
	"slices"

	"github.com/lorekeep/lorekeep/db"
	"github.com/lorekeep/lorekeep/internal/rules/economy/shop"
	"github.com/lorekeep/lorekeep/internal/service/publishing"
	"github.com/lorekeep/lorekeep/model"
)

// WarnOfRemovedItems is a publishing.Check. It names the items that a release removes while players hold them.
func (s *Service) WarnOfRemovedItems(ctx context.Context, change publishing.Change) (warnings []model.Diagnostic, _ error) {
	if change.Before == nil {
		return nil, nil
	}
	before, after := shop.Of(change.Before.Snapshot).Items, shop.Of(change.After.Snapshot).Items
	removed := slices.DeleteFunc(before.Keys(), func(key string) bool { return after.Find(key) != nil })
	if len(removed) == 0 {
		return nil, nil
	}
	holders, err := db.Query(ctx, s.database, func(session *db.Session) (map[string]int, error) {
		return session.Holdings().CountHolders(change.World)
	})
	for _, key := range removed {
		if holders[key] == 0 {
			continue
		}
		name, who := fmt.Sprintf("%q", key), fmt.Sprintf("%d players hold", holders[key])
		if item := before.Get(key); item.Definition == nil {
			name += fmt.Sprintf(" (%.80q, written in a shop)", item.Label().Source)
		}
		if holders[key] == 1 {
			who = "1 player holds"
		}
		warnings = append(warnings, model.Warningf("HELD_ITEM_REMOVED",
			"the item %s is removed, but %s it on channel %q; they keep it, without its definition, and no shop buys it",
			name, who, change.World.Channel))
	}
	return warnings, err
}

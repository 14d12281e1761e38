package resolvers

import (
	"context"

	"github.com/lorekeep/lorekeep/graph/bind"
	"github.com/lorekeep/lorekeep/internal/rules/ruleset/rulesetview"
	"github.com/lorekeep/lorekeep/model"
)

// nodeFinder fetches one type of object by the parts of its id. Ids are not
// secret, so a finder checks access as the object's own field does.
type nodeFinder func(r *Resolver, ctx context.Context, parts []string) (bind.Node, error)

// finder makes a nodeFinder from a method that takes an id with count parts and returns nil if it finds nothing.
func finder[T any, P interface {
	*T
	bind.Node
}](count int, find func(*Resolver, context.Context, []string) (P, error)) nodeFinder {
	return func(r *Resolver, ctx context.Context, parts []string) (bind.Node, error) {
		if len(parts) != count {
			return nil, nil
		}
		found, err := find(r, ctx, parts)
		if found == nil || err != nil {
			return nil, err
		}
		return found, nil
	}
}

// nodeFinders has an entry for the type name in the id of every Node.
var nodeFinders = map[string]nodeFinder{
	"PendingTrade":    finder(3, (*Resolver).findPendingTrade),
	"Webhook":         finder(1, (*Resolver).findWebhook),
	"WebhookDelivery": finder(1, (*Resolver).findWebhookDelivery),

	"ApiKey":           finder(1, (*Resolver).findAPIKey),
	"Setting":          finder(2, (*Resolver).findSetting),
	"Release":          finder(1, (*Resolver).findRelease),
	"ScheduledRelease": finder(1, (*Resolver).findScheduledRelease),
	"Revision":         finder(3, (*Resolver).findRevision),
	"Definition":       finder(5, (*Resolver).findDefinition),
	"Player":           finder(3, (*Resolver).findPlayer),

	"Draft": finder(1, (*Resolver).findDraft),

	model.TypeRun:        finder(model.SaveParts, (*Resolver).findRun),
	model.TypeSheet:      finder(model.SaveParts, (*Resolver).findSheet),
	model.TypeCheckpoint: finder(model.SaveParts, (*Resolver).findCheckpoint),
	model.TypeBag:        finder(model.SaveParts, (*Resolver).findBag),
	model.TypeMarketDay:  finder(model.SaveParts+1, (*Resolver).findMarketDay),

	rulesetview.TypeRuleset: finder(rulesetview.SourceParts, (*Resolver).findRuleset),
	rulesetview.TypeView:    (*Resolver).findRulesetView,
	rulesetview.TypeEntry:   finder(rulesetview.EntryParts, (*Resolver).findRulesetEntry),

	"Shop":           finder(5, (*Resolver).findShop),
	"ShopItem":       finder(6, (*Resolver).findShopItem),
	"ShopState":      finder(3, (*Resolver).findShopState),
	"ShopItemState":  finder(5, (*Resolver).findShopItemState),
	"Trade":          finder(3, (*Resolver).findTrade),
	"Transaction":    finder(3, (*Resolver).findTransaction),
	"Wallet":         finder(4, holdingFinder(model.AssetWallet, bind.NewWallet)),
	"InventoryEntry": finder(4, holdingFinder(model.AssetItem, bind.NewInventoryEntry)),
	"Fact":           finder(4, holdingFinder(model.AssetFact, bind.NewFact)),
}

func (r queryResolver) Node(ctx context.Context, id string) (bind.Node, error) {
	typeName, parts := model.ParseID(id)
	if find, ok := nodeFinders[typeName]; ok {
		return find(r.Resolver, ctx, parts)
	}
	return nil, nil
}

// worldOf reads the two parts with which most ids start.
func worldOf(parts []string) model.World { return model.World{Setting: parts[0], Channel: parts[1]} }

package resolvers

import (
	"context"

	"github.com/lorekeep/lorekeep/graph/bind"
	"github.com/lorekeep/lorekeep/graph/generated"
	"github.com/lorekeep/lorekeep/graph/generated/api"
	"github.com/lorekeep/lorekeep/internal/rules/economy/markets"
	"github.com/lorekeep/lorekeep/internal/rules/language/locale"
	"github.com/lorekeep/lorekeep/internal/rules/ruleset/rulesetview"
	"github.com/lorekeep/lorekeep/internal/service/saves/bags"
	"github.com/lorekeep/lorekeep/model"
)

type bagResolver struct{ *Resolver }

func (r root) Bag() generated.BagResolver { return bagResolver(r) }

// readerIn reads an optional `locale` for a service that has yet to find the ruleset.
func (r *Resolver) readerIn(ctx context.Context, argument *model.Locale) bags.Reader {
	return func(source *rulesetview.Source) locale.Preference { return r.readerOf(ctx, source, argument) }
}

func (r sheetResolver) Bag(ctx context.Context, sheet *model.Sheet) (*model.Bag, error) {
	return r.BagService.Of(ctx, sheet)
}

func (r *Resolver) findBag(ctx context.Context, parts []string) (*model.Bag, error) {
	sheet, err := r.findSheet(ctx, parts)
	if sheet == nil {
		return nil, err
	}
	return r.BagService.Of(ctx, sheet)
}

func (r bagResolver) Coins(ctx context.Context, bag *model.Bag, locale *model.Locale) ([]*markets.Coins, error) {
	rules, err := r.BagService.Rules(ctx, bag.Sheet.Run, r.readerIn(ctx, locale))
	if err != nil {
		return nil, err
	}
	return bind.Pointers(rules.CoinsIn(bag.Contents)), nil
}

func (r bagResolver) Items(
	ctx context.Context, bag *model.Bag, locale *model.Locale, first int, after *string,
) (*bind.BagItemConnection, error) {
	rules, err := r.BagService.Rules(ctx, bag.Sheet.Run, r.readerIn(ctx, locale))
	if err != nil {
		return nil, err
	}
	page := bind.Page{First: first, After: after, Work: bagEntryWork * len(bag.Contents)}
	return bind.PageByKey(page, markets.ItemsIn(bag.Contents), bind.Same, func(reference string) *markets.Items {
		return rules.ShowItems(reference, bag.Contents[reference])
	})
}

// bagEntryWork is what sorting one entry of a bag costs, in units of budget.Work.
const bagEntryWork = 10

func (r mutationResolver) BagChange(ctx context.Context, input api.BagChangesInput) (*api.BagPayload, error) {
	request := bags.Request{Sheet: input.Sheet, IdempotencyKey: input.IdempotencyKey, Reader: r.readerIn(ctx, input.Locale)}
	changes := bind.Map(input.Changes, func(change *markets.ChangeRequest) markets.ChangeRequest { return *change })
	return bagPayload(r.BagService.Change(ctx, request, changes, valueOr(input.Reason, "")))
}

func (r mutationResolver) BagLoot(ctx context.Context, input api.BagLootInput) (*api.BagPayload, error) {
	request := bags.Request{Sheet: input.Sheet, IdempotencyKey: input.IdempotencyKey, Reader: r.readerIn(ctx, input.Locale)}
	return bagPayload(r.BagService.Loot(ctx, request, input.Table))
}

func bagPayload(outcome bags.Outcome, err error) (*api.BagPayload, error) {
	userErrors, err := refusals(err)
	return &api.BagPayload{Bag: outcome.Bag, Changes: outcome.Changes, Replayed: outcome.Replayed, UserErrors: userErrors}, err
}

func (r subscriptionResolver) BagChanged(ctx context.Context, sheet string) (<-chan *model.Bag, error) {
	return r.BagService.WatchBag(ctx, sheet)
}

package resolvers

import (
	"context"

	"github.com/lorekeep/lorekeep/graph/bind"
	"github.com/lorekeep/lorekeep/graph/generated"
	"github.com/lorekeep/lorekeep/graph/generated/api"
	"github.com/lorekeep/lorekeep/internal/service/access"
	"github.com/lorekeep/lorekeep/internal/service/economy/transactions"
	"github.com/lorekeep/lorekeep/model"
)

type transactionResolver struct{ *Resolver }

func (r root) Transaction() generated.TransactionResolver { return transactionResolver(r) }

func (r mutationResolver) TransactionApply(ctx context.Context, input api.TransactionApplyInput) (*api.TransactionPayload, error) {
	return transactionPayload(r.TransactionService.Apply(ctx, transactions.Request{
		World: access.From(ctx).World(input.Setting, input.Channel), Steps: input.Steps, Require: input.Require,
		RoomIn: valueOr(input.RoomIn, ""), Source: valueOr(input.Source, ""), Reason: input.Reason, IdempotencyKey: input.IdempotencyKey,
	}))
}

func (r mutationResolver) TransactionReverse(ctx context.Context, input api.TransactionReverseInput) (*api.TransactionPayload, error) {
	return transactionPayload(r.TransactionService.Reverse(ctx, transactions.Reversal{
		World: access.From(ctx).World(input.Setting, input.Channel), Transaction: input.Transaction, Reason: input.Reason,
		IdempotencyKey: input.IdempotencyKey,
	}))
}

func transactionPayload(outcome transactions.Outcome, err error) (*api.TransactionPayload, error) {
	userErrors, err := refusals(err)
	return &api.TransactionPayload{Transaction: outcome.Transaction, Replayed: outcome.Replayed, UserErrors: userErrors}, err
}

func (r settingResolver) Transaction(ctx context.Context, setting *bind.Setting, key string) (*model.Transaction, error) {
	return r.TransactionService.Find(ctx, setting.Release.World, key)
}

func (r *Resolver) findTransaction(ctx context.Context, parts []string) (*model.Transaction, error) {
	return r.TransactionService.Find(ctx, worldOf(parts), parts[2])
}

func (r settingResolver) Transactions(
	ctx context.Context, setting *bind.Setting, player *string, first int, after *string,
) (*bind.TransactionConnection, error) {
	world := setting.Release.World
	return bind.PageByText(bind.Page{First: first, After: after}, bind.Stored[string, *model.Transaction]{
		Fetch: func(before string, limit int) ([]*model.Transaction, error) {
			return r.TransactionService.List(ctx, world, player, before, limit)
		},
		Count:    func() (int, error) { return r.TransactionService.Count(ctx, world, player) },
		Position: func(t *model.Transaction) string { return t.Key },
	}, bind.Same)
}

func (transactionResolver) Source(_ context.Context, t *model.Transaction) (*string, error) {
	return bind.OrNull(t.Source), nil
}

func (transactionResolver) Players(_ context.Context, t *model.Transaction) ([]*model.Player, error) {
	return bind.Map(t.Players, func(key string) *model.Player { return &model.Player{World: t.World, Key: key} }), nil
}

func (r transactionResolver) Entries(ctx context.Context, t *model.Transaction) ([]*bind.LedgerEntry, error) {
	entries, err := r.HistoryService.EntriesOfTransaction(ctx, t)
	return bind.Map(entries, bind.NewLedgerEntry), err
}

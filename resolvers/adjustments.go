package resolvers

import (
	"context"

	"github.com/lorekeep/lorekeep/graph/bind"
	"github.com/lorekeep/lorekeep/graph/generated/api"
	"github.com/lorekeep/lorekeep/internal/rules/economy/shop"
	"github.com/lorekeep/lorekeep/internal/service/economy/ledger"
	"github.com/lorekeep/lorekeep/model"
)

func (r mutationResolver) WalletGrant(ctx context.Context, input api.WalletChangeInput) (*api.WalletPayload, error) {
	return r.changeWallet(ctx, model.CauseGrant, input)
}

func (r mutationResolver) WalletTake(ctx context.Context, input api.WalletChangeInput) (*api.WalletPayload, error) {
	return r.changeWallet(ctx, model.CauseTake, input)
}

func (r mutationResolver) WalletSet(ctx context.Context, input api.WalletChangeInput) (*api.WalletPayload, error) {
	return r.changeWallet(ctx, model.CauseSet, input)
}

func (r mutationResolver) InventoryGrant(ctx context.Context, input api.InventoryChangeInput) (*api.InventoryPayload, error) {
	return r.changeInventory(ctx, model.CauseGrant, input)
}

func (r mutationResolver) InventoryTake(ctx context.Context, input api.InventoryChangeInput) (*api.InventoryPayload, error) {
	return r.changeInventory(ctx, model.CauseTake, input)
}

func (r mutationResolver) InventorySet(ctx context.Context, input api.InventoryChangeInput) (*api.InventoryPayload, error) {
	return r.changeInventory(ctx, model.CauseSet, input)
}

func (r mutationResolver) FactGrant(ctx context.Context, input api.FactChangeInput) (*api.FactPayload, error) {
	return r.changeFact(ctx, model.CauseGrant, withOptionalKey(input))
}

func (r mutationResolver) FactTake(ctx context.Context, input api.FactChangeInput) (*api.FactPayload, error) {
	return r.changeFact(ctx, model.CauseTake, withOptionalKey(input))
}

func (r mutationResolver) FactSet(ctx context.Context, input api.FactSetInput) (*api.FactPayload, error) {
	return r.changeFact(ctx, model.CauseSet, input)
}

func withOptionalKey(input api.FactChangeInput) api.FactSetInput {
	return api.FactSetInput{
		Setting: input.Setting, Channel: input.Channel, Player: input.Player, Fact: input.Fact, Value: input.Value,
		Reason: input.Reason, IdempotencyKey: &input.IdempotencyKey,
	}
}

// moneyOf reads an optional amount of a mutation, or refuses it.
func moneyOf(amount *model.Amount, field string) (*model.Money, error) {
	switch {
	case amount == nil:
		return nil, nil
	case amount.Fault != "":
		return nil, model.Refusef(shop.CodeInvalidAmount, "%s", amount.Fault).At(field)
	}
	return &amount.Money, nil
}

func (r mutationResolver) changeWallet(
	ctx context.Context, cause model.LedgerCause, input api.WalletChangeInput,
) (*api.WalletPayload, error) {
	player, err := subject(ctx, input.Setting, input.Channel, &input.Player)
	if err != nil {
		return nil, err
	}
	amount, err := moneyOf(&input.Amount, "amount")
	if err != nil {
		userErrors, err := refusals(err)
		return &api.WalletPayload{UserErrors: userErrors}, err
	}
	wallet, userErrors, err := adjust(ctx, r.LedgerService, bind.NewWallet, ledger.Adjustment{
		Player: player, Asset: model.WalletAsset(input.Currency), Cause: cause, Amount: int64(*amount),
		Reason: input.Reason, IdempotencyKey: &input.IdempotencyKey,
	})
	return &api.WalletPayload{Wallet: wallet, UserErrors: userErrors}, err
}

func (r mutationResolver) changeInventory(
	ctx context.Context, cause model.LedgerCause, input api.InventoryChangeInput,
) (*api.InventoryPayload, error) {
	player, err := subject(ctx, input.Setting, input.Channel, &input.Player)
	if err != nil {
		return nil, err
	}
	entry, userErrors, err := adjust(ctx, r.LedgerService, bind.NewInventoryEntry, ledger.Adjustment{
		Player: player, Asset: model.ItemAsset(input.Item), Cause: cause, Amount: int64(input.Quantity),
		RoomIn: valueOr(input.RoomIn, ""), Reason: input.Reason, IdempotencyKey: &input.IdempotencyKey,
	})
	return &api.InventoryPayload{Entry: entry, UserErrors: userErrors}, err
}

func (r mutationResolver) changeFact(ctx context.Context, cause model.LedgerCause, input api.FactSetInput) (*api.FactPayload, error) {
	player, err := subject(ctx, input.Setting, input.Channel, &input.Player)
	if err != nil {
		return nil, err
	}
	fact, userErrors, err := adjust(ctx, r.LedgerService, bind.NewFact, ledger.Adjustment{
		Player: player, Asset: model.FactAsset(input.Fact), Cause: cause, Amount: int64(input.Value),
		Reason: input.Reason, IdempotencyKey: input.IdempotencyKey,
	})
	return &api.FactPayload{Fact: fact, UserErrors: userErrors}, err
}

func adjust[T any](
	ctx context.Context, service *ledger.Service, show func(model.Holding) *T, adjustment ledger.Adjustment,
) (*T, []model.UserError, error) {
	holding, err := service.Adjust(ctx, adjustment)
	if err != nil {
		userErrors, err := refusals(err)
		return nil, userErrors, err
	}
	return show(holding), nil, nil
}

func (r mutationResolver) PlayerDisplayNameSet(ctx context.Context, input api.PlayerDisplayNameSetInput) (*api.PlayerPayload, error) {
	player, err := subject(ctx, input.Setting, input.Channel, &input.Player)
	if err != nil {
		return nil, err
	}
	if err := r.LedgerService.SetDisplayName(ctx, player, input.DisplayName, input.Reason); err != nil {
		userErrors, err := refusals(err)
		return &api.PlayerPayload{UserErrors: userErrors}, err
	}
	return &api.PlayerPayload{Player: &player}, nil
}

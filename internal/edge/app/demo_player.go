package app

import (
	"context"
	"errors"
	"fmt"

	"github.com/lorekeep/lorekeep/internal/service/access"
	"github.com/lorekeep/lorekeep/internal/service/economy/ledger"
	"github.com/lorekeep/lorekeep/model"
)

// DemoPlayer has money to spend in the example game.
var DemoPlayer = model.Player{World: model.World{Setting: "tidewrack", Channel: model.LiveChannel}, Key: "diver"}

var demoKit = []model.Posting{
	{Asset: model.WalletAsset("crowns"), Delta: 2500_00},
	{Asset: model.WalletAsset("points"), Delta: 200_00},
	{Asset: model.ItemAsset("copper"), Delta: 40},
	{Asset: model.ItemAsset("kelp"), Delta: 7},
	{Asset: model.ItemAsset("pearl"), Delta: 3},
}

// DemoToken mints a token of the demo's player. A token is valid only as long as the key that minted it, so this needs the admin key.
func (a *App) DemoToken(ctx context.Context, adminKey string) (string, error) {
	admin, err := a.Access.Authenticate(ctx, adminKey)
	if err != nil {
		return "", err
	}
	if !admin.Has(model.RoleBackend) {
		return "", errors.New("the admin key may not mint player tokens")
	}
	token, _, err := a.Access.MintToken(access.With(ctx, admin), DemoPlayer, access.MaxTokenLife)
	return token, err
}

// equipDemoPlayer grants each part of the kit once. A holding that was spent to
// nothing is still stored, so it is not granted again.
func (a *App) equipDemoPlayer(ctx context.Context) error {
	customers, err := a.Ledger.Holdings(ctx, DemoPlayer.World, DemoPlayer.Key)
	if err != nil {
		return err
	}
	for _, part := range demoKit {
		if _, granted := customers[DemoPlayer.Key].Holdings[part.Asset]; granted {
			continue
		}
		_, err := a.Ledger.Adjust(ctx, ledger.Adjustment{
			Player: DemoPlayer, Asset: part.Asset, Cause: model.CauseGrant, Amount: part.Delta,
			Reason: "The example game", IdempotencyKey: new("demo " + part.Key),
		})
		// A refusal means that a user has published content without that part.
		if err != nil && !model.IsRefusal(err) {
			return fmt.Errorf("equip the demo player: %w", err)
		}
	}
	return nil
}

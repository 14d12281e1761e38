package main

import (
	"context"
	"crypto/rand"
	mathrand "math/rand/v2"

	"github.com/lorekeep/lorekeep/tools/internal/rig"
)

// answer is an outcome, with the trade or the transaction that it made, if any.
type answer struct {
	outcome
	trade, transaction string
	// shells is what a chest held.
	shells   int
	replayed bool
}

// randomRequest is mostly for the client's own player, so that both shops and players are contended.
func randomRequest(shop, player int) request {
	mix := []action{
		buyOre, buyOre, buyOre, sellOre, sellOre, sellOre, buyGem, buyBundle, grant, gift, gift, openChest, readStock, readBalance,
	}
	r := request{
		action: mix[mathrand.N(len(mix))], shop: shop, player: player,
		quantity: 1 + mathrand.N(3), idempotencyKey: rand.Text(),
	}
	if mathrand.N(8) == 0 {
		r.player = mathrand.N(players)
	}
	r.recipient = (r.player + 1 + mathrand.N(players-1)) % players
	if r.action == grant {
		r.quantity *= 20
	}
	return r
}

const (
	tradeFields   = `{ trade { key total granted { amount } } state { stock } wallet { balance } replayed userErrors { code } }`
	buyMutation   = `mutation($input: ShopBuyInput!) { payload: shopBuy(input: $input) ` + tradeFields + ` }`
	sellMutation  = `mutation($input: ShopSellInput!) { payload: shopSell(input: $input) ` + tradeFields + ` }`
	grantMutation = `mutation($input: WalletChangeInput!) { payload: walletGrant(input: $input) { wallet { balance } userErrors { code } } }`
	applyMutation = `mutation($input: TransactionApplyInput!) {
		payload: transactionApply(input: $input) { transaction { key entries { change balance } } replayed userErrors { code } }
	}`
	shopQuery = `query($setting: String!, $channel: String!, $shop: String!, $item: String!, $player: String!) {
		setting(key: $setting, channel: $channel) {
			shop(key: $shop, player: $player) { wallet { balance } item(key: $item) { state { stock } } }
		}
	}`
)

// send makes one attempt.
func (r request) send(ctx context.Context, server *rig.Server, channel string) (answer, error) {
	if r.action == gift || r.action == openChest {
		return r.transact(ctx, server, channel)
	}
	input := rig.Vars{"setting": setting, "channel": channel, "player": playerKey(r.shop, r.player)}
	if r.action == grant {
		input["currency"], input["amount"] = walletKey(r.shop), coins(r.quantity).String()
		return r.mutate(ctx, server, grantMutation, input)
	}
	input["shop"], input["item"] = shopKey(r.shop), r.item()
	if r.action == readStock || r.action == readBalance {
		return r.read(ctx, server, input)
	}
	input["quantity"] = r.quantity
	if r.action == sellOre {
		return r.mutate(ctx, server, sellMutation, input)
	}
	return r.mutate(ctx, server, buyMutation, input)
}

func (r request) item() string {
	switch r.action {
	case buyGem:
		return gemKey(r.shop)
	case buyBundle:
		return bundleKey(r.shop)
	}
	return oreKey(r.shop)
}

func (r request) mutate(ctx context.Context, server *rig.Server, mutation string, input rig.Vars) (answer, error) {
	var data struct {
		Payload struct {
			Trade struct {
				Key   string
				Total money
				// A number of items is read as that many coins.
				Granted []struct{ Amount money }
			}
			State      struct{ Stock int }
			Wallet     struct{ Balance money }
			Replayed   bool
			UserErrors []struct{ Code string }
		}
	}
	input["idempotencyKey"] = r.idempotencyKey
	err := server.Call(ctx, rig.AdminKey, mutation, rig.Vars{"input": input}, &data)
	p := data.Payload
	if len(p.UserErrors) > 0 {
		return answer{outcome: outcome{refusal: p.UserErrors[0].Code}}, err
	}
	made := answer{
		outcome: outcome{stock: p.State.Stock, total: p.Trade.Total, balance: p.Wallet.Balance}, trade: p.Trade.Key, replayed: p.Replayed,
	}
	if len(p.Trade.Granted) > 0 {
		made.shells = int(p.Trade.Granted[0].Amount / coins(1))
	}
	return made, err
}

// steps returns the steps of a gift or a chest. The first one takes the player's coins.
func (r request) steps() []rig.Vars {
	player, recipient, wallet := playerKey(r.shop, r.player), playerKey(r.shop, r.recipient), walletKey(r.shop)
	if r.action == openChest {
		return []rig.Vars{
			{"player": player, "currency": wallet, "amount": coins(-chestPrice).String()}, {"player": player, "roll": chestKey(r.shop)},
		}
	}
	return []rig.Vars{
		{"player": player, "currency": wallet, "amount": coins(-giftCoins).String()},
		{"player": recipient, "currency": wallet, "amount": coins(giftCoins).String()},
		{"player": recipient, "item": oreKey(r.shop), "quantity": r.quantity},
		{"player": player, "item": oreKey(r.shop), "quantity": -r.quantity},
	}
}

func (r request) transact(ctx context.Context, server *rig.Server, channel string) (answer, error) {
	var data struct {
		Payload struct {
			Transaction struct {
				Key string
				// A number of items is read as that many coins.
				Entries []struct{ Change, Balance money }
			}
			Replayed   bool
			UserErrors []struct{ Code string }
		}
	}
	input := rig.Vars{"setting": setting, "channel": channel, "steps": r.steps(), "idempotencyKey": r.idempotencyKey}
	if err := server.Call(ctx, rig.AdminKey, applyMutation, rig.Vars{"input": input}, &data); err != nil {
		return answer{}, err
	}
	p := data.Payload
	if len(p.UserErrors) > 0 {
		return answer{outcome: outcome{refusal: p.UserErrors[0].Code}}, nil
	}
	made := answer{outcome: outcome{balance: p.Transaction.Entries[0].Balance}, transaction: p.Transaction.Key, replayed: p.Replayed}
	if r.action == openChest {
		made.shells = int(p.Transaction.Entries[1].Change / coins(1))
	}
	return made, nil
}

func (r request) read(ctx context.Context, server *rig.Server, variables rig.Vars) (answer, error) {
	var data struct {
		Setting struct {
			Shop struct {
				Wallet struct{ Balance money }
				Item   struct{ State struct{ Stock int } }
			}
		}
	}
	err := server.Call(ctx, rig.AdminKey, shopQuery, variables, &data)
	if r.action == readStock {
		return answer{outcome: outcome{stock: data.Setting.Shop.Item.State.Stock}}, err
	}
	return answer{outcome: outcome{balance: data.Setting.Shop.Wallet.Balance}}, err
}

// publish releases an edition of the game, and returns its revision.
func publish(ctx context.Context, server *rig.Server, channel, edition string) (string, error) {
	var data struct {
		Payload struct {
			Release    struct{ Revision struct{ Hash string } }
			UserErrors []*rig.Error
		}
	}
	err := server.Call(ctx, rig.AdminKey,
		`mutation($input: RevisionPublishInput!) {
			payload: revisionPublish(input: $input) { release { revision { hash } } userErrors { message } }
		}`,
		rig.Vars{"input": rig.Vars{"channel": channel, "files": gameFiles(edition)}}, &data)
	if err == nil && len(data.Payload.UserErrors) > 0 {
		err = data.Payload.UserErrors[0]
	}
	return data.Payload.Release.Revision.Hash, err
}

// serves reports whether a server has heard of a channel.
func serves(ctx context.Context, server *rig.Server, channel string) bool {
	var data struct{ Setting *struct{} }
	err := server.Call(ctx, rig.AdminKey, `query($key: String!, $channel: String!) { setting(key: $key, channel: $channel) { key } }`,
		rig.Vars{"key": setting, "channel": channel}, &data)
	return err == nil && data.Setting != nil
}

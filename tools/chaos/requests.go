package main

import (
	"context"
	"crypto/rand"
	mathrand "math/rand/v2"

	"github.com/lorekeep/lorekeep/tools/internal/rig"
)

// answer is an outcome, with the trade that it made, if any.
type answer struct {
	outcome
	trade    string
	replayed bool
}

// randomRequest is mostly for the client's own player, so that both shops and players are contended.
func randomRequest(shop, player int) request {
	mix := []action{buyOre, buyOre, buyOre, sellOre, sellOre, sellOre, buyGem, grant, readStock, readBalance}
	r := request{
		action: mix[mathrand.N(len(mix))], shop: shop, player: player,
		quantity: 1 + mathrand.N(3), idempotencyKey: rand.Text(),
	}
	if mathrand.N(8) == 0 {
		r.player = mathrand.N(players)
	}
	if r.action == grant {
		r.quantity *= 20
	}
	return r
}

const (
	tradeFields   = `{ trade { key total } state { stock } wallet { balance } replayed userErrors { code } }`
	buyMutation   = `mutation($input: ShopBuyInput!) { payload: shopBuy(input: $input) ` + tradeFields + ` }`
	sellMutation  = `mutation($input: ShopSellInput!) { payload: shopSell(input: $input) ` + tradeFields + ` }`
	grantMutation = `mutation($input: WalletChangeInput!) { payload: walletGrant(input: $input) { wallet { balance } userErrors { code } } }`
	shopQuery     = `query($setting: String!, $channel: String!, $shop: String!, $item: String!, $player: String!) {
		setting(key: $setting, channel: $channel) {
			shop(key: $shop, player: $player) { wallet { balance } item(key: $item) { state { stock } } }
		}
	}`
)

// send makes one attempt.
func (r request) send(ctx context.Context, server *rig.Server, channel string) (answer, error) {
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
	if r.action == buyGem {
		return gemKey(r.shop)
	}
	return oreKey(r.shop)
}

func (r request) mutate(ctx context.Context, server *rig.Server, mutation string, input rig.Vars) (answer, error) {
	var data struct {
		Payload struct {
			Trade struct {
				Key   string
				Total money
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
	return answer{outcome{stock: p.State.Stock, total: p.Trade.Total, balance: p.Wallet.Balance}, p.Trade.Key, p.Replayed}, err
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

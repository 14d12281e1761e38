package main

import (
	"context"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"strconv"
	"sync/atomic"

	"github.com/lorekeep/lorekeep/tools/bench/game"
	"github.com/lorekeep/lorekeep/tools/bench/load"
	"github.com/lorekeep/lorekeep/tools/internal/rig"
)

const buyMutation = `mutation Buy($input: ShopBuyInput!) {
	shopBuy(input: $input) { trade { key quantity total } state { stock } wallet { balance } userErrors { code } } }`

type order struct {
	shop             string
	product          game.Product
	player, quantity int
}

// variables has a new idempotency key each time.
func (o order) variables() rig.Vars {
	return rig.Vars{"input": struct {
		Setting        string `json:"setting"`
		Shop           string `json:"shop"`
		Item           string `json:"item"`
		Player         string `json:"player"`
		Quantity       int    `json:"quantity"`
		IdempotencyKey string `json:"idempotencyKey"`
	}{game.Key, o.shop, o.product.Key, game.Player(o.player), o.quantity, strconv.FormatUint(rand.Uint64(), 16)}}
}

// check wants a trade at the price of the stock that it took.
func (o order) check(answer game.Purchase) error {
	if answer.Trade == nil || answer.State == nil || answer.Wallet == nil || len(answer.UserErrors) > 0 {
		return fmt.Errorf("%s was not sold: %s", o.product.Key, encode(answer))
	}
	want := o.product.Total(answer.State.Stock+o.quantity, o.quantity).String()
	if answer.Trade.Total != want || answer.Trade.Quantity != o.quantity {
		return fmt.Errorf("%d of %s should cost %s: %s", o.quantity, o.product.Key, want, encode(answer))
	}
	return nil
}

// buyers make random purchases of one unit in some shops, and count them.
type buyers struct {
	shopServer
	shops       []game.Shop
	connections int
	bought      atomic.Int64
}

// next keeps each player to one connection, as long as there are enough of them.
func (b *buyers) next(connection int) load.Exchange {
	shop := b.shops[rand.IntN(len(b.shops))]
	player := (connection + b.connections*rand.IntN(max(game.Players/b.connections, 1))) % game.Players
	o := order{shop.Key, shop.Products[rand.IntN(len(shop.Products))], player, 1}
	return load.Exchange{Credential: b.tokens[player], Body: operation(buyMutation, o.variables()), Check: func(body []byte) error {
		var answer struct {
			Data struct{ ShopBuy game.Purchase }
		}
		if err := json.Unmarshal(body, &answer); err != nil {
			return err
		}
		if err := o.check(answer.Data.ShopBuy); err != nil {
			return fmt.Errorf("%w, in %s", err, body)
		}
		b.bought.Add(1)
		return nil
	}}
}

// checkStock wants as many units gone from the shops as purchases were acknowledged.
func (b *buyers) checkStock(ctx context.Context) error {
	var gone int64
	for _, shop := range b.shops {
		var data struct {
			Setting struct{ Shop game.Storefront }
		}
		if err := b.server.Call(ctx, b.tokens[0], storefrontQuery, storefrontVariables(shop.Key, 0), &data); err != nil {
			return err
		}
		for _, item := range data.Setting.Shop.Items.Nodes {
			gone += int64(item.State.StockMax - item.State.Stock)
		}
	}
	if gone != b.bought.Load() {
		return fmt.Errorf("%s acknowledged %d purchases, but %d units are gone", b.name, b.bought.Load(), gone)
	}
	return nil
}

// measurePurchases measures how fast each server sells from shops that are full.
func (l *lab) measurePurchases(
	ctx context.Context, r *report, work string, plan load.Plan, shops []game.Shop, servers ...shopServer,
) (figuresByServer, error) {
	var crowds []*buyers
	var candidates []candidate
	for _, m := range servers {
		b := &buyers{shopServer: m, shops: shops, connections: plan.Connections}
		crowds, candidates = append(crowds, b), append(candidates, candidate{name: m.name, server: m.server, next: b.next})
	}
	s, err := l.measure(ctx, r, work, plan, candidates...)
	if err != nil {
		return nil, err
	}
	for _, b := range crowds {
		if err := b.checkStock(ctx); err != nil {
			return nil, err
		}
	}
	return s, nil
}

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
	// bought has the number of acknowledged purchases in each of the shops.
	bought []atomic.Int64
}

// next keeps each player to one connection, as long as there are enough of them.
func (b *buyers) next(connection int) load.Exchange {
	chosen := rand.IntN(len(b.shops))
	shop := b.shops[chosen]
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
		b.bought[chosen].Add(1)
		return nil
	}}
}

// measurePurchases measures how fast each server sells from shops that are full.
func (l *lab) measurePurchases(
	ctx context.Context, r *report, work string, plan load.Plan, shops []game.Shop, servers ...shopServer,
) (figuresByServer, error) {
	var crowds []*buyers
	var candidates []candidate
	for _, m := range servers {
		b := &buyers{shopServer: m, shops: shops, connections: plan.Connections, bought: make([]atomic.Int64, len(shops))}
		crowds = append(crowds, b)
		candidates = append(candidates, candidate{name: m.name, server: m.server, second: m.second, writesTo: m.database, next: b.next})
	}
	s, err := l.measure(ctx, r, work, plan, candidates...)
	if err != nil {
		return nil, err
	}
	for _, b := range crowds {
		if err := b.checkStored(ctx); err != nil {
			return nil, err
		}
	}
	return s, nil
}

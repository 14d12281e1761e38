package main

import (
	"context"
	"crypto/rand"
	"slices"
	"time"

	"github.com/lorekeep/lorekeep/tools/internal/rig"
)

// tradeInterval is the player's pause between two trades.
const tradeInterval = 20 * time.Millisecond

// player buys from the shop that the load reads and watches.
type player struct {
	server *rig.Server
	token  string
}

func newPlayer(ctx context.Context, server *rig.Server) (player, error) {
	grant := rig.Vars{"setting": "market", "player": "ada", "currency": "vault", "amount": "1000000", "idempotencyKey": rand.Text()}
	if err := mutate(ctx, server, rig.AdminKey, "walletGrant", "WalletChangeInput", grant); err != nil {
		return player{}, err
	}
	var data struct{ PlayerTokenCreate struct{ Token string } }
	err := server.Call(ctx, rig.AdminKey, `mutation { playerTokenCreate(input: {setting: "market", player: "ada"}) { token } }`, nil, &data)
	p := player{server, data.PlayerTokenCreate.Token}
	if err != nil {
		return p, err
	}
	// The first trade reads the shop's definition, so it is not timed.
	return p, p.buy(ctx)
}

func (p player) buy(ctx context.Context) error {
	order := rig.Vars{"setting": "market", "shop": "store", "item": "item0", "quantity": 1, "idempotencyKey": rand.Text()}
	return mutate(ctx, p.server, p.token, "shopBuy", "ShopBuyInput", order)
}

// tradeUntil returns the 99th percentile of the trades' times. Every trade must succeed.
func (p player) tradeUntil(ctx context.Context, end time.Time) (time.Duration, error) {
	var times []time.Duration
	for len(times) == 0 || time.Now().Before(end) {
		start := time.Now()
		if err := p.buy(ctx); err != nil {
			return 0, err
		}
		times = append(times, time.Since(start))
		time.Sleep(tradeInterval)
	}
	slices.Sort(times)
	return times[len(times)*99/100], nil
}

package main

import (
	"context"
	"errors"
	"fmt"

	"github.com/lorekeep/lorekeep/tools/bench/game"
	"github.com/lorekeep/lorekeep/tools/bench/load"
	"github.com/lorekeep/lorekeep/tools/internal/rig"
)

const storefrontQuery = `query Storefront($setting: String!, $shop: String!, $player: String, $locale: Locale) {
	setting(key: $setting) { shop(key: $shop, player: $player, locale: $locale) { title { plain } items(first: 50) { nodes {
		key index name { plain } state { stock stockMax listBuyPrice listSellPrice trend } remainingLimit
		quote(side: BUY, quantity: 1) { total refusal { code } } } } } } }`

const enrolMutation = `mutation($setting: String!, $player: String!, $currency: String!, $amount: Money!) {
	walletGrant(input: {setting: $setting, player: $player, currency: $currency, amount: $amount, idempotencyKey: "funds"}) {
		userErrors { message }
	}
	playerTokenCreate(input: {setting: $setting, player: $player, ttlSeconds: 86400}) { token userErrors { message } } }`

// shopServer is a server that has the shops.
type shopServer struct {
	name, database string
	server         *rig.Server
	// second, if set, is on the same database.
	second *rig.Server
	// pastTrades is how many trades were stored in it before the benchmark made any.
	pastTrades int
	// tokens are the players'. The baseline checks none, and its are empty.
	tokens []string
}

// shopServer returns a Lorekeep that has the shops, and players with money and tokens.
func (l *lab) shopServer(ctx context.Context, database, name string) (shopServer, error) {
	return l.shopServerAt(ctx, database, l.databaseURL(database), name)
}

// shopServerAt is shopServer for a database that is reached by another URL.
func (l *lab) shopServerAt(ctx context.Context, database, url, name string) (shopServer, error) {
	if err := l.createDatabase(ctx, database); err != nil {
		return shopServer{}, err
	}
	server, err := l.lorekeepAt(ctx, database, url, func(server *rig.Server) (err error) {
		if err := l.publish(ctx, server, "shops", game.Market()); err != nil {
			return err
		}
		l.tokens[server], err = enrol(ctx, server)
		return err
	})
	return shopServer{name: name, database: database, server: server, tokens: l.tokens[server]}, err
}

func enrol(ctx context.Context, server *rig.Server) ([]string, error) {
	tokens := make([]string, game.Players)
	for i := range tokens {
		var data map[string]struct {
			Token      string
			UserErrors []struct{ Message string }
		}
		variables := rig.Vars{"setting": game.Key, "player": game.Player(i), "currency": game.Currency, "amount": game.Funds.String()}
		if err := server.Call(ctx, rig.AdminKey, enrolMutation, variables, &data); err != nil {
			return nil, err
		}
		for mutation, payload := range data {
			if len(payload.UserErrors) > 0 {
				return nil, fmt.Errorf("%s: %s", mutation, payload.UserErrors[0].Message)
			}
		}
		tokens[i] = data["playerTokenCreate"].Token
	}
	return tokens, nil
}

// shopServers returns Lorekeep and gqlgen with GORM.
func (l *lab) shopServers(ctx context.Context) (ours, theirs shopServer, err error) {
	ours, errOurs := l.shopServer(ctx, "shops", lorekeep)
	stored, errStored := l.gorm(ctx)
	theirs = shopServer{name: gqlgenGORM, database: "gorm", server: stored, tokens: make([]string, game.Players)}
	return ours, theirs, errors.Join(errOurs, errStored)
}

func storefrontVariables(shop string, player int) rig.Vars {
	return rig.Vars{"setting": game.Key, "shop": shop, "player": game.Player(player), "locale": game.Locale}
}

// storefront has player i buy i+1 of item i, so that every item has live state. Then each connection looks as one player.
func (m shopServer) storefront(ctx context.Context, connections int) (candidate, error) {
	shop := game.Shops()[0]
	for i, product := range shop.Products {
		var data struct{ ShopBuy game.Purchase }
		order := order{shop.Key, product, i, i + 1}
		if err := m.server.Call(ctx, m.tokens[i], buyMutation, order.variables(), &data); err != nil {
			return candidate{}, err
		}
		if err := order.check(data.ShopBuy); err != nil {
			return candidate{}, err
		}
	}
	looks := make([]func(int) load.Exchange, min(connections, game.Players))
	for player := range looks {
		looks[player] = repeat(m.tokens[player], operation(storefrontQuery, storefrontVariables(shop.Key, player)),
			storefrontAnswer(shop, player))
	}
	return candidate{name: m.name, server: m.server, next: func(connection int) load.Exchange {
		return looks[connection%len(looks)](connection)
	}}, nil
}

func storefrontAnswer(shop game.Shop, player int) []byte {
	front := game.Storefront{Title: game.Text{Plain: game.Translate(shop.Title, game.Locale)}}
	for i, product := range shop.Products {
		now := game.PurchaseState{Stock: product.StockMax - (i + 1), LastPrice: product.Price, Balance: game.Funds}
		if i == player {
			now.Bought = i + 1
		}
		front.Items.Nodes = append(front.Items.Nodes, product.Shown(i, game.Translate(product.Name, game.Locale), now))
	}
	return response(front, "setting", "shop")
}

func (l *lab) storefrontRow(ctx context.Context) (trial, error) {
	ours, theirs, err := l.shopServers(ctx)
	if err != nil {
		return nil, err
	}
	ourLooks, errOurs := ours.storefront(ctx, l.connections)
	theirLooks, errTheirs := theirs.storefront(ctx, l.connections)
	return func(ctx context.Context, r *report) error {
		const work = "50-item storefront"
		s, err := l.measure(ctx, r, work, l.fullLoad(), ourLooks, theirLooks)
		r.addTarget(work, "throughput, to "+gqlgenGORM, s.throughputOver(gqlgenGORM), atLeast, 6)
		return err
	}, errors.Join(errOurs, errTheirs)
}

func (l *lab) hotRow(ctx context.Context) (trial, error) {
	ours, theirs, err := l.shopServers(ctx)
	return func(ctx context.Context, r *report) error {
		const work = "purchases of one item"
		s, err := l.measurePurchases(ctx, r, work, l.fullLoad(), game.Shops()[1:2], ours, theirs)
		r.addTarget(work, "throughput, to "+gqlgenGORM, s.throughputOver(gqlgenGORM), atLeast, 10)
		r.addTarget(work, "p99, to "+gqlgenGORM, s[lorekeep].p99.Seconds()/s[gqlgenGORM].p99.Seconds(), below, 1)
		return err
	}, err
}

func (l *lab) spreadRow(ctx context.Context) (trial, error) {
	ours, theirs, err := l.shopServers(ctx)
	return func(ctx context.Context, r *report) error {
		const work = "purchases of 1,000 items"
		s, err := l.measurePurchases(ctx, r, work, l.fullLoad(), game.Shops()[2:], ours, theirs)
		r.addTarget(work, "throughput, to "+gqlgenGORM, s.throughputOver(gqlgenGORM), atLeast, 5)
		return err
	}, err
}

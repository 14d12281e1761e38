package main

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/lorekeep/lorekeep/db"
	"github.com/lorekeep/lorekeep/internal/rules/economy/shop"
	"github.com/lorekeep/lorekeep/model"
	"github.com/lorekeep/lorekeep/tools/bench/game"
	"github.com/lorekeep/lorekeep/tools/bench/load"
	"github.com/lorekeep/lorekeep/tools/internal/rig"
)

const (
	shortHistory = 1000
	// pastShops is few enough for each to fill a page in the short history.
	pastShops   = 10
	historyPage = 50
	pastSpan    = 100 * 24 * time.Hour
	// tradesPerRound keeps the short history short while it is measured.
	tradesPerRound = 150
)

const historyQuery = `query History($setting: String!, $shop: String!, $first: Int!) {
	setting(key: $setting) { trades(filter: {shop: $shop}, first: $first) { nodes { number itemKey quantity total } } } }`

var world = model.World{Setting: game.Key, Channel: model.LiveChannel}

// past is a history of purchases, which go round the shops, their items and the players.
type past struct {
	trades int
	shops  []game.Shop
	end    time.Time
}

func (p past) trade(i int) *model.Trade {
	in, number := p.shops[i%len(p.shops)], i/len(p.shops)
	index := number % len(in.Products)
	product, at := in.Products[index], p.end.Add(-pastSpan/time.Duration(p.trades)*time.Duration(p.trades-i))
	return &model.Trade{
		World: world, Key: model.NewTimeKey(at), Shop: in.Key, Number: int64(number + 1), Player: game.Player(i % game.Players),
		ShopItem: product.Key, ItemIndex: index, Item: product.Key, Side: model.Buy, Quantity: 1, Currency: game.Currency,
		Price:  model.Price{Subtotal: model.Money(product.Price), Total: model.Money(product.Price)},
		Status: model.TradeSettled, Revision: strings.Repeat("0", 64), CreatedAt: at,
	}
}

// store writes trades, their ledger entries and their daily sums through Lorekeep's own stores.
func (p past) store(ctx context.Context, url string) error {
	database, err := db.Open(ctx, db.Config{URL: url})
	if err != nil {
		return err
	}
	defer database.Close()
	const batch = 5000
	for first := 0; first < p.trades; first += batch {
		if err := database.Write(ctx, func(tx *db.Session) error { return p.storeSome(tx, first, min(first+batch, p.trades)) }); err != nil {
			return err
		}
	}
	return nil
}

func (p past) storeSome(tx *db.Session, from, to int) error {
	var trades []*model.Trade
	var ledger []model.LedgerEntry
	counts := map[string]int64{}
	for i := from; i < to; i++ {
		t := p.trade(i)
		trades = append(trades, t)
		counts[t.Shop]++
		for _, posting := range shop.Postings(t) {
			ledger = append(ledger, model.LedgerEntry{
				Key: model.NewTimeKey(t.CreatedAt), World: world, Player: t.Player, Posting: posting,
				Cause: model.CauseTrade, Trade: t.Key, CreatedAt: t.CreatedAt,
			})
		}
	}
	var counters []db.ShopCounter
	for key, count := range counts {
		counters = append(counters, db.ShopCounter{ShopCounterKey: db.ShopCounterKey{Shop: key}, Counter: shop.Counter{Trades: count}})
	}
	tx.Counters().AddToShared(world, counters)
	tx.Trades().Add(trades)
	tx.Trades().Post(ledger)
	tx.History().Tally(trades)
	return nil
}

// page asks for the first shop's newest trades.
func (p past) page(m shopServer) candidate {
	var want []game.Object
	for i := (p.trades - 1) / len(p.shops) * len(p.shops); len(want) < historyPage; i -= len(p.shops) {
		t := p.trade(i)
		want = append(want, game.Object{"number": t.Number, "itemKey": t.ShopItem, "quantity": t.Quantity, "total": game.Cents(t.Total).String()})
	}
	request := operation(historyQuery, rig.Vars{"setting": game.Key, "shop": p.shops[0].Key, "first": historyPage})
	return candidate{name: m.name, server: m.server, next: repeat(rig.AdminKey, request, response(want, "setting", "trades", "nodes"))}
}

func (l *lab) historyRow(ctx context.Context) (trial, error) {
	shops := game.Shops()[2:][:pastShops]
	var servers []shopServer
	var pages []candidate
	for i, trades := range []int{shortHistory, l.trades} {
		database, history := fmt.Sprint("history", i), past{trades, shops, time.Now().UTC()}
		m, err := l.shopServer(ctx, database, fmt.Sprintf("%s history, %d trades", []string{"short", "long"}[i], trades))
		if err != nil {
			return nil, err
		}
		// A database that grew over months has been vacuumed meanwhile.
		if err := errors.Join(history.store(ctx, l.databaseURL(database)), l.execute(ctx, database, "VACUUM ANALYZE")); err != nil {
			return nil, err
		}
		m.pastTrades = trades
		servers, pages = append(servers, m), append(pages, history.page(m))
	}
	return func(ctx context.Context, r *report) error {
		compare := func(work string, s figuresByServer) {
			r.addTarget(work, "p50, long history to short", s[servers[1].name].p50.Seconds()/s[servers[0].name].p50.Seconds(), atMost, 1.3)
		}
		const paging, trading = "a page of history, alone", "a trade, alone"
		s, err := l.measure(ctx, r, paging, load.Plan{Connections: 1, Limit: 1000}, pages...)
		compare(paging, s)
		if err != nil {
			return err
		}
		s, err = l.measurePurchases(ctx, r, trading, load.Plan{Connections: 1, Limit: tradesPerRound}, shops, servers...)
		compare(trading, s)
		return err
	}, nil
}

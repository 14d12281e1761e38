package main

import (
	"context"
	"fmt"
	"slices"

	"github.com/lorekeep/lorekeep/tools/bench/game"
	"github.com/lorekeep/lorekeep/tools/internal/rig"
)

const numbersQuery = `query Numbers($setting: String!, $shop: String!, $after: String) { setting(key: $setting) {
	trades(filter: {shop: $shop}, first: 500, after: $after) { nodes { number } pageInfo { hasNextPage endCursor } } } }`

// checkStored compares each shop with the purchases that were acknowledged.
func (b *buyers) checkStored(ctx context.Context) error {
	for i, shop := range b.shops {
		bought := int(b.bought[i].Load())
		err := b.checkStock(ctx, shop, bought)
		// The baseline does not number its trades, and a long history would take minutes to read.
		if err == nil && b.name != gqlgenGORM && b.pastTrades == 0 {
			err = b.checkNumbers(ctx, shop, bought)
		}
		if err != nil {
			return fmt.Errorf("%s acknowledged %d purchases in %s: %w", b.name, bought, shop.Key, err)
		}
	}
	return nil
}

// checkStock wants a unit gone for each purchase, if the stock is tracked.
func (m shopServer) checkStock(ctx context.Context, shop game.Shop, bought int) error {
	if shop.Products[0].StockMax == 0 {
		return nil
	}
	var data struct {
		Setting struct{ Shop game.Storefront }
	}
	if err := m.server.Call(ctx, m.tokens[0], storefrontQuery, storefrontVariables(shop.Key, 0), &data); err != nil {
		return err
	}
	gone := 0
	for _, item := range data.Setting.Shop.Items.Nodes {
		gone += item.State.StockMax - item.State.Stock
	}
	if gone != bought {
		return fmt.Errorf("%d units are gone", gone)
	}
	return nil
}

// checkNumbers wants a trade for each purchase, numbered from 1 with no gap and no repeat.
func (m shopServer) checkNumbers(ctx context.Context, shop game.Shop, bought int) error {
	numbers, err := m.tradeNumbers(ctx, shop)
	if err != nil {
		return err
	}
	if len(numbers) != bought {
		return fmt.Errorf("%d trades are stored", len(numbers))
	}
	slices.Sort(numbers)
	for i, number := range numbers {
		if number != i+1 {
			return fmt.Errorf("a trade has the number %d where %d should be", number, i+1)
		}
	}
	return nil
}

func (m shopServer) tradeNumbers(ctx context.Context, shop game.Shop) (numbers []int, err error) {
	variables := rig.Vars{"setting": game.Key, "shop": shop.Key}
	for {
		var data struct {
			Setting struct {
				Trades struct {
					Nodes    []struct{ Number int }
					PageInfo struct {
						HasNextPage bool
						EndCursor   string
					}
				}
			}
		}
		if err := m.server.Call(ctx, rig.AdminKey, numbersQuery, variables, &data); err != nil {
			return nil, err
		}
		page := data.Setting.Trades
		for _, trade := range page.Nodes {
			numbers = append(numbers, trade.Number)
		}
		if !page.PageInfo.HasNextPage {
			return numbers, nil
		}
		variables["after"] = page.PageInfo.EndCursor
	}
}

package main

import (
	"context"

	"github.com/lorekeep/lorekeep/tools/internal/rig"
)

// storedState is what a server reports of a channel after a round.
type storedState struct {
	trades   []storedTrade
	releases []storedRelease
	shops    [shops]shopState
	stocks   [shops]int
	supplies [shops]money
}

type storedTrade struct {
	Key, ShopKey, ItemKey, PlayerKey, Side string
	Number                                 int
	Quantity                               int
	Total                                  money
}

type storedRelease struct {
	Revision struct {
		Hash  string
		Pages struct{ Nodes []struct{ Name string } }
	}
}

func readStoredState(ctx context.Context, server *rig.Server, channel string) (b storedState, err error) {
	b.trades, err = readAll[storedTrade](ctx, server, channel, "trades", `key shopKey itemKey playerKey side number quantity total`)
	if err != nil {
		return b, err
	}
	b.releases, err = readAll[storedRelease](ctx, server, channel, "releases",
		`revision { hash pages: definitions(kind: "pages", first: 500) { nodes { name } } }`)
	for i := 0; i < shops*players && err == nil; i++ {
		err = b.readHoldings(ctx, server, channel, i/players, i%players)
	}
	return b, err
}

// readAll pages through a connection of the setting.
func readAll[T any](ctx context.Context, server *rig.Server, channel, field, selection string) (all []T, err error) {
	query := `query($setting: String!, $channel: String!, $after: String) { setting(key: $setting, channel: $channel) {
		page: ` + field + `(first: 200, after: $after) { nodes { ` + selection + ` } pageInfo { hasNextPage endCursor } }
	} }`
	variables := rig.Vars{"setting": setting, "channel": channel}
	for more := true; more && err == nil; {
		var data struct {
			Setting struct {
				Page struct {
					Nodes    []T
					PageInfo struct {
						HasNextPage bool
						EndCursor   string
					}
				}
			}
		}
		err = server.Call(ctx, rig.AdminKey, query, variables, &data)
		page := data.Setting.Page
		all, more, variables["after"] = append(all, page.Nodes...), page.PageInfo.HasNextPage, page.PageInfo.EndCursor
	}
	return all, err
}

func (b *storedState) readHoldings(ctx context.Context, server *rig.Server, channel string, shop, player int) error {
	var data struct {
		Setting struct {
			Flows  struct{ Nodes []struct{ Supply money } }
			Player struct {
				Inventory struct {
					Nodes []struct {
						Item     struct{ Key string }
						Quantity int
					}
				}
			}
			Shop struct {
				Wallet   struct{ Balance money }
				Ore, Gem struct {
					Held  int
					State struct{ Stock int }
				}
			}
		}
	}
	err := server.Call(ctx, rig.AdminKey, `query(
		$setting: String!, $channel: String!, $shop: String!, $player: String!, $ore: String!, $gem: String!, $wallet: String!
	) {
		setting(key: $setting, channel: $channel) {
			shop(key: $shop, player: $player) { wallet { balance } ore: item(key: $ore) { held state { stock } } gem: item(key: $gem) { held } }
			player(key: $player) { inventory { nodes { item { key } quantity } } }
			flows: economyFlows(currency: $wallet, first: 1) { nodes { supply } }
		}
	}`, rig.Vars{
		"setting": setting, "channel": channel, "shop": shopKey(shop), "player": playerKey(shop, player),
		"ore": oreKey(shop), "gem": gemKey(shop), "wallet": walletKey(shop),
	}, &data)
	read, state := data.Setting.Shop, &b.shops[shop]
	state.balance[player], state.ore[player], state.gems[player] = read.Wallet.Balance, read.Ore.Held, read.Gem.Held
	b.stocks[shop] = read.Ore.State.Stock
	for _, entry := range data.Setting.Player.Inventory.Nodes {
		if entry.Item.Key == shellKey(shop) {
			state.shells[player] = entry.Quantity
		}
	}
	for _, today := range data.Setting.Flows.Nodes {
		b.supplies[shop] = today.Supply
	}
	return err
}

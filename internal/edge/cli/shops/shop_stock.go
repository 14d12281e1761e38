package shops

import (
	"crypto/rand"
	"errors"
	"slices"
	"strconv"

	"github.com/spf13/cobra"

	"github.com/lorekeep/lorekeep/internal/edge/cli"
	"github.com/lorekeep/lorekeep/internal/edge/cli/client"
	"github.com/lorekeep/lorekeep/internal/rules/economy/shop"
	"github.com/lorekeep/lorekeep/model"
)

func reasonFlag(cmd *cobra.Command) *string {
	return cmd.Flags().String("reason", "", "why, for the audit log")
}

func refusedWith(err error, code string) bool {
	refusal, refused := errors.AsType[model.UserError](err)
	return refused && refusal.Reason().Code == code
}

func shopStockCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use: "stock SHOP ITEM get|set|add|remove [AMOUNT]", Short: "Read or change an item's stock",
		Long:    "Read or change an item's stock. ITEM is its key, or its position among the shop's own items, from 0.",
		Example: "  lorekeep shop stock chandlery rope add 20",
		Args: func(_ *cobra.Command, args []string) error {
			_, err := parseStockChange(args)
			return err
		},
	}
	player, reason := cmd.Flags().String("player", "", "whose stock, in a shop with perPlayer"), reasonFlag(cmd)
	return atDesk(cmd, func(d *desk, args []string) error {
		change, _ := parseStockChange(args)
		owner, item, err := d.findStock(args[0], args[1], *player)
		if err != nil {
			return err
		}
		values := tokens{"shop": args[0], "index": strconv.Itoa(item.Index), "item": item.Key}
		switch {
		case item.State.StockMax == nil && change == nil:
			return reply(d, item, "admin.stock_unlimited", values)
		case item.State.StockMax == nil:
			return d.refuse("admin.stock_unlimited", values)
		}
		snippet := "admin.stock_value"
		if change != nil {
			change["item"], change["player"], snippet = item.Key, owner, "admin.stock_updated"
			if err := d.changeStock(args[0], item, change, *reason); err != nil {
				return err
			}
		}
		values["stock"], values["max"] = strconv.Itoa(*item.State.Stock), strconv.Itoa(*item.State.StockMax)
		return reply(d, item, snippet, values)
	})
}

// parseStockChange returns the fields of a StockChangeInput, or nil for get.
func parseStockChange(args []string) (client.Variables, error) {
	if len(args) == 3 && args[2] == "get" {
		return nil, nil
	}
	if len(args) != 4 || !slices.Contains([]string{"set", "add", "remove"}, args[2]) {
		return nil, errors.New("write SHOP ITEM get, or SHOP ITEM set|add|remove AMOUNT")
	}
	amount, err := strconv.ParseUint(args[3], 10, 31)
	switch {
	case err != nil:
		return nil, cli.Usagef("the amount is %q; it must be a whole number from 0 to %d", args[3], shop.MaxCount)
	case args[2] == "set":
		return client.Variables{"stock": amount}, nil
	case args[2] == "remove":
		return client.Variables{"add": -int64(amount)}, nil
	}
	return client.Variables{"add": amount}, nil
}

// findStock finds an item by its key or else its position, and says whose stock is meant: nil for the shared one.
func (d *desk) findStock(shopKey, name, player string) (owner *string, item *remoteShopItem, err error) {
	s, err := d.findShop(shopKey)
	switch {
	case err != nil:
		return nil, nil, err
	case s.PerPlayer && player == "":
		return nil, nil, cli.Usagef("each player has a stock of their own in shop %q; name one with --player", shopKey)
	case !s.PerPlayer && player != "":
		return nil, nil, cli.Usagef("all players share the stock of shop %q; leave --player out", shopKey)
	case s.PerPlayer:
		owner = &player
	}
	items, err := d.productsOf(shopKey, owner)
	if err != nil {
		return nil, nil, err
	}
	at := slices.IndexFunc(items, func(item remoteShopItem) bool { return item.Key == name })
	if at < 0 {
		at = slices.IndexFunc(items, func(item remoteShopItem) bool { return item.PoolKey == nil && strconv.Itoa(item.Index) == name })
	}
	if at < 0 {
		return nil, nil, d.refuse("admin.unknown_item", tokens{"index": name, "shop": shopKey})
	}
	return owner, &items[at], nil
}

// changeStock leaves the new state in item.
func (d *desk) changeStock(shopKey string, item *remoteShopItem, change client.Variables, reason string) error {
	type payload struct {
		States []remoteStock
		client.UserErrors
	}
	changed, err := changeWorld[payload](d.remoteWorld, "shopStockUpdate", "ShopStockUpdateInput", `states { stock stockMax listBuyPrice listSellPrice }`,
		client.Variables{"shop": shopKey, "changes": []client.Variables{change}, "reason": reason, "idempotencyKey": rand.Text()})
	if refusedWith(err, shop.CodeStockOutOfRange) {
		return d.refuse("admin.stock_out_of_range", tokens{"max": strconv.Itoa(*item.State.StockMax)})
	}
	if err == nil {
		item.State = changed.States[0]
	}
	return err
}

func shopResetCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "reset SHOP", Short: "Refill a shop's stock and clear its limits, now", Args: cobra.ExactArgs(1)}
	reason := reasonFlag(cmd)
	return atDesk(cmd, func(d *desk, args []string) error {
		type payload struct {
			Shop remoteShop
			client.UserErrors
		}
		reset, err := changeWorld[payload](d.remoteWorld, "shopReset", "ShopResetInput", `shop { `+shopFields+` }`, client.Variables{"shop": args[0], "reason": *reason})
		if refusedWith(err, model.CodeNotFound) {
			return d.refuse("admin.unknown_shop", tokens{"shop": args[0]})
		} else if err != nil {
			return err
		}
		return reply(d, reset.Shop, "admin.reset", tokens{"shop": args[0]})
	})
}

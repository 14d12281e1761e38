package shops

import (
	"crypto/rand"
	"errors"
	"slices"
	"strconv"

	"github.com/spf13/cobra"

	"github.com/lorekeep/lorekeep/internal/edge/cli"
	"github.com/lorekeep/lorekeep/internal/edge/cli/client"
	"github.com/lorekeep/lorekeep/internal/edge/cli/client/generated"
	"github.com/lorekeep/lorekeep/internal/rules/economy/shop"
	"github.com/lorekeep/lorekeep/model"
)

func reasonFlag(cmd *cobra.Command) *string {
	return cmd.Flags().String("reason", "", "why, for the audit log")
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
	return withShopSession(cmd, func(session *shopSession, args []string) error {
		change, _ := parseStockChange(args)
		owner, product, err := session.findStock(args[0], args[1], *player)
		if err != nil {
			return err
		}
		values := tokens{"shop": args[0], "index": strconv.Itoa(product.Index), "item": product.Key}
		switch {
		case product.State.StockMax == nil && change == nil:
			return reply(session, product, "admin.stock_unlimited", values)
		case product.State.StockMax == nil:
			return session.refuse("admin.stock_unlimited", values)
		}
		snippet := "admin.stock_value"
		if change != nil {
			change.Item, change.Player, snippet = product.Key, owner, "admin.stock_updated"
			if err := session.changeStock(args[0], product, *change, *reason); err != nil {
				return err
			}
		}
		values["stock"], values["max"] = strconv.Itoa(*product.State.Stock), strconv.Itoa(*product.State.StockMax)
		return reply(session, product, snippet, values)
	})
}

// parseStockChange returns the change without its product and player, or nil for get.
func parseStockChange(args []string) (*generated.StockChangeInput, error) {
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
		return &generated.StockChangeInput{Stock: new(int(amount))}, nil
	case args[2] == "remove":
		return &generated.StockChangeInput{Add: new(-int(amount))}, nil
	}
	return &generated.StockChangeInput{Add: new(int(amount))}, nil
}

// findStock finds a product by its key or else its position, and says whose stock is meant: nil for the shared one.
func (session *shopSession) findStock(shopKey, name, player string) (owner *string, product *generated.Product, err error) {
	s, err := session.findShop(shopKey)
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
	products, err := session.productsOf(shopKey, owner)
	if err != nil {
		return nil, nil, err
	}
	at := slices.IndexFunc(products, func(product generated.Product) bool { return product.Key == name })
	if at < 0 {
		at = slices.IndexFunc(products, func(product generated.Product) bool {
			return product.PoolKey == nil && strconv.Itoa(product.Index) == name
		})
	}
	if at < 0 {
		return nil, nil, session.refuse("admin.unknown_item", tokens{"index": name, "shop": shopKey})
	}
	return owner, &products[at], nil
}

// changeStock leaves the new state in product.
func (session *shopSession) changeStock(
	shopKey string, product *generated.Product, change generated.StockChangeInput, reason string,
) error {
	changed, err := client.Payload(generated.ShopStockUpdate(session.cmd.Context(), session.server, generated.ShopStockUpdateInput{
		Setting: session.setting, Channel: &session.channel, Shop: shopKey, Changes: []generated.StockChangeInput{change},
		Reason: reason, IdempotencyKey: new(rand.Text()),
	}))
	if client.RefusedWith(err, shop.CodeStockOutOfRange) {
		return session.refuse("admin.stock_out_of_range", tokens{"max": strconv.Itoa(*product.State.StockMax)})
	}
	if err == nil {
		product.State = changed.States[0]
	}
	return err
}

func shopResetCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "reset SHOP", Short: "Refill a shop's stock and clear its limits, now", Args: cobra.ExactArgs(1)}
	reason := reasonFlag(cmd)
	return withShopSession(cmd, func(session *shopSession, args []string) error {
		reset, err := client.Payload(generated.ShopReset(cmd.Context(), session.server, session.setting, session.channel, args[0], *reason))
		if client.RefusedWith(err, model.CodeNotFound) {
			return session.refuse("admin.unknown_shop", tokens{"shop": args[0]})
		} else if err != nil {
			return err
		}
		return reply(session, reset.Shop, "admin.reset", tokens{"shop": args[0]})
	})
}

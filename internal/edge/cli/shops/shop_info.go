package shops

import (
	"cmp"
	"strconv"

	"github.com/spf13/cobra"

	"github.com/lorekeep/lorekeep/internal/edge/cli"
	"github.com/lorekeep/lorekeep/internal/edge/cli/client"
	"github.com/lorekeep/lorekeep/internal/edge/cli/client/generated"
)

const noPrice = "—"

// shopInfo is what `shop info --json` prints.
type shopInfo struct {
	*generated.Shop
	Products []generated.Product `json:"items,omitempty"`
}

// findShop returns a shop without its products, or refuses.
func (session *shopSession) findShop(key string) (*generated.Shop, error) {
	data, err := generated.FindShop(session.cmd.Context(), session.server, session.setting, session.channel, key, session.locale)
	if err == nil && data.Setting.Shop == nil {
		err = session.refuse("admin.unknown_shop", tokens{"shop": key})
	}
	return data.Setting.Shop, err
}

// productsOf lists what a shop offers now, with the stock that a player, or nil for nobody, sees.
func (session *shopSession) productsOf(key string, player *string) ([]generated.Product, error) {
	return client.AllNodes(func(after *string) (client.Page[generated.Product], error) {
		data, err := generated.Products(session.cmd.Context(), session.server, session.setting,
			session.channel, key, player, session.locale, after)
		return &data.Setting.Shop.Items, err
	})
}

func shopListCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "list", Short: "List the shops", Args: cobra.NoArgs}
	return withShopSession(cmd, func(session *shopSession, _ []string) error {
		shops, err := client.AllNodes(func(after *string) (client.Page[generated.Shop], error) {
			data, err := generated.Shops(session.cmd.Context(), session.server, session.setting, session.channel, session.locale, after)
			return &data.Setting.Shops, err
		})
		switch {
		case err != nil:
			return err
		case session.asJSON || len(shops) == 0:
			return reply(session, shops, "admin.list_empty", nil)
		}
		session.say("admin.list_header", tokens{"count": strconv.Itoa(len(shops))})
		for _, s := range shops {
			session.say("admin.list_line", tokens{
				"id": s.Key, "name": s.Name, "items": strconv.Itoa(s.DirectItemCount), "pools": strconv.Itoa(len(s.PoolKeys)),
			})
		}
		return nil
	})
}

func shopInfoCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "info SHOP", Short: "Show a shop, and its items with their positions", Args: cobra.ExactArgs(1)}
	return withShopSession(cmd, func(session *shopSession, args []string) error {
		found, err := session.findShop(args[0])
		if err != nil {
			return err
		}
		s := shopInfo{Shop: found}
		s.Products, err = session.productsOf(s.Key, nil)
		if err != nil {
			return err
		}
		if session.asJSON {
			return cli.PrintJSON(session.cmd.OutOrStdout(), s)
		}
		session.describeShop(s)
		return nil
	})
}

func (session *shopSession) describeShop(s shopInfo) {
	session.say("admin.info_title", tokens{"shop": s.Key})
	session.say("admin.info_name", tokens{"name": s.Name})
	session.say("admin.info_inventory_title", tokens{"title": s.Title.Source})
	session.say("admin.info_currency", tokens{"currency": string(s.Currency.Kind), "rows": strconv.Itoa(s.MenuRows)})
	session.say("admin.info_items", tokens{
		"items": strconv.Itoa(s.DirectItemCount), "pools": strconv.Itoa(len(s.PoolKeys)), "criteria": strconv.Itoa(len(s.Criteria)),
	})
	session.say("admin.info_reset", tokens{"policy": s.ResetSchedule})
	for _, product := range s.Products {
		name := product.Name.Source
		if !product.HasName {
			name = session.text("admin.info_item_unnamed", nil).Plain()
		}
		session.say("admin.info_item", tokens{
			"index": strconv.Itoa(product.Index), "item": product.Key, "name": name,
			"buy": cmp.Or(orZero(product.State.ListBuyPrice), noPrice), "sell": cmp.Or(orZero(product.State.ListSellPrice), noPrice),
			"playerLimit": strconv.Itoa(product.PlayerLimit), "globalLimit": strconv.Itoa(product.GlobalLimit),
			"criteria": strconv.Itoa(len(product.Criteria)),
		})
	}
}

package shops

import (
	"cmp"
	"strconv"
	"time"

	"github.com/spf13/cobra"

	"github.com/lorekeep/lorekeep/internal/edge/cli"
	"github.com/lorekeep/lorekeep/internal/edge/cli/client"
	"github.com/lorekeep/lorekeep/internal/rules/economy/shop"
)

const (
	shopFields = `key name title { source plain } currency { key kind } menuRows poolKeys directItemCount perPlayer resetSchedule nextResetAt
		criteria { fact operator value }`
	shopItemFields = `key index poolKey hasName name { source plain } playerLimit globalLimit criteria { fact operator value }
		state { stock stockMax listBuyPrice listSellPrice }`
	noPrice = "—"
)

type remoteText struct {
	Source string `json:"source"`
	Plain  string `json:"plain"`
}

type remoteShop struct {
	Key      string     `json:"key"`
	Name     string     `json:"name"`
	Title    remoteText `json:"title"`
	Currency struct {
		Key  string `json:"key"`
		Kind string `json:"kind"`
	} `json:"currency"`
	MenuRows      int              `json:"menuRows"`
	PoolKeys      []string         `json:"poolKeys"`
	PerPlayer     bool             `json:"perPlayer"`
	ResetSchedule string           `json:"resetSchedule"`
	NextResetAt   *time.Time       `json:"nextResetAt"`
	Criteria      []shop.Criterion `json:"criteria"`
	// DirectItemCount leaves out the items of pools.
	DirectItemCount int              `json:"directItemCount"`
	Products        []remoteShopItem `json:"items,omitempty"`
}

type remoteShopItem struct {
	Key         string           `json:"key"`
	Index       int              `json:"index"`
	PoolKey     *string          `json:"poolKey"`
	HasName     bool             `json:"hasName"`
	Name        remoteText       `json:"name"`
	PlayerLimit int              `json:"playerLimit"`
	GlobalLimit int              `json:"globalLimit"`
	Criteria    []shop.Criterion `json:"criteria"`
	State       remoteStock      `json:"state"`
}

type remoteStock struct {
	Stock         *int    `json:"stock"`
	StockMax      *int    `json:"stockMax"`
	ListBuyPrice  *string `json:"listBuyPrice"`
	ListSellPrice *string `json:"listSellPrice"`
}

// findShop returns a shop without its items, or refuses.
func (d *desk) findShop(key string) (*remoteShop, error) {
	data, err := ask[struct{ Shop *remoteShop }](d.remoteWorld, `$shop: String!, $locale: Locale`,
		`shop(key: $shop, locale: $locale) { `+shopFields+` }`, client.Variables{"shop": key, "locale": d.locale})
	if err == nil && data.Shop == nil {
		err = d.refuse("admin.unknown_shop", tokens{"shop": key})
	}
	return data.Shop, err
}

// productsOf lists what a shop has on display, with the stock that a player, or nil for nobody, sees.
func (d *desk) productsOf(key string, player *string) ([]remoteShopItem, error) {
	type data struct {
		Setting struct {
			Shop struct{ Items client.Page[remoteShopItem] }
		}
	}
	return client.AllPages(d.cmd.Context(), d.setting.Server, settingQuery(`$shop: String!, $player: String, $locale: Locale, $after: String`,
		`shop(key: $shop, player: $player, locale: $locale) { items(first: 200, after: $after) { nodes { `+shopItemFields+` } pageInfo { hasNextPage endCursor } } }`),
		d.inWorld(client.Variables{"shop": key, "player": player, "locale": d.locale}), func(d data) client.Page[remoteShopItem] { return d.Setting.Shop.Items })
}

func shopListCommand() *cobra.Command {
	return atDesk(&cobra.Command{Use: "list", Short: "List the shops", Args: cobra.NoArgs}, func(d *desk, _ []string) error {
		type data struct {
			Setting struct{ Shops client.Page[remoteShop] }
		}
		shops, err := client.AllPages(d.cmd.Context(), d.setting.Server, settingQuery(`$locale: Locale, $after: String`,
			`shops(locale: $locale, after: $after) { nodes { `+shopFields+` } pageInfo { hasNextPage endCursor } }`),
			d.inWorld(client.Variables{"locale": d.locale}), func(d data) client.Page[remoteShop] { return d.Setting.Shops })
		switch {
		case err != nil:
			return err
		case d.asJSON || len(shops) == 0:
			return reply(d, shops, "admin.list_empty", nil)
		}
		d.say("admin.list_header", tokens{"count": strconv.Itoa(len(shops))})
		for _, s := range shops {
			d.say("admin.list_line", tokens{"id": s.Key, "name": s.Name, "items": strconv.Itoa(s.DirectItemCount), "pools": strconv.Itoa(len(s.PoolKeys))})
		}
		return nil
	})
}

func shopInfoCommand() *cobra.Command {
	return atDesk(&cobra.Command{Use: "info SHOP", Short: "Show a shop, and its items with their positions", Args: cobra.ExactArgs(1)},
		func(d *desk, args []string) error {
			s, err := d.findShop(args[0])
			if err != nil {
				return err
			}
			if s.Products, err = d.productsOf(s.Key, nil); err != nil {
				return err
			}
			if d.asJSON {
				return cli.PrintJSON(d.cmd.OutOrStdout(), s)
			}
			d.describeShop(s)
			return nil
		})
}

func (d *desk) describeShop(s *remoteShop) {
	d.say("admin.info_title", tokens{"shop": s.Key})
	d.say("admin.info_name", tokens{"name": s.Name})
	d.say("admin.info_inventory_title", tokens{"title": s.Title.Source})
	d.say("admin.info_currency", tokens{"currency": s.Currency.Kind, "rows": strconv.Itoa(s.MenuRows)})
	d.say("admin.info_items", tokens{
		"items": strconv.Itoa(s.DirectItemCount), "pools": strconv.Itoa(len(s.PoolKeys)), "criteria": strconv.Itoa(len(s.Criteria)),
	})
	d.say("admin.info_reset", tokens{"policy": s.ResetSchedule})
	for _, item := range s.Products {
		name := item.Name.Source
		if !item.HasName {
			name = d.text("admin.info_item_unnamed", nil).Plain()
		}
		d.say("admin.info_item", tokens{
			"index": strconv.Itoa(item.Index), "item": item.Key, "name": name,
			"buy": cmp.Or(orEmpty(item.State.ListBuyPrice), noPrice), "sell": cmp.Or(orEmpty(item.State.ListSellPrice), noPrice),
			"playerLimit": strconv.Itoa(item.PlayerLimit), "globalLimit": strconv.Itoa(item.GlobalLimit), "criteria": strconv.Itoa(len(item.Criteria)),
		})
	}
}

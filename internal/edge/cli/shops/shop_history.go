package shops

import (
	"errors"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/lorekeep/lorekeep/internal/edge/cli"
	"github.com/lorekeep/lorekeep/internal/edge/cli/client"
	"github.com/lorekeep/lorekeep/model"
)

const (
	historyPageSize = 200
	tradeFields     = `key createdAt player { key displayName } shopKey itemKey itemIndex side quantity total status`
)

type remoteTrade struct {
	Key       string       `json:"key"`
	CreatedAt time.Time    `json:"createdAt"`
	Player    remotePlayer `json:"player"`
	ShopKey   string       `json:"shopKey"`
	ItemKey   string       `json:"itemKey"`
	ItemIndex int          `json:"itemIndex"`
	Side      model.Side   `json:"side"`
	Quantity  int          `json:"quantity"`
	Total     string       `json:"total"`
	Status    string       `json:"status"`
}

func shopHistoryCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "history [PLAYER]", Short: "Show the latest trades, of one player or of all", Args: cobra.MaximumNArgs(1)}
	limit := cmd.Flags().Int("limit", 10, "how many trades")
	filters := map[string]*string{
		"shop":     cmd.Flags().String("shop", "", "only this shop's"),
		"item":     cmd.Flags().String("item", "", "only those of the item with this key"),
		"revision": cmd.Flags().String("revision", "", "only those made under the revision with this hash, or its first digits"),
		"from":     cmd.Flags().String("from", "", "only those from this time on, such as 2030-01-31T18:00:00Z"),
		"until":    cmd.Flags().String("until", "", "only those before this time"),
	}
	return atDesk(cmd, func(d *desk, args []string) error {
		if *limit < 1 {
			return cli.Usagef("--limit must be 1 or more")
		}
		filter, err := d.tradeFilter(filters, args)
		if err != nil {
			return err
		}
		trades, err := d.latestTrades(filter, *limit)
		if shop := *filters["shop"]; err == nil && len(trades) == 0 && shop != "" {
			// A mistyped key must not read as a quiet shop.
			_, err = d.findShop(shop)
		}
		switch {
		case err != nil:
			return err
		case d.asJSON || len(trades) == 0:
			return reply(d, trades, "admin.history_empty", nil)
		}
		d.listTrades(trades, len(args) > 0)
		return nil
	})
}

// tradeFilter makes a TradeFilter of the flags that were given, and of the player if one was.
func (d *desk) tradeFilter(flags map[string]*string, players []string) (filter client.Variables, err error) {
	if err := errors.Join(checkTimeFlag("from", *flags["from"]), checkTimeFlag("until", *flags["until"])); err != nil {
		return nil, err
	}
	filter = client.Variables{}
	for name, value := range flags {
		if *value != "" {
			filter[name] = *value
		}
	}
	if len(players) > 0 {
		filter["player"] = players[0]
	}
	// A whole hash is not looked up, since trades outlive a pruned revision.
	if revision := *flags["revision"]; revision != "" && len(revision) < client.HashLength {
		filter["revision"], err = d.setting.HashOf(d.cmd.Context(), revision)
	}
	return filter, err
}

// checkTimeFlag accepts an RFC 3339 time, or none.
func checkTimeFlag(flag, written string) error {
	if _, err := time.Parse(time.RFC3339, written); err != nil && written != "" {
		return cli.Usagef("--%s is %q; write a time with its offset, such as 2030-01-31T18:00:00Z", flag, written)
	}
	return nil
}

func (d *desk) latestTrades(filter client.Variables, limit int) ([]remoteTrade, error) {
	trades, arguments := []remoteTrade{}, client.Variables{"filter": filter}
	for more := true; more && len(trades) < limit; {
		arguments["first"] = min(limit-len(trades), historyPageSize)
		data, err := ask[struct{ Trades client.Page[remoteTrade] }](d.remoteWorld, `$filter: TradeFilter, $first: Int!, $after: String`,
			`trades(filter: $filter, first: $first, after: $after) { nodes { `+tradeFields+` } pageInfo { hasNextPage endCursor } }`, arguments)
		if err != nil {
			return nil, err
		}
		trades = append(trades, data.Trades.Nodes...)
		more, arguments["after"] = data.Trades.PageInfo.HasNextPage, data.Trades.PageInfo.EndCursor
	}
	return trades, nil
}

func (d *desk) listTrades(trades []remoteTrade, ofOnePlayer bool) {
	whose, line := d.text("admin.history_everyone", nil).Plain(), "admin.history_line_everyone"
	if ofOnePlayer {
		whose, line = trades[0].Player.name(), "admin.history_line"
	}
	d.say("admin.history_header", tokens{"player": whose, "count": strconv.Itoa(len(trades))})
	for _, trade := range trades {
		kind := strings.ToLower(string(trade.Side))
		if trade.Status == string(model.TradeReversed) {
			kind = d.text("admin.history_reversed", tokens{"type": kind}).Plain()
		}
		d.say(line, tokens{
			"time": trade.CreatedAt.Format(time.RFC3339), "type": kind, "player": trade.Player.name(), "shop": trade.ShopKey,
			"index": strconv.Itoa(trade.ItemIndex), "item": trade.ItemKey, "amount": strconv.Itoa(trade.Quantity), "price": trade.Total,
		})
	}
}

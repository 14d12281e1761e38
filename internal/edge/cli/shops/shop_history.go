package shops

import (
	"errors"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/lorekeep/lorekeep/graph/bind"
	"github.com/lorekeep/lorekeep/internal/edge/cli"
	"github.com/lorekeep/lorekeep/internal/edge/cli/client"
	"github.com/lorekeep/lorekeep/internal/edge/cli/client/generated"
	"github.com/lorekeep/lorekeep/model"
)

const historyPageSize = 200

func shopHistoryCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "history [PLAYER]", Short: "Show the latest trades, of one player or of all", Args: cobra.MaximumNArgs(1)}
	limit := cmd.Flags().Int("limit", 10, "how many trades")
	shop := cmd.Flags().String("shop", "", "only this shop's")
	item := cmd.Flags().String("item", "", "only those of the item with this key")
	revision := cmd.Flags().String("revision", "", "only those made under the revision with this hash, or its first digits")
	from := cmd.Flags().String("from", "", "only those from this time on, such as 2030-01-31T18:00:00Z")
	until := cmd.Flags().String("until", "", "only those before this time")
	return withShopSession(cmd, func(session *shopSession, args []string) error {
		if *limit < 1 {
			return cli.Usagef("--limit must be 1 or more")
		}
		filter := generated.TradeFilter{Shop: bind.OrNull(*shop), Item: bind.OrNull(*item)}
		if len(args) > 0 {
			filter.Player = &args[0]
		}
		var badFrom, badUntil, err error
		filter.From, badFrom = parseTimeFlag("from", *from)
		filter.Until, badUntil = parseTimeFlag("until", *until)
		if err := errors.Join(badFrom, badUntil); err != nil {
			return err
		}
		filter.Revision, err = session.wholeHash(*revision)
		if err != nil {
			return err
		}
		trades, err := session.latestTrades(filter, *limit)
		if err == nil && len(trades) == 0 && *shop != "" {
			// A mistyped key must give an error, not an empty history.
			_, err = session.findShop(*shop)
		}
		switch {
		case err != nil:
			return err
		case session.asJSON || len(trades) == 0:
			return reply(session, trades, "admin.history_empty", nil)
		}
		session.listTrades(trades, len(args) > 0)
		return nil
	})
}

// wholeHash returns the hash that a revision's name stands for, or nil for no name.
func (session *shopSession) wholeHash(name string) (*string, error) {
	// A whole hash is not looked up, because trades stay when their revision is pruned.
	if name == "" || len(name) >= client.HashLength {
		return bind.OrNull(name), nil
	}
	revision, err := client.FindRevision(session.cmd.Context(), session.server, session.setting, name)
	return &revision.Hash, err
}

// parseTimeFlag reads an RFC 3339 time. It returns nil for a flag that was not given.
func parseTimeFlag(flag, written string) (*time.Time, error) {
	if written == "" {
		return nil, nil
	}
	parsed, err := time.Parse(time.RFC3339, written)
	if err != nil {
		return nil, cli.Usagef("--%s is %q; write a time with its offset, such as 2030-01-31T18:00:00Z", flag, written)
	}
	return &parsed, nil
}

func (session *shopSession) latestTrades(filter generated.TradeFilter, limit int) ([]generated.Trade, error) {
	return client.FirstNodes(limit, historyPageSize, func(first int, after *string) (client.Page[generated.Trade], error) {
		data, err := generated.Trades(session.cmd.Context(), session.server, session.setting, session.channel, filter, first, after)
		return &data.Setting.Trades, err
	})
}

func (session *shopSession) listTrades(trades []generated.Trade, ofOnePlayer bool) {
	whose, line := session.text("admin.history_everyone", nil).Plain(), "admin.history_line_everyone"
	if ofOnePlayer {
		whose, line = playerName(trades[0].Player), "admin.history_line"
	}
	session.say("admin.history_header", tokens{"player": whose, "count": strconv.Itoa(len(trades))})
	for _, trade := range trades {
		kind := strings.ToLower(string(trade.Side))
		if trade.Status == model.TradeReversed {
			kind = session.text("admin.history_reversed", tokens{"type": kind}).Plain()
		}
		session.say(line, tokens{
			"time": trade.CreatedAt.Format(time.RFC3339), "type": kind, "player": playerName(trade.Player), "shop": trade.ShopKey,
			"index": strconv.Itoa(trade.ItemIndex), "item": trade.ItemKey, "amount": strconv.Itoa(trade.Quantity), "price": trade.Total,
		})
	}
}

package shops

import (
	"crypto/rand"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/lorekeep/lorekeep/internal/edge/cli"
	"github.com/lorekeep/lorekeep/internal/edge/cli/client"
	"github.com/lorekeep/lorekeep/model"
)

const pendingTradeFields = `key playerKey shopKey itemKey side quantity currencyKey total command createdAt failedAttempts failure nextAttemptAt`

type remotePendingTrade struct {
	Key            string     `json:"key"`
	PlayerKey      string     `json:"playerKey"`
	ShopKey        string     `json:"shopKey"`
	ItemKey        string     `json:"itemKey"`
	Side           model.Side `json:"side"`
	Quantity       int        `json:"quantity"`
	CurrencyKey    string     `json:"currencyKey"`
	Total          string     `json:"total"`
	Command        string     `json:"command"`
	CreatedAt      time.Time  `json:"createdAt"`
	FailedAttempts int        `json:"failedAttempts"`
	Failure        string     `json:"failure"`
	NextAttemptAt  time.Time  `json:"nextAttemptAt"`
}

// tradeStanding has neither trade for one that was released.
type tradeStanding struct {
	Trade        *remoteTrade        `json:"trade"`
	PendingTrade *remotePendingTrade `json:"pendingTrade"`
	client.UserErrors
}

const tradeStandingFields = `trade { ` + tradeFields + ` } pendingTrade { ` + pendingTradeFields + ` }`

func TradeCommand() *cobra.Command {
	return cli.Group("trade", "Finish the trades that wait for the game's money, and undo settled ones",
		tradePendingCommand(), tradeRetryCommand(), tradeResolveCommand(), tradeReverseCommand())
}

func tradePendingCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "pending", Short: "List the trades that wait to hear from the game, oldest first", Args: cobra.NoArgs}
	return atWorld(cmd, func(w *remoteWorld, _ []string) error {
		trades, err := askAll[remotePendingTrade](w, "pendingTrades", pendingTradeFields)
		switch {
		case err != nil:
			return err
		case w.asJSON || len(trades) == 0:
			return conclude(w, trades, "No trade is pending.")
		}
		var rows [][]string
		for _, t := range trades {
			rows = append(rows, []string{t.Key, t.CreatedAt.Format(time.RFC3339), t.PlayerKey, t.Command, strconv.Itoa(t.FailedAttempts), t.Failure})
		}
		return cli.PrintTable(cmd.OutOrStdout(), []string{"TRADE", "SINCE", "PLAYER", "COMMAND", "ATTEMPTS", "LAST FAILURE"}, rows)
	})
}

func tradeRetryCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "retry TRADE", Short: "Ask the game about a pending trade now", Args: cobra.ExactArgs(1)}
	return atWorld(cmd, func(w *remoteWorld, args []string) error {
		standing, err := changeWorld[tradeStanding](w, "pendingTradeRetry", "PendingTradeRetryInput", tradeStandingFields, client.Variables{"trade": args[0]})
		if err != nil {
			return err
		}
		return standing.report(w, args[0])
	})
}

func tradeResolveCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use: "resolve TRADE applied|refused --reason TEXT", Short: "End a pending trade on your word of what the game did with its money",
		Args: func(_ *cobra.Command, args []string) error {
			if len(args) != 2 || args[1] != "applied" && args[1] != "refused" {
				return errors.New("write TRADE applied if the game moved the money, or TRADE refused if it never will")
			}
			return nil
		},
	}
	reason := requiredReasonFlag(cmd)
	return atWorld(cmd, func(w *remoteWorld, args []string) error {
		standing, err := changeWorld[tradeStanding](w, "pendingTradeResolve", "PendingTradeResolveInput", tradeStandingFields,
			client.Variables{"trade": args[0], "outcome": strings.ToUpper(args[1]), "reason": *reason})
		if err != nil {
			return err
		}
		return standing.report(w, args[0])
	})
}

// report fails for a trade that is still pending.
func (s tradeStanding) report(w *remoteWorld, key string) error {
	switch {
	case s.Trade != nil:
		return conclude(w, s, fmt.Sprintf("Trade %s is settled.", key))
	case s.PendingTrade == nil:
		return conclude(w, s, fmt.Sprintf("Trade %s was not paid, and what it reserved is released.", key))
	}
	stuck := fmt.Errorf("trade %s is still pending: %s", key, s.PendingTrade.Failure)
	if w.asJSON {
		return errors.Join(cli.PrintJSON(w.cmd.OutOrStdout(), s), stuck)
	}
	return stuck
}

func tradeReverseCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use: "reverse TRADE --reason TEXT", Short: "Undo a settled trade", Args: cobra.ExactArgs(1),
		Long: "Undo a settled trade. TRADE is its key, which `lorekeep shop history --json` shows.",
	}
	reason := requiredReasonFlag(cmd)
	return atWorld(cmd, func(w *remoteWorld, args []string) error {
		type payload struct {
			Trade remoteTrade
			client.UserErrors
		}
		reversed, err := changeWorld[payload](w, "tradeReverse", "TradeReverseInput", `trade { `+tradeFields+` }`,
			client.Variables{"trade": args[0], "reason": *reason, "idempotencyKey": rand.Text()})
		if err != nil {
			return err
		}
		t := reversed.Trade
		return conclude(w, t, fmt.Sprintf("Reversed trade %s: %d × %s at %s, by %s.", t.Key, t.Quantity, t.ItemKey, t.ShopKey, t.Player.name()))
	})
}

func requiredReasonFlag(cmd *cobra.Command) *string {
	reason := reasonFlag(cmd)
	_ = cmd.MarkFlagRequired("reason") // It fails only for an unknown flag.
	return reason
}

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
	"github.com/lorekeep/lorekeep/internal/edge/cli/client/generated"
)

// tradeOutcome is what became of a pending trade, as --json prints it. Both fields are nil if the trade was released.
type tradeOutcome struct {
	Trade        *generated.Trade        `json:"trade"`
	PendingTrade *generated.PendingTrade `json:"pendingTrade"`
}

// TradeCommand returns `lorekeep trade`.
func TradeCommand() *cobra.Command {
	return cli.Group("trade", "Finish the trades that wait for the game's money, and undo settled ones",
		tradePendingCommand(), tradeRetryCommand(), tradeResolveCommand(), tradeReverseCommand())
}

func tradePendingCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "pending", Short: "List the trades that wait to hear from the game, oldest first", Args: cobra.NoArgs}
	return withWorld(cmd, func(w *remoteWorld, _ []string) error {
		trades, err := client.AllNodes(func(after *string) (client.Page[generated.PendingTrade], error) {
			data, err := generated.PendingTrades(cmd.Context(), w.server, w.setting, w.channel, after)
			return &data.Setting.PendingTrades, err
		})
		switch {
		case err != nil:
			return err
		case w.asJSON || len(trades) == 0:
			return printResult(w, trades, "No trade is pending.")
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
	return withWorld(cmd, func(w *remoteWorld, args []string) error {
		payload, err := client.Payload(generated.PendingTradeRetry(cmd.Context(), w.server, w.setting, w.channel, args[0]))
		if err != nil {
			return err
		}
		return printOutcome(w, args[0], payload)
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
	return withWorld(cmd, func(w *remoteWorld, args []string) error {
		payload, err := client.Payload(generated.PendingTradeResolve(cmd.Context(), w.server, generated.PendingTradeResolveInput{
			Setting: w.setting, Channel: &w.channel, Trade: args[0], Reason: *reason,
			Outcome: generated.PendingTradeOutcome(strings.ToUpper(args[1])),
		}))
		if err != nil {
			return err
		}
		return printOutcome(w, args[0], payload)
	})
}

// printOutcome fails if the trade is still pending.
func printOutcome(w *remoteWorld, key string, payload generated.PendingTradePayload) error {
	s := tradeOutcome{payload.Trade, payload.PendingTrade}
	switch {
	case s.Trade != nil:
		return printResult(w, s, fmt.Sprintf("Trade %s is settled.", key))
	case s.PendingTrade == nil:
		return printResult(w, s, fmt.Sprintf("Trade %s was not paid, and what it reserved is released.", key))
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
	return withWorld(cmd, func(w *remoteWorld, args []string) error {
		reversed, err := client.Payload(generated.TradeReverse(cmd.Context(), w.server, generated.TradeReverseInput{
			Setting: w.setting, Channel: &w.channel, Trade: args[0], Reason: *reason, IdempotencyKey: rand.Text(),
		}))
		if err != nil {
			return err
		}
		t := reversed.Trade
		return printResult(w, t,
			fmt.Sprintf("Reversed trade %s: %d × %s at %s, by %s.", t.Key, t.Quantity, t.ItemKey, t.ShopKey, playerName(t.Player)))
	})
}

func requiredReasonFlag(cmd *cobra.Command) *string {
	reason := reasonFlag(cmd)
	_ = cmd.MarkFlagRequired("reason") // It fails only for an unknown flag.
	return reason
}

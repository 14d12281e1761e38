package shops

import (
	"crypto/rand"
	"fmt"
	"net/url"

	"github.com/spf13/cobra"

	"github.com/lorekeep/lorekeep/internal/edge/cli"
	"github.com/lorekeep/lorekeep/internal/edge/cli/client"
	"github.com/lorekeep/lorekeep/internal/edge/cli/client/generated"
)

// EconomyCommand returns `lorekeep economy`.
func EconomyCommand() *cobra.Command {
	const player = "only those of the player with this key"
	return cli.Group("economy", "Write the trades, the ledger or the flows of money as CSV",
		csvCommand("trades", "Write the trades as CSV, newest first", map[string]string{
			"player": player, "shop": "only this shop's", "item": "only those of the item with this key",
		}),
		csvCommand("ledger", "Write the ledger of all players as CSV, by player and then oldest first", map[string]string{
			"player": player, "kind": "only changes of this kind: wallet, item or fact (default: wallets and items)",
		}),
		csvCommand("flows", "Write as CSV what each source created and destroyed on each day", map[string]string{
			"currency": "only the currency with this key",
		}))
}

// csvCommand downloads the file name.csv. Each of its filters is a flag, with the given description.
func csvCommand(name, short string, filters map[string]string) *cobra.Command {
	cmd := &cobra.Command{Use: name, Short: short, Args: cobra.NoArgs, Example: "  lorekeep economy " + name + " > " + name + ".csv"}
	filters["from"] = "only from this date in UTC or this time on, such as 2030-01-31 or 2030-01-31T18:00:00Z"
	filters["until"] = "only before this date or time"
	values := map[string]*string{}
	for flag, description := range filters {
		values[flag] = cmd.Flags().String(flag, "", description)
	}
	return inWorld(cmd, func(w *remoteWorld, _ []string) error {
		query := url.Values{"channel": {w.channel}}
		for flag, value := range values {
			query.Set(flag, *value)
		}
		return w.server.DownloadCSV(cmd.Context(), cmd.OutOrStdout(), query, w.setting, name+".csv")
	})
}

// TransactionCommand returns `lorekeep transaction`.
func TransactionCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use: "reverse TRANSACTION --reason TEXT", Short: "Undo a transaction for all of its players", Args: cobra.ExactArgs(1),
		Long: "Undo a transaction for all of its players. TRANSACTION is its key, which `lorekeep economy ledger` shows.",
	}
	reason := requiredReasonFlag(cmd)
	return cli.Group("transaction", "Undo a reward, a gift or another transaction", withWorld(cmd, func(w *remoteWorld, args []string) error {
		reversed, err := client.Payload(generated.TransactionReverse(cmd.Context(), w.server, generated.TransactionReverseInput{
			Setting: w.setting, Channel: &w.channel, Transaction: args[0], Reason: *reason, IdempotencyKey: rand.Text(),
		}))
		if err != nil {
			return err
		}
		return printResult(w, reversed.Transaction, fmt.Sprintf("Reversed transaction %s.", reversed.Transaction.Key))
	}))
}

package admin

import (
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/spf13/cobra"

	"github.com/lorekeep/lorekeep/graph/bind"
	"github.com/lorekeep/lorekeep/internal/edge/cli"
	"github.com/lorekeep/lorekeep/internal/edge/cli/client"
	"github.com/lorekeep/lorekeep/internal/edge/cli/client/generated"
)

// VerifyCommand returns `lorekeep verify`.
func VerifyCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use: "verify", Short: "Recompute every wallet, inventory and bag from the ledger, and check every stored file", Args: cobra.NoArgs,
	}
	server, asJSON := client.Flags(cmd), cli.JSONFlag(cmd)
	setting := cmd.Flags().String("setting", "", "only this setting")
	channel := cmd.Flags().String("channel", "", "only this channel")
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		data, err := generated.Verify(cmd.Context(), server, bind.OrNull(*setting), bind.OrNull(*channel))
		if err != nil {
			return err
		}
		show := printVerifications
		if *asJSON {
			show = cli.PrintJSON[[]generated.Verification]
		}
		if err := show(cmd.OutOrStdout(), data.Verify); err != nil {
			return err
		}
		if slices.ContainsFunc(data.Verify, func(v generated.Verification) bool { return !v.Balanced }) {
			return errors.New("the books do not balance")
		}
		if slices.ContainsFunc(data.Verify, func(v generated.Verification) bool { return len(v.DamagedBlobs) > 0 }) {
			return errors.New("some blobs are damaged; publish the same files again, or restore a backup")
		}
		return nil
	}
	return cmd
}

func printVerifications(out io.Writer, results []generated.Verification) error {
	if len(results) == 0 {
		fmt.Fprintln(out, "Nothing is published, so there is nothing to verify.")
	}
	for _, v := range results {
		fmt.Fprintf(out, "%s on %s: holdings %d, ledger entries %d, differences %d\n",
			v.Setting, v.Channel, v.HoldingCount, v.LedgerEntryCount, v.DifferenceCount)
		for _, hash := range v.DamagedBlobs {
			fmt.Fprintf(out, "  the blob %s is damaged\n", hash)
		}
		if v.Balanced {
			continue
		}
		var rows [][]string
		for _, d := range v.Differences {
			rows = append(rows, []string{d.Player, string(d.Kind), d.Asset, d.Stored, d.Computed})
		}
		if err := cli.PrintTable(out, []string{"PLAYER", "KIND", "ASSET", "STORED", "LEDGER"}, rows); err != nil {
			return err
		}
	}
	return nil
}

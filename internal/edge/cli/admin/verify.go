package admin

import (
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/spf13/cobra"

	"github.com/lorekeep/lorekeep/internal/edge/cli"
	"github.com/lorekeep/lorekeep/internal/edge/cli/client"
)

type verification struct {
	Setting          string `json:"setting"`
	Channel          string `json:"channel"`
	Balanced         bool   `json:"balanced"`
	HoldingCount     int64  `json:"holdingCount"`
	LedgerEntryCount int64  `json:"ledgerEntryCount"`
	DifferenceCount  int64  `json:"differenceCount"`
	Differences      []struct {
		Player   string `json:"player"`
		Kind     string `json:"kind"`
		Asset    string `json:"asset"`
		Stored   string `json:"stored"`
		Computed string `json:"computed"`
	} `json:"differences"`
}

func VerifyCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use: "verify", Short: "Recompute every wallet and inventory from the ledger, and report any difference", Args: cobra.NoArgs,
	}
	server, asJSON := client.Flags(cmd), cli.JsonFlag(cmd)
	setting := cmd.Flags().String("setting", "", "only this setting")
	channel := cmd.Flags().String("channel", "", "only this channel")
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		only := client.Variables{}
		for name, value := range map[string]string{"setting": *setting, "channel": *channel} {
			if value != "" {
				only[name] = value
			}
		}
		data, err := client.Call[struct{ Verify []verification }](cmd.Context(), server, `query($setting: String, $channel: String) {
			verify(setting: $setting, channel: $channel) {
				setting: settingKey channel balanced holdingCount ledgerEntryCount differenceCount
				differences { player: playerKey kind asset: assetKey stored computed }
			}
		}`, only)
		if err != nil {
			return err
		}
		show := printVerifications
		if *asJSON {
			show = cli.PrintJSON[[]verification]
		}
		if err := show(cmd.OutOrStdout(), data.Verify); err != nil {
			return err
		}
		if slices.ContainsFunc(data.Verify, func(v verification) bool { return !v.Balanced }) {
			return errors.New("the books do not balance")
		}
		return nil
	}
	return cmd
}

func printVerifications(out io.Writer, results []verification) error {
	if len(results) == 0 {
		fmt.Fprintln(out, "Nothing is published, so there is nothing to verify.")
	}
	for _, v := range results {
		fmt.Fprintf(out, "%s on %s: holdings %d, ledger entries %d, differences %d\n", v.Setting, v.Channel, v.HoldingCount, v.LedgerEntryCount, v.DifferenceCount)
		if v.Balanced {
			continue
		}
		var rows [][]string
		for _, d := range v.Differences {
			rows = append(rows, []string{d.Player, d.Kind, d.Asset, d.Stored, d.Computed})
		}
		if err := cli.PrintTable(out, []string{"PLAYER", "KIND", "ASSET", "STORED", "LEDGER"}, rows); err != nil {
			return err
		}
	}
	return nil
}

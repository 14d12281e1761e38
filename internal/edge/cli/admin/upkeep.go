package admin

import (
	"fmt"
	"io"
	"strconv"

	"github.com/dustin/go-humanize"
	"github.com/spf13/cobra"

	"github.com/lorekeep/lorekeep/graph/bind"
	"github.com/lorekeep/lorekeep/internal/edge/cli"
	"github.com/lorekeep/lorekeep/internal/edge/cli/client"
	"github.com/lorekeep/lorekeep/internal/edge/cli/client/generated"
	"github.com/lorekeep/lorekeep/model"
)

// pruneResult is what `prune --json` prints.
type pruneResult struct {
	Revisions     []generated.PrunedRevision `json:"revisions"`
	BlobCount     int64                      `json:"blobCount"`
	BlobBytes     int64                      `json:"blobBytes"`
	DeliveryCount int64                      `json:"deliveryCount"`
}

// PruneCommand returns `lorekeep prune`.
func PruneCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use: "prune", Short: "Delete old revisions and files that nothing needs, and old delivered webhooks", Args: cobra.NoArgs,
		Example: "  lorekeep prune --older-than-days 90 --dry-run",
	}
	server, asJSON := client.Flags(cmd), cli.JSONFlag(cmd)
	setting := cmd.Flags().String("setting", "", "only this setting")
	days := cmd.Flags().Uint16("older-than-days", 30, "keep what was on a channel, or was delivered, within this many days")
	rollbacks := cmd.Flags().Uint16("keep-rollbacks", 10, "keep what this many rollbacks in a row would return to, on each channel")
	dryRun := cmd.Flags().Bool("dry-run", false, "tell what would be deleted, and delete nothing")
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		payload, err := client.Payload(generated.StoragePrune(cmd.Context(), server, generated.StoragePruneInput{
			Setting: bind.OrNull(*setting), OlderThanDays: int(*days), KeepRollbacks: int(*rollbacks), DryRun: *dryRun,
		}))
		if err != nil {
			return err
		}
		pruned := pruneResult{payload.Revisions, payload.BlobCount, payload.BlobBytes, payload.DeliveryCount}
		if *asJSON {
			return cli.PrintJSON(cmd.OutOrStdout(), pruned)
		}
		return pruned.print(cmd.OutOrStdout(), *dryRun)
	}
	return cmd
}

func (p pruneResult) print(out io.Writer, dryRun bool) error {
	verb := "Deleted"
	if dryRun {
		verb = "Would delete"
	}
	fmt.Fprintf(out, "%s: revisions %d, webhook deliveries %d, blobs %d (%s)\n",
		verb, len(p.Revisions), p.DeliveryCount, p.BlobCount, humanize.Bytes(uint64(p.BlobBytes)))
	if len(p.Revisions) == 0 {
		return nil
	}
	var rows [][]string
	for _, revision := range p.Revisions {
		rows = append(rows, []string{revision.Setting, revision.Hash, strconv.FormatInt(revision.Bytes, 10)})
	}
	return cli.PrintTable(out, []string{"SETTING", "REVISION", "BYTES"}, rows)
}

type erasure struct {
	Channel     string `json:"channel"`
	RecordCount int64  `json:"recordCount"`
}

// PlayerCommand returns `lorekeep player`.
func PlayerCommand() *cobra.Command {
	return cli.Group("player", "Manage players' data", playerEraseCommand())
}

func playerEraseCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use: "erase PLAYER --yes", Short: "Erase a player's data for good; the books still balance", Args: cobra.ExactArgs(1),
		Example: "  lorekeep player erase diver --yes",
	}
	server, key, asJSON := client.Flags(cmd), client.SettingFlag(cmd), cli.JSONFlag(cmd)
	only := cmd.Flags().String("channel", "", "only this channel (default: all of the setting's)")
	sure := cmd.Flags().Bool("yes", false, "confirm that this cannot be undone")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if !*sure {
			return cli.Usagef("erasing %q cannot be undone; add --yes to go on", args[0])
		}
		setting, err := client.FindSetting(cmd.Context(), server, *key)
		if err != nil {
			return err
		}
		var results []erasure
		for _, head := range setting.Channels {
			if *only != "" && *only != head.Channel {
				continue
			}
			erased, err := client.Payload(generated.PlayerErase(cmd.Context(), server, setting.Key, head.Channel, args[0]))
			if err != nil {
				return fmt.Errorf("on %s: %w", head.Channel, err)
			}
			results = append(results, erasure{head.Channel, erased.RecordCount})
			if !*asJSON {
				fmt.Fprintf(cmd.OutOrStdout(), "%s on %s: %d records deleted or made anonymous\n", setting.Key, head.Channel, erased.RecordCount)
			}
		}
		switch {
		case len(results) == 0:
			return model.Refusef(model.CodeNotFound, "%s has no release on channel %q", setting.Key, *only)
		case *asJSON:
			return cli.PrintJSON(cmd.OutOrStdout(), results)
		}
		return nil
	}
	return cmd
}

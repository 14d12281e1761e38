package cli

import (
	"fmt"
	"io"
	"strconv"

	"github.com/spf13/cobra"

	"github.com/lorekeep/lorekeep/model"
)

type pruning struct {
	Revisions []struct {
		Setting string `json:"setting"`
		Hash    string `json:"hash"`
		Bytes   int64  `json:"bytes"`
	} `json:"revisions"`
	DeliveryCount int64 `json:"deliveryCount"`
	userErrors
}

func pruneCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use: "prune", Short: "Delete old revisions that nothing needs, and old delivered webhooks", Args: cobra.NoArgs,
		Example: "  lorekeep prune --older-than-days 90 --dry-run",
	}
	server, asJSON := clientFlags(cmd), jsonFlag(cmd)
	setting := cmd.Flags().String("setting", "", "only this setting")
	days := cmd.Flags().Uint16("older-than-days", 30, "keep what was on a channel, or was delivered, within this many days")
	rollbacks := cmd.Flags().Uint16("keep-rollbacks", 10, "keep what this many rollbacks in a row would return to, on each channel")
	dryRun := cmd.Flags().Bool("dry-run", false, "tell what would be deleted, and delete nothing")
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		input := variables{"olderThanDays": *days, "keepRollbacks": *rollbacks, "dryRun": *dryRun}
		if *setting != "" {
			input["setting"] = *setting
		}
		pruned, err := mutate[pruning](cmd.Context(), server, `mutation($input: StoragePruneInput!) { payload: storagePrune(input: $input) {
			revisions { setting: settingKey hash bytes } deliveryCount userErrors { code message }
		} }`, variables{"input": input})
		if err != nil {
			return err
		}
		if *asJSON {
			return printJSON(cmd.OutOrStdout(), pruned)
		}
		return pruned.print(cmd.OutOrStdout(), *dryRun)
	}
	return cmd
}

func (p pruning) print(out io.Writer, dryRun bool) error {
	verb := "Deleted"
	if dryRun {
		verb = "Would delete"
	}
	fmt.Fprintf(out, "%s: revisions %d, webhook deliveries %d\n", verb, len(p.Revisions), p.DeliveryCount)
	if len(p.Revisions) == 0 {
		return nil
	}
	var rows [][]string
	for _, revision := range p.Revisions {
		rows = append(rows, []string{revision.Setting, revision.Hash, strconv.FormatInt(revision.Bytes, 10)})
	}
	return printTable(out, []string{"SETTING", "REVISION", "BYTES"}, rows)
}

type erasure struct {
	Channel     string `json:"channel"`
	RecordCount int64  `json:"recordCount"`
	userErrors
}

func playerCommand() *cobra.Command {
	return group("player", "Manage players' data", playerEraseCommand())
}

func playerEraseCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use: "erase PLAYER --yes", Short: "Erase a player's data for good; the books still balance", Args: cobra.ExactArgs(1),
		Example: "  lorekeep player erase diver --yes",
	}
	server, key, asJSON := clientFlags(cmd), remoteSettingFlag(cmd), jsonFlag(cmd)
	only := cmd.Flags().String("channel", "", "only this channel (default: all of the setting's)")
	sure := cmd.Flags().Bool("yes", false, "confirm that this cannot be undone")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if !*sure {
			return usagef("erasing %q cannot be undone; add --yes to go on", args[0])
		}
		setting, err := findSetting(cmd.Context(), server, *key)
		if err != nil {
			return err
		}
		var results []erasure
		for _, head := range setting.channels {
			if *only != "" && *only != head.Channel {
				continue
			}
			result, err := mutate[erasure](cmd.Context(), server,
				`mutation($input: PlayerEraseInput!) { payload: playerErase(input: $input) { recordCount userErrors { code message } } }`,
				variables{"input": variables{"setting": setting.key, "channel": head.Channel, "player": args[0]}})
			if err != nil {
				return fmt.Errorf("on %s: %w", head.Channel, err)
			}
			result.Channel = head.Channel
			if results = append(results, result); !*asJSON {
				fmt.Fprintf(cmd.OutOrStdout(), "%s on %s: %d records deleted or made anonymous\n", setting.key, head.Channel, result.RecordCount)
			}
		}
		switch {
		case len(results) == 0:
			return model.Refusef(model.CodeNotFound, "%s has no release on channel %q", setting.key, *only)
		case *asJSON:
			return printJSON(cmd.OutOrStdout(), results)
		}
		return nil
	}
	return cmd
}

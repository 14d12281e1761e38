package rulesets

import (
	"context"
	"fmt"
	"io"
	"strconv"

	"github.com/spf13/cobra"

	"github.com/lorekeep/lorekeep/graph/bind"
	"github.com/lorekeep/lorekeep/internal/edge/cli"
	"github.com/lorekeep/lorekeep/internal/edge/cli/client"
	"github.com/lorekeep/lorekeep/internal/edge/cli/client/generated"
	"github.com/lorekeep/lorekeep/model"
)

func sheetDryRunCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use: "dry-run RULESET", Short: "Report what a new ruleset version would do to the stored sheets", Args: cobra.ExactArgs(1),
		Long: "Report what a new ruleset version would do to the stored sheets. Nothing is stored.\n\n" +
			"RULESET is " + rulesetPathHelp + "\nWith --from, it is the key of a ruleset released on that channel.",
		Example: "  lorekeep sheet dry-run ruleset.json\n  lorekeep sheet dry-run tidewrack --setting tidewrack --from staging",
	}
	server, asJSON := client.Flags(cmd), cli.JSONFlag(cmd)
	setting := cmd.Flags().String("setting", "", "only this setting's sheets (default: all that the key reaches)")
	channel := cmd.Flags().String("channel", "", "only this channel's sheets (default: all)")
	from := cmd.Flags().String("from", "", "take the ruleset from this channel of --setting")
	cmd.RunE = func(cmd *cobra.Command, args []string) (err error) {
		var report *generated.DryRun
		switch {
		case *from == "":
			report, err = dryRunFile(cmd, server, args[0], bind.OrNull(*setting), bind.OrNull(*channel))
		case *setting == "":
			return cli.Usagef("--from needs --setting")
		default:
			report, err = dryRunReleased(cmd.Context(), server, *setting, *from, args[0], bind.OrNull(*channel))
		}
		if err != nil {
			return err
		}
		if *asJSON {
			return cli.PrintJSON(cmd.OutOrStdout(), report)
		}
		return printDryRun(cmd.OutOrStdout(), report)
	}
	return cmd
}

func dryRunFile(cmd *cobra.Command, server *client.Client, path string, setting, channel *string) (*generated.DryRun, error) {
	input, err := Read(path)
	if err != nil {
		return nil, err
	}
	data, err := generated.DryRunFile(cmd.Context(), server, upload(input.File), setting, channel)
	if err != nil {
		return nil, err
	}
	input.locate(data.SheetDryRun.Diagnostics)
	return data.SheetDryRun.DryRun, refuseIfFaulty(cmd, path, data.SheetDryRun.Diagnostics)
}

func dryRunReleased(ctx context.Context, server *client.Client, setting, from, key string, channel *string) (*generated.DryRun, error) {
	data, err := generated.DryRunReleased(ctx, server, setting, from, key, channel)
	report := data.Setting.Revision.Ruleset.SheetDryRun
	if err == nil && report == nil {
		return nil, model.Refusef(model.CodeNotFound, "setting %q has released no ruleset %q on channel %q", setting, key, from)
	}
	return report, err
}

func printDryRun(out io.Writer, r *generated.DryRun) error {
	fmt.Fprintf(out, "%s version %d, layout %d. Nothing was stored.\n", cli.Printable(r.RulesetKey), r.RulesetVersion, r.Layout)
	fmt.Fprintf(out, "Sheets: %d read, %d in runs, %d in an older layout, %d in a newer one, %d changed by a step.\n",
		r.SheetCount, r.InRunCount, r.OutdatedCount, r.NewerCount, r.ChangedCount)
	if r.TooLargeCount > 0 {
		fmt.Fprintf(out, "Warning: %d would grow past the size limit.\n", r.TooLargeCount)
	}
	if len(r.Steps) == 0 {
		return nil
	}
	var rows [][]string
	for _, s := range r.Steps {
		rows = append(rows, []string{
			strconv.Itoa(s.Step.FromLayout), s.Step.Description,
			strconv.Itoa(s.TouchedCount), strconv.Itoa(s.ElseCount), strconv.Itoa(s.TargetTakenCount), strconv.Itoa(s.DroppedCount),
		})
	}
	fmt.Fprintln(out)
	err := cli.PrintTable(out, []string{"FROM", "STEP", "TOUCHED", "ELSE", "TARGET TAKEN", "DROPPED"}, rows)
	for _, step := range r.Steps {
		printExamples(out, step)
	}
	return err
}

func printExamples(out io.Writer, s generated.DryRunStep) {
	if len(s.Examples) > 0 {
		fmt.Fprintf(out, "\nExamples of %s:\n", cli.Printable(s.Step.Description))
	}
	for _, example := range s.Examples {
		owner := ""
		if example.PlayerKey != nil {
			owner = fmt.Sprintf("player %q: ", *example.PlayerKey)
		}
		fmt.Fprintf(out, "  %s%s\n", owner, describeEffect(example.Effect))
	}
}

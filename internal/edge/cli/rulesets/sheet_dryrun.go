package rulesets

import (
	"context"
	"fmt"
	"io"
	"strconv"

	"github.com/spf13/cobra"

	"github.com/lorekeep/lorekeep/internal/edge/cli"
	"github.com/lorekeep/lorekeep/internal/edge/cli/client"
	"github.com/lorekeep/lorekeep/model"
)

const dryRunFields = `rulesetKey rulesetVersion layout sheetCount inRunCount outdatedCount newerCount changedCount tooLargeCount
	steps { step { fromLayout index kind description } touchedCount elseCount targetTakenCount droppedCount
		examples { effect { outcome value targetKey fellToElse text } sheetId playerKey } }`

type dryRun struct {
	RulesetKey     string       `json:"rulesetKey"`
	RulesetVersion int          `json:"rulesetVersion"`
	Layout         int          `json:"layout"`
	SheetCount     int          `json:"sheetCount"`
	InRunCount     int          `json:"inRunCount"`
	OutdatedCount  int          `json:"outdatedCount"`
	NewerCount     int          `json:"newerCount"`
	ChangedCount   int          `json:"changedCount"`
	TooLargeCount  int          `json:"tooLargeCount"`
	Steps          []dryRunStep `json:"steps"`
}

type dryRunStep struct {
	Step struct {
		FromLayout  int    `json:"fromLayout"`
		Index       int    `json:"index"`
		Kind        string `json:"kind"`
		Description string `json:"description"`
	} `json:"step"`
	TouchedCount     int `json:"touchedCount"`
	ElseCount        int `json:"elseCount"`
	TargetTakenCount int `json:"targetTakenCount"`
	DroppedCount     int `json:"droppedCount"`
	Examples         []struct {
		Effect    migrationEffect `json:"effect"`
		SheetID   *string         `json:"sheetId"`
		PlayerKey *string         `json:"playerKey"`
	} `json:"examples"`
}

func sheetDryRunCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use: "dry-run RULESET", Short: "Report what a new ruleset version would do to the stored sheets", Args: cobra.ExactArgs(1),
		Long: "Report what a new ruleset version would do to the stored sheets. Nothing is stored.\n\n" +
			"RULESET is " + rulesetPathHelp + "\nWith --from, it is the key of a ruleset released on that channel.",
		Example: "  lorekeep sheet dry-run ruleset.json\n  lorekeep sheet dry-run tidewrack --setting tidewrack --from staging",
	}
	server, asJSON := client.Flags(cmd), cli.JsonFlag(cmd)
	setting := cmd.Flags().String("setting", "", "only this setting's sheets (default: all that the key reaches)")
	channel := cmd.Flags().String("channel", "", "only this channel's sheets (default: all)")
	from := cmd.Flags().String("from", "", "take the ruleset from this channel of --setting")
	cmd.RunE = func(cmd *cobra.Command, args []string) (err error) {
		scope := client.Variables{}
		if *setting != "" {
			scope["setting"] = *setting
		}
		if *channel != "" {
			scope["channel"] = *channel
		}
		var report *dryRun
		switch {
		case *from == "":
			report, err = dryRunFile(cmd, server, args[0], scope)
		case *setting == "":
			return cli.Usagef("--from needs --setting")
		default:
			report, err = dryRunReleased(cmd.Context(), server, *from, args[0], scope)
		}
		if err != nil {
			return err
		}
		if *asJSON {
			return cli.PrintJSON(cmd.OutOrStdout(), report)
		}
		return report.print(cmd.OutOrStdout())
	}
	return cmd
}

func dryRunFile(cmd *cobra.Command, server *client.Client, path string, scope client.Variables) (*dryRun, error) {
	input, err := Read(path)
	if err != nil {
		return nil, err
	}
	scope["file"] = client.UploadedFile(input.File)
	data, err := client.Call[struct {
		Result struct {
			DryRun      *dryRun
			Diagnostics []model.Diagnostic
		}
	}](cmd.Context(), server, `query($file: FileInput!, $setting: String, $channel: String) {
		result: sheetDryRun(file: $file, setting: $setting, channel: $channel) { dryRun { `+dryRunFields+` }
		diagnostics { severity code message file line column pointer excerpt excerptColumn } } }`, scope)
	if err != nil {
		return nil, err
	}
	input.locate(data.Result.Diagnostics)
	return data.Result.DryRun, refuseIfFaulty(cmd, path, data.Result.Diagnostics)
}

func dryRunReleased(ctx context.Context, server *client.Client, from, key string, scope client.Variables) (*dryRun, error) {
	scope["from"], scope["ruleset"] = from, key
	data, err := client.Call[struct {
		Setting struct {
			Revision struct{ Ruleset struct{ DryRun *dryRun } }
		}
	}](ctx, server, `query($setting: String!, $from: String!, $ruleset: String!, $channel: String) { setting(key: $setting, channel: $from) {
		revision { ruleset(key: $ruleset) { dryRun: sheetDryRun(setting: $setting, channel: $channel) { `+dryRunFields+` } } } } }`, scope)
	report := data.Setting.Revision.Ruleset.DryRun
	if err == nil && report == nil {
		return nil, model.Refusef(model.CodeNotFound, "setting %q has released no ruleset %q on channel %q", scope["setting"], key, from)
	}
	return report, err
}

func (r *dryRun) print(out io.Writer) error {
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
		step.printExamples(out)
	}
	return err
}

func (s dryRunStep) printExamples(out io.Writer) {
	if len(s.Examples) > 0 {
		fmt.Fprintf(out, "\nExamples of %s:\n", cli.Printable(s.Step.Description))
	}
	for _, example := range s.Examples {
		owner := ""
		if example.PlayerKey != nil {
			owner = fmt.Sprintf("player %q: ", *example.PlayerKey)
		}
		fmt.Fprintf(out, "  %s%s\n", owner, example.Effect)
	}
}

package rulesets

import (
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"github.com/lorekeep/lorekeep/internal/edge/cli"
	"github.com/lorekeep/lorekeep/internal/edge/cli/client/generated"
	"github.com/lorekeep/lorekeep/internal/rules/json/jsondoc"
	"github.com/lorekeep/lorekeep/internal/rules/json/shape"
	"github.com/lorekeep/lorekeep/internal/rules/ruleset/rulepack"
	"github.com/lorekeep/lorekeep/internal/rules/ruleset/sheet"
	"github.com/lorekeep/lorekeep/model"
)

// SheetCommand returns `lorekeep sheet`.
func SheetCommand() *cobra.Command {
	return cli.Group("sheet", "Try a ruleset's sheet migrations", sheetMigrateCommand(), sheetDryRunCommand())
}

func sheetMigrateCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use: "migrate RULESET SHEET", Short: "Print a sheet as a ruleset reads it; needs no server and changes no file", Args: cobra.ExactArgs(2),
		Long:    "Print a sheet as a ruleset reads it; needs no server and changes no file.\nRULESET is " + rulesetPathHelp,
		Example: "  lorekeep sheet migrate ruleset.json diver.json --live diver-live.json",
	}
	asJSON, lenders := cli.JSONFlag(cmd), BorrowFlag(cmd)
	livePath := cmd.Flags().String("live", "", "a `FILE` with the character's live state")
	layers := cmd.Flags().StringSlice("layer", nil, "switch on the layer with this `KEY`; may be repeated")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		layout, err := readLayout(cmd, args[0], *lenders, *layers)
		if err != nil {
			return err
		}
		stored, err := readCharacter(cmd, args[1], *livePath)
		if err != nil {
			return err
		}
		migrated, effects := layout.Migrate(stored)
		if *asJSON {
			return cli.PrintJSON(cmd.OutOrStdout(), migrated)
		}
		return printMigration(cmd.OutOrStdout(), stored, migrated, effects)
	}
	return cmd
}

func readLayout(cmd *cobra.Command, path string, lenders, layers []string) (*sheet.Layout, error) {
	input, err := Read(path)
	if err != nil {
		return nil, err
	}
	source, diagnostics, err := input.Open(nil, lenders)
	printRulesetDiagnostics(cmd.ErrOrStderr(), diagnostics)
	if err != nil {
		return nil, err
	}
	return source.Ruleset.Apply(layers).Layout(), source.Ruleset.CheckChoice(layers).Refusal()
}

func readCharacter(cmd *cobra.Command, sheetPath, livePath string) (character sheet.Character, err error) {
	character.Document, err = readChecked(cmd, sheetPath, sheet.CheckDocument)
	if err == nil && livePath != "" {
		character.Live, err = readChecked(cmd, livePath, sheet.CheckLive)
	}
	return character, err
}

func readChecked(cmd *cobra.Command, path string, check func(*jsondoc.Value) []shape.Problem) (*jsondoc.Value, error) {
	data, err := cli.ReadFile(path, rulepack.MaxCatalogBytes)
	if err != nil {
		return nil, err
	}
	file, diagnostics := jsondoc.Read(path, data, jsondoc.Options{})
	if file.Root != nil {
		for _, problem := range check(file.Root) {
			diagnostics = append(diagnostics, problem.In(file))
		}
	}
	return file.Root, refuseIfFaulty(cmd, path, diagnostics)
}

// refuseIfFaulty prints a file's diagnostics, and fails if one is an error.
func refuseIfFaulty(cmd *cobra.Command, path string, diagnostics []model.Diagnostic) error {
	printRulesetDiagnostics(cmd.ErrOrStderr(), diagnostics)
	if model.HasErrors(diagnostics) {
		return fmt.Errorf("%s cannot be used; see the errors above", path)
	}
	return nil
}

func printMigration(out io.Writer, stored, migrated sheet.Character, effects []sheet.Effect) error {
	fmt.Fprintf(out, "Stored in layout %d; reads in layout %d.\n", stored.Layout(), migrated.Layout())
	for _, effect := range effects {
		fmt.Fprintf(out, "  %s: %s\n", effect.Step, describeEffect(generated.MigrationEffect{
			Outcome: effect.Outcome, Value: effect.Value, TargetKey: effect.Target, FellToElse: effect.FellToElse, Text: effect.Text,
		}))
	}
	fmt.Fprintln(out)
	return cli.PrintJSON(out, migrated)
}

func describeEffect(e generated.MigrationEffect) string {
	line := fmt.Sprintf("%.60s goes to %s", e.Value, e.TargetKey)
	if e.FellToElse {
		line += " (else)"
	}
	if e.Text != nil {
		line += fmt.Sprintf(", by the text %.60q", *e.Text)
	}
	switch e.Outcome {
	case sheet.TargetTaken:
		line += ", which keeps the value that it has"
	case sheet.Dropped:
		line += ", which is another kind of track, so it is dropped"
	}
	return cli.Printable(line)
}

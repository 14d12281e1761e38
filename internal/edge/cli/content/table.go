package content

import (
	"cmp"
	"errors"
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"github.com/lorekeep/lorekeep/internal/edge/cli"
	"github.com/lorekeep/lorekeep/internal/rules/authoring/edit"
	"github.com/lorekeep/lorekeep/internal/rules/authoring/formats"
	"github.com/lorekeep/lorekeep/internal/rules/authoring/spreadsheet"
	"github.com/lorekeep/lorekeep/model"
)

// TableCommand returns `lorekeep table`.
func TableCommand() *cobra.Command {
	return cli.Group("table", "Edit a kind in a spreadsheet program", tableExportCommand(), tableImportCommand())
}

func tableExportCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use: "export KIND ROOT...", Short: "Write a kind as a workbook or a CSV file", Args: cobra.MinimumNArgs(2),
		Example: "  lorekeep table export creatures my-game --output creatures.xlsx",
	}
	source := PackageFlags(cmd)
	output := cmd.Flags().StringP("output", "o", "", "the .xlsx or .csv file to write; without it, CSV goes to standard output")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		format := formats.Of(cmp.Or(*output, ".csv"))
		if format != formats.CSV && format != formats.XLSX {
			return cli.Usagef("--output must end in .xlsx or .csv")
		}
		b, err := source.compileOrReport(cmd, args[1:])
		if err != nil {
			return err
		}
		data, err := spreadsheet.Export(b.Snapshot, args[0], format)
		if err != nil {
			return err
		}
		if *output == "" {
			_, err = cmd.OutOrStdout().Write(data)
			return err
		}
		err = cli.CreateFile(*output, data)
		if errors.Is(err, os.ErrExist) {
			return fmt.Errorf("%s exists, and may hold edits; delete it, or choose another name", *output)
		}
		return err
	}
	return cmd
}

// tableImportReport is what `table import --json` prints.
type tableImportReport struct {
	Changes []edit.Change `json:"changes"`
	Files   []string      `json:"files"`
}

func tableImportCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use: "import KIND FILE ROOT...", Short: "Write the edited cells of a table into the files that hold their values",
		Long: "Write the edited cells of a table into the files that hold their values. Only cells that differ from the export count.\n" +
			"Nothing is written unless every change can be made and the packages still compile.",
		Example: "  lorekeep table import creatures creatures.xlsx my-game", Args: cobra.MinimumNArgs(3),
	}
	source, asJSON := PackageFlags(cmd), cli.JSONFlag(cmd)
	var upload spreadsheet.Upload
	cmd.Flags().BoolVar(&upload.Overwrite, "overwrite", false, "let edited cells replace values that have changed since the export")
	cmd.Flags().StringVar(&upload.Encoding, "encoding", "", "the encoding of a CSV file that is not UTF-8, such as windows-1252")
	dryRun := cmd.Flags().Bool("dry-run", false, "list the changes, and write nothing")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		b, err := source.compileOrReport(cmd, args[2:])
		if err != nil {
			return err
		}
		upload.Name = args[1]
		if upload.Data, err = cli.ReadFile(upload.Name, source.Limits.FileBytes); err != nil {
			return err
		}
		changes, diagnostics := spreadsheet.Changes(b.Snapshot, args[0], upload)
		if err := cli.PrintDiagnostics(cmd.ErrOrStderr(), diagnostics); err != nil {
			return err
		}
		edited, err := b.applyAll(cmd, changes)
		if err == nil && !*dryRun {
			err = b.Save(edited.Files)
		}
		if err != nil {
			return err
		}
		report := tableImportReport{Changes: append([]edit.Change{}, changes...), Files: []string{}}
		for _, file := range edited.Files {
			report.Files = append(report.Files, b.PathOf(file.Path))
		}
		if *asJSON {
			return cli.PrintJSON(cmd.OutOrStdout(), report)
		}
		report.print(cmd, *dryRun)
		return nil
	}
	return cmd
}

// applyAll reports each change that is refused, or else the errors that the changes would cause.
func (b *Build) applyAll(cmd *cobra.Command, changes []edit.Change) (*edit.Edited, error) {
	sources, err := b.Edit()
	if err != nil {
		return nil, err
	}
	edited := sources.Apply(changes)
	var faults []model.Diagnostic
	for _, outcome := range edited.Outcomes {
		if refusal, ok := errors.AsType[model.UserError](outcome.Err); ok {
			faults = append(faults, model.Diagnostic{Severity: model.SeverityError, Code: refusal.Reason().Code, Message: refusal.Error()})
		}
	}
	if edited.Err() == nil {
		if result := edited.Compile(); result.Snapshot == nil {
			faults = b.Located(result.Diagnostics)
		}
	}
	if err := cmp.Or(cli.PrintDiagnostics(cmd.ErrOrStderr(), faults), edited.Err()); err != nil {
		fmt.Fprintln(cmd.ErrOrStderr(), "Nothing was written.")
		return nil, err
	}
	return edited, nil
}

func (r tableImportReport) print(cmd *cobra.Command, dryRun bool) {
	out := cmd.OutOrStdout()
	for _, c := range r.Changes {
		what := fmt.Sprintf("%.80s → %.80s", c.Expected, c.Value)
		if c.Value == nil {
			what = "removed"
		} else if c.Expected == nil {
			what = fmt.Sprintf("set to %.80s", c.Value)
		}
		fmt.Fprintln(out, cli.Printable(fmt.Sprintf("%s: %s", c, what)))
	}
	verb := "Wrote"
	if dryRun {
		verb = "Would write"
	}
	for _, name := range r.Files {
		fmt.Fprintln(out, verb, cli.Printable(name))
	}
	if len(r.Files) == 0 {
		fmt.Fprintln(out, "Nothing changed.")
	}
}

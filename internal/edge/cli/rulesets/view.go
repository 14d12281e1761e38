package rulesets

import (
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"github.com/lorekeep/lorekeep/internal/edge/cli"
	"github.com/lorekeep/lorekeep/internal/rules/json/jsondoc"
	"github.com/lorekeep/lorekeep/internal/rules/language/locale"
	"github.com/lorekeep/lorekeep/internal/rules/ruleset/rulepack"
	"github.com/lorekeep/lorekeep/internal/rules/ruleset/ruleset"
	"github.com/lorekeep/lorekeep/internal/rules/ruleset/rulesetview"
	"github.com/lorekeep/lorekeep/model"
)

type rulesetViewResult struct {
	AppliedLayers []string       `json:"appliedLayers"`
	DroppedLayers []droppedLayer `json:"droppedLayers"`
	// Ruleset is null if the file is refused.
	Ruleset     *jsondoc.Value     `json:"ruleset"`
	Diagnostics []model.Diagnostic `json:"diagnostics,omitempty"`
}

type droppedLayer struct {
	Key     string             `json:"key"`
	Reason  ruleset.DropReason `json:"reason"`
	Message string             `json:"message"`
}

func rulesetViewCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use: "view PATH", Short: "Check a ruleset, and show it under layers and in a language", Args: cobra.ExactArgs(1),
		Long:    "Check a ruleset, and show it under layers and in a language.\nPATH is " + rulesetPathHelp,
		Example: "  lorekeep ruleset view ruleset.json --layer hard_winter --locale de --translation de.json --json",
	}
	asJSON, translations, lenders := cli.JSONFlag(cmd), TranslationFlag(cmd), BorrowFlag(cmd)
	layers := cmd.Flags().StringSlice("layer", nil, "switch on the layer with this `KEY`; may be repeated")
	saved := cmd.Flags().String("choice", "", "a `FILE` with a saved choice of layers, as {\"layer.<id>\": true}")
	language := cli.LocaleFlag(cmd, "the reader's language (default: the ruleset's own)")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		chosen, err := readSavedChoice(*saved)
		if err != nil {
			return err
		}
		input, err := Read(args[0])
		if err != nil {
			return err
		}
		files, err := ReadTranslationFiles(*translations)
		if err != nil {
			return err
		}
		source, diagnostics, err := input.Open(files, *lenders)
		printRulesetDiagnostics(cmd.ErrOrStderr(), diagnostics)
		if err != nil {
			if *asJSON {
				_ = cli.PrintJSON(cmd.OutOrStdout(), viewResult(nil, diagnostics))
			}
			return err
		}
		view := source.View(append(chosen, *layers...), locale.Prefer(language.Locale))
		adviseOnView(cmd.ErrOrStderr(), view, language.Locale, len(*translations) > 0)
		if *asJSON {
			return cli.PrintJSON(cmd.OutOrStdout(), viewResult(view, diagnostics))
		}
		return printView(cmd.OutOrStdout(), view)
	}
	return cmd
}

func readSavedChoice(path string) ([]string, error) {
	if path == "" {
		return nil, nil
	}
	data, err := cli.ReadFile(path, rulepack.MaxRulesetBytes)
	if err != nil {
		return nil, err
	}
	saved, err := jsondoc.ParseFile(data)
	if err != nil {
		return nil, model.Refusef(jsondoc.CodeSyntax, "%s: %v", path, err)
	}
	if !saved.Is(jsondoc.Object) {
		return nil, model.Refusef(model.CodeInvalidInput, `%s must hold an object, such as {"layer.hard_winter": true}`, path)
	}
	return ruleset.SavedChoice(saved), nil
}

func adviseOnView(out io.Writer, view *rulesetview.View, wanted model.Locale, translationGiven bool) {
	for _, dropped := range view.DroppedLayers() {
		fmt.Fprintf(out, "Dropped (%s): %s\n", dropped.Reason, cli.Printable(dropped.Message))
	}
	switch {
	case view.Locale() != view.Source.SourceLocale, wanted != "" && locale.SameLanguage(wanted, view.Source.SourceLocale):
	case wanted != "":
		fmt.Fprintln(out, "No translation serves that --locale, so the texts are as written.")
	case translationGiven:
		fmt.Fprintln(out, "Add --locale to read a translation.")
	}
}

func viewResult(view *rulesetview.View, diagnostics []model.Diagnostic) rulesetViewResult {
	result := rulesetViewResult{AppliedLayers: []string{}, DroppedLayers: []droppedLayer{}, Diagnostics: diagnostics}
	if view == nil {
		return result
	}
	for _, layer := range view.AppliedLayers() {
		result.AppliedLayers = append(result.AppliedLayers, layer.Key)
	}
	for _, dropped := range view.DroppedLayers() {
		result.DroppedLayers = append(result.DroppedLayers, droppedLayer{dropped.Key, dropped.Reason, dropped.Message})
	}
	result.Ruleset = view.Document(true)
	return result
}

// Package rulesets holds the commands for rulesets and their sheets.
package rulesets

import (
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"github.com/lorekeep/lorekeep/graph/bind"
	"github.com/lorekeep/lorekeep/internal/edge/cli"
	"github.com/lorekeep/lorekeep/internal/edge/cli/client"
	"github.com/lorekeep/lorekeep/internal/edge/cli/client/generated"
	"github.com/lorekeep/lorekeep/internal/rules/ruleset/rulepack"
	"github.com/lorekeep/lorekeep/model"
)

// Command returns `lorekeep ruleset`.
func Command() *cobra.Command {
	return cli.Group("ruleset", "Import, install, inspect and pack rulesets",
		rulesetImportCommand(),
		rulesetViewCommand(),
		rulesetPackCommand(),
		rulesetListCommand(),
		rulesetSearchCommand(),
		rulesetInstallCommand(),
		rulesetUpdateCommand(),
		rulesetRollbackCommand(),
		rulesetUseCommand(),
	)
}

// importResult is a generated.RulesetImportPayload as --json prints it.
type importResult struct {
	Ruleset          *generated.ImportedRuleset `json:"ruleset"`
	IsNew            bool                       `json:"isNew"`
	KeptLocales      []model.Locale             `json:"keptLocales"`
	DiscardedLocales []model.Locale             `json:"discardedLocales"`
	CarriedLocales   []model.Locale             `json:"carriedLocales"`
	Diagnostics      []model.Diagnostic         `json:"diagnostics"`
	UserErrors       []model.Refusal            `json:"userErrors,omitempty"`
}

func rulesetImportCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use: "import PATH", Short: "Add a ruleset to the server's library", Args: cobra.ExactArgs(1),
		Long:    "Add a ruleset to the server's library.\nPATH is " + rulesetPathHelp,
		Example: "  lorekeep ruleset import ruleset.json --translation de.json",
	}
	server, asJSON, translations := client.Flags(cmd), cli.JSONFlag(cmd), TranslationFlag(cmd)
	carry := cmd.Flags().Bool("carry-translations", false, "take an earlier version's translations over, where this one has none")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		input, err := Read(args[0])
		if err != nil {
			return err
		}
		files, err := ReadTranslationFiles(*translations)
		if err != nil {
			return err
		}
		payload, err := client.Payload(generated.RulesetImport(cmd.Context(), server, generated.RulesetImportInput{
			File: upload(input.File), Translations: bind.Map(files, upload), CarryTranslations: *carry,
		}))
		imported := importResult(payload)
		input.locate(imported.Diagnostics)
		switch {
		case err != nil && len(imported.UserErrors) == 0:
			return err
		case *asJSON:
			return errors.Join(cli.PrintJSON(cmd.OutOrStdout(), imported), err)
		}
		printRulesetDiagnostics(cmd.ErrOrStderr(), imported.Diagnostics)
		if err == nil {
			imported.describe(cmd.OutOrStdout())
		}
		return err
	}
	return cmd
}

func (p importResult) describe(out io.Writer) {
	if p.IsNew {
		fmt.Fprintf(out, "Imported %s, version %d.\n", p.Ruleset.Key, p.Ruleset.Version)
	} else {
		fmt.Fprintf(out, "%s, version %d, is unchanged.\n", p.Ruleset.Key, p.Ruleset.Version)
	}
	if !p.Ruleset.LibraryVersion.IsCurrent {
		fmt.Fprintf(out, "It is not the current version; to make it so, run `lorekeep ruleset use %s %d`.\n", p.Ruleset.Key, p.Ruleset.Version)
	}
	if len(p.KeptLocales) > 0 {
		fmt.Fprintf(out, "Translations stored: %s\n", strings.Join(tags(p.KeptLocales), ", "))
	}
	if len(p.CarriedLocales) > 0 {
		fmt.Fprintf(out, "Translations carried over: %s\n", strings.Join(tags(p.CarriedLocales), ", "))
	}
	if len(p.DiscardedLocales) > 0 {
		fmt.Fprintf(out, "Translations left out by the server's --locales: %s\n", strings.Join(tags(p.DiscardedLocales), ", "))
	}
}

// TranslationFlag gives a command --translation.
func TranslationFlag(cmd *cobra.Command) *[]string {
	return cmd.Flags().StringArray("translation", nil,
		"a translation `FILE` of any name, whose _meta.locale says the language; may be repeated")
}

func upload(file rulepack.File) generated.FileInput { return client.File(file.Path, file.Data) }

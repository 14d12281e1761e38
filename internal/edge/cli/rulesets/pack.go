package rulesets

import (
	"cmp"
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"github.com/lorekeep/lorekeep/internal/edge/cli"
	"github.com/lorekeep/lorekeep/internal/rules/json/jsondoc"
	"github.com/lorekeep/lorekeep/internal/rules/ruleset/rulepack"
	"github.com/lorekeep/lorekeep/model"
)

func rulesetPackCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use: "pack PATH", Short: "Write a package file from a ruleset, its catalogs and its translations", Args: cobra.ExactArgs(1),
		Long: "Write a package file from a ruleset's file, or from a folder that has ruleset.json.\n" +
			"The catalog files that it names, and locales/*.json beside it, go in too. Nothing is written unless the result imports.",
		Example: "  lorekeep ruleset pack salt-marsh --package-version 1.2.0",
	}
	asJSON, translations, lenders := cli.JSONFlag(cmd), TranslationFlag(cmd), BorrowFlag(cmd)
	output := cmd.Flags().StringP("output", "o", "", "the `FILE` to write (default: <package id>-<package version>.ruleset.json)")
	untranslated := cmd.Flags().Bool("no-translations", false,
		"leave out locales/*.json, as a catalog asks: it lists them as packs beside the package file")
	var header rulepack.Header
	cmd.Flags().StringVar(&header.Key, "package-id", "", "the manifest's id (default: ruleset-<the ruleset's id>)")
	cmd.Flags().StringVar(&header.Version, "package-version", "", "the manifest's version (default: <the ruleset's version>.0.0)")
	cmd.Flags().StringVar(&header.Description, "description", "", "the manifest's description (default: the ruleset's coverage.summary)")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if *untranslated && len(*translations) > 0 {
			return cli.Usagef("give either --translation or --no-translations")
		}
		folder, err := ReadFolder(args[0], *translations)
		if err != nil {
			return err
		}
		if *untranslated {
			folder.DropTranslations()
		}
		header := folder.complete(header)
		packed := folder.Pack(cmp.Or(*output, header.FileName()), header)
		_, diagnostics, err := packed.Open(nil, *lenders)
		printRulesetDiagnostics(cmd.ErrOrStderr(), diagnostics)
		if model.HasErrors(diagnostics) {
			return model.Refusef(rulepack.CodeInvalid, "nothing was written; see the errors above")
		}
		if err != nil {
			return err
		}
		if err := writePackage(packed); err != nil {
			return err
		}
		if *asJSON {
			return cli.PrintJSON(cmd.OutOrStdout(), struct {
				Bytes  int    `json:"bytes"`
				File   string `json:"file"`
				SHA256 string `json:"sha256"`
			}{len(packed.Data), packed.Path, jsondoc.HashBytes(packed.Data)})
		}
		fmt.Fprintf(cmd.OutOrStdout(), "Wrote %s (%d bytes).\n", cli.Printable(packed.Path), len(packed.Data))
		return nil
	}
	return cmd
}

func writePackage(packed Input) error {
	if target, err := os.Stat(packed.Path); err == nil {
		for _, source := range packed.sources {
			if input, err := os.Stat(source); err == nil && os.SameFile(input, target) {
				return cli.Usagef("--output would overwrite %s, which goes into the package", source)
			}
		}
	}
	return os.WriteFile(packed.Path, packed.Data, 0o644)
}

package cli

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/lorekeep/lorekeep/internal/rules/locale"
	"github.com/lorekeep/lorekeep/internal/rules/rulepack"
	"github.com/lorekeep/lorekeep/model"
)

// codeFileUnreadable refuses a file that a command line names.
const codeFileUnreadable = "FILE_UNREADABLE"

func rulesetCommand() *cobra.Command {
	return group("ruleset", "Import, install, inspect and pack rulesets",
		rulesetImportCommand(),
		rulesetViewCommand(),
		rulesetPackCommand(),
		rulesetListCommand(),
		rulesetSearchCommand(),
		rulesetInstallCommand(),
		rulesetUpdateCommand(),
		rulesetRollbackCommand(),
	)
}

type rulesetImportPayload struct {
	Ruleset *struct {
		Key     string `json:"key"`
		Version int    `json:"version"`
	} `json:"ruleset"`
	IsNew            bool               `json:"isNew"`
	KeptLocales      []string           `json:"keptLocales"`
	DiscardedLocales []string           `json:"discardedLocales"`
	Diagnostics      []model.Diagnostic `json:"diagnostics"`
	userErrors
}

const rulesetImportMutation = `mutation($input: RulesetImportInput!) { payload: rulesetImport(input: $input) {
	ruleset { key version } isNew keptLocales discardedLocales
	diagnostics { severity code message file line column pointer excerpt excerptColumn } userErrors { code message }
} }`

func rulesetImportCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use: "import FILE", Short: "Add a bare ruleset or a package file to the server's library", Args: cobra.ExactArgs(1),
		Example: "  lorekeep ruleset import ruleset.json --translation de.json",
	}
	server, asJSON, translations := clientFlags(cmd), jsonFlag(cmd), translationFlag(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		files, err := readRulesetFiles(append(args, *translations...))
		if err != nil {
			return err
		}
		var uploads []uploadedFile
		for _, file := range files {
			uploads = append(uploads, uploadedFile(file))
		}
		imported, err := mutate[rulesetImportPayload](cmd.Context(), server, rulesetImportMutation,
			variables{"input": variables{"file": uploads[0], "translations": uploads[1:]}})
		switch {
		case err != nil && imported.refusal() == nil:
			return err
		case *asJSON:
			return errors.Join(printJSON(cmd.OutOrStdout(), imported), err)
		}
		if printRulesetDiagnostics(cmd.ErrOrStderr(), imported.Diagnostics); err == nil {
			imported.describe(cmd.OutOrStdout())
		}
		return err
	}
	return cmd
}

func (p rulesetImportPayload) describe(out io.Writer) {
	if p.IsNew {
		fmt.Fprintf(out, "Imported %s, version %d.\n", p.Ruleset.Key, p.Ruleset.Version)
	} else {
		fmt.Fprintf(out, "%s, version %d, is unchanged.\n", p.Ruleset.Key, p.Ruleset.Version)
	}
	if len(p.KeptLocales) > 0 {
		fmt.Fprintf(out, "Translations stored: %s\n", strings.Join(p.KeptLocales, ", "))
	}
	if len(p.DiscardedLocales) > 0 {
		fmt.Fprintf(out, "Translations left out by the server's --locales: %s\n", strings.Join(p.DiscardedLocales, ", "))
	}
}

func translationFlag(cmd *cobra.Command) *[]string {
	return cmd.Flags().StringArray("translation", nil, "a translation `FILE` of any name, whose _meta.locale says the language; may be repeated")
}

func readRulesetFiles(paths []string) ([]rulepack.File, error) {
	files := make([]rulepack.File, len(paths))
	for i, path := range paths {
		data, err := readBounded(path, rulepack.MaxContainerBytes)
		if err != nil {
			return nil, err
		}
		files[i] = rulepack.File{Path: path, Data: data}
	}
	return files, nil
}

func readBounded(path string, limit int64) ([]byte, error) {
	var data []byte
	file, err := os.Open(path)
	if err == nil {
		defer file.Close()
		data, err = io.ReadAll(io.LimitReader(file, limit+1))
	}
	if cause, ok := errors.AsType[*fs.PathError](err); ok {
		return nil, model.Refusef(codeFileUnreadable, "cannot read %s: %v", path, cause.Err)
	}
	if int64(len(data)) > limit {
		return nil, model.Refusef(rulepack.CodeTooLarge, "%s has more than %d bytes, the most that the format allows", path, limit)
	}
	return data, err
}

func printRulesetDiagnostics(out io.Writer, diagnostics []model.Diagnostic) {
	// The caller fails with a coded refusal of its own.
	_ = report(out, diagnostics)
}

// localeList is a flag that takes language tags, separated by commas or one at a time.
type localeList struct{ locales *[]model.Locale }

func (l localeList) Type() string { return "tags" }

func (l localeList) String() string {
	var tags []string
	for _, tag := range *l.locales {
		tags = append(tags, string(tag))
	}
	return strings.Join(tags, ",")
}

func (l localeList) Set(text string) error {
	for tag := range strings.SplitSeq(text, ",") {
		parsed, err := locale.Parse(strings.TrimSpace(tag))
		if err != nil {
			return err
		}
		*l.locales = append(*l.locales, parsed)
	}
	return nil
}

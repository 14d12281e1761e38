package translations

import (
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/lorekeep/lorekeep/graph/bind"
	"github.com/lorekeep/lorekeep/internal/edge/cli"
	"github.com/lorekeep/lorekeep/internal/edge/cli/client/generated"
	"github.com/lorekeep/lorekeep/internal/rules/language/coverage"
	"github.com/lorekeep/lorekeep/internal/rules/language/translation"
	"github.com/lorekeep/lorekeep/model"
)

// statusSample is how many lines of each list are shown without --all.
const statusSample = 10

// languageStatus is one language in what `translations status --json` prints. Its names are the API's.
type languageStatus struct {
	Locale          model.Locale              `json:"locale"`
	TextCount       int                       `json:"textCount"`
	TranslatedCount int                       `json:"translatedCount"`
	Missing         []generated.MissingText   `json:"missing"`
	Stale           []generated.StaleText     `json:"stale"`
	TokenMismatches []generated.TokenMismatch `json:"tokenMismatches"`
	// Regressions is nil without --from.
	Regressions *regressions `json:"regressions,omitempty"`
}

func statusOf(report *coverage.Report) *languageStatus {
	return &languageStatus{
		Locale: report.Locale, TextCount: len(report.Texts), TranslatedCount: len(report.Translated),
		Missing: bind.Map(report.Missing, func(text *coverage.Text) generated.MissingText {
			return generated.MissingText{Source: text.Source, Places: text.FirstAddresses()}
		}),
		Stale: bind.Map(report.Stale(), func(s coverage.Stale) generated.StaleText {
			return generated.StaleText{
				Source: bind.OrNull(s.Source), Place: s.Address, Text: s.Translation, LikelySource: bind.OrNull(s.LikelySource()),
			}
		}),
		TokenMismatches: bind.Map(report.Mismatches, func(m coverage.Mismatch) generated.TokenMismatch {
			return generated.TokenMismatch{
				Source: m.Source, Text: m.Translation, Place: m.Address,
				Lost: append([]string{}, m.Lost...), Invented: append([]string{}, m.Invented...),
			}
		}),
	}
}

// failsCheck counts only the regressions, if they were looked for.
func (s *languageStatus) failsCheck() bool {
	if s.Regressions != nil {
		return len(s.Regressions.Lost)+len(s.Regressions.TokenMismatches) > 0
	}
	return len(s.Missing)+len(s.Stale)+len(s.TokenMismatches) > 0
}

func translationsStatusCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use: "status [PATH...]", Short: "Show each language's translated, missing and stale texts", Args: cobra.ArbitraryArgs,
		Long: "Show each language's translated, missing and stale texts.\n" + translationSourceHelp + "\nWithout paths it asks the server.",
		Example: "  lorekeep translations status my-game\n  lorekeep translations status my-game --locale de --check\n" +
			"  lorekeep translations status my-game --check --from old/my-game",
	}
	from, asJSON := translationSourceFlags(cmd).withChannel(), cli.JSONFlag(cmd)
	var wanted []model.Locale
	cmd.Flags().Var(cli.LocaleList{Locales: &wanted}, "locale", "only these languages, which need not have a translation yet")
	all := cmd.Flags().Bool("all", false, "list every text, not only the first of each kind")
	check := cmd.Flags().Bool("check", false, "exit with status 1 if anything is missing, stale or has wrong tokens")
	oldPaths := cmd.Flags().StringArray("from", nil,
		"an older `PATH`: list the translations lost and the tokens gone wrong since, and let --check fail on those alone")
	cli.WithoutVariables(cmd, "from")
	cmd.RunE = func(cmd *cobra.Command, paths []string) error {
		texts, err := from.openCompared(*oldPaths, paths)
		if err != nil {
			return err
		}
		source, statuses, err := collectStatus(cmd, texts, wanted)
		if err != nil {
			return err
		}
		if *asJSON {
			err = cli.PrintJSON(cmd.OutOrStdout(), struct {
				Languages    []*languageStatus `json:"languages"`
				SourceLocale model.Locale      `json:"sourceLocale"`
			}{statuses, source})
		} else {
			err = printStatus(cmd.OutOrStdout(), statuses, *all)
		}
		if err == nil && *check && slices.ContainsFunc(statuses, (*languageStatus).failsCheck) {
			return cli.ErrReported
		}
		return err
	}
	return cmd
}

func collectStatus(cmd *cobra.Command, texts translatable, wanted []model.Locale) (model.Locale, []*languageStatus, error) {
	source, held := texts.languages()
	if len(wanted) == 0 {
		wanted = held
	}
	statuses := []*languageStatus{}
	for _, l := range wanted {
		if err := checkTarget(l, source); err != nil {
			return "", nil, err
		}
		status, err := texts.status(cmd.Context(), l)
		if err != nil {
			return "", nil, err
		}
		statuses = append(statuses, status)
	}
	return source, statuses, nil
}

func printStatus(out io.Writer, statuses []*languageStatus, all bool) error {
	if len(statuses) == 0 {
		fmt.Fprintln(out, "There is no translation yet. Start one with `lorekeep translations export --locale TAG`.")
		return nil
	}
	var rows [][]string
	for _, s := range statuses {
		// Rounded down, so that only a finished language shows 100%.
		percent := 100 - (100*len(s.Missing)+s.TextCount-1)/max(s.TextCount, 1)
		rows = append(rows, []string{
			string(s.Locale), fmt.Sprintf("%d of %d (%d%%)", s.TranslatedCount, s.TextCount, min(percent, 100)),
			strconv.Itoa(len(s.Missing)), strconv.Itoa(len(s.Stale)), strconv.Itoa(len(s.TokenMismatches)),
		})
	}
	err := cli.PrintTable(out, []string{"LOCALE", "TRANSLATED", "MISSING", "STALE", "WRONG TOKENS"}, rows)
	for _, s := range statuses {
		if s.Regressions != nil {
			s.Regressions.print(out, s.Locale, all)
			continue
		}
		printSample(out, "Missing in "+string(s.Locale), bind.Map(s.Missing, describeMissingText), all)
		printSample(out, "Stale in "+string(s.Locale), bind.Map(s.Stale, describeStaleText), all)
		printSample(out, "Wrong tokens in "+string(s.Locale), bind.Map(s.TokenMismatches, describeTokenMismatch), all)
	}
	return err
}

func printSample(out io.Writer, heading string, lines []string, all bool) {
	if len(lines) > 0 {
		fmt.Fprintf(out, "\n%s:\n", heading)
	}
	for i, line := range lines {
		if i == statusSample && !all {
			fmt.Fprintf(out, "  … and %d more; see them with --all\n", len(lines)-i)
			return
		}
		fmt.Fprintln(out, "  "+strings.ReplaceAll(cli.Printable(line), "\n", " "))
	}
}

func describeMissingText(m generated.MissingText) string {
	return fmt.Sprintf("%q at %s", cli.Abridge(m.Source), m.Places[0])
}

func describeStaleText(s generated.StaleText) string {
	switch {
	case s.Place != nil:
		return "the override at " + s.Place.String()
	case s.LikelySource == nil:
		return fmt.Sprintf("%q", cli.Abridge(*s.Source))
	}
	return fmt.Sprintf("%q is likely now %q", cli.Abridge(*s.Source), cli.Abridge(*s.LikelySource))
}

func describeTokenMismatch(m generated.TokenMismatch) string {
	return fmt.Sprintf("the translation of %q %s", cli.Abridge(m.Source), translation.TokenMismatch{Lost: m.Lost, Invented: m.Invented})
}

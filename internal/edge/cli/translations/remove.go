package translations

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/lorekeep/lorekeep/internal/edge/cli"
	"github.com/lorekeep/lorekeep/internal/edge/cli/client"
	"github.com/lorekeep/lorekeep/internal/edge/cli/client/generated"
	"github.com/lorekeep/lorekeep/model"
)

func translationsRemoveCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use: "remove --ruleset KEY --locale TAG", Short: "Delete a language from a ruleset of the server's library", Args: cobra.NoArgs,
		Long: "Delete a language from a ruleset of the server's library. Export it first if you may want it back.\n" +
			"For a ruleset of the catalog, this deletes the language's corrections and leaves its pack.",
		Example: "  lorekeep translations remove --ruleset salt-marsh --locale de-AT",
	}
	from := &translationSource{server: client.Flags(cmd)}
	cmd.Flags().StringVar(&from.ruleset, "ruleset", "", "the ruleset's `KEY`")
	cmd.Flags().IntVar(&from.version, "ruleset-version", 0, "a version other than the current one")
	language := cli.LocaleFlag(cmd, "the language to delete")
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		if from.ruleset == "" || language.Locale == "" {
			return cli.Usagef("name the ruleset with --ruleset, and the language with --locale")
		}
		p, err := client.Payload(generated.RulesetTranslationRemove(cmd.Context(), from.server, generated.RulesetTranslationRemoveInput{
			Ruleset: from.ruleset, Version: from.rulesetVersion(), Locale: language.Locale,
		}))
		switch {
		case err != nil:
			return err
		case p.Ruleset.LibraryVersion.Origin == model.OriginCatalog:
			fmt.Fprintf(cmd.OutOrStdout(), "Removed the %s corrections of %s.\n", language.Locale, p.Ruleset.Key)
		default:
			fmt.Fprintf(cmd.OutOrStdout(), "Removed %s from %s, version %d.\n", language.Locale, p.Ruleset.Key, p.Ruleset.Version)
		}
		return nil
	}
	return cmd
}

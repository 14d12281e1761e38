// Package translations holds the commands that report, export and import translations.
package translations

import (
	"context"
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"github.com/lorekeep/lorekeep/internal/edge/cli"
	"github.com/lorekeep/lorekeep/internal/edge/cli/client"
	"github.com/lorekeep/lorekeep/internal/edge/cli/content"
	"github.com/lorekeep/lorekeep/internal/edge/cli/rulesets"
	"github.com/lorekeep/lorekeep/internal/rules/language/coverage"
	"github.com/lorekeep/lorekeep/model"
)

const translationSourceHelp = "A path is a root of packages, or a ruleset: its file, or a folder that has ruleset.json. " +
	"A ruleset's translations\nare the --translation files, or else locales/*.json beside it."

// Command returns `lorekeep translations`.
func Command() *cobra.Command {
	return cli.Group("translations", "See what is translated, and exchange translations as gettext PO",
		translationsStatusCommand(), translationsExportCommand(), translationsImportCommand(), translationsRemoveCommand())
}

// translatable is a revision or a ruleset, on this machine or on a server.
type translatable interface {
	// languages returns the source language, and those that there is a translation into.
	languages() (model.Locale, []model.Locale)
	status(ctx context.Context, l model.Locale) (*languageStatus, error)
	po(ctx context.Context, l model.Locale) ([]byte, error)
}

// translationSource holds the flags that say whose texts a command is about.
type translationSource struct {
	cmd                        *cobra.Command
	server                     *client.Client
	packages                   *content.PackageSource
	translations, lenders      *[]string
	ruleset, channel, revision string
	version                    int
}

func translationSourceFlags(cmd *cobra.Command) *translationSource {
	s := &translationSource{
		cmd: cmd, server: client.Flags(cmd), packages: content.PackageFlags(cmd),
		translations: rulesets.TranslationFlag(cmd), lenders: rulesets.BorrowFlag(cmd),
	}
	cmd.Flags().StringVar(&s.ruleset, "ruleset", "", "the `KEY` of a ruleset in the server's library, instead of paths")
	cmd.Flags().IntVar(&s.version, "ruleset-version", 0, "with --ruleset, a version other than the current one")
	return s
}

// withChannel lets a command that only reads choose a published revision.
func (s *translationSource) withChannel() *translationSource {
	s.cmd.Flags().StringVar(&s.channel, "channel", model.LiveChannel, "without paths, the channel to read from the server")
	s.cmd.Flags().StringVar(&s.revision, "revision", "", "without paths, a revision to read instead of the channel's")
	return s
}

func (s *translationSource) rulesetVersion() *int {
	if s.version == 0 {
		return nil
	}
	return &s.version
}

func (s *translationSource) open(paths []string) (translatable, error) {
	if len(paths) == 0 {
		return s.openRemote(s.cmd.Context())
	}
	return s.openLocal(paths)
}

// checkTarget refuses a --locale that nothing can be translated into.
func checkTarget(l, source model.Locale) error {
	if err := coverage.CheckTarget(l, source); err != nil {
		return cli.Usagef("--locale: %v", err)
	}
	return nil
}

func translationsExportCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use: "export [PATH...] --locale TAG", Short: "Write a language as a gettext PO file, for Poedit or Weblate", Args: cobra.ArbitraryArgs,
		Long: "Write a language as a gettext PO file, for Poedit or Weblate. The language need not have a translation yet.\n" +
			translationSourceHelp + "\nWithout paths it asks the server.",
		Example: "  lorekeep translations export my-game --locale de --output de.po\n" +
			"  lorekeep translations export --ruleset salt-marsh --locale de",
	}
	from := translationSourceFlags(cmd).withChannel()
	language := cli.LocaleFlag(cmd, "the language; with paths, leave it out for a template (POT)")
	output := cmd.Flags().StringP("output", "o", "", "the `FILE` to write, instead of standard output")
	cmd.RunE = func(cmd *cobra.Command, paths []string) error {
		if language.Locale == "" && len(paths) == 0 {
			return cli.Usagef("name the language with --locale")
		}
		texts, err := from.open(paths)
		if err != nil {
			return err
		}
		if source, _ := texts.languages(); language.Locale == "" {
			fmt.Fprintln(cmd.ErrOrStderr(), "This is a template. Add --locale to export a language.")
		} else if err := checkTarget(language.Locale, source); err != nil {
			return err
		}
		data, err := texts.po(cmd.Context(), language.Locale)
		if err != nil {
			return err
		}
		if *output != "" {
			return os.WriteFile(*output, data, 0o666)
		}
		_, err = cmd.OutOrStdout().Write(data)
		return err
	}
	return cmd
}

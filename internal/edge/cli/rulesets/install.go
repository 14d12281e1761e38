package rulesets

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/lorekeep/lorekeep/internal/edge/cli"
	"github.com/lorekeep/lorekeep/internal/edge/cli/client"
	"github.com/lorekeep/lorekeep/internal/edge/cli/client/generated"
	"github.com/lorekeep/lorekeep/model"
)

// installResult is a generated.InstallPayload as --json prints it.
type installResult struct {
	Current     *generated.LibraryVersion `json:"current"`
	Previous    *generated.LibraryVersion `json:"previous"`
	Diagnostics []model.Diagnostic        `json:"diagnostics"`
	UserErrors  []model.Refusal           `json:"userErrors,omitempty"`
}

// installResponse is the answer to any mutation that changes what is installed.
type installResponse interface {
	GetPayload() generated.InstallPayload
}

// installer runs the mutations that change what is installed.
type installer struct {
	cmd    *cobra.Command
	server *client.Client
	asJSON *bool
}

func newInstaller(cmd *cobra.Command) installer {
	return installer{cmd, client.Flags(cmd), cli.JSONFlag(cmd)}
}

// run shows a mutation's download while it runs. Its error is a refusal if the result has UserErrors.
func (i installer) run(mutate func() (installResponse, error)) (installResult, error) {
	stop := showDownload(i.cmd.Context(), i.server, i.cmd.ErrOrStderr())
	payload, err := client.Payload(mutate())
	stop(err == nil)
	return installResult(payload), err
}

// runAndPrint is run for a command with one result.
func (i installer) runAndPrint(verb string, mutate func() (installResponse, error)) error {
	result, err := i.run(mutate)
	switch {
	case err != nil && len(result.UserErrors) == 0:
		return err
	case *i.asJSON:
		return cmp.Or(cli.PrintJSON(i.cmd.OutOrStdout(), result), err)
	}
	i.describe(result, verb)
	return err
}

func (i installer) describe(p installResult, verb string) {
	out := i.cmd.OutOrStdout()
	for _, diagnostic := range p.Diagnostics {
		fmt.Fprintln(i.cmd.ErrOrStderr(), cli.Printable(diagnostic.String()))
	}
	switch {
	case p.Current == nil:
		return
	case p.Previous != nil && describeVersion(p.Previous) == describeVersion(p.Current):
		fmt.Fprintf(out, "%s is up to date.\n", describeVersion(p.Current))
	default:
		fmt.Fprintf(out, "%s %s.\n", verb, describeVersion(p.Current))
	}
	if len(p.Current.Locales) > 0 {
		fmt.Fprintf(out, "Translations: %s\n", strings.Join(tags(p.Current.Locales), ", "))
	}
	for _, pack := range p.Current.Packs {
		if !pack.IsInstalled {
			reason := cmp.Or(pack.Failure, new("its pack is not held"))
			fmt.Fprintf(i.cmd.ErrOrStderr(), "warning: %s reads in English for now: %s. The next read in that language tries to fetch it.\n",
				pack.Locale, cli.Printable(*reason))
		}
	}
}

func rulesetInstallCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use: "install PACKAGE[@VERSION]", Short: "Install a ruleset, with its translations, from the server's catalog", Args: cobra.ExactArgs(1),
		Example: "  lorekeep ruleset install ruleset-salt-marsh\n  lorekeep ruleset install ruleset-salt-marsh@1.2.0",
	}
	with := newInstaller(cmd)
	cmd.RunE = func(_ *cobra.Command, args []string) error {
		key, version, _ := strings.Cut(args[0], "@")
		return with.runAndPrint("Installed", func() (installResponse, error) {
			return generated.RulesetInstall(cmd.Context(), with.server, key, version)
		})
	}
	return cmd
}

func rulesetUpdateCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use: "update [RULESET...]", Short: "Install the newest version of these rulesets, or of all that came from the catalog",
		Args: cobra.ArbitraryArgs,
		Long: "Install the newest version of these rulesets, or of all that came from the catalog. " +
			"A package's key does as well as its ruleset's.\n" +
			"Corrected and missing language packs are fetched too. With --json it prints a list, one result for each.",
	}
	with := newInstaller(cmd)
	cmd.RunE = func(cmd *cobra.Command, keys []string) (err error) {
		if len(keys) == 0 {
			keys, err = with.installedKeys()
			if err != nil {
				return err
			}
		}
		results, refused := []installResult{}, []error{}
		for _, key := range keys {
			payload, err := with.run(func() (installResponse, error) { return generated.RulesetUpdate(cmd.Context(), with.server, key) })
			if err != nil && len(payload.UserErrors) == 0 {
				return err
			}
			results, refused = append(results, payload), append(refused, err)
			if !*with.asJSON {
				with.describe(payload, "Updated to")
			}
		}
		if *with.asJSON {
			err = cli.PrintJSON(cmd.OutOrStdout(), results)
		} else if len(keys) == 0 {
			fmt.Fprintln(cmd.OutOrStdout(), "No ruleset has been installed from a catalog.")
		}
		return errors.Join(append(refused, err)...)
	}
	return cmd
}

func (i installer) installedKeys() ([]string, error) {
	versions, err := libraryRulesets(i.cmd.Context(), i.server)
	var keys []string
	for _, version := range versions {
		if version.Origin == model.OriginCatalog {
			keys = append(keys, version.Key)
		}
	}
	return keys, err
}

func rulesetRollbackCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "rollback RULESET", Short: "Make a ruleset's previous version current again", Args: cobra.ExactArgs(1)}
	with := newInstaller(cmd)
	cmd.RunE = func(_ *cobra.Command, args []string) error {
		return with.runAndPrint("Rolled back to", func() (installResponse, error) {
			return generated.RulesetRollback(cmd.Context(), with.server, args[0])
		})
	}
	return cmd
}

package rulesets

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/lorekeep/lorekeep/internal/edge/cli"
	"github.com/lorekeep/lorekeep/internal/edge/cli/client"
	"github.com/lorekeep/lorekeep/model"
)

const installPayloadFields = `{
	current { ` + libraryVersionFields + ` } previous { ` + libraryVersionFields + ` }
	diagnostics { severity code message file line column pointer excerpt excerptColumn } userErrors { code message }
}`

type installPayload struct {
	Current     *libraryVersion    `json:"current"`
	Previous    *libraryVersion    `json:"previous"`
	Diagnostics []model.Diagnostic `json:"diagnostics"`
	client.UserErrors
}

// installer runs the mutations that change what is installed.
type installer struct {
	cmd    *cobra.Command
	server *client.Client
	asJSON *bool
}

func newInstaller(cmd *cobra.Command) installer {
	return installer{cmd, client.Flags(cmd), cli.JsonFlag(cmd)}
}

// run returns a refusal in the payload only, and any other failure as its error.
func (i installer) run(mutation, inputType string, input client.Variables) (installPayload, error) {
	stop := showDownload(i.cmd.Context(), i.server, i.cmd.ErrOrStderr())
	payload, err := client.Mutate[installPayload](i.cmd.Context(), i.server,
		`mutation($input: `+inputType+`!) { payload: `+mutation+`(input: $input) `+installPayloadFields+` }`, client.Variables{"input": input})
	stop(err == nil)
	if payload.Refusal() != nil {
		err = nil
	}
	return payload, err
}

func (i installer) finish(payload installPayload, verb string) error {
	if *i.asJSON {
		return cmp.Or(cli.PrintJSON(i.cmd.OutOrStdout(), payload), payload.Refusal())
	}
	i.describe(payload, verb)
	return payload.Refusal()
}

func (i installer) describe(p installPayload, verb string) {
	out := i.cmd.OutOrStdout()
	for _, diagnostic := range p.Diagnostics {
		fmt.Fprintln(i.cmd.ErrOrStderr(), cli.Printable(diagnostic.String()))
	}
	switch {
	case p.Current == nil:
		return
	case p.Previous != nil && p.Previous.String() == p.Current.String():
		fmt.Fprintf(out, "%s is up to date.\n", p.Current)
	default:
		fmt.Fprintf(out, "%s %s.\n", verb, p.Current)
	}
	if len(p.Current.Locales) > 0 {
		fmt.Fprintf(out, "Translations: %s\n", strings.Join(p.Current.Locales, ", "))
	}
	for _, pack := range p.Current.Packs {
		if !pack.IsInstalled {
			reason := cmp.Or(pack.Failure, new("its pack is not held"))
			fmt.Fprintf(i.cmd.ErrOrStderr(), "warning: %s reads in English for now: %s. The next read in that language tries to fetch it.\n", pack.Locale, cli.Printable(*reason))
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
		payload, err := with.run("rulesetInstall", "RulesetInstallInput", client.Variables{"package": key, "version": version})
		if err != nil {
			return err
		}
		return with.finish(payload, "Installed")
	}
	return cmd
}

func rulesetUpdateCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use: "update [RULESET...]", Short: "Install the newest version of these rulesets, or of all that came from the catalog", Args: cobra.ArbitraryArgs,
		Long: "Install the newest version of these rulesets, or of all that came from the catalog. A package's key does as well as its ruleset's.\n" +
			"Corrected and missing language packs are fetched too. With --json it prints a list, one result for each.",
	}
	with := newInstaller(cmd)
	cmd.RunE = func(cmd *cobra.Command, keys []string) (err error) {
		if len(keys) == 0 {
			if keys, err = with.installedKeys(); err != nil {
				return err
			}
		}
		payloads, refused := []installPayload{}, []error{}
		for _, key := range keys {
			payload, err := with.run("rulesetUpdate", "RulesetUpdateInput", client.Variables{"ruleset": key})
			if err != nil {
				return err
			}
			if payloads, refused = append(payloads, payload), append(refused, payload.Refusal()); !*with.asJSON {
				with.describe(payload, "Updated to")
			}
		}
		if *with.asJSON {
			err = cli.PrintJSON(cmd.OutOrStdout(), payloads)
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
	for _, version := range slices.DeleteFunc(versions, func(v *libraryVersion) bool { return v.Origin != model.OriginCatalog }) {
		keys = append(keys, version.Key)
	}
	return keys, err
}

func rulesetRollbackCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "rollback RULESET", Short: "Make a ruleset's previous version current again", Args: cobra.ExactArgs(1)}
	with := newInstaller(cmd)
	cmd.RunE = func(_ *cobra.Command, args []string) error {
		payload, err := with.run("rulesetRollback", "RulesetRollbackInput", client.Variables{"ruleset": args[0]})
		if err != nil {
			return err
		}
		return with.finish(payload, "Rolled back to")
	}
	return cmd
}

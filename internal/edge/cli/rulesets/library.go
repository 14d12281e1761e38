package rulesets

import (
	"cmp"
	"context"
	"fmt"
	"strconv"
	"strings"

	"github.com/dustin/go-humanize"
	"github.com/spf13/cobra"

	"github.com/lorekeep/lorekeep/graph/bind"
	"github.com/lorekeep/lorekeep/internal/edge/cli"
	"github.com/lorekeep/lorekeep/internal/edge/cli/client"
	"github.com/lorekeep/lorekeep/internal/edge/cli/client/generated"
	"github.com/lorekeep/lorekeep/internal/service/rulesets/registry"
	"github.com/lorekeep/lorekeep/model"
)

func describeVersion(v *generated.LibraryVersion) string {
	if v.Package == nil {
		return fmt.Sprintf("%s, version %d", v.Key, v.Version)
	}
	return fmt.Sprintf("%s %s (ruleset %s, version %d)", v.Package.Key, v.Package.Version, v.Key, v.Version)
}

func missingPacks(v *generated.LibraryVersion) []string {
	var missing []string
	for _, pack := range v.Packs {
		if !pack.IsInstalled {
			missing = append(missing, string(pack.Locale))
		}
	}
	return missing
}

func libraryRulesets(ctx context.Context, server *client.Client) ([]*generated.LibraryVersion, error) {
	nodes, err := client.AllNodes(func(after *string) (client.Page[generated.LibraryRuleset], error) {
		data, err := generated.Library(ctx, server, after)
		return &data.Rulesets, err
	})
	return bind.Map(nodes, func(node generated.LibraryRuleset) *generated.LibraryVersion { return node.LibraryVersion }), err
}

func rulesetListCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "list", Short: "List the rulesets in the server's library", Args: cobra.NoArgs}
	server, asJSON := client.Flags(cmd), cli.JSONFlag(cmd)
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		versions, err := libraryRulesets(cmd.Context(), server)
		switch {
		case err != nil:
			return err
		case *asJSON:
			return cli.PrintJSON(cmd.OutOrStdout(), versions)
		case len(versions) == 0:
			fmt.Fprintln(cmd.OutOrStdout(), "The library is empty. Add a ruleset with `lorekeep ruleset import` or `lorekeep ruleset install`.")
			return nil
		}
		var rows [][]string
		for _, v := range versions {
			origin, languages := "a file", strings.Join(tags(v.Locales), " ")
			if v.Origin == model.OriginCatalog {
				origin = "catalog: " + v.Package.Key + " " + v.Package.Version
			}
			if missing := missingPacks(v); len(missing) > 0 {
				languages = strings.TrimSpace(languages + " (not fetched: " + strings.Join(missing, " ") + ")")
			}
			rows = append(rows, []string{v.Key, strconv.Itoa(v.Version), v.Name, origin, cmp.Or(languages, "-")})
		}
		return cli.PrintTable(cmd.OutOrStdout(), []string{"RULESET", "VERSION", "NAME", "FROM", "TRANSLATIONS"}, rows)
	}
	return cmd
}

func rulesetSearchCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use: "search [WORD...]", Short: "Find rulesets in the server's catalog", Args: cobra.ArbitraryArgs,
		Example: "  lorekeep ruleset search marsh --locale pt-BR",
	}
	server, asJSON := client.Flags(cmd), cli.JSONFlag(cmd)
	language := cli.LocaleFlag(cmd, "the language of the names and descriptions (default: English)")
	cmd.RunE = func(cmd *cobra.Command, words []string) error {
		var last *generated.RegistrySearchResponse
		packages, err := client.AllNodes(func(after *string) (_ client.Page[generated.RegistryPackage], err error) {
			last, err = generated.RegistrySearch(cmd.Context(), server, strings.Join(words, " "), language.OrNull(), after)
			if last.CatalogIndex == nil {
				return nil, cmp.Or(err, registry.NotConfigured())
			}
			return &last.CatalogIndex.Packages, err
		})
		if err != nil {
			return err
		}
		for _, dropped := range last.CatalogIndex.Dropped.Nodes {
			fmt.Fprintln(cmd.ErrOrStderr(), cli.Printable(fmt.Sprintf("Left out %s %s: %s", dropped.Key, dropped.Version, dropped.Problems[0])))
		}
		if *asJSON {
			return cli.PrintJSON(cmd.OutOrStdout(), packages)
		}
		return printPackages(cmd, packages)
	}
	return cmd
}

func printPackages(cmd *cobra.Command, packages []generated.RegistryPackage) error {
	if len(packages) == 0 {
		fmt.Fprintln(cmd.OutOrStdout(), "The catalog has no such ruleset.")
		return nil
	}
	var rows [][]string
	for _, p := range packages {
		installed := "-"
		if p.Installed != nil {
			installed = p.Installed.Package.Version
		}
		rows = append(rows, []string{
			p.Key, p.Version, installed, humanize.Bytes(uint64(p.Bytes)), strconv.Itoa(len(p.Locales)), p.Name, cli.Abridge(p.Description),
		})
	}
	return cli.PrintTable(cmd.OutOrStdout(), []string{"PACKAGE", "VERSION", "INSTALLED", "SIZE", "PACKS", "NAME", "DESCRIPTION"}, rows)
}

func tags(locales []model.Locale) []string {
	return bind.Map(locales, func(l model.Locale) string { return string(l) })
}

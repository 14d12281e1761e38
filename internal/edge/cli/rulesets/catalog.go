package rulesets

import (
	"cmp"
	"context"
	"fmt"
	"strconv"
	"strings"

	"github.com/dustin/go-humanize"
	"github.com/spf13/cobra"

	"github.com/lorekeep/lorekeep/internal/edge/cli"
	"github.com/lorekeep/lorekeep/internal/edge/cli/client"
	"github.com/lorekeep/lorekeep/internal/service/rulesets/registry"
	"github.com/lorekeep/lorekeep/model"
)

const libraryVersionFields = `key version name origin package { key version } locales packs { locale isInstalled failure }`

// libraryVersion is a RulesetVersion, as the commands print it.
type libraryVersion struct {
	Key     string              `json:"key"`
	Version int                 `json:"version"`
	Name    string              `json:"name"`
	Origin  model.RulesetOrigin `json:"origin"`
	Package *model.PackageRef   `json:"package"`
	Locales []string            `json:"locales"`
	Packs   []struct {
		Locale      string  `json:"locale"`
		IsInstalled bool    `json:"isInstalled"`
		Failure     *string `json:"failure"`
	} `json:"packs"`
}

func (v *libraryVersion) String() string {
	if v.Package == nil {
		return fmt.Sprintf("%s, version %d", v.Key, v.Version)
	}
	return fmt.Sprintf("%s %s (ruleset %s, version %d)", v.Package.Key, v.Package.Version, v.Key, v.Version)
}

func (v *libraryVersion) missingPacks() []string {
	var missing []string
	for _, pack := range v.Packs {
		if !pack.IsInstalled {
			missing = append(missing, pack.Locale)
		}
	}
	return missing
}

func libraryRulesets(ctx context.Context, server *client.Client) ([]*libraryVersion, error) {
	type node struct{ LibraryVersion *libraryVersion }
	nodes, err := client.AllPages(ctx, server,
		`query($after: String) { rulesets(after: $after) { nodes { libraryVersion { `+libraryVersionFields+` } } pageInfo { hasNextPage endCursor } } }`,
		client.Variables{}, func(data struct{ Rulesets client.Page[node] }) client.Page[node] { return data.Rulesets })
	versions := make([]*libraryVersion, len(nodes))
	for i, node := range nodes {
		versions[i] = node.LibraryVersion
	}
	return versions, err
}

func rulesetListCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "list", Short: "List the rulesets in the server's library", Args: cobra.NoArgs}
	server, asJSON := client.Flags(cmd), cli.JsonFlag(cmd)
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
			origin, languages := "a file", strings.Join(v.Locales, " ")
			if v.Origin == model.OriginCatalog {
				origin = "catalog: " + v.Package.Key + " " + v.Package.Version
			}
			if missing := v.missingPacks(); len(missing) > 0 {
				languages = strings.TrimSpace(languages + " (not fetched: " + strings.Join(missing, " ") + ")")
			}
			rows = append(rows, []string{v.Key, strconv.Itoa(v.Version), v.Name, origin, cmp.Or(languages, "-")})
		}
		return cli.PrintTable(cmd.OutOrStdout(), []string{"RULESET", "VERSION", "NAME", "FROM", "TRANSLATIONS"}, rows)
	}
	return cmd
}

type storeCard struct {
	Key         string          `json:"key"`
	Version     string          `json:"version"`
	Name        string          `json:"name"`
	Description string          `json:"description"`
	Bytes       uint64          `json:"bytes"`
	Locales     []string        `json:"locales"`
	Installed   *libraryVersion `json:"installed"`
	IsUpdate    bool            `json:"isUpdate"`
}

const catalogSearchQuery = `query($search: String, $locale: Locale, $after: String) { catalogIndex {
	packages(search: $search, locale: $locale, after: $after) {
		nodes { key version name description bytes locales isUpdate installed { ` + libraryVersionFields + ` } }
		pageInfo { hasNextPage endCursor }
	}
	dropped(first: 20) { nodes { key version problems } }
} }`

type catalogSearchData struct {
	CatalogIndex *struct {
		Packages client.Page[storeCard]
		Dropped  client.Page[struct {
			Key, Version string
			Problems     []string
		}]
	}
}

func rulesetSearchCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use: "search [WORD...]", Short: "Find rulesets in the server's catalog", Args: cobra.ArbitraryArgs,
		Example: "  lorekeep ruleset search marsh --locale pt-BR",
	}
	server, asJSON := client.Flags(cmd), cli.JsonFlag(cmd)
	language := cli.LocaleFlag(cmd, "the language of the names and descriptions (default: English)")
	cmd.RunE = func(cmd *cobra.Command, words []string) error {
		var last catalogSearchData
		cards, err := client.AllPages(cmd.Context(), server, catalogSearchQuery, client.Variables{"search": strings.Join(words, " "), "locale": language.OrNull()},
			func(data catalogSearchData) client.Page[storeCard] {
				if last = data; data.CatalogIndex == nil {
					return client.Page[storeCard]{}
				}
				return data.CatalogIndex.Packages
			})
		if err != nil {
			return err
		}
		if last.CatalogIndex == nil {
			return registry.NotConfigured()
		}
		for _, dropped := range last.CatalogIndex.Dropped.Nodes {
			fmt.Fprintln(cmd.ErrOrStderr(), cli.Printable(fmt.Sprintf("Left out %s %s: %s", dropped.Key, dropped.Version, dropped.Problems[0])))
		}
		if *asJSON {
			return cli.PrintJSON(cmd.OutOrStdout(), cards)
		}
		return printCards(cmd, cards)
	}
	return cmd
}

func printCards(cmd *cobra.Command, cards []storeCard) error {
	if len(cards) == 0 {
		fmt.Fprintln(cmd.OutOrStdout(), "The catalog has no such ruleset.")
		return nil
	}
	var rows [][]string
	for _, card := range cards {
		installed := "-"
		if card.Installed != nil {
			installed = card.Installed.Package.Version
		}
		rows = append(rows, []string{card.Key, card.Version, installed, humanize.Bytes(card.Bytes), strconv.Itoa(len(card.Locales)), card.Name, cli.Abridge(card.Description)})
	}
	return cli.PrintTable(cmd.OutOrStdout(), []string{"PACKAGE", "VERSION", "INSTALLED", "SIZE", "PACKS", "NAME", "DESCRIPTION"}, rows)
}

package admin

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/lorekeep/lorekeep/graph/bind"
	"github.com/lorekeep/lorekeep/internal/edge/cli"
	"github.com/lorekeep/lorekeep/internal/edge/cli/client"
	"github.com/lorekeep/lorekeep/internal/edge/cli/client/generated"
	"github.com/lorekeep/lorekeep/model"
)

var roles = []model.Role{
	model.RoleReader, model.RoleTranslator, model.RoleEditor, model.RoleAuthor, model.RoleOperator, model.RoleBackend, model.RoleAdmin,
}

// newKey is a key with its secret, which is known only when the key is made.
type newKey struct {
	generated.APIKey
	Secret string `json:"secret"`
}

// KeyCommand returns `lorekeep key`.
func KeyCommand() *cobra.Command {
	return cli.Group("key", "Manage API keys", keyCreateCommand(), keyListCommand(), keyRevokeCommand(), keyRecoverCommand())
}

func keyCreateCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use: "create [NAME] --role ROLE", Short: "Make a key, and print its secret once", Args: cobra.MaximumNArgs(1),
		Example: "  lorekeep key create ci --role author --setting tidewrack --channel staging\n" +
			"  lorekeep key create marie --role translator --locale fr",
	}
	server, asJSON := client.Flags(cmd), cli.JSONFlag(cmd)
	role := cmd.Flags().String("role", "", "one of "+cli.EnumChoices(roles))
	settings := cmd.Flags().StringSlice("setting", nil, "limit the key to this setting; may be repeated")
	channels := cmd.Flags().StringSlice("channel", nil, "limit what the key changes to this channel; may be repeated")
	locales := cmd.Flags().StringSlice("locale", nil, "limit a translator's key to this language; may be repeated")
	cli.WithoutVariables(cmd, "channel", "locale")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		chosen, err := cli.EnumValue("role", *role, roles)
		if err != nil {
			return err
		}
		name := cmp.Or(strings.Join(args, ""), strings.ToLower(*role))
		input := generated.ApiKeyCreateInput{Name: name, Role: chosen, Settings: *settings, Channels: *channels}
		for _, tag := range *locales {
			input.Locales = append(input.Locales, model.Locale(tag))
		}
		created, err := client.Payload(generated.APIKeyCreate(cmd.Context(), server, input))
		if err != nil {
			return err
		}
		for _, warning := range created.Warnings {
			fmt.Fprintln(cmd.ErrOrStderr(), "warning:", cli.Printable(warning))
		}
		key := newKey{*created.ApiKey, *created.Secret}
		if *asJSON {
			return cli.PrintJSON(cmd.OutOrStdout(), key)
		}
		fmt.Fprintf(cmd.ErrOrStderr(), "Created %s key %s. Its secret is not shown again:\n", key.Role, key.Prefix)
		fmt.Fprintln(cmd.OutOrStdout(), key.Secret)
		return nil
	}
	return cmd
}

func keyListCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "list", Short: "List the keys, revoked ones too", Args: cobra.NoArgs}
	server, asJSON := client.Flags(cmd), cli.JSONFlag(cmd)
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		keys, err := client.AllNodes(func(after *string) (client.Page[generated.APIKey], error) {
			data, err := generated.APIKeys(cmd.Context(), server, after)
			return &data.ApiKeys, err
		})
		if err != nil {
			return err
		}
		if *asJSON {
			return cli.PrintJSON(cmd.OutOrStdout(), keys)
		}
		var rows [][]string
		for _, key := range keys {
			state := "active"
			if key.RevokedAt != nil {
				state = "revoked " + key.RevokedAt.Format(time.DateOnly)
			}
			settings := cmp.Or(strings.Join(key.Settings, ","), "all")
			limits := slices.Concat(key.Channels, bind.Map(key.Locales, func(tag model.Locale) string { return "locale " + string(tag) }))
			rows = append(rows, []string{
				key.Prefix, key.Name, string(key.Role), settings, key.CreatedAt.Format(time.DateOnly), state, strings.Join(limits, ","),
			})
		}
		return cli.PrintTable(cmd.OutOrStdout(), []string{"PREFIX", "NAME", "ROLE", "SETTINGS", "CREATED", "STATE", "CHANGES ONLY"}, rows)
	}
	return cmd
}

func keyRevokeCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "revoke PREFIX", Short: "End a key, and the player tokens that it minted", Args: cobra.ExactArgs(1)}
	server, asJSON := client.Flags(cmd), cli.JSONFlag(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		revoked, err := client.Payload(generated.APIKeyRevoke(cmd.Context(), server, args[0]))
		if err != nil {
			return err
		}
		if *asJSON {
			return cli.PrintJSON(cmd.OutOrStdout(), revoked.ApiKey)
		}
		fmt.Fprintf(cmd.OutOrStdout(), "Revoked %s (%s).\n", cli.Printable(revoked.ApiKey.Name), revoked.ApiKey.Prefix)
		return nil
	}
	return cmd
}

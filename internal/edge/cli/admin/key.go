package admin

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/lorekeep/lorekeep/internal/edge/cli"
	"github.com/lorekeep/lorekeep/internal/edge/cli/client"
)

const keyFields = `prefix name role settings createdAt revokedAt`

var roles = []string{"READER", "AUTHOR", "OPERATOR", "BACKEND", "ADMIN"}

type apiKey struct {
	Prefix    string     `json:"prefix"`
	Name      string     `json:"name"`
	Role      string     `json:"role"`
	Settings  []string   `json:"settings"`
	CreatedAt time.Time  `json:"createdAt"`
	RevokedAt *time.Time `json:"revokedAt"`
	Secret    string     `json:"secret,omitempty"`
}

type keyPayload struct {
	APIKey apiKey
	Secret string
	client.UserErrors
}

func KeyCommand() *cobra.Command {
	return cli.Group("key", "Manage API keys", keyCreateCommand(), keyListCommand(), keyRevokeCommand(), keyRecoverCommand())
}

func keyCreateCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use: "create [NAME] --role ROLE", Short: "Make a key, and print its secret once", Args: cobra.MaximumNArgs(1),
		Example: "  lorekeep key create ci --role author --setting tidewrack",
	}
	server, asJSON := client.Flags(cmd), cli.JsonFlag(cmd)
	role := cmd.Flags().String("role", "", "one of "+cli.EnumChoices(roles))
	settings := cmd.Flags().StringSlice("setting", nil, "limit the key to this setting; may be repeated")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		chosen, err := cli.EnumValue("role", *role, roles)
		if err != nil {
			return err
		}
		created, err := client.Mutate[keyPayload](cmd.Context(), server,
			`mutation($input: ApiKeyCreateInput!) { payload: apiKeyCreate(input: $input) { apiKey { `+keyFields+` } secret userErrors { code message } } }`,
			client.Variables{"input": client.Variables{"name": cmp.Or(strings.Join(args, ""), strings.ToLower(*role)), "role": chosen, "settings": *settings}})
		if err != nil {
			return err
		}
		if created.APIKey.Secret = created.Secret; *asJSON {
			return cli.PrintJSON(cmd.OutOrStdout(), created.APIKey)
		}
		fmt.Fprintf(cmd.ErrOrStderr(), "Created %s key %s. Its secret is not shown again:\n", created.APIKey.Role, created.APIKey.Prefix)
		fmt.Fprintln(cmd.OutOrStdout(), created.Secret)
		return nil
	}
	return cmd
}

func keyListCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "list", Short: "List the keys, revoked ones too", Args: cobra.NoArgs}
	server, asJSON := client.Flags(cmd), cli.JsonFlag(cmd)
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		keys, err := client.AllPages(cmd.Context(), server,
			`query($after: String) { apiKeys(after: $after) { nodes { `+keyFields+` } pageInfo { hasNextPage endCursor } } }`,
			client.Variables{}, func(data struct{ APIKeys client.Page[apiKey] }) client.Page[apiKey] { return data.APIKeys })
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
			rows = append(rows, []string{key.Prefix, key.Name, key.Role, cmp.Or(strings.Join(key.Settings, ","), "all"), key.CreatedAt.Format(time.DateOnly), state})
		}
		return cli.PrintTable(cmd.OutOrStdout(), []string{"PREFIX", "NAME", "ROLE", "SETTINGS", "CREATED", "STATE"}, rows)
	}
	return cmd
}

func keyRevokeCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "revoke PREFIX", Short: "End a key, and the player tokens that it minted", Args: cobra.ExactArgs(1)}
	server, asJSON := client.Flags(cmd), cli.JsonFlag(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		revoked, err := client.Mutate[keyPayload](cmd.Context(), server,
			`mutation($prefix: String!) { payload: apiKeyRevoke(input: {prefix: $prefix}) { apiKey { `+keyFields+` } userErrors { code message } } }`,
			client.Variables{"prefix": args[0]})
		if err != nil {
			return err
		}
		if *asJSON {
			return cli.PrintJSON(cmd.OutOrStdout(), revoked.APIKey)
		}
		fmt.Fprintf(cmd.OutOrStdout(), "Revoked %s (%s).\n", cli.Printable(revoked.APIKey.Name), revoked.APIKey.Prefix)
		return nil
	}
	return cmd
}

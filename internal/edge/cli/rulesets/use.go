package rulesets

import (
	"fmt"
	"strconv"

	"github.com/spf13/cobra"

	"github.com/lorekeep/lorekeep/internal/edge/cli"
	"github.com/lorekeep/lorekeep/internal/edge/cli/client"
	"github.com/lorekeep/lorekeep/internal/edge/cli/client/generated"
)

func rulesetUseCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use: "use RULESET VERSION", Short: "Make any version in the library the current one", Args: cobra.ExactArgs(2),
		Example: "  lorekeep ruleset use salt-marsh 3",
	}
	server, asJSON := client.Flags(cmd), cli.JSONFlag(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		version, err := strconv.ParseInt(args[1], 10, 32)
		if err != nil {
			return cli.Usagef(`VERSION is the whole number under "version" in the ruleset's file, not %q`, args[1])
		}
		payload, err := client.Payload(generated.RulesetCurrentSet(cmd.Context(), server, args[0], int(version)))
		if err != nil {
			return err
		}
		if *asJSON {
			return cli.PrintJSON(cmd.OutOrStdout(), payload.Ruleset.LibraryVersion)
		}
		fmt.Fprintf(cmd.OutOrStdout(), "Now current: %s.\n", describeVersion(payload.Ruleset.LibraryVersion))
		return nil
	}
	return cmd
}

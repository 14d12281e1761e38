package cli

import (
	"io"

	"github.com/spf13/cobra"

	"github.com/lorekeep/lorekeep/graph"
)

func schemaCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "schema", Short: "Print the GraphQL schema", Args: cobra.NoArgs}
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		schema, _ := graph.Schema()
		_, err := io.WriteString(cmd.OutOrStdout(), graph.SDL(schema))
		return err
	}
	return cmd
}

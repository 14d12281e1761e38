package content

import (
	"context"
	"io"

	"github.com/spf13/cobra"

	"github.com/lorekeep/lorekeep/graph"
	"github.com/lorekeep/lorekeep/internal/edge/cli/client/generated"
	"github.com/lorekeep/lorekeep/internal/rules/typedschema/typedschema"
)

// SchemaCommand returns `lorekeep schema`.
func SchemaCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "schema [--setting KEY] [ROOT...]",
		Short: "Print the GraphQL schema of the API, or the typed schema of a setting",
		Long: "Print the GraphQL schema of the API, or the typed schema of a setting.\n\n" +
			"With ROOT, the packages there are compiled, and no server is needed. " +
			"With --setting, --channel or --revision alone, the server is asked.",
	}
	from := newRevisionFlags(cmd)
	cmd.Flag("setting").Usage = "the setting whose typed schema to print"
	cmd.RunE = func(cmd *cobra.Command, roots []string) (err error) {
		var sdl string
		switch {
		case len(roots) > 0:
			sdl, err = compiledSchema(cmd, from, roots)
		case from.source.Setting != "", from.revision != "", cmd.Flags().Changed("channel"):
			sdl, err = releasedSchema(cmd.Context(), from)
		default:
			api, _ := graph.Schema()
			sdl = graph.SDL(api)
		}
		if err == nil {
			_, err = io.WriteString(cmd.OutOrStdout(), sdl)
		}
		return err
	}
	return cmd
}

func compiledSchema(cmd *cobra.Command, from *revisionFlags, roots []string) (string, error) {
	b, err := from.compile(cmd, roots)
	if err != nil {
		return "", err
	}
	schema, err := typedschema.Of(b.Snapshot)
	if err != nil {
		return "", err
	}
	return schema.SDL(), nil
}

func releasedSchema(ctx context.Context, from *revisionFlags) (string, error) {
	r, err := from.find(ctx)
	if err != nil {
		return "", err
	}
	data, err := generated.TypedSchema(ctx, from.server, r.Setting, r.Channel, r.Hash)
	return data.Setting.Revision.TypedSchema, err
}

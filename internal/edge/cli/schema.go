package cli

import (
	"context"
	"io"

	"github.com/spf13/cobra"

	"github.com/lorekeep/lorekeep/graph"
	"github.com/lorekeep/lorekeep/internal/rules/contentschema"
	"github.com/lorekeep/lorekeep/model"
)

func schemaCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "schema [--setting KEY] [ROOT...]",
		Short: "Print the GraphQL schema of the API, or the typed schema of a setting",
		Long: "Print the GraphQL schema of the API, or the typed schema of a setting.\n\n" +
			"With ROOT, the packages there are compiled, and no server is needed. With --setting alone, the server is asked.",
	}
	source := packageFlags(cmd)
	cmd.Flag("setting").Usage = "the setting whose typed schema to print"
	channel := cmd.Flags().String("channel", model.LiveChannel, "the channel whose revision the server is asked for")
	revision := cmd.Flags().String("revision", "", "a revision to ask for, instead of the channel's current one")
	server := clientFlags(cmd)
	cmd.RunE = func(cmd *cobra.Command, roots []string) (err error) {
		var sdl string
		switch {
		case *revision != "" && (len(roots) > 0 || source.setting == ""):
			return usagef("--revision needs --setting, and no ROOT")
		case len(roots) > 0:
			sdl, err = compiledSchema(cmd, source, roots)
		case source.setting != "":
			sdl, err = releasedSchema(cmd.Context(), server, model.World{Setting: source.setting, Channel: *channel}, *revision)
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

func compiledSchema(cmd *cobra.Command, source *packageSource, roots []string) (string, error) {
	b, err := source.compileOrReport(cmd, roots)
	if err != nil {
		return "", err
	}
	schema, err := contentschema.Of(b.Snapshot)
	if err != nil {
		return "", err
	}
	return schema.SDL(), nil
}

func releasedSchema(ctx context.Context, server *client, world model.World, hash string) (string, error) {
	arguments := variables{"setting": world.Setting, "channel": world.Channel}
	if hash != "" {
		arguments["hash"] = hash
	}
	data, err := call[struct {
		Setting *struct{ Revision *struct{ TypedSchema string } }
	}](ctx, server, `query($setting: String!, $channel: String, $hash: String) {
		setting(key: $setting, channel: $channel) { revision(hash: $hash) { typedSchema } }
	}`, arguments)
	switch {
	case err != nil:
		return "", err
	case data.Setting == nil:
		return "", model.Refusef(model.CodeNotFound, "setting %q has no release on channel %q that you may read", world.Setting, world.Channel)
	case data.Setting.Revision == nil:
		return "", model.Refusef(model.CodeNotFound, "setting %q has no revision %q that you may read", world.Setting, hash)
	}
	return data.Setting.Revision.TypedSchema, nil
}

package shops

import (
	"fmt"
	"maps"
	"slices"

	"github.com/spf13/cobra"

	"github.com/lorekeep/lorekeep/internal/edge/cli"
	"github.com/lorekeep/lorekeep/internal/edge/cli/client"
	"github.com/lorekeep/lorekeep/model"
)

// remoteWorld is one command at work on one channel of a server's setting.
type remoteWorld struct {
	cmd     *cobra.Command
	setting *client.Setting
	channel string
	asJSON  bool
}

// atWorld gives a command the flags that choose a world, and runs work there.
func atWorld(cmd *cobra.Command, work func(w *remoteWorld, args []string) error) *cobra.Command {
	server, asJSON, setting := client.Flags(cmd), cli.JsonFlag(cmd), client.SettingFlag(cmd)
	channel := cmd.Flags().String("channel", model.LiveChannel, "the channel")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		found, err := client.FindSetting(cmd.Context(), server, *setting)
		if err != nil {
			return err
		}
		if !slices.ContainsFunc(found.Channels, func(head client.ChannelHead) bool { return head.Channel == *channel }) {
			return model.Refusef(model.CodeNotFound, "setting %q has no release on channel %q; name another with --channel", found.Key, *channel)
		}
		return work(&remoteWorld{cmd, found, *channel, *asJSON}, args)
	}
	return cmd
}

// inWorld adds the setting and the channel to some arguments.
func (w *remoteWorld) inWorld(more client.Variables) client.Variables {
	arguments := client.Variables{"setting": w.setting.Key, "channel": w.channel}
	maps.Copy(arguments, more)
	return arguments
}

func settingQuery(declarations, fields string) string {
	return `query($setting: String!, $channel: String, ` + declarations + `) { setting(key: $setting, channel: $channel) { ` + fields + ` } }`
}

// ask selects fields of the world's setting.
func ask[Fields any](w *remoteWorld, declarations, fields string, more client.Variables) (Fields, error) {
	data, err := client.Call[struct{ Setting Fields }](w.cmd.Context(), w.setting.Server, settingQuery(declarations, fields), w.inWorld(more))
	return data.Setting, err
}

// askAll selects fields of every node of one of the setting's connections.
func askAll[Node any](w *remoteWorld, connection, fields string) ([]Node, error) {
	type data struct {
		Setting struct{ List client.Page[Node] }
	}
	return client.AllPages(w.cmd.Context(), w.setting.Server,
		settingQuery(`$after: String`, `list: `+connection+`(after: $after) { nodes { `+fields+` } pageInfo { hasNextPage endCursor } }`),
		w.inWorld(nil), func(d data) client.Page[Node] { return d.Setting.List })
}

// changeWorld runs a mutation whose input names the world, and selects fields of its payload.
func changeWorld[Payload interface{ Refusal() error }](w *remoteWorld, mutation, inputType, fields string, input client.Variables) (Payload, error) {
	return client.Mutate[Payload](w.cmd.Context(), w.setting.Server,
		`mutation($input: `+inputType+`!) { payload: `+mutation+`(input: $input) { `+fields+` userErrors { code message } } }`,
		client.Variables{"input": w.inWorld(input)})
}

// conclude prints a result as JSON if that was asked for, and otherwise a sentence.
func conclude[T any](w *remoteWorld, result T, sentence string) error {
	if w.asJSON {
		return cli.PrintJSON(w.cmd.OutOrStdout(), result)
	}
	_, err := fmt.Fprintln(w.cmd.OutOrStdout(), cli.Printable(sentence))
	return err
}

// revealSecret is conclude for a result with a new secret, which alone goes to standard output.
func revealSecret[T any](w *remoteWorld, result T, sentence, secret string) error {
	if !w.asJSON {
		fmt.Fprintln(w.cmd.ErrOrStderr(), cli.Printable(sentence), "Its secret is not shown again:")
	}
	return conclude(w, result, secret)
}

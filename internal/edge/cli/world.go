package cli

import (
	"fmt"
	"maps"
	"slices"

	"github.com/spf13/cobra"

	"github.com/lorekeep/lorekeep/model"
)

// remoteWorld is one command at work on one channel of a server's setting.
type remoteWorld struct {
	cmd     *cobra.Command
	setting *remoteSetting
	channel string
	asJSON  bool
}

// atWorld gives a command the flags that choose a world, and runs work there.
func atWorld(cmd *cobra.Command, work func(w *remoteWorld, args []string) error) *cobra.Command {
	server, asJSON, setting := clientFlags(cmd), jsonFlag(cmd), remoteSettingFlag(cmd)
	channel := cmd.Flags().String("channel", model.LiveChannel, "the channel")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		found, err := findSetting(cmd.Context(), server, *setting)
		if err != nil {
			return err
		}
		if !slices.ContainsFunc(found.channels, func(head channelHead) bool { return head.Channel == *channel }) {
			return model.Refusef(model.CodeNotFound, "setting %q has no release on channel %q; name another with --channel", found.key, *channel)
		}
		return work(&remoteWorld{cmd, found, *channel, *asJSON}, args)
	}
	return cmd
}

// inWorld adds the setting and the channel to some arguments.
func (w *remoteWorld) inWorld(more variables) variables {
	arguments := variables{"setting": w.setting.key, "channel": w.channel}
	maps.Copy(arguments, more)
	return arguments
}

func settingQuery(declarations, fields string) string {
	return `query($setting: String!, $channel: String, ` + declarations + `) { setting(key: $setting, channel: $channel) { ` + fields + ` } }`
}

// ask selects fields of the world's setting.
func ask[Fields any](w *remoteWorld, declarations, fields string, more variables) (Fields, error) {
	data, err := call[struct{ Setting Fields }](w.cmd.Context(), w.setting.server, settingQuery(declarations, fields), w.inWorld(more))
	return data.Setting, err
}

// askAll selects fields of every node of one of the setting's connections.
func askAll[Node any](w *remoteWorld, connection, fields string) ([]Node, error) {
	type data struct{ Setting struct{ List page[Node] } }
	return allPages(w.cmd.Context(), w.setting.server,
		settingQuery(`$after: String`, `list: `+connection+`(after: $after) { nodes { `+fields+` } pageInfo { hasNextPage endCursor } }`),
		w.inWorld(nil), func(d data) page[Node] { return d.Setting.List })
}

// changeWorld runs a mutation whose input names the world, and selects fields of its payload.
func changeWorld[Payload interface{ refusal() error }](w *remoteWorld, mutation, inputType, fields string, input variables) (Payload, error) {
	return mutate[Payload](w.cmd.Context(), w.setting.server,
		`mutation($input: `+inputType+`!) { payload: `+mutation+`(input: $input) { `+fields+` userErrors { code message } } }`,
		variables{"input": w.inWorld(input)})
}

// conclude prints a result as JSON if that was asked for, and otherwise a sentence.
func conclude[T any](w *remoteWorld, result T, sentence string) error {
	if w.asJSON {
		return printJSON(w.cmd.OutOrStdout(), result)
	}
	_, err := fmt.Fprintln(w.cmd.OutOrStdout(), printable(sentence))
	return err
}

// revealSecret is conclude for a result with a new secret, which alone goes to standard output.
func revealSecret[T any](w *remoteWorld, result T, sentence, secret string) error {
	if !w.asJSON {
		fmt.Fprintln(w.cmd.ErrOrStderr(), printable(sentence), "Its secret is not shown again:")
	}
	return conclude(w, result, secret)
}

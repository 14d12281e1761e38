package shops

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/lorekeep/lorekeep/internal/edge/cli"
	"github.com/lorekeep/lorekeep/internal/edge/cli/client"
	"github.com/lorekeep/lorekeep/model"
)

// remoteWorld is one command at work on one channel of a server's setting.
type remoteWorld struct {
	cmd              *cobra.Command
	server           *client.Client
	setting, channel string
	asJSON           bool
}

// withWorld is inWorld for a command that also has --json.
func withWorld(cmd *cobra.Command, work func(w *remoteWorld, args []string) error) *cobra.Command {
	asJSON := cli.JSONFlag(cmd)
	return inWorld(cmd, func(w *remoteWorld, args []string) error {
		w.asJSON = *asJSON
		return work(w, args)
	})
}

// inWorld gives a command the flags that choose a world, and runs work there.
func inWorld(cmd *cobra.Command, work func(w *remoteWorld, args []string) error) *cobra.Command {
	server, setting := client.Flags(cmd), client.SettingFlag(cmd)
	channel := cmd.Flags().String("channel", model.LiveChannel, "the channel")
	find := func(ctx context.Context) (*remoteWorld, error) {
		found, err := client.FindSetting(ctx, server, *setting)
		if err != nil {
			return nil, err
		}
		if !found.HasChannel(*channel) {
			return nil, model.Refusef(model.CodeNotFound, "setting %q has no release on channel %q; name another with --channel",
				found.Key, *channel)
		}
		return &remoteWorld{cmd: cmd, server: server, setting: found.Key, channel: *channel}, nil
	}
	addCompletion(cmd, find)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		w, err := find(cmd.Context())
		if err != nil {
			return err
		}
		return work(w, args)
	}
	return cmd
}

// printResult prints a result as JSON if that was asked for, and otherwise a sentence.
func printResult[T any](w *remoteWorld, result T, sentence string) error {
	if w.asJSON {
		return cli.PrintJSON(w.cmd.OutOrStdout(), result)
	}
	_, err := fmt.Fprintln(w.cmd.OutOrStdout(), cli.Printable(sentence))
	return err
}

// revealSecret is printResult for a result with a new secret, which alone goes to standard output.
func revealSecret[T any](w *remoteWorld, result T, sentence, secret string) error {
	if !w.asJSON {
		fmt.Fprintln(w.cmd.ErrOrStderr(), cli.Printable(sentence), "Its secret is not shown again:")
	}
	return printResult(w, result, secret)
}

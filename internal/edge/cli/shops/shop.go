// Package shops holds the commands that operate a world: its shops, trades, webhooks and currency endpoint.
package shops

import (
	"cmp"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/mattn/go-isatty"
	"github.com/spf13/cobra"

	"github.com/lorekeep/lorekeep/internal/edge/cli"
	"github.com/lorekeep/lorekeep/internal/edge/cli/client/generated"
	"github.com/lorekeep/lorekeep/internal/rules/economy/richtext"
	"github.com/lorekeep/lorekeep/internal/rules/language/locale"
	"github.com/lorekeep/lorekeep/model"
)

// Command returns `lorekeep shop`.
func Command() *cobra.Command {
	return cli.Group("shop", "Run the shops, and import them from TypeWriter",
		shopListCommand(), shopInfoCommand(), shopStockCommand(), shopResetCommand(), shopHistoryCommand(),
		shopOpenCommand(),
		shopMenuCommand("refresh", "Redraw the menu that a player has open", "admin.refreshed", generated.MenuRefresh),
		shopMenuCommand("close", "Close the menu that a player has open", "admin.closed", generated.MenuClose),
		shopHelpCommand("help", "Say how to open a shop, in the setting's own words", "help"),
		shopHelpCommand("admin", "List the operator's commands, in the setting's own words", "admin.help"),
		shopImportCommand(),
	)
}

// shopSession is one run of a shop command in one world. It words its replies with that world's snippets.
type shopSession struct {
	*remoteWorld
	locale   *model.Locale
	snippets map[string]string
}

// tokens are the values of a reply. Each is shown as it is written.
type tokens map[string]string

// withShopSession gives a command the flags that all shop commands share, and runs work with them.
func withShopSession(cmd *cobra.Command, work func(session *shopSession, args []string) error) *cobra.Command {
	language := cmd.Flags().String("locale", "", "the language of the reply (default: the setting's source language)")
	return withWorld(cmd, func(w *remoteWorld, args []string) error {
		session := &shopSession{remoteWorld: w}
		if *language != "" {
			parsed, err := locale.Parse(*language)
			if err != nil {
				return cli.Usagef("--locale: %v", err)
			}
			session.locale = &parsed
		}
		if err := session.loadSnippets(); err != nil {
			return err
		}
		return work(session, args)
	})
}

func (session *shopSession) loadSnippets() error {
	data, err := generated.Snippets(session.cmd.Context(), session.server, session.setting, session.channel, session.locale)
	session.snippets = map[string]string{}
	for _, snippet := range data.Setting.Revision.Snippets {
		session.snippets[snippet.Key] = snippet.Template
	}
	return err
}

func (session *shopSession) text(snippet string, values tokens) richtext.Text {
	literal := richtext.Values{}
	for token, value := range values {
		// A value cannot start a line of its own.
		literal[token] = richtext.Literal(strings.ReplaceAll(value, "\n", " "))
	}
	return richtext.Fill(session.snippets[snippet], literal)
}

func printText(out io.Writer, text richtext.Text) {
	file, isFile := out.(*os.File)
	fmt.Fprintln(out, text.Terminal(isFile && isatty.IsTerminal(file.Fd()) && os.Getenv("NO_COLOR") == ""))
}

func (session *shopSession) say(snippet string, values tokens) {
	printText(session.cmd.OutOrStdout(), session.text(snippet, values))
}

// refuse fails the command with a snippet.
func (session *shopSession) refuse(snippet string, values tokens) error {
	printText(session.cmd.ErrOrStderr(), session.text(snippet, values))
	return cli.ErrReported
}

// reply prints a result as JSON if that was asked for, and otherwise as one snippet.
func reply[T any](session *shopSession, result T, snippet string, values tokens) error {
	if session.asJSON {
		return cli.PrintJSON(session.cmd.OutOrStdout(), result)
	}
	session.say(snippet, values)
	return nil
}

func playerName(p generated.Player) string { return cmp.Or(orZero(p.DisplayName), p.Key) }

func orZero[T any](value *T) T { return *cmp.Or(value, new(T)) }

func shopHelpCommand(name, short, snippet string) *cobra.Command {
	return withShopSession(&cobra.Command{Use: name, Short: short, Args: cobra.NoArgs}, func(session *shopSession, _ []string) error {
		return reply(session, map[string]string{"text": session.text(snippet, nil).Plain()}, snippet, nil)
	})
}

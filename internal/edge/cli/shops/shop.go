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
	"github.com/lorekeep/lorekeep/internal/edge/cli/client"
	"github.com/lorekeep/lorekeep/internal/rules/economy/richtext"
	"github.com/lorekeep/lorekeep/internal/rules/language/locale"
	"github.com/lorekeep/lorekeep/model"
)

func ShopCommand() *cobra.Command {
	return cli.Group("shop", "Run the shops, and import them from TypeWriter",
		shopListCommand(), shopInfoCommand(), shopStockCommand(), shopResetCommand(), shopHistoryCommand(),
		shopOpenCommand(),
		shopSessionCommand("refresh", "Redraw the menu that a player has open", "menuRefresh", "admin.refreshed"),
		shopSessionCommand("close", "Close the menu that a player has open", "menuClose", "admin.closed"),
		shopHelpCommand("help", "Say how to open a shop, in the setting's own words", "help"),
		shopHelpCommand("admin", "List the operator's commands, in the setting's own words", "admin.help"),
		shopImportCommand(),
	)
}

// desk is one shop command at work in one world. Its replies are that world's snippets.
type desk struct {
	*remoteWorld
	locale   *model.Locale
	snippets map[string]string
}

// tokens are the values of a reply. Each is shown as it is written.
type tokens map[string]string

// atDesk gives a command the flags that all shop commands share, and runs work with them.
func atDesk(cmd *cobra.Command, work func(d *desk, args []string) error) *cobra.Command {
	language := cmd.Flags().String("locale", "", "the language of the reply (default: the setting's source language)")
	return atWorld(cmd, func(w *remoteWorld, args []string) error {
		d := &desk{remoteWorld: w}
		if *language != "" {
			parsed, err := locale.Parse(*language)
			if err != nil {
				return cli.Usagef("--locale: %v", err)
			}
			d.locale = &parsed
		}
		if err := d.loadSnippets(); err != nil {
			return err
		}
		return work(d, args)
	})
}

func (d *desk) loadSnippets() error {
	data, err := ask[struct {
		Revision struct {
			Snippets []struct{ Key, Template string }
		}
	}](d.remoteWorld, `$locale: Locale`, `revision { snippets(locale: $locale) { key template } }`, client.Variables{"locale": d.locale})
	d.snippets = map[string]string{}
	for _, snippet := range data.Revision.Snippets {
		d.snippets[snippet.Key] = snippet.Template
	}
	return err
}

func (d *desk) text(snippet string, values tokens) richtext.Text {
	literal := richtext.Values{}
	for token, value := range values {
		// A value cannot start a line of its own.
		literal[token] = richtext.Literal(strings.ReplaceAll(value, "\n", " "))
	}
	return richtext.Fill(d.snippets[snippet], literal)
}

func printText(out io.Writer, text richtext.Text) {
	file, isFile := out.(*os.File)
	fmt.Fprintln(out, text.Terminal(isFile && isatty.IsTerminal(file.Fd()) && os.Getenv("NO_COLOR") == ""))
}

func (d *desk) say(snippet string, values tokens) {
	printText(d.cmd.OutOrStdout(), d.text(snippet, values))
}

// refuse fails the command with a snippet.
func (d *desk) refuse(snippet string, values tokens) error {
	printText(d.cmd.ErrOrStderr(), d.text(snippet, values))
	return cli.ErrReported
}

// reply prints a result as JSON if that was asked for, and otherwise as one snippet.
func reply[T any](d *desk, result T, snippet string, values tokens) error {
	if d.asJSON {
		return cli.PrintJSON(d.cmd.OutOrStdout(), result)
	}
	d.say(snippet, values)
	return nil
}

type remotePlayer struct {
	Key         string  `json:"key"`
	DisplayName *string `json:"displayName"`
}

func (p remotePlayer) name() string { return cmp.Or(orEmpty(p.DisplayName), p.Key) }

func orEmpty(text *string) string {
	if text == nil {
		return ""
	}
	return *text
}

func shopHelpCommand(name, short, snippet string) *cobra.Command {
	return atDesk(&cobra.Command{Use: name, Short: short, Args: cobra.NoArgs}, func(d *desk, _ []string) error {
		return reply(d, map[string]string{"text": d.text(snippet, nil).Plain()}, snippet, nil)
	})
}

package shops

import (
	"github.com/spf13/cobra"

	"github.com/lorekeep/lorekeep/internal/edge/cli/client"
	"github.com/lorekeep/lorekeep/internal/service/economy/menus"
	"github.com/lorekeep/lorekeep/model"
)

type menuCommandResult struct {
	Shop   string       `json:"shop,omitempty"`
	Player remotePlayer `json:"player"`
}

func shopOpenCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "open SHOP PLAYER", Short: "Open a shop's menu for a player", Args: cobra.ExactArgs(2)}
	view := cmd.Flags().String("view", "", "the tab to start on")
	return atDesk(cmd, func(d *desk, args []string) error {
		type payload struct {
			Menu struct{ Shop struct{ Player remotePlayer } }
			client.UserErrors
		}
		opened, err := changeWorld[payload](d.remoteWorld, "menuOpen", "MenuOpenInput", `menu { shop { player { key displayName } } }`,
			client.Variables{"shop": args[0], "player": args[1], "view": *view})
		if refusedWith(err, model.CodeNotFound) {
			return d.refuse("admin.unknown_shop", tokens{"shop": args[0]})
		} else if err != nil {
			return err
		}
		player := opened.Menu.Shop.Player
		return reply(d, menuCommandResult{args[0], player}, "admin.opened", tokens{"shop": args[0], "player": player.name()})
	})
}

func shopSessionCommand(name, short, mutation, snippet string) *cobra.Command {
	return atDesk(&cobra.Command{Use: name + " PLAYER", Short: short, Args: cobra.ExactArgs(1)}, func(d *desk, args []string) error {
		type payload struct {
			Player remotePlayer
			client.UserErrors
		}
		done, err := changeWorld[payload](d.remoteWorld, mutation, "MenuPlayerInput", `player { key displayName }`, client.Variables{"player": args[0]})
		values := tokens{"player": done.Player.name()}
		if refusedWith(err, menus.CodeNotOpen) {
			return d.refuse("admin.no_session", values)
		} else if err != nil {
			return err
		}
		return reply(d, menuCommandResult{Player: done.Player}, snippet, values)
	})
}

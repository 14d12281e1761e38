package shops

import (
	"context"

	"github.com/Khan/genqlient/graphql"
	"github.com/spf13/cobra"

	"github.com/lorekeep/lorekeep/internal/edge/cli/client"
	"github.com/lorekeep/lorekeep/internal/edge/cli/client/generated"
	"github.com/lorekeep/lorekeep/internal/service/economy/menus"
	"github.com/lorekeep/lorekeep/model"
)

type menuCommandResult struct {
	Shop   string           `json:"shop,omitempty"`
	Player generated.Player `json:"player"`
}

func shopOpenCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "open SHOP PLAYER", Short: "Open a shop's menu for a player", Args: cobra.ExactArgs(2)}
	view := cmd.Flags().String("view", "", "the tab to start on")
	return withShopSession(cmd, func(session *shopSession, args []string) error {
		opened, err := client.Payload(generated.MenuOpen(cmd.Context(), session.server,
			session.setting, session.channel, args[0], args[1], *view))
		if client.RefusedWith(err, model.CodeNotFound) {
			return session.refuse("admin.unknown_shop", tokens{"shop": args[0]})
		} else if err != nil {
			return err
		}
		player := opened.Menu.Shop.Player
		return reply(session, menuCommandResult{args[0], player}, "admin.opened", tokens{"shop": args[0], "player": playerName(player)})
	})
}

// shopMenuCommand makes a command that runs a mutation on the menu that a player has open.
func shopMenuCommand[Response interface {
	GetPayload() generated.MenuPlayerPayload
}](name, short, snippet string,
	mutate func(ctx context.Context, server graphql.Client, setting, channel, player string) (Response, error),
) *cobra.Command {
	cmd := &cobra.Command{Use: name + " PLAYER", Short: short, Args: cobra.ExactArgs(1)}
	return withShopSession(cmd, func(session *shopSession, args []string) error {
		done, err := client.Payload(mutate(session.cmd.Context(), session.server, session.setting, session.channel, args[0]))
		values := tokens{"player": playerName(done.Player)}
		if client.RefusedWith(err, menus.CodeNotOpen) {
			return session.refuse("admin.no_session", values)
		} else if err != nil {
			return err
		}
		return reply(session, menuCommandResult{Player: done.Player}, snippet, values)
	})
}

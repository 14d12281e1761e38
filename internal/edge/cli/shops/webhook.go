package shops

import (
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/lorekeep/lorekeep/graph/bind"
	"github.com/lorekeep/lorekeep/internal/edge/cli"
	"github.com/lorekeep/lorekeep/internal/edge/cli/client"
	"github.com/lorekeep/lorekeep/internal/edge/cli/client/generated"
	"github.com/lorekeep/lorekeep/internal/service/platform/outbound"
	"github.com/lorekeep/lorekeep/model"
)

var (
	webhookFormats = []model.WebhookFormat{model.WebhookFormatJSON, model.WebhookFormatDiscord}
	webhookEvents  = []model.WebhookEventType{
		model.WebhookEventTypeTradeSettled, model.WebhookEventTypeTradeReversed, model.WebhookEventTypeReleaseCreated,
		model.WebhookEventTypeTransactionApplied, model.WebhookEventTypeTransactionReversed,
	}
)

func webhookState(h generated.Webhook) string {
	switch {
	case !h.Enabled:
		return "disabled"
	case h.PausedUntil != nil:
		return "paused until " + h.PausedUntil.Format(time.RFC3339)
	}
	return "enabled"
}

// WebhookCommand returns `lorekeep webhook`.
func WebhookCommand() *cobra.Command {
	return cli.Group("webhook", "Manage the endpoints that are told of trades and releases",
		webhookCreateCommand(), webhookListCommand(), webhookTestCommand(), webhookReplayCommand(),
		webhookSwitchCommand("enable", "Send to a webhook again", true),
		webhookSwitchCommand("disable", "Stop sending to a webhook, and keeping new events for it", false),
		webhookDeleteCommand())
}

func webhookCreateCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use: "create KEY URL", Short: "Make a webhook, and print its secret once", Args: cobra.ExactArgs(2),
		Example: "  lorekeep webhook create harbour-news https://game.example/lorekeep --all-shops",
	}
	format := cmd.Flags().String("format", "json", "what it is sent: one of "+cli.EnumChoices(webhookFormats))
	events := cmd.Flags().StringSlice("event", nil, "only this event, one of "+cli.EnumChoices(webhookEvents)+"; may be repeated")
	allShops := cmd.Flags().Bool("all-shops", false, "also announce the trades of shops that do not name it")
	language := cmd.Flags().String("locale", "", "the language of Discord messages (default: the setting's source language)")
	return withWorld(cmd, func(w *remoteWorld, args []string) (err error) {
		input := generated.WebhookCreateInput{
			Setting: w.setting, Channel: &w.channel, Key: args[0], Url: args[1], AllShops: *allShops, Locale: bind.OrNull(model.Locale(*language)),
		}
		input.Format, err = cli.EnumValue("format", *format, webhookFormats)
		if err != nil {
			return err
		}
		input.Events, err = wantedEvents(*events)
		if err != nil {
			return err
		}
		created, err := client.Payload(generated.WebhookCreate(cmd.Context(), w.server, input))
		if err != nil {
			return err
		}
		return revealSecret(w, struct {
			*generated.Webhook
			Secret string `json:"secret,omitempty"`
		}{created.Webhook, orZero(created.Secret)}, "Created webhook "+args[0]+".", orZero(created.Secret))
	})
}

func wantedEvents(names []string) (events []model.WebhookEventType, err error) {
	if len(names) == 0 {
		return webhookEvents, nil
	}
	events = make([]model.WebhookEventType, len(names))
	for i, name := range names {
		// An event's type in a payload, such as trade.settled, names it too.
		events[i], err = cli.EnumValue("event", strings.ReplaceAll(name, ".", "_"), webhookEvents)
		if err != nil {
			return nil, err
		}
	}
	return events, nil
}

func webhookListCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "list", Short: "List the webhooks, with their waiting and failed deliveries", Args: cobra.NoArgs}
	return withWorld(cmd, func(w *remoteWorld, _ []string) error {
		hooks, err := client.AllNodes(func(after *string) (client.Page[generated.Webhook], error) {
			data, err := generated.Webhooks(cmd.Context(), w.server, w.setting, w.channel, after)
			return &data.Setting.Webhooks, err
		})
		switch {
		case err != nil:
			return err
		case w.asJSON || len(hooks) == 0:
			return printResult(w, hooks, "This channel has no webhook.")
		}
		var rows [][]string
		for _, h := range hooks {
			// Only the host is shown, because a Discord webhook's URL is a secret.
			rows = append(rows, []string{
				h.Key, outbound.Host(h.Url), string(h.Format), strconv.Itoa(h.Waiting.TotalCount), strconv.Itoa(h.Failed.TotalCount), webhookState(h),
			})
		}
		return cli.PrintTable(cmd.OutOrStdout(), []string{"KEY", "HOST", "FORMAT", "WAITING", "FAILED", "STATE"}, rows)
	})
}

func webhookTestCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "test KEY", Short: "Queue an event to try a webhook with", Args: cobra.ExactArgs(1)}
	return withWorld(cmd, func(w *remoteWorld, args []string) error {
		queued, err := client.Payload(generated.WebhookTest(cmd.Context(), w.server, w.setting, w.channel, args[0]))
		if err != nil {
			return err
		}
		return printResult(w, queued.Delivery, fmt.Sprintf("Queued event %s for webhook %s.", queued.Delivery.EventId, args[0]))
	})
}

func webhookReplayCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "replay KEY", Short: "Send a webhook's failed deliveries again", Args: cobra.ExactArgs(1)}
	since := cmd.Flags().String("since", "", "only the events from this time on, such as 2030-01-31T18:00:00Z")
	return withWorld(cmd, func(w *remoteWorld, args []string) error {
		from, err := parseTimeFlag("since", *since)
		if err != nil {
			return err
		}
		replayed, err := client.Payload(generated.WebhookFailuresReplay(cmd.Context(), w.server, w.setting, w.channel, args[0], from))
		if err != nil {
			return err
		}
		return printResult(w, map[string]int{"replayedCount": replayed.ReplayedCount},
			fmt.Sprintf("Deliveries queued again for webhook %s: %d.", args[0], replayed.ReplayedCount))
	})
}

func webhookSwitchCommand(name, short string, enabled bool) *cobra.Command {
	return withWorld(&cobra.Command{Use: name + " KEY", Short: short, Args: cobra.ExactArgs(1)}, func(w *remoteWorld, args []string) error {
		updated, err := client.Payload(generated.WebhookSwitch(w.cmd.Context(), w.server, w.setting, w.channel, args[0], enabled))
		if err != nil {
			return err
		}
		return printResult(w, updated.Webhook, fmt.Sprintf("Webhook %s is %s.", args[0], webhookState(*updated.Webhook)))
	})
}

func webhookDeleteCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use: "delete KEY", Short: "Remove a webhook, with its log and whatever it has not been sent", Args: cobra.ExactArgs(1),
	}
	return withWorld(cmd, func(w *remoteWorld, args []string) error {
		if _, err := client.Payload(generated.WebhookDelete(cmd.Context(), w.server, w.setting, w.channel, args[0])); err != nil {
			return err
		}
		return printResult(w, map[string]bool{"deleted": true}, "Deleted webhook "+args[0]+".")
	})
}

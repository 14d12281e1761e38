package shops

import (
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/lorekeep/lorekeep/internal/edge/cli"
	"github.com/lorekeep/lorekeep/internal/edge/cli/client"
	"github.com/lorekeep/lorekeep/internal/service/platform/outbound"
	"github.com/lorekeep/lorekeep/model"
)

const webhookFields = `key url format events allShops locale enabled pausedUntil
	waiting: deliveries(status: PENDING, first: 1) { totalCount }
	failed: deliveries(status: FAILED, first: 1) { totalCount }`

var (
	webhookFormats = []model.WebhookFormat{model.WebhookFormatJSON, model.WebhookFormatDiscord}
	webhookEvents  = []model.WebhookEventType{model.WebhookEventTypeTradeSettled, model.WebhookEventTypeTradeReversed, model.WebhookEventTypeReleaseCreated}
)

type remoteWebhook struct {
	Key         string      `json:"key"`
	URL         string      `json:"url"`
	Format      string      `json:"format"`
	Events      []string    `json:"events"`
	AllShops    bool        `json:"allShops"`
	Locale      *string     `json:"locale"`
	Enabled     bool        `json:"enabled"`
	PausedUntil *time.Time  `json:"pausedUntil"`
	Waiting     remoteCount `json:"waiting"`
	Failed      remoteCount `json:"failed"`
	Secret      string      `json:"secret,omitempty"`
}

type remoteCount struct {
	TotalCount int `json:"totalCount"`
}

func (h remoteWebhook) state() string {
	switch {
	case !h.Enabled:
		return "disabled"
	case h.PausedUntil != nil:
		return "paused until " + h.PausedUntil.Format(time.RFC3339)
	}
	return "enabled"
}

type webhookPayload struct {
	Webhook remoteWebhook
	Secret  string
	client.UserErrors
}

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
	return atWorld(cmd, func(w *remoteWorld, args []string) (err error) {
		input := client.Variables{"key": args[0], "url": args[1], "allShops": *allShops}
		if input["format"], err = cli.EnumValue("format", *format, webhookFormats); err != nil {
			return err
		}
		if input["events"], err = wantedEvents(*events); err != nil {
			return err
		}
		if *language != "" {
			input["locale"] = *language
		}
		created, err := changeWorld[webhookPayload](w, "webhookCreate", "WebhookCreateInput", `webhook { `+webhookFields+` } secret`, input)
		if err != nil {
			return err
		}
		created.Webhook.Secret = created.Secret
		return revealSecret(w, created.Webhook, "Created webhook "+args[0]+".", created.Secret)
	})
}

func wantedEvents(names []string) (events []model.WebhookEventType, err error) {
	if len(names) == 0 {
		return webhookEvents, nil
	}
	events = make([]model.WebhookEventType, len(names))
	for i, name := range names {
		// An event's type in a payload, such as trade.settled, names it too.
		if events[i], err = cli.EnumValue("event", strings.ReplaceAll(name, ".", "_"), webhookEvents); err != nil {
			return nil, err
		}
	}
	return events, nil
}

func webhookListCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "list", Short: "List the webhooks, with their waiting and failed deliveries", Args: cobra.NoArgs}
	return atWorld(cmd, func(w *remoteWorld, _ []string) error {
		hooks, err := askAll[remoteWebhook](w, "webhooks", webhookFields)
		switch {
		case err != nil:
			return err
		case w.asJSON || len(hooks) == 0:
			return conclude(w, hooks, "This channel has no webhook.")
		}
		var rows [][]string
		for _, h := range hooks {
			// Only the host, since a URL of Discord's is a credential.
			rows = append(rows, []string{h.Key, outbound.Host(h.URL), h.Format, strconv.Itoa(h.Waiting.TotalCount), strconv.Itoa(h.Failed.TotalCount), h.state()})
		}
		return cli.PrintTable(cmd.OutOrStdout(), []string{"KEY", "HOST", "FORMAT", "WAITING", "FAILED", "STATE"}, rows)
	})
}

func webhookTestCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "test KEY", Short: "Queue an event to try a webhook with", Args: cobra.ExactArgs(1)}
	return atWorld(cmd, func(w *remoteWorld, args []string) error {
		type payload struct {
			Delivery struct {
				ID      string `json:"id"`
				EventID string `json:"eventId"`
			}
			client.UserErrors
		}
		queued, err := changeWorld[payload](w, "webhookTest", "WebhookInput", `delivery { id eventId }`, client.Variables{"key": args[0]})
		if err != nil {
			return err
		}
		return conclude(w, queued.Delivery, fmt.Sprintf("Queued event %s for webhook %s.", queued.Delivery.EventID, args[0]))
	})
}

func webhookReplayCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "replay KEY", Short: "Send a webhook's failed deliveries again", Args: cobra.ExactArgs(1)}
	since := cmd.Flags().String("since", "", "only the events from this time on, such as 2030-01-31T18:00:00Z")
	return atWorld(cmd, func(w *remoteWorld, args []string) error {
		type payload struct {
			ReplayedCount int `json:"replayedCount"`
			client.UserErrors
		}
		if err := checkTimeFlag("since", *since); err != nil {
			return err
		}
		input := client.Variables{"key": args[0]}
		if *since != "" {
			input["since"] = *since
		}
		replayed, err := changeWorld[payload](w, "webhookFailuresReplay", "WebhookFailuresReplayInput", `replayedCount`, input)
		if err != nil {
			return err
		}
		return conclude(w, replayed, fmt.Sprintf("Deliveries queued again for webhook %s: %d.", args[0], replayed.ReplayedCount))
	})
}

func webhookSwitchCommand(name, short string, enabled bool) *cobra.Command {
	return atWorld(&cobra.Command{Use: name + " KEY", Short: short, Args: cobra.ExactArgs(1)}, func(w *remoteWorld, args []string) error {
		updated, err := changeWorld[webhookPayload](w, "webhookUpdate", "WebhookUpdateInput", `webhook { `+webhookFields+` }`,
			client.Variables{"key": args[0], "enabled": enabled})
		if err != nil {
			return err
		}
		return conclude(w, updated.Webhook, fmt.Sprintf("Webhook %s is %s.", args[0], updated.Webhook.state()))
	})
}

func webhookDeleteCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "delete KEY", Short: "Remove a webhook, with its log and whatever it has not been sent", Args: cobra.ExactArgs(1)}
	return atWorld(cmd, func(w *remoteWorld, args []string) error {
		if _, err := changeWorld[client.UserErrors](w, "webhookDelete", "WebhookInput", "", client.Variables{"key": args[0]}); err != nil {
			return err
		}
		return conclude(w, map[string]bool{"deleted": true}, "Deleted webhook "+args[0]+".")
	})
}

package content

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/lorekeep/lorekeep/internal/edge/cli"
	"github.com/lorekeep/lorekeep/internal/edge/cli/client"
	"github.com/lorekeep/lorekeep/model"
)

// releaseHistory is what `releases --json` prints.
type releaseHistory struct {
	Releases  []release          `json:"releases"`
	Scheduled []scheduledRelease `json:"scheduled"`
}

func ReleasesCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "releases", Short: "List each channel's releases, and those that are pending or held", Args: cobra.NoArgs}
	server, key, asJSON := client.Flags(cmd), client.SettingFlag(cmd), cli.JsonFlag(cmd)
	only := cmd.Flags().String("channel", "", "only this channel")
	limit := cmd.Flags().Uint("limit", 20, "the most releases of a channel to list; 0 for all")
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		setting, err := client.FindSetting(cmd.Context(), server, *key)
		if err != nil {
			return err
		}
		history := releaseHistory{Releases: []release{}}
		history.Scheduled, err = openPlans(cmd.Context(), setting, *only)
		for _, head := range setting.Channels {
			if err == nil && (*only == "" || *only == head.Channel) {
				err = history.add(cmd.Context(), server, head, int(*limit))
			}
		}
		switch {
		case err != nil:
			return err
		case len(history.Releases)+len(history.Scheduled) == 0:
			return model.Refusef(model.CodeNotFound, "%s has no release on channel %q", setting.Key, *only)
		case *asJSON:
			return cli.PrintJSON(cmd.OutOrStdout(), history)
		}
		return history.print(cmd.OutOrStdout())
	}
	return cmd
}

func settingListQuery(list, fields string) string {
	return `query($setting: String!, $channel: String, $after: String) { setting(key: $setting, channel: $channel) { list: ` +
		list + ` { nodes { ` + fields + ` } pageInfo { hasNextPage endCursor } } } }`
}

// settingList is an answer to settingListQuery.
type settingList[Node any] struct {
	Setting struct{ List client.Page[Node] }
}

func (h *releaseHistory) add(ctx context.Context, server *client.Client, head client.ChannelHead, limit int) error {
	fetched := 0
	releases, err := client.AllPages(ctx, server, settingListQuery("releases(after: $after)", releaseFields), client.Variables{"setting": head.Key, "channel": head.Channel},
		func(data settingList[release]) client.Page[release] {
			current := data.Setting.List
			if fetched += len(current.Nodes); limit > 0 && fetched >= limit {
				current.Nodes, current.PageInfo.HasNextPage = current.Nodes[:len(current.Nodes)-(fetched-limit)], false
			}
			return current
		})
	h.Releases = append(h.Releases, releases...)
	return err
}

// openPlans returns the pending and held releases of one channel, or of all, in the order in which they are due.
func openPlans(ctx context.Context, setting *client.Setting, channel string) ([]scheduledRelease, error) {
	query := settingListQuery("scheduledReleases(states: [PENDING, HELD], allChannels: true, after: $after)", scheduledFields)
	plans, err := client.AllPages(ctx, setting.Server, query, setting.Arguments(), func(data settingList[scheduledRelease]) client.Page[scheduledRelease] { return data.Setting.List })
	slices.SortStableFunc(plans, func(a, b scheduledRelease) int { return a.At.Compare(b.At) })
	return slices.DeleteFunc(plans, func(plan scheduledRelease) bool { return channel != "" && plan.Channel != channel }), err
}

func (h *releaseHistory) print(out io.Writer) error {
	var rows [][]string
	for i, r := range h.Releases {
		var state []string
		if i == 0 || h.Releases[i-1].Channel != r.Channel {
			state = append(state, "current")
		}
		if r.Restores != nil {
			state = append(state, "rollback")
		}
		rows = append(rows, []string{r.Channel, shortHash(r.Revision.Hash), strings.Join(state, ", "), r.ReleasedAt.Format(time.RFC3339), r.Actor, r.Note})
	}
	if err := cli.PrintTable(out, []string{"CHANNEL", "REVISION", "STATE", "RELEASED", "BY", "NOTE"}, rows); err != nil || len(h.Scheduled) == 0 {
		return err
	}
	rows = nil
	for _, r := range h.Scheduled {
		rows = append(rows, []string{r.Channel, shortHash(r.Revision.Hash), strings.ToLower(r.State), r.At.Format(time.RFC3339), r.ID, cmp.Or(r.Reason, r.Note)})
	}
	fmt.Fprintln(out)
	return cli.PrintTable(out, []string{"CHANNEL", "REVISION", "STATE", "DUE", "ID", "NOTE"}, rows)
}

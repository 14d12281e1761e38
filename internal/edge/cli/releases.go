package cli

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/lorekeep/lorekeep/model"
)

// releaseHistory is what `releases --json` prints.
type releaseHistory struct {
	Releases  []release          `json:"releases"`
	Scheduled []scheduledRelease `json:"scheduled"`
}

func releasesCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "releases", Short: "List each channel's releases, and those that are pending or held", Args: cobra.NoArgs}
	server, key, asJSON := clientFlags(cmd), remoteSettingFlag(cmd), jsonFlag(cmd)
	only := cmd.Flags().String("channel", "", "only this channel")
	limit := cmd.Flags().Uint("limit", 20, "the most releases of a channel to list; 0 for all")
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		setting, err := findSetting(cmd.Context(), server, *key)
		if err != nil {
			return err
		}
		history := releaseHistory{Scheduled: []scheduledRelease{}}
		for _, head := range setting.channels {
			if *only == "" || *only == head.Channel {
				err = cmp.Or(err, history.add(cmd.Context(), server, head, int(*limit)))
			}
		}
		switch {
		case err != nil:
			return err
		case history.Releases == nil:
			return model.Refusef(model.CodeNotFound, "%s has no release on channel %q", setting.key, *only)
		case *asJSON:
			return printJSON(cmd.OutOrStdout(), history)
		}
		return history.print(cmd.OutOrStdout())
	}
	return cmd
}

func (h *releaseHistory) add(ctx context.Context, server *client, head channelHead, limit int) error {
	type data struct {
		Setting struct {
			Releases          page[release]
			ScheduledReleases page[scheduledRelease]
		}
	}
	query := func(list, fields string) string {
		return `query($setting: String!, $channel: String, $after: String) { setting(key: $setting, channel: $channel) { ` +
			list + ` { nodes { ` + fields + ` } pageInfo { hasNextPage endCursor } } } }`
	}
	fetched := 0
	releases, err := allPages(ctx, server, query("releases(after: $after)", releaseFields), variables{"setting": head.Key, "channel": head.Channel},
		func(d data) page[release] {
			current := d.Setting.Releases
			if fetched += len(current.Nodes); limit > 0 && fetched >= limit {
				current.Nodes, current.PageInfo.HasNextPage = current.Nodes[:len(current.Nodes)-(fetched-limit)], false
			}
			return current
		})
	if err != nil {
		return err
	}
	scheduled, err := allPages(ctx, server, query("scheduledReleases(states: [PENDING, HELD], after: $after)", scheduledFields),
		variables{"setting": head.Key, "channel": head.Channel}, func(d data) page[scheduledRelease] { return d.Setting.ScheduledReleases })
	slices.SortStableFunc(scheduled, func(a, b scheduledRelease) int { return a.At.Compare(b.At) })
	h.Releases, h.Scheduled = append(h.Releases, releases...), append(h.Scheduled, scheduled...)
	return err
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
	if err := printTable(out, []string{"CHANNEL", "REVISION", "STATE", "RELEASED", "BY", "NOTE"}, rows); err != nil || len(h.Scheduled) == 0 {
		return err
	}
	rows = nil
	for _, r := range h.Scheduled {
		rows = append(rows, []string{r.Channel, shortHash(r.Revision.Hash), strings.ToLower(r.State), r.At.Format(time.RFC3339), r.ID, cmp.Or(r.Reason, r.Note)})
	}
	fmt.Fprintln(out)
	return printTable(out, []string{"CHANNEL", "REVISION", "STATE", "DUE", "ID", "NOTE"}, rows)
}

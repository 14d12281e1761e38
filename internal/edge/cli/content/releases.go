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
	"github.com/lorekeep/lorekeep/internal/edge/cli/client/generated"
	"github.com/lorekeep/lorekeep/model"
)

const releasePageSize = 50

// releaseHistory is what `releases --json` prints.
type releaseHistory struct {
	Releases  []generated.Release          `json:"releases"`
	Scheduled []generated.ScheduledRelease `json:"scheduled"`
}

// ReleasesCommand returns `lorekeep releases`.
func ReleasesCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "releases", Short: "List each channel's releases, and those that are pending or held", Args: cobra.NoArgs}
	server, key, asJSON := client.Flags(cmd), client.SettingFlag(cmd), cli.JSONFlag(cmd)
	only := cmd.Flags().String("channel", "", "only this channel")
	limit := cmd.Flags().Uint("limit", 20, "the most releases of a channel to list; 0 for all")
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		setting, err := client.FindSetting(cmd.Context(), server, *key)
		if err != nil {
			return err
		}
		history := releaseHistory{Releases: []generated.Release{}}
		history.Scheduled, err = openScheduledReleases(cmd.Context(), setting, *only)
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

// add appends a channel's latest releases.
func (h *releaseHistory) add(ctx context.Context, server *client.Client, head generated.ChannelHead, limit int) error {
	releases, err := client.FirstNodes(limit, releasePageSize, func(first int, after *string) (client.Page[generated.Release], error) {
		data, err := generated.Releases(ctx, server, head.Key, head.Channel, first, after)
		return &data.Setting.Releases, err
	})
	h.Releases = append(h.Releases, releases...)
	return err
}

// openScheduledReleases returns the pending and held releases of one channel, or of all, in the order in which they are due.
func openScheduledReleases(ctx context.Context, setting *client.Setting, channel string) ([]generated.ScheduledRelease, error) {
	plans, err := client.AllNodes(func(after *string) (client.Page[generated.ScheduledRelease], error) {
		data, err := generated.OpenScheduledReleases(ctx, setting.Server, setting.Key, setting.Channels[0].Channel, after)
		return &data.Setting.ScheduledReleases, err
	})
	slices.SortStableFunc(plans, func(a, b generated.ScheduledRelease) int { return a.At.Compare(b.At) })
	return slices.DeleteFunc(plans, func(plan generated.ScheduledRelease) bool { return channel != "" && plan.Channel != channel }), err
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
		rows = append(rows, []string{
			r.Channel, shortHash(r.Revision.Hash), strings.Join(state, ", "), r.ReleasedAt.Format(time.RFC3339), r.Actor, r.Id, r.Note,
		})
	}
	err := cli.PrintTable(out, []string{"CHANNEL", "REVISION", "STATE", "RELEASED", "BY", "ID", "NOTE"}, rows)
	if err != nil || len(h.Scheduled) == 0 {
		return err
	}
	rows = nil
	for _, r := range h.Scheduled {
		rows = append(rows, []string{
			r.Channel, shortHash(r.Revision.Hash), strings.ToLower(string(r.State)), r.At.Format(time.RFC3339), r.Id, cmp.Or(r.Reason, r.Note),
		})
	}
	fmt.Fprintln(out)
	return cli.PrintTable(out, []string{"CHANNEL", "REVISION", "STATE", "DUE", "ID", "NOTE"}, rows)
}

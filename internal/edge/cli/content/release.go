package content

import (
	"context"
	"fmt"
	"time"

	"github.com/spf13/cobra"

	"github.com/lorekeep/lorekeep/internal/edge/cli"
	"github.com/lorekeep/lorekeep/internal/edge/cli/client"
)

const (
	releaseFields   = `id setting: settingKey channel revision { hash } releasedAt actor note restores { id }`
	scheduledFields = `id setting: settingKey channel revision { hash } at state reason actor note`
)

type release struct {
	ID         string              `json:"id"`
	Setting    string              `json:"setting"`
	Channel    string              `json:"channel"`
	Revision   client.RevisionHash `json:"revision"`
	ReleasedAt time.Time           `json:"releasedAt"`
	Actor      string              `json:"actor"`
	Note       string              `json:"note"`
	Restores   *struct {
		ID string `json:"id"`
	} `json:"restores"`
}

type scheduledRelease struct {
	ID       string              `json:"id"`
	Setting  string              `json:"setting"`
	Channel  string              `json:"channel"`
	Revision client.RevisionHash `json:"revision"`
	At       time.Time           `json:"at"`
	State    string              `json:"state"`
	Reason   string              `json:"reason"`
	Actor    string              `json:"actor"`
	Note     string              `json:"note"`
}

// mover is a command that moves a channel, now or later.
type mover struct {
	cmd     *cobra.Command
	server  *client.Client
	move    *moveFlags
	setting *string
	asJSON  *bool
}

func newMover(cmd *cobra.Command) mover {
	return mover{cmd, client.Flags(cmd), newMoveFlags(cmd), client.SettingFlag(cmd), cli.JsonFlag(cmd)}
}

// input names the revision too, if args has one.
func (m mover) input(ctx context.Context, args []string) (client.Variables, error) {
	setting, err := client.FindSetting(ctx, m.server, *m.setting)
	if err != nil {
		return nil, err
	}
	input, err := m.move.input(ctx, m.server, setting.Key)
	if err == nil && len(args) > 0 {
		input["revision"], err = setting.HashOf(ctx, args[0])
	}
	return input, err
}

// now runs a mutation that gives a ReleasePayload.
func (m mover) now(field, inputType string, input client.Variables) error {
	type payload struct {
		Release release `json:"release"`
		Changed bool    `json:"changed"`
		client.UserErrors
	}
	moved, err := client.Mutate[payload](m.cmd.Context(), m.server, fmt.Sprintf(
		`mutation($input: %s!) { payload: %s(input: $input) { release { %s } changed userErrors { code message } } }`, inputType, field, releaseFields,
	), client.Variables{"input": input})
	if err != nil {
		return err
	}
	if *m.asJSON {
		return cli.PrintJSON(m.cmd.OutOrStdout(), moved)
	}
	state := "already"
	if moved.Changed {
		state = "now"
	}
	fmt.Fprintf(m.cmd.OutOrStdout(), "%s on %s is %s at %s\n", moved.Release.Setting, moved.Release.Channel, state, moved.Release.Revision.Hash)
	return nil
}

// later runs a mutation that gives a ScheduledReleasePayload.
func (m mover) later(field, inputType string, input client.Variables, done string) error {
	type payload struct {
		ScheduledRelease scheduledRelease `json:"scheduledRelease"`
		client.UserErrors
	}
	planned, err := client.Mutate[payload](m.cmd.Context(), m.server, fmt.Sprintf(
		`mutation($input: %s!) { payload: %s(input: $input) { scheduledRelease { %s } userErrors { code message } } }`, inputType, field, scheduledFields,
	), client.Variables{"input": input})
	if err != nil {
		return err
	}
	if *m.asJSON {
		return cli.PrintJSON(m.cmd.OutOrStdout(), planned)
	}
	r := planned.ScheduledRelease
	fmt.Fprintf(m.cmd.OutOrStdout(), "%s %s: %s on %s to %s at %s\n", done, r.ID, r.Setting, r.Channel, shortHash(r.Revision.Hash), r.At.Format(time.RFC3339))
	return nil
}

func ReleaseCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use: "release REVISION", Short: "Point a channel at a published revision, now or later", Args: cobra.MaximumNArgs(1),
		Long: "Point a channel at a published revision, now or later.\n" + client.RevisionHelp,
		Example: "  lorekeep release staging                            # promotes it to live\n" +
			"  lorekeep release staging --at 2031-03-01T18:00:00Z\n  lorekeep release --cancel ID",
	}
	m := newMover(cmd)
	at := cmd.Flags().String("at", "", "schedule it for this time, in RFC 3339 form")
	follows := cmd.Flags().String("follows", "", "with --at, the id of a pending release that must not hold this one back")
	cancel := cmd.Flags().String("cancel", "", "cancel the scheduled release with this id")
	cmd.MarkFlagsMutuallyExclusive("at", "cancel")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		due, badTime := time.Parse(time.RFC3339, *at)
		switch {
		case (*cancel == "") == (len(args) == 0):
			return cli.Usagef("name either a revision to release, or a scheduled release to --cancel")
		case *cancel != "":
			return m.later("scheduledReleaseCancel", "ScheduledReleaseCancelInput", client.Variables{"id": *cancel}, "Cancelled")
		case (cmd.Flags().Changed("at") || *follows != "") && badTime != nil:
			return cli.Usagef("--at needs a time with its zone, like 2031-03-01T18:00:00Z or 2031-03-01T15:00:00-03:00")
		}
		input, err := m.input(cmd.Context(), args)
		if err != nil {
			return err
		}
		if *at == "" {
			return m.now("revisionRelease", "RevisionReleaseInput", input)
		}
		if input["at"] = due; *follows != "" {
			input["follows"] = *follows
		}
		return m.later("releaseSchedule", "ReleaseScheduleInput", input, "Scheduled")
	}
	return cmd
}

func RollbackCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use: "rollback [REVISION]", Short: "Return a channel to an earlier release", Args: cobra.MaximumNArgs(1),
		Long: "Return a channel to an earlier release: the one before, unless a revision is named.\n" +
			"Rolling back again goes further back.\n" + client.RevisionHelp,
	}
	m := newMover(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		input, err := m.input(cmd.Context(), args)
		if err != nil {
			return err
		}
		return m.now("releaseRollback", "ReleaseRollbackInput", input)
	}
	return cmd
}

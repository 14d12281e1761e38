package content

import (
	"fmt"
	"time"

	"github.com/spf13/cobra"

	"github.com/lorekeep/lorekeep/graph/bind"
	"github.com/lorekeep/lorekeep/internal/edge/cli"
	"github.com/lorekeep/lorekeep/internal/edge/cli/client"
	"github.com/lorekeep/lorekeep/internal/edge/cli/client/generated"
	"github.com/lorekeep/lorekeep/model"
)

// releaser is a command that moves a channel, now or later.
type releaser struct {
	cmd     *cobra.Command
	server  *client.Client
	move    *moveFlags
	setting *string
	asJSON  *bool
	// release is the id of a release to use in place of a revision, or "".
	release *string
}

func newReleaser(cmd *cobra.Command) releaser {
	release := cmd.Flags().String("release", "", "in place of REVISION, the id of a release, which the command releases lists")
	return releaser{cmd, client.Flags(cmd), newMoveFlags(cmd), client.SettingFlag(cmd), cli.JSONFlag(cmd), release}
}

// input returns what the flags say. It has a revision only if args names one, and also a channel if that is how.
func (m releaser) input(args []string) (input generated.RevisionReleaseInput, err error) {
	ctx := m.cmd.Context()
	setting, err := client.FindSetting(ctx, m.server, *m.setting)
	if err != nil {
		return input, err
	}
	input = generated.RevisionReleaseInput{
		Setting: setting.Key, Channel: &m.move.channel, Note: &m.move.note, FailOnBreaking: m.move.failOnBreaking,
		Release: bind.OrNull(*m.release), DiscardEdits: m.move.discardEdits,
	}
	input.ExpectedRevision, err = m.move.expectedHash(ctx, m.server, setting.Key)
	if err != nil || len(args) == 0 {
		return input, err
	}
	hash, err := setting.HashOf(ctx, args[0])
	input.Revision = &hash
	if setting.HasChannel(args[0]) {
		input.FromChannel = &args[0]
	}
	return input, err
}

func (m releaser) printRelease(moved generated.ReleasePayload, err error) error {
	if err != nil {
		return withDiscardFlag(err)
	}
	if *m.asJSON {
		return cli.PrintJSON(m.cmd.OutOrStdout(), struct {
			Release        *generated.Release           `json:"release"`
			Changed        bool                         `json:"changed"`
			SettingChanges []model.SettingChange        `json:"settingChanges"`
			HeldReleases   []generated.ScheduledRelease `json:"heldReleases"`
			Warnings       []model.Diagnostic           `json:"warnings"`
		}{moved.Release, moved.Changed, moved.SettingChanges, moved.HeldReleases, moved.Warnings})
	}
	state := "already"
	if moved.Changed {
		state = "now"
	}
	fmt.Fprintf(m.cmd.OutOrStdout(), "%s on %s is %s at %s\n", moved.Release.Setting,
		moved.Release.Channel, state, moved.Release.Revision.Hash)
	printSettingChanges(m.cmd.OutOrStdout(), moved.SettingChanges)
	return cli.PrintDiagnostics(m.cmd.ErrOrStderr(), moved.Warnings)
}

func (m releaser) printScheduled(planned generated.ScheduledReleasePayload, err error) error {
	if err != nil {
		return withDiscardFlag(err)
	}
	if *m.asJSON {
		return cli.PrintJSON(m.cmd.OutOrStdout(), struct {
			ScheduledRelease *generated.ScheduledRelease `json:"scheduledRelease"`
			Warnings         []model.Diagnostic          `json:"warnings"`
		}{planned.ScheduledRelease, planned.Warnings})
	}
	r, verb := planned.ScheduledRelease, "Scheduled"
	if r.State == generated.ScheduledReleaseStateCancelled {
		verb = "Cancelled"
	}
	fmt.Fprintf(m.cmd.OutOrStdout(), "%s %s: %s on %s to %s at %s\n",
		verb, r.Id, r.Setting, r.Channel, shortHash(r.Revision.Hash), r.At.Format(time.RFC3339))
	return cli.PrintDiagnostics(m.cmd.ErrOrStderr(), planned.Warnings)
}

// ReleaseCommand returns `lorekeep release`.
func ReleaseCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use: "release REVISION", Short: "Point a channel at a published revision, now or later", Args: cobra.MaximumNArgs(1),
		Long: "Point a channel at a published revision, now or later.\n" + client.RevisionHelp,
		Example: "  lorekeep release staging                            # promotes it to live\n" +
			"  lorekeep release staging --at 2031-03-01T18:00:00Z\n  lorekeep release --cancel ID",
	}
	m := newReleaser(cmd)
	at := cmd.Flags().String("at", "", "schedule it for this time, in RFC 3339 form")
	follows := cmd.Flags().String("follows", "", "with --at, the id of a pending release that must not hold this one back")
	cancel := cmd.Flags().String("cancel", "", "cancel the scheduled release with this id")
	m.move.discardFlag(cmd)
	cmd.MarkFlagsMutuallyExclusive("at", "cancel")
	cmd.MarkFlagsMutuallyExclusive("at", "discard-edits")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		due, badTime := time.Parse(time.RFC3339, *at)
		switch {
		case (*cancel == "") == (len(args) == 0 && *m.release == ""):
			return cli.Usagef("name either a revision to release, or a scheduled release to --cancel")
		case *cancel != "":
			return m.printScheduled(client.Payload(generated.ScheduledReleaseCancel(cmd.Context(), m.server, *cancel)))
		case (cmd.Flags().Changed("at") || *follows != "") && badTime != nil:
			return cli.Usagef("--at needs a time with its zone, like 2031-03-01T18:00:00Z or 2031-03-01T15:00:00-03:00")
		}
		input, err := m.input(args)
		if err != nil {
			return err
		}
		if *at == "" {
			return m.printRelease(client.Payload(generated.RevisionRelease(cmd.Context(), m.server, input)))
		}
		return m.printScheduled(client.Payload(generated.ReleaseSchedule(cmd.Context(), m.server, generated.ReleaseScheduleInput{
			Setting: input.Setting, Channel: input.Channel, At: due, Follows: bind.OrNull(*follows),
			Revision: input.Revision, FromChannel: input.FromChannel, Release: input.Release,
			ExpectedRevision: input.ExpectedRevision, FailOnBreaking: input.FailOnBreaking, Note: input.Note,
		})))
	}
	return cmd
}

// RollbackCommand returns `lorekeep rollback`.
func RollbackCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use: "rollback [REVISION]", Short: "Return a channel to an earlier release", Args: cobra.MaximumNArgs(1),
		Long: "Return a channel to an earlier release: the one before, unless a revision or a --release is named.\n" +
			"Rolling back again goes further back.\n" + client.RevisionHelp,
	}
	m := newReleaser(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		input, err := m.input(args)
		if err != nil {
			return err
		}
		return m.printRelease(client.Payload(generated.ReleaseRollback(cmd.Context(), m.server, generated.ReleaseRollbackInput{
			Setting: input.Setting, Channel: input.Channel, Revision: input.Revision, Release: input.Release,
			ExpectedRevision: input.ExpectedRevision, FailOnBreaking: input.FailOnBreaking, Note: input.Note,
		})))
	}
	return cmd
}

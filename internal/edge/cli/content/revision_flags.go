package content

import (
	"cmp"
	"context"
	"errors"

	"github.com/spf13/cobra"

	"github.com/lorekeep/lorekeep/internal/edge/cli"
	"github.com/lorekeep/lorekeep/internal/edge/cli/client"
	"github.com/lorekeep/lorekeep/internal/service/publishing"
	"github.com/lorekeep/lorekeep/model"
)

func shortHash(hash string) string { return hash[:min(len(hash), 12)] }

// revisionFlags are the flags of a command that reads folders if it is given any, and otherwise a server.
type revisionFlags struct {
	source            *PackageSource
	server            *client.Client
	channel, revision string
}

func newRevisionFlags(cmd *cobra.Command) *revisionFlags {
	f := &revisionFlags{source: PackageFlags(cmd), server: client.Flags(cmd)}
	cmd.Flags().StringVar(&f.channel, "channel", model.LiveChannel, "without ROOT, the channel to read from the server")
	cmd.Flags().StringVar(&f.revision, "revision", "", "without ROOT, a revision to read instead of the channel's")
	return f
}

func (f *revisionFlags) name() string { return cmp.Or(f.revision, f.channel) }

func (f *revisionFlags) compile(cmd *cobra.Command, roots []string) (*Build, error) {
	if f.revision != "" {
		return nil, cli.Usagef("--revision reads from a server, so it takes no ROOT")
	}
	return f.source.compileOrReport(cmd, roots)
}

// find finds the server's revision that the flags name.
func (f *revisionFlags) find(ctx context.Context) (client.Revision, error) {
	return client.FindRevision(ctx, f.server, f.source.Setting, f.name())
}

// moveFlags are the flags of a command that moves a channel.
type moveFlags struct {
	channel, note string
	// expected is nil unless the flag was given.
	expected       *string
	failOnBreaking bool
	discardEdits   bool
}

func newMoveFlags(cmd *cobra.Command) *moveFlags {
	m := &moveFlags{}
	cmd.Flags().StringVar(&m.channel, "channel", model.LiveChannel, "the channel to move")
	cmd.Flags().StringVar(&m.note, "note", "", "why, for the release history")
	cmd.Flags().Func("expected-revision", "refuse unless the channel stands at this `revision`; an empty one expects no release",
		func(name string) error {
			m.expected = &name
			return nil
		})
	m.breakingFlag(cmd)
	return m
}

func (m *moveFlags) discardFlag(cmd *cobra.Command) {
	cmd.Flags().BoolVar(&m.discardEdits, "discard-edits", false, "go on even if that undoes what drafts have changed on the channel")
}

// withDiscardFlag adds the name of the flag to a refusal to undo edits. The server leaves it out, since the dashboard has no flags.
func withDiscardFlag(err error) error {
	if refusal, refused := errors.AsType[*model.Refusal](err); refused && refusal.Code == publishing.CodeEditsNotPulled {
		return model.Refusef(refusal.Code, "%s with --discard-edits", refusal.Message)
	}
	return err
}

func (m *moveFlags) breakingFlag(cmd *cobra.Command) {
	cmd.Flags().BoolVar(&m.failOnBreaking, "fail-on-breaking", false, "fail if the change would break clients of the typed schema")
}

// expectedHash returns --expected-revision as the API takes it: nil for any revision, empty for no release, or a whole hash.
func (m *moveFlags) expectedHash(ctx context.Context, server *client.Client, setting string) (*string, error) {
	if m.expected == nil || *m.expected == "" || len(*m.expected) == client.HashLength {
		return m.expected, nil
	}
	revision, err := client.FindRevision(ctx, server, setting, *m.expected)
	return &revision.Hash, err
}

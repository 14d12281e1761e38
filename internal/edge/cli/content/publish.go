package content

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/spf13/cobra"

	"github.com/lorekeep/lorekeep/graph/bind"
	"github.com/lorekeep/lorekeep/internal/edge/cli"
	"github.com/lorekeep/lorekeep/internal/edge/cli/client"
	"github.com/lorekeep/lorekeep/internal/edge/cli/client/generated"
	"github.com/lorekeep/lorekeep/internal/rules/typedschema/schemadiff"
	"github.com/lorekeep/lorekeep/internal/service/publishing"
	"github.com/lorekeep/lorekeep/model"
)

// publishReport is what `publish --json` prints.
type publishReport struct {
	compileReport
	Channel string        `json:"channel"`
	Changed bool          `json:"changed"`
	Diff    *revisionDiff `json:"diff,omitempty"`
	// BreakingChanges is empty in a dry run, whose Diff has them.
	BreakingChanges []schemadiff.Change          `json:"breakingChanges,omitempty"`
	SettingChanges  []model.SettingChange        `json:"settingChanges,omitempty"`
	HeldReleases    []generated.ScheduledRelease `json:"heldReleases,omitempty"`
}

// publisher uploads builds to a server.
type publisher struct {
	server *client.Client
	move   *moveFlags
	dryRun bool
	// limit bounds the definitions in a dry run's diff.
	limit *int
}

// PublishCommand returns `lorekeep publish`.
func PublishCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use: "publish ROOT...", Short: "Publish packages, and release them on a channel", Args: cobra.MinimumNArgs(1),
		Long: "Publish packages, and release them on a channel. Of the files that the compiler reads, only those that " +
			"the server lacks are uploaded.",
		Example: "  lorekeep publish my-game --channel staging\n  lorekeep publish my-game --dry-run\n  lorekeep publish my-game --watch",
	}
	source, asJSON := PackageFlags(cmd), cli.JSONFlag(cmd)
	p := &publisher{server: client.Flags(cmd), move: newMoveFlags(cmd), limit: diffLimitFlag(cmd)}
	cmd.Flags().BoolVar(&p.dryRun, "dry-run", false, "show what would change, and change nothing")
	p.move.discardFlag(cmd)
	watching := cmd.Flags().Bool("watch", false, "publish again on every save, until interrupted")
	cmd.MarkFlagsMutuallyExclusive("watch", "expected-revision")
	cmd.MarkFlagsMutuallyExclusive("watch", "discard-edits")
	cmd.RunE = func(cmd *cobra.Command, roots []string) error {
		publish := func(b *Build) error {
			done, err := p.publish(cmd, b)
			if *asJSON {
				err = cmp.Or(err, p.checkBreaking(done.Diff))
				return cmp.Or(cli.PrintJSON(cmd.OutOrStdout(), done.withFailure(err)), err, cli.PrintDiagnostics(io.Discard, done.Diagnostics))
			}
			return cmp.Or(done.print(cmd), err, p.checkBreaking(done.Diff))
		}
		if *watching {
			watcher, err := startWatching(cmd, source, roots, p.server.DataDir, publish)
			if err != nil {
				return err
			}
			return watcher.run(cmd.Context())
		}
		b, err := source.Compile(roots)
		if err != nil {
			return err
		}
		return publish(b)
	}
	return cmd
}

// publish uploads a build. Faults in the content are returned as the report's diagnostics, not as an error.
func (p *publisher) publish(cmd *cobra.Command, b *Build) (publishReport, error) {
	ctx := cmd.Context()
	done := publishReport{compileReport: newCompileReport(nil, b.Diagnostics), Channel: p.move.channel}
	if b.Snapshot == nil {
		return done, nil
	}
	expected, err := p.move.expectedHash(ctx, p.server, b.Setting)
	if err != nil {
		return done, err
	}
	lock, _, err := b.readLock()
	if err != nil {
		return done, err
	}
	input := generated.RevisionPublishInput{
		Files: []generated.FileInput{}, StoredFiles: bind.Map(b.Sources.Files, storedFile),
		Roots: b.Roots, Setting: &b.Setting, Channel: &p.move.channel, Note: &p.move.note,
		ExpectedRevision: expected, DryRun: p.dryRun, PulledReleases: pulledReleases(lock, b.Setting), DiscardEdits: p.move.discardEdits,
		// A refusal has no diff. So a dry run gets the diff first, and applies --fail-on-breaking in checkBreaking.
		FailOnBreaking: p.move.failOnBreaking && !p.dryRun,
	}
	var payload generated.RevisionPublishPayload
	send := func(first int, after *string) (generated.DiffPage, error) {
		payload, err = p.withUploads(cmd, b, func() (generated.RevisionPublishPayload, error) {
			return client.Payload(generated.RevisionPublish(ctx, p.server, input, true, first, after))
		})
		return payload.Diff, err
	}
	if p.dryRun {
		done.Diff, err = collectDiff(*p.limit, send)
	} else {
		_, err = send(0, nil)
		done.BreakingChanges = payload.Diff.BreakingChanges
	}
	// The server repeats most of the warnings, but cannot know of files that were not sent.
	onServer := b.Located(payload.Diagnostics)
	done.Diagnostics = slices.Concat(onServer, slices.DeleteFunc(slices.Clone(b.Diagnostics), func(d model.Diagnostic) bool {
		return slices.ContainsFunc(onServer, func(other model.Diagnostic) bool {
			return d.Code == other.Code && d.File == other.File && d.Line == other.Line && d.Column == other.Column
		})
	}))
	if err == nil {
		done.compileReport, done.Changed = newCompileReport(payload.Manifest, done.Diagnostics), payload.Changed
		done.SettingChanges, done.HeldReleases = payload.SettingChanges, payload.HeldReleases
		if done.Diff != nil {
			done.Diff.SettingChanges = payload.SettingChanges
			done.Diff.Warnings = slices.DeleteFunc(slices.Clone(done.Diagnostics), func(d model.Diagnostic) bool { return d.File != "" })
		}
	} else if client.RefusedWith(err, publishing.CodeCompileFailed) {
		err = nil
	}
	return done, withDiscardFlag(err)
}

// withFailure adds a failure that is not the content's fault to the diagnostics,
// which is where a script looks for the cause.
func (r publishReport) withFailure(err error) publishReport {
	if _, misused := errors.AsType[cli.UsageError](err); err == nil || misused {
		return r
	}
	cause := model.Diagnostic{Severity: model.SeverityError, Code: string(model.CodeOf(err)), Message: err.Error()}
	if refusal, refused := errors.AsType[model.UserError](err); refused {
		cause.Code = refusal.Reason().Code
	}
	r.Diagnostics = append([]model.Diagnostic{cause}, r.Diagnostics...)
	return r
}

func storedFile(file model.SourceFile) generated.StoredFileInput {
	return generated.StoredFileInput{Path: file.Path, Sha256: &file.SHA256}
}

// withUploads sends a publication until the server has every file that it asks for.
func (p *publisher) withUploads(
	cmd *cobra.Command, b *Build, send func() (generated.RevisionPublishPayload, error),
) (generated.RevisionPublishPayload, error) {
	// The server asks for the manifests first, and then for what they name. It asks again for a file that it finds damaged.
	const maxRounds = 6
	for round := 1; ; round++ {
		payload, err := send()
		if len(payload.MissingFiles) == 0 || round == maxRounds {
			return payload, err
		}
		slices.Sort(payload.MissingFiles)
		missing := slices.DeleteFunc(slices.Clone(b.Sources.Files), func(file model.SourceFile) bool {
			_, isMissing := slices.BinarySearch(payload.MissingFiles, file.Path)
			return !isMissing
		})
		if err := p.server.Upload(cmd.Context(), b.Setting, b.Folder, missing, cmd.ErrOrStderr()); err != nil {
			return generated.RevisionPublishPayload{}, err
		}
	}
}

// print shows the diagnostics and what was done, and fails if one is an error.
func (r publishReport) print(cmd *cobra.Command) error {
	err := cli.PrintDiagnostics(cmd.ErrOrStderr(), r.Diagnostics)
	switch out := cmd.OutOrStdout(); {
	case r.Manifest == nil:
	case r.Diff != nil:
		r.Diff.print(out)
	case r.Changed:
		fmt.Fprintf(out, "Published %s on %s: %s\nRevision %s\n", r.Manifest.Setting, r.Channel, describeManifest(r.Manifest), *r.Revision)
		printSettingChanges(out, r.SettingChanges)
		for _, change := range r.BreakingChanges {
			fmt.Fprintln(out, cli.Printable("! breaking: "+change.Message))
		}
	default:
		fmt.Fprintf(out, "Nothing to publish: %s on %s already has this content\nRevision %s\n", r.Manifest.Setting, r.Channel, *r.Revision)
	}
	return err
}

package content

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"slices"
	"strconv"

	"github.com/spf13/cobra"

	"github.com/lorekeep/lorekeep/internal/edge/cli"
	"github.com/lorekeep/lorekeep/internal/edge/cli/client"
	"github.com/lorekeep/lorekeep/internal/edge/cli/client/generated"
	"github.com/lorekeep/lorekeep/internal/rules/typedschema/schemadiff"
	"github.com/lorekeep/lorekeep/internal/service/publishing"
	"github.com/lorekeep/lorekeep/model"
)

const diffPageSize = 500

// revisionDiff is what `diff --json` prints.
type revisionDiff struct {
	From            *string                      `json:"from"`
	To              string                       `json:"to"`
	AddedCount      int                          `json:"addedCount"`
	RemovedCount    int                          `json:"removedCount"`
	ChangedCount    int                          `json:"changedCount"`
	Packages        []generated.PackageChange    `json:"packages"`
	Definitions     []generated.DefinitionChange `json:"definitions"`
	BreakingChanges []schemadiff.Change          `json:"breakingChanges"`
	SettingChanges  []model.SettingChange        `json:"settingChanges"`
	Warnings        []model.Diagnostic           `json:"warnings"`
}

func diffLimitFlag(cmd *cobra.Command) *int {
	return cmd.Flags().Int("limit", diffPageSize, "the most definitions that a diff lists; 0 for all")
}

// collectDiff fetches pages until the diff ends or has limit definitions.
func collectDiff(limit int, fetch func(first int, after *string) (generated.DiffPage, error)) (*revisionDiff, error) {
	var last generated.DiffPage
	definitions, err := client.FirstNodes(limit, diffPageSize,
		func(first int, after *string) (_ client.Page[generated.DefinitionChange], err error) {
			last, err = fetch(first, after)
			return &last.Definitions, err
		})
	if err != nil {
		return nil, err
	}
	return &revisionDiff{
		From: last.From, To: last.To, AddedCount: last.AddedCount, RemovedCount: last.RemovedCount, ChangedCount: last.ChangedCount,
		Packages: last.Packages, Definitions: definitions, BreakingChanges: last.BreakingChanges,
	}, nil
}

// diffFormat is a value of --format.
type diffFormat string

const (
	formatText     diffFormat = "TEXT"
	formatMarkdown diffFormat = "MARKDOWN"
	formatGitHub   diffFormat = "GITHUB"
)

var diffFormats = []diffFormat{formatText, formatMarkdown, formatGitHub}

// DiffCommand returns `lorekeep diff`.
func DiffCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use: "diff {ROOT... | FROM TO}", Short: "Show what differs between a channel and folders, two revisions, or two folders",
		Args: cobra.MinimumNArgs(1),
		Long: "Show what publishing folders would change on a channel, or what differs between two revisions.\n" +
			"With --from it compares folders with older ones, and needs no server.\n" + client.RevisionHelp,
		Example: "  lorekeep diff my-game\n  lorekeep diff live staging\n  lorekeep diff 3f2a9c live\n" +
			"  lorekeep diff --from old/my-game my-game --format markdown",
	}
	source, asJSON := PackageFlags(cmd), cli.JSONFlag(cmd)
	p := &publisher{server: client.Flags(cmd), move: &moveFlags{}, dryRun: true, limit: diffLimitFlag(cmd)}
	cmd.Flags().StringVar(&p.move.channel, "channel", model.LiveChannel, "the channel to compare folders with")
	from := cmd.Flags().StringArray("from", nil, "an older `ROOT` to compare the folders with, in place of a channel; repeat it for several")
	formatName := cmd.Flags().String("format", "text", "text, markdown for a comment on a pull request, or github for annotations")
	p.move.breakingFlag(cmd)
	cmd.MarkFlagsMutuallyExclusive("from", "channel")
	cmd.MarkFlagsMutuallyExclusive("format", "json")
	cli.WithoutVariables(cmd, "from", "format")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		format, err := cli.EnumValue("format", *formatName, diffFormats)
		if err != nil {
			return err
		}
		if format != formatText && !cmd.Flags().Changed("limit") {
			*p.limit = 0 // A large change must be found wherever it is.
		}
		r, err := findDiff(cmd, p, source, *from, args)
		if err != nil {
			return cmp.Or(cli.PrintDiagnostics(cmd.ErrOrStderr(), r.diagnostics), err)
		}
		return cmp.Or(r.print(cmd, format, *asJSON), p.checkBreaking(r.diff))
	}
	return cmd
}

func findDiff(cmd *cobra.Command, p *publisher, source *PackageSource, from, args []string) (review, error) {
	if len(from) == 0 && len(args) == 2 && !slices.ContainsFunc(args, cli.Exists) {
		return diffRevisions(cmd, p, source.Setting, args[0], args[1])
	}
	for _, root := range slices.Concat(from, args) {
		switch {
		case cli.Exists(root):
		case len(from) > 0:
			return review{}, cli.Usagef("there is no folder %q; --from compares only folders", root)
		default:
			return review{}, cli.Usagef("there is no folder %q; give only folders, with --channel, or exactly two revisions", root)
		}
	}
	if len(from) > 0 {
		return diffLocally(cmd.Context(), source, from, args, *p.limit)
	}
	b, err := source.Compile(args)
	if err != nil {
		return review{}, err
	}
	done, err := p.publish(cmd, b)
	return review{done.Diff, done.Diagnostics, b}, err
}

// print fails if a diagnostic is an error.
func (r review) print(cmd *cobra.Command, format diffFormat, asJSON bool) error {
	out := cmd.OutOrStdout()
	switch format {
	case formatMarkdown:
		r.printMarkdown(out)
		return cli.PrintDiagnostics(io.Discard, r.diagnostics)
	case formatGitHub:
		r.printAnnotations(out)
		return cli.PrintDiagnostics(io.Discard, r.diagnostics)
	}
	if err := cli.PrintDiagnostics(cmd.ErrOrStderr(), r.diagnostics); err != nil {
		return err
	}
	if asJSON {
		return cli.PrintJSON(out, r.diff)
	}
	r.diff.print(out)
	return nil
}

// checkBreaking applies --fail-on-breaking to a diff, which may be nil.
func (p *publisher) checkBreaking(d *revisionDiff) error {
	if !p.move.failOnBreaking || d == nil || len(d.BreakingChanges) == 0 {
		return nil
	}
	return model.Refusef(publishing.CodeBreakingChange, "the typed schema has %s", cli.Count(len(d.BreakingChanges), "breaking change"))
}

func diffRevisions(cmd *cobra.Command, p *publisher, key, from, to string) (review, error) {
	ctx := cmd.Context()
	setting, err := client.FindSetting(ctx, p.server, key)
	if err != nil {
		return review{}, err
	}
	fromHash, err := setting.HashOf(ctx, from)
	if err != nil {
		return review{}, err
	}
	r, err := setting.Revision(ctx, to)
	if err != nil {
		return review{}, err
	}
	found, err := collectDiff(*p.limit, func(first int, after *string) (generated.DiffPage, error) {
		data, err := generated.RevisionDiff(ctx, p.server, r.Setting, r.Channel, r.Hash, fromHash, first, after)
		return data.Setting.Revision.Diff, err
	})
	if err == nil {
		err = found.compareReleases(ctx, setting, from, to)
	}
	if err != nil {
		return review{}, err
	}
	return review{diff: found, diagnostics: found.Warnings}, nil
}

// compareReleases adds the setting's changes and the warnings. A caller without a key to the setting gets neither.
func (d *revisionDiff) compareReleases(ctx context.Context, setting *client.Setting, from, to string) error {
	before, beforeErr := setting.Select(ctx, from)
	after, afterErr := setting.Select(ctx, to)
	if err := cmp.Or(beforeErr, afterErr); err != nil {
		return err
	}
	data, err := generated.ReleaseDiff(ctx, setting.Server, setting.Key, setting.Channels[0].Channel, before, after)
	if code := model.CodeOf(err); err != nil && code != model.Forbidden && code != model.Unauthenticated {
		return err
	}
	d.SettingChanges = append([]model.SettingChange{}, data.Setting.ReleaseDiff.SettingChanges...)
	d.Warnings = append([]model.Diagnostic{}, data.Setting.ReleaseDiff.Warnings...)
	return nil
}

func describeSettingChange(change model.SettingChange) string {
	quoted := func(value *string) string {
		if value == nil {
			return "nothing"
		}
		return strconv.Quote(cli.Abridge(*value))
	}
	return quoted(change.Before) + " -> " + quoted(change.After)
}

func printSettingChanges(out io.Writer, changes []model.SettingChange) {
	for _, change := range changes {
		fmt.Fprintf(out, "~ setting %s: %s\n", change.Field, describeSettingChange(change))
	}
}

var changeMarks = map[generated.ChangeType]string{
	generated.ChangeTypeAdded: "+", generated.ChangeTypeRemoved: "-", generated.ChangeTypeChanged: "~",
}

func (d *revisionDiff) print(out io.Writer) {
	line := func(format string, args ...any) { fmt.Fprintln(out, cli.Printable(fmt.Sprintf(format, args...))) }
	printSettingChanges(out, d.SettingChanges)
	if d.From != nil && *d.From == d.To {
		line("No content differs: both are %s", d.To)
		return
	}
	for _, p := range d.Packages {
		line("%s package %s %s", changeMarks[p.Change], p.Key, transition(p.VersionBefore, p.VersionAfter))
	}
	for _, definition := range d.Definitions {
		if definition.Change != generated.ChangeTypeChanged {
			line("%s %s/%s  %s", changeMarks[definition.Change], definition.Kind, definition.Key, describeOrigin(definition.Fields[0]))
			continue
		}
		line("~ %s/%s", definition.Kind, definition.Key)
		for _, field := range definition.Fields {
			line("    %s %s: %s  %s", changeMarks[field.Change], cmp.Or(field.Pointer, "(order of keys)"),
				describeValues(field), describeOrigin(field))
		}
	}
	if more := d.unlisted(); more > 0 {
		line("… and %d more; --limit 0 lists all", more)
	}
	for _, change := range d.BreakingChanges {
		line("! breaking: %s", change.Message)
	}
	line("%s: %s -> %s", d.counts(), shortHash(*cmp.Or(d.From, new("nothing"))), shortHash(d.To))
}

func transition(before, after *string) string {
	if before == nil || after == nil {
		return *cmp.Or(before, after)
	}
	return *before + " -> " + *after
}

func describeValues(f generated.FieldChange) string {
	switch f.Change {
	case generated.ChangeTypeAdded:
		return clipped(string(f.After), 0)
	case generated.ChangeTypeRemoved:
		return clipped(string(f.Before), 0)
	}
	// A long text is shown from just before its first difference.
	before, after, same := []rune(string(f.Before)), []rune(string(f.After)), 0
	for same < min(len(before), len(after)) && before[same] == after[same] {
		same++
	}
	return clipped(string(before), same) + " -> " + clipped(string(after), same)
}

// clipped shortens text to one part of a line, keeping the character at focus.
func clipped(text string, focus int) string {
	const width, lead = 60, 15
	runes := []rune(text)
	if len(runes) > width && focus > lead {
		runes = append([]rune("…"), runes[focus-lead:]...)
	}
	if len(runes) > width {
		runes = append(runes[:width-1], '…')
	}
	return string(runes)
}

func describeOrigin(f generated.FieldChange) string {
	text := f.Origin.Package.Key + ": " + f.Origin.SourcePath
	if f.PreviousOrigin != nil && f.PreviousOrigin.Package.Key != f.Origin.Package.Key {
		text += ", was " + f.PreviousOrigin.Package.Key
	}
	return "(" + text + ")"
}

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

// DiffCommand returns `lorekeep diff`.
func DiffCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use: "diff {ROOT... | FROM TO}", Short: "Show what differs between a channel and folders, or between two revisions",
		Args:    cobra.MinimumNArgs(1),
		Long:    "Show what publishing folders would change on a channel, or what differs between two revisions.\n" + client.RevisionHelp,
		Example: "  lorekeep diff my-game\n  lorekeep diff live staging\n  lorekeep diff 3f2a9c live",
	}
	source, asJSON := PackageFlags(cmd), cli.JSONFlag(cmd)
	p := &publisher{server: client.Flags(cmd), move: &moveFlags{}, dryRun: true, limit: diffLimitFlag(cmd)}
	cmd.Flags().StringVar(&p.move.channel, "channel", model.LiveChannel, "the channel to compare folders with")
	p.move.breakingFlag(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) (err error) {
		var found *revisionDiff
		if len(args) == 2 && !slices.ContainsFunc(args, cli.Exists) {
			found, err = diffRevisions(cmd, p, source.Setting, args[0], args[1])
		} else {
			found, err = diffFolders(cmd, p, source, args)
		}
		if err != nil {
			return err
		}
		if *asJSON {
			return cmp.Or(cli.PrintJSON(cmd.OutOrStdout(), found), p.checkBreaking(found))
		}
		found.print(cmd.OutOrStdout())
		return p.checkBreaking(found)
	}
	return cmd
}

// checkBreaking applies --fail-on-breaking to a diff, which may be nil.
func (p *publisher) checkBreaking(d *revisionDiff) error {
	if !p.move.failOnBreaking || d == nil || len(d.BreakingChanges) == 0 {
		return nil
	}
	return model.Refusef(publishing.CodeBreakingChange, "the typed schema has %s", cli.Count(len(d.BreakingChanges), "breaking change"))
}

func diffFolders(cmd *cobra.Command, p *publisher, source *PackageSource, roots []string) (*revisionDiff, error) {
	if i := slices.IndexFunc(roots, func(root string) bool { return !cli.Exists(root) }); i >= 0 {
		return nil, cli.Usagef("there is no folder %q; give only folders, with --channel, or exactly two revisions", roots[i])
	}
	b, err := source.Compile(roots)
	if err != nil {
		return nil, err
	}
	done, err := p.publish(cmd, b)
	return done.Diff, cmp.Or(cli.PrintDiagnostics(cmd.ErrOrStderr(), done.Diagnostics), err)
}

func diffRevisions(cmd *cobra.Command, p *publisher, key, from, to string) (*revisionDiff, error) {
	ctx := cmd.Context()
	setting, err := client.FindSetting(ctx, p.server, key)
	if err != nil {
		return nil, err
	}
	fromHash, err := setting.HashOf(ctx, from)
	if err != nil {
		return nil, err
	}
	r, err := setting.Revision(ctx, to)
	if err != nil {
		return nil, err
	}
	found, err := collectDiff(*p.limit, func(first int, after *string) (generated.DiffPage, error) {
		data, err := generated.RevisionDiff(ctx, p.server, r.Setting, r.Channel, r.Hash, fromHash, first, after)
		return data.Setting.Revision.Diff, err
	})
	if err == nil {
		err = found.compareReleases(ctx, setting, from, to)
	}
	if err != nil {
		return nil, err
	}
	return found, cli.PrintDiagnostics(cmd.ErrOrStderr(), found.Warnings)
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

func printSettingChanges(out io.Writer, changes []model.SettingChange) {
	quoted := func(value *string) string {
		if value == nil {
			return "nothing"
		}
		return strconv.Quote(cli.Abridge(*value))
	}
	for _, change := range changes {
		fmt.Fprintf(out, "~ setting %s: %s -> %s\n", change.Field, quoted(change.Before), quoted(change.After))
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
	if more := d.AddedCount + d.RemovedCount + d.ChangedCount - len(d.Definitions); more > 0 {
		line("… and %d more; --limit 0 lists all", more)
	}
	for _, change := range d.BreakingChanges {
		line("! breaking: %s", change.Message)
	}
	line("%d added, %d removed, %d changed: %s -> %s", d.AddedCount, d.RemovedCount, d.ChangedCount,
		shortHash(*cmp.Or(d.From, new("nothing"))), shortHash(d.To))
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

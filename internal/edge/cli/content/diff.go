package content

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"slices"

	"github.com/spf13/cobra"

	"github.com/lorekeep/lorekeep/internal/edge/cli"
	"github.com/lorekeep/lorekeep/internal/edge/cli/client"
	"github.com/lorekeep/lorekeep/internal/rules/typedschema/schemadiff"
	"github.com/lorekeep/lorekeep/internal/service/publishing"
	"github.com/lorekeep/lorekeep/model"
)

const (
	originFields = `package { key version } sourcePath operation`
	diffFields   = `from to addedCount removedCount changedCount packages { key change versionBefore versionAfter }
		breakingChanges { code coordinate message }
		page: definitions(first: $first, after: $after) {
			nodes { kind key change fields { pointer change before after origin { ` + originFields + ` } previousOrigin { ` + originFields + ` } } }
			pageInfo { hasNextPage endCursor }
		}`
	diffPageSize = 500
)

// revisionDiff is what `diff --json` prints.
type revisionDiff struct {
	From            *string             `json:"from"`
	To              string              `json:"to"`
	AddedCount      int                 `json:"addedCount"`
	RemovedCount    int                 `json:"removedCount"`
	ChangedCount    int                 `json:"changedCount"`
	Packages        []packageChange     `json:"packages"`
	Definitions     []definitionChange  `json:"definitions"`
	BreakingChanges []schemadiff.Change `json:"breakingChanges"`
}

type packageChange struct {
	Key           string  `json:"key"`
	Change        string  `json:"change"`
	VersionBefore *string `json:"versionBefore"`
	VersionAfter  *string `json:"versionAfter"`
}

type definitionChange struct {
	Kind   string        `json:"kind"`
	Key    string        `json:"key"`
	Change string        `json:"change"`
	Fields []fieldChange `json:"fields"`
}

type fieldChange struct {
	Pointer        string          `json:"pointer"`
	Change         string          `json:"change"`
	Before         json.RawMessage `json:"before"`
	After          json.RawMessage `json:"after"`
	Origin         origin          `json:"origin"`
	PreviousOrigin *origin         `json:"previousOrigin"`
}

type origin struct {
	Package    model.PackageRef `json:"package"`
	SourcePath string           `json:"sourcePath"`
	Operation  string           `json:"operation"`
}

// diffPage is an answer to diffFields.
type diffPage struct {
	revisionDiff
	Page client.Page[definitionChange]
}

func diffLimitFlag(cmd *cobra.Command) *int {
	return cmd.Flags().Int("limit", diffPageSize, "the most definitions that a diff lists; 0 for all")
}

// collectDiff fetches pages until the diff ends or has limit definitions.
func collectDiff(limit int, fetch func(first int, after *string) (*diffPage, error)) (*revisionDiff, error) {
	definitions := []definitionChange{}
	for after := (*string)(nil); ; {
		first := diffPageSize
		if limit > 0 {
			first = min(first, limit-len(definitions))
		}
		current, err := fetch(first, after)
		if err != nil {
			return nil, err
		}
		definitions, after = append(definitions, current.Page.Nodes...), &current.Page.PageInfo.EndCursor
		if !current.Page.PageInfo.HasNextPage || len(definitions) == limit {
			current.Definitions = definitions
			return &current.revisionDiff, nil
		}
	}
}

func DiffCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use: "diff {ROOT... | FROM TO}", Short: "Show what differs between a channel and folders, or between two revisions", Args: cobra.MinimumNArgs(1),
		Long:    "Show what publishing folders would change on a channel, or what differs between two revisions.\n" + client.RevisionHelp,
		Example: "  lorekeep diff my-game\n  lorekeep diff live staging\n  lorekeep diff 3f2a9c live",
	}
	source, asJSON := PackageFlags(cmd), cli.JsonFlag(cmd)
	p := &publisher{server: client.Flags(cmd), move: &moveFlags{}, dryRun: true, limit: diffLimitFlag(cmd)}
	cmd.Flags().StringVar(&p.move.channel, "channel", model.LiveChannel, "the channel to compare folders with")
	p.move.breakingFlag(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) (err error) {
		var found *revisionDiff
		if len(args) == 2 && !slices.ContainsFunc(args, cli.Exists) {
			found, err = diffRevisions(cmd.Context(), p, source.Setting, args[0], args[1])
		} else {
			found, err = diffFolders(cmd, p, source, args)
		}
		if err != nil {
			return err
		}
		if *asJSON {
			return cmp.Or(cli.PrintJSON(cmd.OutOrStdout(), found), p.verdict(found))
		}
		found.print(cmd.OutOrStdout())
		return p.verdict(found)
	}
	return cmd
}

// verdict applies --fail-on-breaking to a diff, which may be nil.
func (p *publisher) verdict(d *revisionDiff) error {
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
	done, err := p.publish(cmd.Context(), b)
	return done.Diff, cmp.Or(cli.PrintDiagnostics(cmd.ErrOrStderr(), done.Diagnostics), err)
}

func diffRevisions(ctx context.Context, p *publisher, key, from, to string) (*revisionDiff, error) {
	setting, err := client.FindSetting(ctx, p.server, key)
	if err != nil {
		return nil, err
	}
	if from, err = setting.HashOf(ctx, from); err != nil {
		return nil, err
	}
	return collectDiff(*p.limit, func(first int, after *string) (*diffPage, error) {
		revision, err := client.ReadRevision[struct{ Diff diffPage }](ctx, setting, to, `$from: String!, $first: Int!, $after: String`,
			`diff(from: $from) { `+diffFields+` }`, client.Variables{"from": from, "first": first, "after": after})
		return &revision.Diff, err
	})
}

var changeMarks = map[string]string{"ADDED": "+", "REMOVED": "-", "CHANGED": "~"}

func (d *revisionDiff) print(out io.Writer) {
	line := func(format string, args ...any) { fmt.Fprintln(out, cli.Printable(fmt.Sprintf(format, args...))) }
	if d.From != nil && *d.From == d.To {
		line("No content differs: both are %s", d.To)
		return
	}
	for _, p := range d.Packages {
		line("%s package %s %s", changeMarks[p.Change], p.Key, transition(p.VersionBefore, p.VersionAfter))
	}
	for _, definition := range d.Definitions {
		if definition.Change != "CHANGED" {
			line("%s %s/%s  %s", changeMarks[definition.Change], definition.Kind, definition.Key, definition.Fields[0].blame())
			continue
		}
		line("~ %s/%s", definition.Kind, definition.Key)
		for _, field := range definition.Fields {
			line("    %s %s: %s  %s", changeMarks[field.Change], cmp.Or(field.Pointer, "(order of keys)"), field.values(), field.blame())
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

func (f fieldChange) values() string {
	switch f.Change {
	case "ADDED":
		return clipped(string(f.After), 0)
	case "REMOVED":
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

func (f fieldChange) blame() string {
	text := f.Origin.Package.Key + ": " + f.Origin.SourcePath
	if f.PreviousOrigin != nil && f.PreviousOrigin.Package.Key != f.Origin.Package.Key {
		text += ", was " + f.PreviousOrigin.Package.Key
	}
	return "(" + text + ")"
}

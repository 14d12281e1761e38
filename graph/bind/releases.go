package bind

import (
	"slices"

	"github.com/lorekeep/lorekeep/internal/rules/content/content"
	"github.com/lorekeep/lorekeep/internal/rules/content/diff"
	"github.com/lorekeep/lorekeep/internal/rules/json/jsondoc"
	"github.com/lorekeep/lorekeep/model"
)

// Pages of releases and changes.
type (
	ReleaseConnection          = Connection[*model.Release]
	ReleaseEdge                = Edge[*model.Release]
	ScheduledReleaseConnection = Connection[*model.ScheduledRelease]
	ScheduledReleaseEdge       = Edge[*model.ScheduledRelease]
	DefinitionChangeConnection = Connection[*DefinitionChange]
	DefinitionChangeEdge       = Edge[*DefinitionChange]
)

// RevisionPublishPayload keeps what its diff is made from, until a client asks for that.
type RevisionPublishPayload struct {
	Release      *model.Release
	Changed      bool
	Diagnostics  []model.Diagnostic
	UserErrors   []model.UserError
	SettingKey   *string
	MissingFiles []string

	SettingChanges []model.SettingChange
	HeldReleases   []*model.ScheduledRelease

	Compiled *content.Snapshot
	Previous *model.Release
}

// Manifest is that of the compiled revision, or nil.
func (p *RevisionPublishPayload) Manifest() *jsondoc.Value {
	if p.Compiled == nil {
		return nil
	}
	return p.Compiled.Document().Get("manifest")
}

// DefinitionChange is a changed definition within its diff.
type DefinitionChange struct {
	diff.Definition
	Diff *diff.Diff
}

// HashBefore is nil for a definition that was added.
func (c *DefinitionChange) HashBefore() *string { return hashOf(c.Before) }

// HashAfter is nil for a definition that was removed.
func (c *DefinitionChange) HashAfter() *string { return hashOf(c.After) }

func hashOf(definition *content.Definition) *string {
	if definition == nil {
		return nil
	}
	return &definition.Hash
}

// FieldChange is a changed value, with its origins linked to their packages.
type FieldChange struct {
	Pointer                string
	Change                 diff.Change
	Before, After          *jsondoc.Value
	Origin, PreviousOrigin *Provenance
}

// Fields lists the values that differ.
func (c *DefinitionChange) Fields() []*FieldChange {
	return Map(c.Definition.Fields(), func(field diff.Field) *FieldChange {
		change := &FieldChange{Pointer: field.Pointer, Change: field.Change, Before: field.Before, After: field.After}
		if field.PreviousOrigin != nil {
			change.PreviousOrigin = NewProvenance(c.Diff.Before, *field.PreviousOrigin)
		}
		// The package that no longer writes a value may itself be gone.
		change.Origin = change.PreviousOrigin
		if slices.ContainsFunc(c.Diff.After.Packages(), func(p content.Package) bool { return p.PackageRef == field.Origin.Package }) {
			change.Origin = NewProvenance(c.Diff.After, field.Origin)
		}
		return change
	})
}

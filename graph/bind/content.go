package bind

import (
	"net/url"
	"slices"

	"github.com/lorekeep/lorekeep/internal/rules/content/content"
	"github.com/lorekeep/lorekeep/internal/rules/json/jsondoc"
	"github.com/lorekeep/lorekeep/model"
)

// Pages of content.
type (
	SettingConnection    = Connection[*Setting]
	SettingEdge          = Edge[*Setting]
	RevisionConnection   = Connection[*model.Revision]
	RevisionEdge         = Edge[*model.Revision]
	DefinitionConnection = Connection[*Definition]
	DefinitionEdge       = Edge[*Definition]
)

// Setting is a world with the release that one response sees.
type Setting struct{ Release *model.Release }

// NewSetting returns the setting of a release; nil gives nil.
func NewSetting(release *model.Release) *Setting {
	if release == nil {
		return nil
	}
	return &Setting{release}
}

// ID implements Node.
func (s *Setting) ID() string { return model.NewID("Setting", s.Key(), s.Channel()) }

// Key is the setting's id in its file.
func (s *Setting) Key() string { return s.Release.Setting }

// Channel is the channel through which the setting was reached.
func (s *Setting) Channel() string { return s.Release.Channel }

// SourceLocale is the language of the content.
func (s *Setting) SourceLocale() model.Locale { return s.Release.SourceLocale }

// Launch is nil unless the setting is playable.
func (s *Setting) Launch() *model.Launch { return s.Release.Launch }

// Bundle shows what a snapshot was made of.
type Bundle struct {
	World    model.World
	Snapshot *content.Snapshot
}

// Packages lists the packages in the order of application.
func (b *Bundle) Packages() []content.Package { return b.Snapshot.Packages() }

// Artifacts lists the manifest's entries.
func (b *Bundle) Artifacts() []model.Artifact { return b.Snapshot.Manifest.Artifacts }

// Manifest returns the manifest as a document.
func (b *Bundle) Manifest() *jsondoc.Value { return b.Snapshot.Document().Get("manifest") }

// Definition is a definition within its revision.
type Definition struct {
	Revision *model.Revision
	Snapshot *content.Snapshot
	Source   *content.Definition
}

// NewDefinition looks a definition up, and returns nil if there is none.
func NewDefinition(revision *model.Revision, snapshot *content.Snapshot, kind, key string) *Definition {
	definition := snapshot.Definition(kind, key)
	if definition == nil {
		return nil
	}
	return &Definition{revision, snapshot, definition}
}

// ID implements Node.
func (d *Definition) ID() string {
	return model.NewID("Definition", d.Revision.Setting, d.Revision.Channel, d.Revision.Hash, d.Source.Kind, d.Source.Key)
}

// Kind is in lower case.
func (d *Definition) Kind() string { return d.Source.Kind }

// Key is the author's id.
func (d *Definition) Key() string { return d.Source.Key }

// Hash is the canonical hash.
func (d *Definition) Hash() string { return d.Source.Hash }

// Artifact is the path of the map that holds the definition.
func (d *Definition) Artifact() string { return d.Source.Artifact }

// TypedEndpoint is the path of the revision's typed schema.
func (d *Definition) TypedEndpoint() string {
	path := "/content/" + url.PathEscape(d.Revision.Setting) + "/graphql"
	if d.Revision.DraftID != "" {
		return path + "?draft=" + url.QueryEscape(d.Revision.DraftID)
	}
	return path + "?revision=" + d.Revision.Hash
}

// Provenance is the origin of one value.
type Provenance struct {
	Pointer    string
	Package    *content.Package
	SourcePath string
	Operation  content.Operation
}

// NewProvenance links an origin to its package.
func NewProvenance(snapshot *content.Snapshot, origin content.Origin) *Provenance {
	packages := snapshot.Packages()
	i := slices.IndexFunc(packages, func(p content.Package) bool { return p.PackageRef == origin.Package })
	return &Provenance{origin.Pointer, &packages[i], origin.SourcePath, origin.Operation}
}

// Provenance lists the origin of every value.
func (d *Definition) Provenance() []*Provenance {
	return Map(d.Snapshot.Provenance(d.Source), func(origin content.Origin) *Provenance { return NewProvenance(d.Snapshot, origin) })
}

// Reference is a value that names another definition.
type Reference struct {
	Pointer, Kind, Key string
	Target             *Definition
}

// References lists the declared references that the definition makes.
func (d *Definition) References() []*Reference {
	var references []*Reference
	d.Snapshot.Kind(d.Source.Kind).VisitLinks(d.Source.Body, func(link content.Link) {
		reference := &Reference{Pointer: link.Pointer, Kind: link.Reference.Kinds[0], Key: link.Target}
		if target := d.Snapshot.Target(link); target != nil {
			reference.Kind, reference.Key, reference.Target = target.Kind, target.Key, NewDefinition(d.Revision, d.Snapshot, target.Kind, target.Key)
		}
		references = append(references, reference)
	})
	return references
}

package ruleset

import (
	"slices"

	"github.com/lorekeep/lorekeep/internal/rules/content/content"
	"github.com/lorekeep/lorekeep/internal/rules/json/jsondoc"
	"github.com/lorekeep/lorekeep/internal/rules/json/shape"
	"github.com/lorekeep/lorekeep/internal/rules/ruleset/rulepack"
	"github.com/lorekeep/lorekeep/internal/rules/ruleset/ruletext"
)

// The kinds of definition that this package interprets.
const (
	KindRulesets = "rulesets"
	KindCatalogs = "ruleset-catalogs"
	KindLayers   = "ruleset-layers"
)

var (
	kinds     = []string{KindRulesets, KindCatalogs, KindLayers}
	published = content.Derive(readSnapshot, KindRulesets, KindCatalogs, KindLayers)
)

// InSnapshot returns the sound rulesets of a revision, in order of key. The slice is shared.
func InSnapshot(snapshot *content.Snapshot) []*Ruleset { return published.Of(snapshot).sound }

// FromSnapshot returns one ruleset of a revision, or nil.
func FromSnapshot(snapshot *content.Snapshot, key string) *Ruleset {
	return find(InSnapshot(snapshot), key)
}

// Check is the content.Check of rulesets, their catalog files, and the layers added to them.
func Check(snapshot *content.Snapshot) []content.Finding { return published.Of(snapshot).findings }

// bundle is the rulesets of one snapshot. They borrow only from each other, so
// that a revision's meaning never depends on the library.
type bundle struct {
	sound    []*Ruleset
	findings []content.Finding

	snapshot *content.Snapshot
	// read holds nil for a ruleset with errors.
	read    map[string]*Ruleset
	reading []string
	// reports has every definition that has been read.
	reports map[*content.Definition]*shape.Report
}

func readSnapshot(snapshot *content.Snapshot) *bundle {
	b := &bundle{snapshot: snapshot, read: map[string]*Ruleset{}, reports: map[*content.Definition]*shape.Report{}}
	for _, definition := range snapshot.Definitions(KindRulesets) {
		if ruleset := b.ruleset(definition); ruleset != nil {
			b.sound = append(b.sound, ruleset)
		}
	}
	for _, kind := range kinds {
		for _, definition := range snapshot.Definitions(kind) {
			if b.reports[definition] == nil {
				b.refuseOrphan(definition)
			}
			b.findings = append(b.findings, definition.Findings(b.reports[definition])...)
		}
	}
	return b
}

func (b *bundle) open(definition *content.Definition, body *jsondoc.Value) shape.Node {
	root, report := readDocument(body)
	b.reports[definition] = report
	return root
}

func (b *bundle) errors() (count int) {
	for _, report := range b.reports {
		count += report.Errors()
	}
	return count
}

func (b *bundle) ruleset(definition *content.Definition) *Ruleset {
	if ruleset, done := b.read[definition.Key]; done {
		return ruleset
	}
	b.reading = append(b.reading, definition.Key)
	before := b.errors()
	root := b.open(definition, definition.Body)
	checkSize(root, rulepack.MaxRulesetBytes)
	r := read(root, b)
	if r.Key != "" && r.Key != definition.Key {
		root.Key("id").Failf("is %q, but the definition's key is %.80q; the two must be the same", r.Key, definition.Key)
	}
	r.readLayers(b.addedLayers(definition.Key))
	b.reading = b.reading[:len(b.reading)-1]

	b.read[definition.Key] = nil
	if b.errors() == before && !r.lenderFailed {
		b.read[definition.Key] = r.Ruleset
	}
	return b.read[definition.Key]
}

func checkSize(root shape.Node, limit int) {
	if size := len(jsondoc.Compact.Append(nil, root.Value)); size > limit {
		root.FailCodef(rulepack.CodeTooLarge, "has %d bytes even without whitespace; the most that the format allows is %d", size, limit)
	}
}

func (b *bundle) addedLayers(rulesetKey string) (layers []shape.Node, definitions []string) {
	for _, definition := range b.snapshot.InPackageOrder(KindLayers) {
		if definition.Body.Get("ruleset").Str() != rulesetKey {
			continue
		}
		body := without(definition.Body, "ruleset")
		if body.Get("id") == nil && ruletext.IsSID(definition.Key) {
			body.Members = slices.Insert(body.Members, 0, jsondoc.Member{Key: "id", Value: jsondoc.NewString(definition.Key)})
		}
		if layer := b.open(definition, body); len(layers) < maxAddedLayers {
			layers, definitions = append(layers, layer), append(definitions, definition.Key)
		} else {
			layer.Failf("%s already has %d layers from outside its own file, which is the most allowed", rulesetKey, maxAddedLayers)
		}
	}
	return layers, definitions
}

func catalogDefinitionKey(ruleset, catalog string) string { return ruleset + "." + catalog }

func (b *bundle) catalogFile(catalog string, asset shape.Node) (shape.Node, bool) {
	key := catalogDefinitionKey(b.reading[len(b.reading)-1], catalog)
	definition := b.snapshot.Definition(KindCatalogs, key)
	if definition == nil {
		asset.FailCodef(CodeCatalogMissing, "there is no definition %.120q of kind %s", key, KindCatalogs)
		return shape.Node{}, false
	}
	file := b.open(definition, definition.Body)
	checkSize(file, rulepack.MaxCatalogBytes)
	return file, true
}

func (b *bundle) lender(key shape.Node) *Ruleset {
	definition := b.snapshot.Definition(KindRulesets, key.Value.Str())
	switch {
	case definition == nil:
		b.failNoRuleset(key, CodeLenderMissing)
	case slices.Contains(b.reading, definition.Key):
		key.Failf("%q borrows from this ruleset in turn, directly or not", definition.Key)
	default:
		return b.ruleset(definition)
	}
	return nil
}

func (b *bundle) failNoRuleset(key shape.Node, code string) {
	var known []string
	for _, definition := range b.snapshot.Definitions(KindRulesets) {
		known = append(known, definition.Key)
	}
	key.FailCodef(code, "no package of this setting defines the ruleset %.80q%s", key.Value.Str(), shape.Suggest(key.Value.Str(), known))
}

func (b *bundle) refuseOrphan(definition *content.Definition) {
	root := b.open(definition, definition.Body)
	if definition.Kind == KindCatalogs {
		root.FailCodef(CodeCatalogUnused,
			"%.120q is no catalog's file; its key must be <ruleset id>.<catalog id>, of a catalog that has an asset", definition.Key)
	} else if key := root.Key("ruleset").Required(); key.Expect(jsondoc.String) {
		b.failNoRuleset(key, CodeInvalid)
	}
}

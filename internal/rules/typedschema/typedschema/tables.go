package typedschema

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/lorekeep/lorekeep/internal/rules/content/content"
	"github.com/lorekeep/lorekeep/internal/rules/json/jsondoc"
	"github.com/lorekeep/lorekeep/internal/rules/typedschema/naming"
	"github.com/lorekeep/lorekeep/internal/rules/typedschema/outline"
	"github.com/lorekeep/lorekeep/model"
)

// tableSet is a revision's content as named types and the links between its definitions.
type tableSet struct {
	tables   []*table
	byKind   map[string]*table
	links    map[linkSite]*entry
	findings []content.Finding

	// typeNames holds the nested type names in use.
	typeNames map[string]bool
	objects   map[*outline.Record]*objectType
}

// table is one kind.
type table struct {
	claim
	index   int
	record  *outline.Record
	object  *objectType
	entries []entry
	// referrers are the kinds that declare a reference to this one.
	referrers []*table
}

// entry is one definition.
type entry struct {
	*content.Definition
	table *table
	index int
	// referrers are the definitions that name this one, by table and then by key.
	referrers []*entry
}

type objectType struct {
	name, description string
	// fields are in the order of an object's cells.
	fields []*field
	byName map[string]int
	// assets are the fields that show assets. Their cells follow those of fields, and no filter or order has them.
	assets []*field
	// table is set for the type of a definition.
	table *table
}

// field is a value read from one key. A reference gives its key two fields.
type field struct {
	name, key, description string
	typ                    *valueType
}

// valueType is a shape with names. At most one of its pointers is set.
type valueType struct {
	class    outline.Class
	nullable bool
	item     *valueType
	object   *objectType
	enum     *enumType
	link     *link
}

type enumType struct {
	name    string
	choices []outline.Choice
	// names maps a written value to its name.
	names map[string]string
}

func (t *valueType) leaf() *valueType {
	for t.item != nil {
		t = t.item
	}
	return t
}

// The cells that every definition has before those of its own fields.
const (
	keySlot = iota
	hashSlot
	ownSlots
)

// opaqueKinds describe other content. Typing their bodies would make each
// corrected translation or declaration a change of schema.
var opaqueKinds = []string{content.KindOfKinds, "translations"}

func newTableSet(snapshot *content.Snapshot) *tableSet {
	c := newLayout(snapshot)
	c.connect(snapshot)
	return c
}

// newLayout names the kinds and their fields. It leaves out the links between definitions.
func newLayout(snapshot *content.Snapshot) *tableSet {
	c := &tableSet{byKind: map[string]*table{}, typeNames: map[string]bool{}, objects: map[*outline.Record]*objectType{}}
	for i, granted := range c.grantNames(snapshot) {
		t := &table{claim: granted, index: i, record: &outline.Record{}}
		if !slices.Contains(opaqueKinds, t.kind.Name) {
			t.record = outline.Of(snapshot, t.kind)
		}
		definitions := snapshot.Definitions(t.kind.Name)
		t.entries = make([]entry, len(definitions))
		for j, definition := range definitions {
			t.entries[j] = entry{Definition: definition, table: t, index: j}
		}
		c.tables, c.byKind[t.kind.Name] = append(c.tables, t), t
	}
	for _, t := range c.tables {
		c.nameTable(t)
	}
	return c
}

func (c *tableSet) nameTable(t *table) {
	text := &valueType{class: outline.String}
	t.object = newObject(t.names.Type, t.record, fmt.Sprintf("A definition of the kind %s.", quote(t.kind.Name)))
	t.object.table = t
	t.object.add(&field{name: "_key", typ: text, description: "The definition's key, unique within its kind."})
	t.object.add(&field{name: "_hash", typ: text, description: "The SHA-256 of the definition as written, the same in every language."})
	c.nameFields(t, t.object, t.record)
}

func newObject(name string, record *outline.Record, description string) *objectType {
	return &objectType{name: name, description: cmp.Or(record.Description, description), byName: map[string]int{}}
}

func (o *objectType) add(f *field) {
	o.byName[f.name] = len(o.fields)
	o.fields = append(o.fields, f)
}

func (o *objectType) has(name string) bool {
	_, ok := o.byName[name]
	return ok
}

// nameFields names the content's own keys first, so that no field made for a reference displaces one.
func (c *tableSet) nameFields(t *table, object *objectType, record *outline.Record) {
	keys := map[string]string{}
	for _, source := range record.Fields {
		if name := naming.Field(source.Key); keys[name] == "" || name == source.Key {
			keys[name] = source.Key
		}
	}
	for _, source := range record.Fields {
		name := naming.Field(source.Key)
		if keys[name] != source.Key {
			c.omit(t, "the keys %q and %q of %s both need the name %q, so the first has no field", source.Key, keys[name], object.name, name)
			continue
		}
		plain := &field{name: name, key: source.Key, description: describeKey(source, name)}
		plain.typ = c.nameShape(t, source.Shape, object.name, name)
		isFree := func(name string) bool { return keys[name] == "" && !object.has(name) }
		if linked := c.linkField(t, source, plain, isFree); linked != nil {
			object.add(linked)
		}
		object.add(plain)
		if slices.ContainsFunc(source.References, func(r *content.Reference) bool { return r.IsAsset }) {
			object.assets = append(object.assets, c.assetField(source, name, plain.typ))
		}
	}
	c.omitTakenAssetFields(t, object)
	if omitted := record.Omitted; len(omitted) > 0 {
		c.omit(t, "%s has more than %d keys, so %q and %d more have no field", object.name, outline.MaxFields, omitted[0], len(omitted)-1)
	}
}

func (c *tableSet) omit(t *table, format string, args ...any) {
	c.report(t.claim, model.SeverityWarning, codeFieldOmitted, format+`; rename a key, or read it from "_json"`, args...)
}

func describeKey(source *outline.Field, name string) string {
	origin := fmt.Sprintf("The value of %s.", quote(source.Key))
	switch {
	case source.Description == "":
		return origin
	case name == source.Key:
		return source.Description
	}
	return source.Description + "\n\n" + origin
}

func (c *tableSet) nameShape(t *table, shape *outline.Shape, owner, fieldName string) *valueType {
	typ := &valueType{class: shape.Class, nullable: shape.Nullable}
	switch shape.Class {
	case outline.List:
		typ.item = c.nameShape(t, shape.Item, owner, fieldName)
	case outline.Enum:
		typ.enum = c.nameEnum(t, shape.Choices, c.nestedName(owner, fieldName))
	case outline.Object:
		typ.object = c.objects[shape.Record]
		if typ.object == nil {
			description := fmt.Sprintf("An object in `%s.%s`.", owner, fieldName)
			typ.object = newObject(c.nestedName(owner, fieldName), shape.Record, description)
			c.objects[shape.Record] = typ.object
			c.nameFields(t, typ.object, shape.Record)
		}
	}
	return typ
}

// nestedName is unique by construction, except for keys made to look like paths.
func (c *tableSet) nestedName(owner, fieldName string) string {
	name := naming.Nested(owner, fieldName)
	for c.typeNames[name] {
		name += "_"
	}
	c.typeNames[name] = true
	return name
}

func (c *tableSet) nameEnum(t *table, choices []outline.Choice, name string) *enumType {
	enum := &enumType{name: name, choices: choices, names: map[string]string{}}
	values := map[string]string{}
	for _, choice := range choices {
		wanted := naming.EnumValue(choice.Value)
		valueName := wanted
		for other, taken := values[valueName]; taken; other, taken = values[valueName] {
			valueName += "_"
			c.report(t.claim, model.SeverityWarning, codeNameTaken,
				"the values %q and %q of %s both need the name %q; rename one", choice.Value, other, name, wanted)
		}
		values[valueName], enum.names[choice.Value] = choice.Value, valueName
	}
	return enum
}

// find returns the index of a key among a table's entries, or where it would be.
func (t *table) find(key string) (int, bool) {
	return slices.BinarySearchFunc(t.entries, key, func(e entry, key string) int { return jsondoc.CompareOrdinal(e.Key, key) })
}

// entry returns the definition with a key, or nil. The table may be nil.
func (t *table) entry(key string) *entry {
	if t == nil {
		return nil
	}
	if i, found := t.find(key); found {
		return &t.entries[i]
	}
	return nil
}

// quote puts an author's text in a description, which is Markdown.
func quote(text string) string {
	return "`" + strings.ReplaceAll(string(jsondoc.Compact.AppendString(nil, text)), "`", `\u0060`) + "`"
}

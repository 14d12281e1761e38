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
)

// link is the type of a value that resolves to a definition.
type link struct {
	targets []*table
	// stubKey is set when the value is an abridged copy of its target, and has the key under this name.
	stubKey string
	// gathers is set for a list of everything named inside a JSON value.
	gathers bool
	// isAsset is set when the target is shown as an _Asset.
	isAsset bool
}

// linkSite is a value that names a definition, or whose key in its object does.
type linkSite struct {
	value *jsondoc.Value
	byKey bool
}

// identityKeys are the names under which an object gives its own key.
var identityKeys = []string{"id", "index", "key", "slug"}

func isIdentity(key string) bool { return slices.Contains(identityKeys, strings.ToLower(key)) }

// linkField returns the field that resolves a reference, or nil if source is
// none. Where the reference takes the key's own name, it renames plain.
func (c *tableSet) linkField(t *table, source *outline.Field, plain *field, isFree func(string) bool) *field {
	references, stubKey := source.References, ""
	if identity := c.stubIdentity(source.Shape.Leaf().Record); identity != nil {
		references, stubKey = identity.References, identity.Key
	}
	to := &link{targets: c.targetsOf(references), stubKey: stubKey, gathers: source.Gathers && stubKey == ""}
	if len(to.targets) == 0 {
		return nil
	}
	isConditional := slices.ContainsFunc(references, func(r *content.Reference) bool { return len(r.Except)+len(r.When) > 0 })
	linked := &field{key: source.Key, typ: linkType(plain.typ, to, isConditional)}
	linked.description = cmp.Or(source.Description, fmt.Sprintf("What %s refers to.", quote(source.Key)))

	stem, target := strings.TrimSuffix(plain.name, "_"), naming.Target(plain.name)
	switch {
	case target == "" && !to.gathers && !isIdentity(source.Key) && isFree(stem+"_raw"):
		linked.name, plain.name = plain.name, stem+"_raw"
		plain.description = fmt.Sprintf("The value of %s, not resolved.", quote(source.Key))
	case target != "" && isFree(target):
		linked.name = target
	case isFree(stem + "_ref"):
		linked.name = stem + "_ref"
	default:
		c.omit(t, "the reference in %q needs the name %q, which another key has, so it is not resolved", source.Key, stem+"_ref")
		return nil
	}
	return linked
}

// stubIdentity returns the key field of an object that only abridges the
// definition it names, such as {"index": "wizard", "name": "Wizard"}. Nothing
// is lost by giving the definition in its place.
func (c *tableSet) stubIdentity(record *outline.Record) *outline.Field {
	if record == nil {
		return nil
	}
	for _, candidate := range record.Fields {
		targets := c.targetsOf(candidate.References)
		if len(targets) != 1 || !isIdentity(candidate.Key) || candidate.Gathers || candidate.Shape.Class == outline.List {
			continue
		}
		isExtra := func(f *outline.Field) bool {
			return f != candidate && !slices.ContainsFunc(targets[0].record.Fields, func(own *outline.Field) bool { return own.Key == f.Key })
		}
		if !slices.ContainsFunc(record.Fields, isExtra) {
			return candidate
		}
	}
	return nil
}

func (c *tableSet) targetsOf(references []*content.Reference) []*table {
	var targets []*table
	for _, reference := range references {
		for _, kind := range reference.Kinds {
			if target := c.byKind[kind]; target != nil && !reference.IsAsset && !slices.Contains(targets, target) {
				targets = append(targets, target)
			}
		}
	}
	return targets
}

// linkType has the lists of the raw value's type, around a definition.
func linkType(raw *valueType, to *link, isConditional bool) *valueType {
	switch {
	case to.gathers:
		return &valueType{class: outline.List, nullable: raw.nullable, item: &valueType{class: outline.Object, link: to}}
	case raw.item != nil:
		return &valueType{class: outline.List, nullable: raw.nullable, item: linkType(raw.item, to, isConditional)}
	}
	return &valueType{class: outline.Object, nullable: raw.nullable || isConditional, link: to}
}

// connect resolves every reference, in both directions.
func (c *tableSet) connect(snapshot *content.Snapshot) {
	c.links = map[linkSite]*entry{}
	for _, t := range c.tables {
		if len(t.kind.References) == 0 {
			continue
		}
		for i := range t.kind.References {
			for _, target := range c.targetsOf([]*content.Reference{&t.kind.References[i]}) {
				if !slices.Contains(target.referrers, t) {
					target.referrers = append(target.referrers, t)
				}
			}
		}
		for i := range t.entries {
			c.connectEntry(snapshot, &t.entries[i])
			c.allowUnresolved(t.object.fields[ownSlots:], t.entries[i].Body)
		}
	}
}

func (c *tableSet) connectEntry(snapshot *content.Snapshot, from *entry) {
	from.table.kind.VisitLinks(from.Body, func(use content.Link) {
		named := snapshot.Target(use)
		if named == nil {
			return
		}
		target := c.byKind[named.Kind].entry(named.Key)
		if target == nil {
			return
		}
		c.links[linkSite{use.Value, use.Reference.NamesByKey()}] = target
		if n := len(target.referrers); n == 0 || target.referrers[n-1] != from {
			target.referrers = append(target.referrers, from)
		}
	})
}

// allowUnresolved makes a reference nullable where an object has one that names nothing.
func (c *tableSet) allowUnresolved(fields []*field, object *jsondoc.Value) {
	for _, f := range fields {
		leaf := f.typ.leaf()
		if leaf.object == nil && (leaf.link == nil || leaf.link.gathers) {
			continue
		}
		eachLeaf(object.Get(f.key), func(v *jsondoc.Value) {
			if leaf.object != nil {
				c.allowUnresolved(leaf.object.fields, v)
			} else if c.resolve(leaf.link, v) == nil {
				leaf.nullable = true
			}
		})
	}
}

func eachLeaf(v *jsondoc.Value, visit func(*jsondoc.Value)) {
	if v != nil && !v.Is(jsondoc.Array) && !v.Is(jsondoc.Null) {
		visit(v)
	}
	for _, item := range v.Elements() {
		eachLeaf(item, visit)
	}
}

// resolve returns the definition that a value names, or nil.
func (c *tableSet) resolve(to *link, v *jsondoc.Value) *entry {
	if to.stubKey != "" {
		v = v.Get(to.stubKey)
	}
	return c.target(to, linkSite{value: v})
}

func (c *tableSet) target(to *link, site linkSite) *entry {
	if target := c.links[site]; target != nil && slices.Contains(to.targets, target.table) {
		return target
	}
	return nil
}

// gather returns the definitions named anywhere in a value, once each, in written order.
func (c *tableSet) gather(to *link, v *jsondoc.Value) []*entry {
	var targets []*entry
	seen := map[*entry]bool{nil: true}
	v.Walk(func(pointer string, inner *jsondoc.Value) {
		for _, byKey := range []bool{true, false} {
			// The key above v belongs to another field.
			if target := c.target(to, linkSite{inner, byKey}); !seen[target] && (pointer != "" || !byKey) {
				seen[target], targets = true, append(targets, target)
			}
		}
	})
	return targets
}

// referrersIn returns the definitions of one kind that name e, in order of key.
func (e *entry) referrersIn(t *table) []*entry {
	byTable := func(referrer *entry, index int) int { return referrer.table.index - index }
	start, _ := slices.BinarySearchFunc(e.referrers, t.index, byTable)
	end, _ := slices.BinarySearchFunc(e.referrers, t.index+1, byTable)
	return e.referrers[start:end]
}

// Package projection makes the public's view of a revision: all of it but what its kinds declare "serverOnly",
// and the declarations, translations and assets that would give that away.
package projection

import (
	"slices"

	"github.com/lorekeep/lorekeep/internal/rules/content/content"
	"github.com/lorekeep/lorekeep/internal/rules/json/jsondoc"
	"github.com/lorekeep/lorekeep/internal/rules/language/translation"
)

var projections = content.Derive(project)

// Of returns what anonymous callers and players may read of a revision. That is the snapshot itself if it hides nothing.
func Of(snapshot *content.Snapshot) *content.Snapshot { return projections.Of(snapshot.Whole()) }

// hidingKinds lists the kinds that are declared serverOnly, in whole or in part.
func hidingKinds(snapshot *content.Snapshot) (kinds []*content.Kind) {
	for _, declaration := range snapshot.Definitions(content.KindOfKinds) {
		if kind := snapshot.Kind(declaration.Key); kind.Declaration == declaration && kind.HidesAnything() {
			kinds = append(kinds, kind)
		}
	}
	return kinds
}

// projector holds one projection while it is made.
type projector struct {
	whole *content.Snapshot
	// bodies holds the public body of each definition that changes. It is nil for one that is left out.
	bodies map[*content.Definition]*jsondoc.Value
}

func project(whole *content.Snapshot) *content.Snapshot {
	kinds := hidingKinds(whole)
	if kinds == nil {
		return whole
	}
	p := projector{whole, map[*content.Definition]*jsondoc.Value{}}
	for _, kind := range kinds {
		for _, definition := range whole.Definitions(kind.Name) {
			p.bodies[definition] = publicBody(kind, definition.Body)
		}
	}
	p.hideAssets()
	p.hideTranslations()
	for _, declaration := range whole.Definitions(content.KindOfKinds) {
		p.bodies[declaration] = p.publicDeclaration(declaration)
	}
	return whole.Project(p.body)
}

// body returns a definition as the public sees it, or nil.
func (p projector) body(definition *content.Definition) *jsondoc.Value {
	if body, changed := p.bodies[definition]; changed {
		return body
	}
	return definition.Body
}

// eachDefinition visits all definitions but the declarations and the translations.
func (p projector) eachDefinition(visit func(*content.Kind, *content.Definition)) {
	for _, name := range p.whole.Kinds() {
		if name == content.KindOfKinds || name == translation.Kind {
			continue
		}
		kind := p.whole.Kind(name)
		for _, definition := range p.whole.Definitions(name) {
			visit(kind, definition)
		}
	}
}

func publicBody(kind *content.Kind, body *jsondoc.Value) *jsondoc.Value {
	if kind.ServerOnly {
		return nil
	}
	hidden := map[*jsondoc.Value]bool{}
	for _, path := range kind.ServerOnlyPaths {
		path.VisitIgnoringLists(body, func(match content.Match) { hidden[match.Value] = true })
	}
	return without(body, hidden)
}

// without returns a value that lacks the hidden ones. It copies only what holds one of them.
func without(value *jsondoc.Value, hidden map[*jsondoc.Value]bool) *jsondoc.Value {
	if len(hidden) == 0 || len(value.Items)+len(value.Members) == 0 {
		return value
	}
	rest := *value
	rest.Items, rest.Members = nil, nil
	for _, item := range value.Items {
		if !hidden[item] {
			rest.Items = append(rest.Items, without(item, hidden))
		}
	}
	for _, member := range value.Members {
		if !hidden[member.Value] {
			rest.Members = append(rest.Members, jsondoc.Member{Key: member.Key, Value: without(member.Value, hidden)})
		}
	}
	if slices.Equal(rest.Items, value.Items) && slices.Equal(rest.Members, value.Members) {
		return value
	}
	return &rest
}

// hideAssets leaves out each asset that only hidden values name.
func (p projector) hideAssets() {
	if p.whole.Definitions(content.KindOfAssets) == nil {
		return
	}
	isPublic := map[*content.Definition]bool{}
	p.eachDefinition(func(kind *content.Kind, definition *content.Definition) {
		note := func(body *jsondoc.Value, public bool) {
			kind.VisitLinks(body, func(link content.Link) {
				if target := p.whole.Target(link); target != nil && target.Kind == content.KindOfAssets {
					isPublic[target] = isPublic[target] || public
				}
			})
		}
		note(p.body(definition), true)
		if p.body(definition) != definition.Body {
			note(definition.Body, false)
		}
	})
	for asset, public := range isPublic {
		if !public {
			p.bodies[asset] = nil
		}
	}
}

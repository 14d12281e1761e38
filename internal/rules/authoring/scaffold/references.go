package scaffold

import (
	"cmp"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/lorekeep/lorekeep/internal/rules/authoring/compiler"
	"github.com/lorekeep/lorekeep/internal/rules/content/content"
	"github.com/lorekeep/lorekeep/internal/rules/json/jsondoc"
	"github.com/lorekeep/lorekeep/internal/rules/language/translation"
)

// mostPaths bounds the references, and the texts, that are declared for one kind.
const mostPaths = 120

// field is what the definitions of a kind hold at one path.
type field struct {
	// path is spelled as in a declaration, without the "[]" of a list of values.
	path string
	// name is the last field on the path, and outer the one before it.
	name, outer string
	values      map[string]bool
	hasText     bool
	// hasSingle is set if a value is not in a list.
	hasSingle bool
	// linkedKinds has the last folder of each address, beside a value, that ends with that value, such as "/api/classes/wizard".
	linkedKinds map[string]bool
}

func (f *field) declaredPath() string {
	if f.hasSingle {
		return f.path
	}
	return f.path + "[]"
}

// fieldSet holds fields by their path in lower case, since paths ignore letter case.
type fieldSet map[string]*field

// fieldsOfKind returns the fields that hold texts or numbers, in order of their paths.
func fieldsOfKind(snapshot *content.Snapshot, kind string) []*field {
	set := fieldSet{}
	for _, definition := range snapshot.Definitions(kind) {
		set.addObject(definition.Body, "", "")
	}
	return slices.SortedFunc(maps.Values(set), func(a, b *field) int { return strings.Compare(a.path, b.path) })
}

func (set fieldSet) addObject(object *jsondoc.Value, prefix, outer string) {
	const mostDepth = 8
	for _, member := range object.Members {
		if member.Key != "" && !strings.ContainsAny(member.Key, ".[]{}*") && strings.Count(prefix, ".") < mostDepth {
			set.addValue(member.Value, object, field{path: prefix + member.Key, name: member.Key, outer: outer}, "")
		}
	}
}

// addValue adds a value that stands in an object at a field, within as many lists as brackets has "[]".
func (set fieldSet) addValue(v, object *jsondoc.Value, at field, brackets string) {
	for _, item := range v.Items {
		set.addValue(item, object, at, brackets+"[]")
	}
	if v.Is(jsondoc.Object) {
		set.addObject(v, at.path+brackets+".", at.name)
	}
	text, ok := compiler.KeyText(v)
	if !ok || strings.TrimSpace(text) == "" {
		return
	}
	f := set[strings.ToLower(at.path)]
	if f == nil {
		f = new(at)
		f.values, f.linkedKinds, set[strings.ToLower(at.path)] = map[string]bool{}, map[string]bool{}, f
	}
	f.values[text], f.hasText, f.hasSingle = true, f.hasText || v.Is(jsondoc.String), f.hasSingle || brackets == ""
	if isUsualKey(at.name) && at.outer != "" {
		folder, _ := strings.CutSuffix(strings.TrimSuffix(object.GetFold("url").Str(), "/"), "/"+text)
		f.linkedKinds[strings.ToLower(path.Base(folder))] = true
	}
}

// fit says how well the name of a field fits a kind.
type fit int

const (
	noFit fit = iota
	// partOfKind is "school" for the kind "magic-schools".
	partOfKind
	// qualified is "target_type_id" for the kind "types".
	qualified
	// withOwnKind is "target_id" in the kind "moves", for the kind "move_targets".
	withOwnKind
	// exact is "type_id" or "types[].id" for the kind "types".
	exact
	// linked means that an address beside each value names the kind.
	linked
)

// target is a kind that a field may refer to.
type target struct {
	kind  string
	words []string
	// keys has the names by which its definitions are known, under the field that holds them, or under "" for their keys.
	keys map[string]map[string]bool
}

// alternativeKeys are the fields by which a reference may name a definition, in place of its key.
var alternativeKeys = []string{"identifier", "slug", "key", "code", "_id", "name"}

func targetsOf(snapshot *content.Snapshot) (targets []*target) {
	for _, kind := range snapshot.Kinds() {
		t := &target{kind: kind, words: wordsOf(kind), keys: map[string]map[string]bool{}}
		var keys []string
		var bodies []*jsondoc.Value
		for _, definition := range snapshot.Definitions(kind) {
			keys, bodies = append(keys, definition.Key), append(bodies, definition.Body)
		}
		t.keys[""] = setOf(keys)
		for _, name := range alternativeKeys {
			if values := keysOf(bodies, name); areKeys(values) {
				t.keys[name] = setOf(values)
			}
		}
		if kind != content.KindOfKinds && kind != translation.Kind && kind != content.KindOfAssets {
			targets = append(targets, t)
		}
	}
	return targets
}

func setOf(values []string) map[string]bool {
	set := make(map[string]bool, len(values))
	for _, value := range values {
		set[value] = true
	}
	return set
}

// subject returns the words that say what a field's values stand for.
func (f *field) subject() []string {
	words, holdsKey := subjectOf(f.name)
	switch {
	case len(words) == 0:
		words, _ = subjectOf(f.outer)
	case !holdsKey && !f.hasText && f.hasSingle && !strings.HasSuffix(strings.ToLower(f.name), words[len(words)-1]):
		return nil // One number under a plural, such as "items": 3, is a count.
	}
	return words
}

func (t *target) fit(f *field, subject, ownKind []string) fit {
	switch {
	case len(f.linkedKinds) == 1 && f.linkedKinds[t.kind]:
		return linked
	case len(subject) == 0:
	case slices.Equal(subject, t.words):
		return exact
	case slices.Equal(slices.Concat(ownKind, subject), t.words):
		return withOwnKind
	case endsWith(subject, t.words):
		return qualified
	case endsWith(t.words, subject):
		return partOfKind
	}
	return noFit
}

// match is how the values of a field compare with the keys of a kind.
type match struct {
	*target
	fit fit
	by  string
	// found counts the distinct values that are keys. The others mean "none", and are in blanks, or else are missing.
	found           int
	blanks, missing []string
}

func (t *target) match(f *field, by string) match {
	m := match{target: t, by: by}
	for _, value := range slices.Sorted(maps.Keys(f.values)) {
		switch {
		case t.keys[by][value]:
			m.found++
		case slices.Contains([]string{"0", "-1", "-", "none", "null"}, strings.ToLower(value)):
			m.blanks = append(m.blanks, value)
		default:
			m.missing = append(m.missing, value)
		}
	}
	return m
}

// bestMatch returns the kind that a field most likely refers to. Its target is nil if there is none.
func bestMatch(f *field, ownKind string, targets []*target) (best match) {
	subject, ownWords := f.subject(), wordsOf(ownKind)
	for _, t := range targets {
		nameFit := t.fit(f, subject, ownWords)
		if nameFit == noFit {
			continue
		}
		for _, by := range slices.Concat([]string{""}, alternativeKeys) {
			if t.keys[by] == nil || by != "" && !f.hasText {
				continue
			}
			m := t.match(f, by)
			m.fit = nameFit
			// Small numbers are keys of almost any kind, so with a loose name they must also cover much of it.
			mayBeChance := !f.hasText && nameFit < withOwnKind && 2*m.found < len(t.keys[by])
			if m.found > len(m.missing) && !mayBeChance && (best.target == nil || m.isBetterThan(best)) {
				best = m
			}
		}
	}
	return best
}

func (m match) isBetterThan(other match) bool {
	return cmp.Or(int(m.fit-other.fit), len(other.missing)-len(m.missing), len(m.words)-len(other.words)) > 0
}

// inferReferences declares the fields whose name fits a kind, and whose values are all keys of it, and those that name assets.
func (p *planner) inferReferences() {
	snapshot := p.compiled.Snapshot
	targets := targetsOf(snapshot)
	for _, own := range targets {
		if !p.canDeclare(own.kind) {
			continue
		}
		fields := fieldsOfKind(snapshot, own.kind)
		p.declareAssets(own.kind, fields)
		// A declaration would replace the references of a built-in kind.
		if len(snapshot.Kind(own.kind).References) > 0 {
			continue
		}
		for _, f := range fields {
			m := bestMatch(f, own.kind, targets)
			isOwnKey := m.target == own && f.outer == "" && f.hasSingle && m.found == len(own.keys[""])
			if m.target != nil && !isOwnKey {
				p.declareReference(own.kind, f, m)
			}
		}
	}
}

func (p *planner) declareReference(kind string, f *field, m match) {
	subject, keys := kind+"."+f.declaredPath(), "keys of that kind"
	if m.by != "" {
		keys = fmt.Sprintf("the %q of one of its definitions", m.by)
	}
	if len(m.missing) > 0 {
		p.Guesses = append(p.Guesses, Guess{subject, "may refer to " + m.kind + ", but this is not declared",
			fmt.Sprintf("%d of its %d values are not %s, such as %.60q", len(m.missing), len(f.values), keys, m.missing[0])})
		return
	}
	reference := jsondoc.NewObject()
	reference.Set("path", jsondoc.NewString(f.declaredPath()))
	reference.Set("kind", jsondoc.NewString(m.kind))
	if m.by != "" {
		reference.Set("by", jsondoc.NewString(m.by))
	}
	evidence := "its name fits"
	if m.fit == linked {
		evidence = `the "url" beside it names the kind`
	}
	evidence += fmt.Sprintf(", and all its %d different values are %s", m.found, keys)
	if m.blanks != nil {
		reference.Set("except", textList(m.blanks))
		evidence += ", apart from " + strings.Join(m.blanks, " and ")
	}
	if list := listIn(p.declaration(kind), "references"); len(list.Items) < mostPaths {
		list.Items = append(list.Items, reference)
		p.Guesses = append(p.Guesses, Guess{subject, "refers to " + m.kind, evidence})
	}
}

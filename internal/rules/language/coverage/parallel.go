package coverage

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/lorekeep/lorekeep/internal/rules/authoring/formats"
	"github.com/lorekeep/lorekeep/internal/rules/content/content"
	"github.com/lorekeep/lorekeep/internal/rules/json/jsondoc"
	"github.com/lorekeep/lorekeep/internal/rules/language/translation"
	"github.com/lorekeep/lorekeep/model"
)

// identityKeys are the fields that match an array's objects with their
// translated copies, which may be in another order.
var identityKeys = []string{"id", "index", "key", "slug"}

// parallel matches a translated copy of the data files with a revision. A text
// is looked for only in the copy of the file that wrote it, so one that a patch
// has replaced is never paired with the translation of the old one.
type parallel struct {
	snapshot *content.Snapshot
	changes  *Changes
	copies   []*copied
	// byPath caches the copies that may stand for a source path, likeliest first.
	byPath map[string][]*copied
	// undeclared holds, per kind, the paths that are translated but not displayed.
	undeclared map[string]map[string]bool
}

// copied is one translated file.
type copied struct {
	*formats.Document
	// byField indexes its objects by the value of a field; "" is the key in a map file.
	byField map[string]map[string]*jsondoc.Value
	used    bool
}

func newParallel(snapshot *content.Snapshot, files []*formats.Document, changes *Changes) *parallel {
	p := &parallel{snapshot: snapshot, changes: changes, byPath: map[string][]*copied{}, undeclared: map[string]map[string]bool{}}
	for _, file := range files {
		p.copies = append(p.copies, &copied{Document: file, byField: map[string]map[string]*jsondoc.Value{}})
	}
	return p
}

func (p *parallel) pairs() []pair {
	var pairs []pair
	p.changes.Undisplayed = map[string][]string{}
	for _, kind := range p.snapshot.Kinds() {
		for _, definition := range p.snapshot.Definitions(kind) {
			pairs = append(pairs, p.pairsOf(definition)...)
		}
	}
	for _, file := range p.copies {
		if !file.used {
			p.changes.warnf(model.Diagnostic{File: file.Path}, CodeUnmatched,
				"left out: no data file of this name has a displayed text that this one translates")
		}
	}
	for _, kind := range slices.Sorted(maps.Keys(p.undeclared)) {
		paths := slices.Sorted(maps.Keys(p.undeclared[kind]))
		p.changes.Undisplayed[kind] = paths
		p.changes.warnf(model.Diagnostic{}, CodeNotDisplayed,
			`left out: the copy of the kind %q also differs at %.400s; to translate those, `+
				`list all the kind's displayed texts under "text" in a definition of kind "kinds", and import again`,
			kind, strings.Join(paths, ", "))
	}
	return pairs
}

func (p *parallel) pairsOf(definition *content.Definition) []pair {
	var pairs []pair
	displayedValues := map[*jsondoc.Value]bool{}
	var translated *jsondoc.Value
	for displayed := range translation.DisplayedIn(p.snapshot, definition) {
		displayedValues[displayed.Value] = true
		file, body := p.find(definition, p.snapshot.OriginOf(displayed.Pointer, displayed.Value).SourcePath)
		value := counterpart(definition.Body, body, jsondoc.Segments(displayed.Pointer))
		if value == nil || value.Is(jsondoc.Null) {
			continue
		}
		at := file.Locate(value.Offset, model.Diagnostic{})
		texts, ok := textsLike(displayed.Value, value)
		if !ok {
			p.changes.warnf(at, CodeUnmatched, "left out: this must be %s of text, as at %s", displayed.Value.Kind, displayed.Address)
		} else if !isBlank(strings.Join(texts, "")) {
			file.used, translated, pairs = true, body, append(pairs, pair{displayed, texts, at})
		}
	}
	p.noteUndeclared(definition.Kind, "", definition.Body, translated, displayedValues)
	return pairs
}

// textsLike returns the texts of a value that can stand for the source's.
func textsLike(source, value *jsondoc.Value) ([]string, bool) {
	if value.Is(jsondoc.String) {
		return []string{value.Text}, true
	}
	texts := make([]string, len(value.Items))
	for i, item := range value.Items {
		texts[i] = item.Text
		if !item.Is(jsondoc.String) {
			return nil, false
		}
	}
	return texts, source.Is(jsondoc.Array) && value.Is(jsondoc.Array)
}

// find returns a definition's body in the copy of the file at sourcePath.
func (p *parallel) find(definition *content.Definition, sourcePath string) (*copied, *jsondoc.Value) {
	candidates, cached := p.byPath[sourcePath]
	if !cached {
		candidates = slices.DeleteFunc(slices.Clone(p.copies), func(c *copied) bool { return sharedTail(c.Path, sourcePath) == 0 })
		slices.SortStableFunc(candidates, func(a, b *copied) int {
			return cmp.Compare(sharedTail(b.Path, sourcePath), sharedTail(a.Path, sourcePath))
		})
		p.byPath[sourcePath] = candidates
	}
	for _, file := range candidates {
		if body := file.definition(definition); body != nil {
			return file, body
		}
	}
	if len(candidates) > 0 && candidates[0].Root.Is(jsondoc.Object) {
		return candidates[0], candidates[0].Root // The file may be one bare definition.
	}
	return nil, nil
}

// sharedTail counts the last segments that two paths have in common.
func sharedTail(a, b string) int {
	shared := 0
	for a != "." && a != "/" && strings.EqualFold(path.Base(a), path.Base(b)) {
		shared, a, b = shared+1, path.Dir(a), path.Dir(b)
	}
	return shared
}

func (c *copied) definition(original *content.Definition) *jsondoc.Value {
	if c.Root.Is(jsondoc.Object) {
		return c.index("")[original.Key]
	}
	for _, member := range original.Body.Members {
		if member.Value.Text != original.Key {
			continue
		}
		if body := c.index(member.Key)[original.Key]; body != nil {
			return body
		}
	}
	return nil
}

// index maps a field's values to the objects that have them. A field whose
// values repeat identifies nothing, and gives an empty index.
func (c *copied) index(field string) map[string]*jsondoc.Value {
	if index, ok := c.byField[field]; ok {
		return index
	}
	index := map[string]*jsondoc.Value{}
	for _, member := range c.Root.Members {
		if member.Value.Is(jsondoc.Object) {
			index[member.Key] = member.Value
		}
	}
	for _, item := range c.Root.Items {
		if value := item.Get(field); value != nil {
			if index[value.Text] != nil && !slices.Contains(identityKeys, field) {
				clear(index)
				break
			}
			index[value.Text] = item
		}
	}
	c.byField[field] = index
	return index
}

// counterpart follows a path through the original, and its match through the copy.
func counterpart(original, translated *jsondoc.Value, segments []string) *jsondoc.Value {
	for _, segment := range segments {
		if original.Is(jsondoc.Object) {
			original, translated = original.Get(segment), translated.Get(segment)
			continue
		}
		i, _ := strconv.Atoi(segment)
		original, translated = original.Items[i], matchingItem(original, translated, i)
	}
	return translated
}

// matchingItem finds an array's item in the copy: by its identity if it has
// one, else by its position if the arrays are equally long.
func matchingItem(original, translated *jsondoc.Value, i int) *jsondoc.Value {
	items := translated.Elements()
	var beside *jsondoc.Value
	if len(items) == len(original.Items) {
		beside = items[i]
	}
	for _, key := range identityKeys {
		identity := original.Items[i].Get(key)
		if identity == nil || identity.Text == "" {
			continue
		}
		same := func(item *jsondoc.Value) bool { return item.Get(key) != nil && item.Get(key).Text == identity.Text }
		if same(beside) {
			return beside
		}
		if at := slices.IndexFunc(items, same); at >= 0 {
			return items[at]
		}
		if beside.Get(key) != nil {
			return nil
		}
	}
	return beside
}

// noteUndeclared records the strings that the copy changes although nobody is shown them.
func (p *parallel) noteUndeclared(kind, at string, original, translated *jsondoc.Value, displayed map[*jsondoc.Value]bool) {
	if translated == nil || displayed[original] {
		return
	}
	if original.Is(jsondoc.String) && translated.Is(jsondoc.String) && original.Text != translated.Text {
		if p.undeclared[kind] == nil {
			p.undeclared[kind] = map[string]bool{}
		}
		p.undeclared[kind][strings.TrimPrefix(at, ".")] = true
	}
	for i, item := range original.Items {
		p.noteUndeclared(kind, at+"[]", item, matchingItem(original, translated, i), displayed)
	}
	for _, member := range original.Members {
		p.noteUndeclared(kind, at+"."+member.Key, member.Value, translated.Get(member.Key), displayed)
	}
}

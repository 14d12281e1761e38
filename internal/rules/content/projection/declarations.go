package projection

import (
	"slices"
	"strings"

	"github.com/lorekeep/lorekeep/internal/rules/content/content"
	"github.com/lorekeep/lorekeep/internal/rules/json/jsondoc"
)

// publicDeclaration returns a kind's declaration without what it tells of hidden kinds and fields. It is nil for a hidden kind.
func (p projector) publicDeclaration(declaration *content.Definition) *jsondoc.Value {
	kind := p.whole.Kind(declaration.Key)
	if kind.ServerOnly {
		return nil
	}
	hidden := map[*jsondoc.Value]bool{}
	hide := func(value *jsondoc.Value, isHidden bool) {
		if value != nil && isHidden {
			hidden[value] = true
		}
	}
	body := declaration.Body
	hide(body.Get("serverOnly"), true)
	hide(body.Get("$comment"), kind.HidesAnything())
	for _, path := range slices.Concat(body.Get("text").Elements(), body.Get("assets").Elements()) {
		hide(path, isWithinHidden(kind, path.Str()))
	}
	for _, reference := range body.Get("references").Elements() {
		isPublic := func(name *jsondoc.Value) bool { return name.Is(jsondoc.String) && !p.whole.Kind(name.Text).ServerOnly }
		targets := append([]*jsondoc.Value{reference.Get("kind")}, reference.Get("kind").Elements()...)
		hide(reference, isWithinHidden(kind, reference.Get("path").Str()) || !slices.ContainsFunc(targets, isPublic))
		for _, name := range targets[1:] {
			hide(name, !isPublic(name))
		}
	}
	if kind.Schema != nil && kind.HidesAnything() {
		pruner := schemaPruner{root: kind.Schema, hidden: hidden}
		for _, path := range kind.ServerOnlyPaths {
			pruner.visited = map[schemaPosition]bool{}
			pruner.follow(kind.Schema, path.Steps)
		}
		pruner.dropUnusedDefinitions()
	}
	return without(body, hidden)
}

// isWithinHidden reports whether a written path is one of a kind's hidden paths, or leads into one.
func isWithinHidden(kind *content.Kind, written string) bool {
	plain := func(path string) string { return strings.ToLower(strings.ReplaceAll(path, "[]", "")) }
	return slices.ContainsFunc(kind.ServerOnlyPaths, func(hidden content.Path) bool {
		rest, found := strings.CutPrefix(plain(written), plain(hidden.String()))
		return found && (rest == "" || strings.ContainsAny(rest[:1], ".{"))
	})
}

// schemaPruner follows a hidden path through a JSON Schema, and marks the parts that describe what it selects.
type schemaPruner struct {
	root    *jsondoc.Value
	hidden  map[*jsondoc.Value]bool
	visited map[schemaPosition]bool
}

type schemaPosition struct {
	schema    *jsondoc.Value
	stepsLeft int
}

func (s schemaPruner) follow(schema *jsondoc.Value, steps []content.Step) {
	at := schemaPosition{schema, len(steps)}
	if schema == nil || s.visited[at] {
		return
	}
	s.visited[at] = true
	if len(steps) == 0 {
		s.hidden[schema] = true
		return
	}
	s.hideMentions(schema, steps)
	for _, same := range s.describingSameValue(schema) {
		s.follow(same, steps)
	}
	s.followIgnoringLists(schema, steps)
	items, properties := under(schema, "items", "prefixItems", "contains"), schema.Get("properties").Fields()
	others := under(schema, "additionalProperties")
	for _, pattern := range schema.Get("patternProperties").Fields() {
		others = append(others, pattern.Value)
	}
	var inner []*jsondoc.Value
	step, rest := steps[0], steps[1:]
	if step.Kind == content.AnyDepth {
		s.follow(schema, rest)
		rest = steps
	}
	if step.Kind == content.EachItem || step.Kind == content.AnyDepth {
		inner = items
	}
	if step.Kind != content.EachItem && (step.Kind != content.Field || len(rest) > 0) {
		inner = append(inner, others...)
	}
	for _, property := range properties {
		if step.Kind != content.EachItem && (step.Kind != content.Field || strings.EqualFold(step.Name, property.Key)) {
			inner = append(inner, property.Value)
		}
	}
	for _, described := range inner {
		s.follow(described, rest)
	}
}

// followIgnoringLists follows a path where the schema has a list and the path has none, or the reverse.
func (s schemaPruner) followIgnoringLists(schema *jsondoc.Value, steps []content.Step) {
	if steps[0].Kind != content.EachItem {
		for _, item := range under(schema, "items", "prefixItems", "contains") {
			s.follow(item, steps)
		}
	} else if len(steps) > 1 || isNoList(schema) {
		s.follow(schema, steps[1:])
	}
}

// isNoList reports whether a schema, which may be nil, names one type other than a list.
func isNoList(schema *jsondoc.Value) bool {
	return schema.Get("type").Is(jsondoc.String) && schema.Get("type").Text != "array"
}

// hideMentions hides the samples of a value that holds a hidden one, and the demand for a hidden field.
func (s schemaPruner) hideMentions(schema *jsondoc.Value, steps []content.Step) {
	for _, keyword := range []string{"default", "examples", "const", "enum"} {
		sample := schema.Get(keyword)
		holdsValues := func(v *jsondoc.Value) bool { return len(v.Fields())+len(v.Elements()) > 0 }
		if len(sample.Fields()) > 0 || slices.ContainsFunc(sample.Elements(), holdsValues) {
			s.hidden[sample] = true
		}
	}
	for _, name := range schema.Get("required").Elements() {
		isWhole := len(steps) == 1 || len(steps) == 2 && steps[1].Kind == content.EachItem && isNoList(schema.Get("properties").Get(name.Str()))
		if isWhole && (steps[0].Kind == content.EachKey || strings.EqualFold(steps[0].Name, name.Str())) {
			s.hidden[name] = true
		}
	}
}

func (s schemaPruner) describingSameValue(schema *jsondoc.Value) []*jsondoc.Value {
	same := under(schema, "allOf", "anyOf", "oneOf", "if", "then", "else", "not")
	if pointer, isLocal := strings.CutPrefix(schema.Get("$ref").Str(), "#"); isLocal {
		same = append(same, s.root.At(pointer))
	}
	return same
}

// under lists the schemas under some keywords, each of which holds one schema or a list of them.
func under(schema *jsondoc.Value, keywords ...string) (schemas []*jsondoc.Value) {
	for _, keyword := range keywords {
		if value := schema.Get(keyword); value.Is(jsondoc.Array) {
			schemas = append(schemas, value.Items...)
		} else if value != nil {
			schemas = append(schemas, value)
		}
	}
	return schemas
}

// dropUnusedDefinitions hides each entry of "$defs" that only hidden parts refer to.
func (s schemaPruner) dropUnusedDefinitions() {
	all, public := map[*jsondoc.Value]bool{}, map[*jsondoc.Value]bool{}
	s.reach(s.root, nil, all)
	s.reach(s.root, s.hidden, public)
	for _, keyword := range []string{"$defs", "definitions"} {
		for _, entry := range s.root.Get(keyword).Fields() {
			isUsed := false
			entry.Value.Walk(func(_ string, part *jsondoc.Value) { isUsed = isUsed || public[part] })
			if all[entry.Value] && !isUsed {
				s.hidden[entry.Value] = true
			}
		}
	}
}

// reach adds to reached all that a part of the schema holds or refers to, apart from what is skipped.
func (s schemaPruner) reach(part *jsondoc.Value, skipped, reached map[*jsondoc.Value]bool) {
	if part == nil || skipped[part] || reached[part] {
		return
	}
	reached[part] = true
	if pointer, isLocal := strings.CutPrefix(part.Get("$ref").Str(), "#"); isLocal {
		s.reach(s.root.At(pointer), skipped, reached)
	}
	for _, item := range part.Items {
		s.reach(item, skipped, reached)
	}
	for _, member := range part.Members {
		if part != s.root || member.Key != "$defs" && member.Key != "definitions" {
			s.reach(member.Value, skipped, reached)
		}
	}
}

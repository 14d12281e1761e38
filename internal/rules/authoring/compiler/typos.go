package compiler

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"

	"github.com/lorekeep/lorekeep/internal/rules/content/content"
	"github.com/lorekeep/lorekeep/internal/rules/json/jsondoc"
	"github.com/lorekeep/lorekeep/internal/rules/json/shape"
	"github.com/lorekeep/lorekeep/model"
)

// mostCandidates bounds the names among which a typo is looked for.
const mostCandidates = 500

// likelyTypoOf returns the name that word is a mistyping of: "cards" for "crads",
// but not "modes" for "notes", nor "classes" for "subclasses".
func likelyTypoOf(word string, names []string) (string, bool) {
	const longWord = 8
	meant, ok := shape.Closest(word, names[:min(len(names), mostCandidates)])
	if !ok {
		return "", false
	}
	sameLetters := slices.Equal(slices.Sorted(slices.Values([]rune(word))), slices.Sorted(slices.Values([]rune(meant))))
	distance := levenshtein.ComputeDistance(word, meant)
	return meant, sameLetters || distance == 1 || distance == 2 && len(word) >= longWord
}

// checkKindNames warns of an unknown kind that is nearly a known one: its
// definitions would be stored, but never checked or used.
func (b *assembly) checkKindNames(snapshot *content.Snapshot) {
	known := snapshot.BuiltIn().Names()
	for _, declaration := range snapshot.Definitions(content.KindOfKinds) {
		known = append(known, strings.ToLower(declaration.Key))
	}
	seen := map[string]bool{}
	for _, name := range known {
		seen[name] = true
	}
	for _, a := range b.artifacts {
		if name := strings.ToLower(a.kind); !seen[name] {
			seen[name] = true
			if meant, ok := likelyTypoOf(name, known); ok {
				b.log.warnf(b.sources[a.definer].at("kind"), "KIND_UNKNOWN",
					`did you mean the kind %q? If %q is meant, declare it in a file of kind "kinds" to end this warning`, meant, name)
			}
		}
	}
}

// checkDeclaredPaths warns of a path through a field that is nearly one of the
// kind's: it would select nothing, so nothing would be translated or checked.
func (b *assembly) checkDeclaredPaths(snapshot *content.Snapshot) {
	searchesLeft := mostCandidates
	for _, name := range snapshot.Kinds() {
		kind := snapshot.Kind(name)
		paths := declaredPaths(kind)
		if len(paths) == 0 {
			continue
		}
		used := fieldNames(snapshot, kind, paths)
		names := slices.Sorted(maps.Keys(used))
		for _, declared := range paths {
			i := declared.firstUnknown(used)
			if i < 0 || searchesLeft == 0 || len(declared.steps[i].Name) > maxKindBytes {
				continue
			}
			searchesLeft--
			if meant, ok := likelyTypoOf(strings.ToLower(declared.steps[i].Name), names); ok {
				b.reportFindings(content.Finding{Definition: kind.Declaration, Problem: shape.Problem{
					Severity: model.SeverityWarning, Code: "KEY_UNKNOWN", Pointer: declared.pointer,
					Message: fmt.Sprintf("selects nothing, since no definition has a field %q; did you mean %q?", declared.steps[i].Name, used[meant]),
				}})
			}
		}
	}
}

// declaredPath is a path, and where it stands in its kind's declaration.
type declaredPath struct {
	pointer string
	steps   []content.Step
}

// firstUnknown returns the position of the first field that is not among some fieldNames, or -1.
func (p declaredPath) firstUnknown(names map[string]string) int {
	return slices.IndexFunc(p.steps, func(step content.Step) bool {
		return step.Kind == content.Field && names[strings.ToLower(step.Name)] == ""
	})
}

// declaredPaths leaves out a list that is built in, or from which a faulty entry was dropped.
func declaredPaths(kind *content.Kind) (paths []declaredPath) {
	if kind.Declaration == nil {
		return nil
	}
	if len(kind.Declaration.Body.Get("text").Elements()) == len(kind.Text) {
		for i, path := range kind.Text {
			paths = append(paths, declaredPath{jsondoc.Index("/text", i), path.Steps})
		}
	}
	references := slices.DeleteFunc(slices.Clone(kind.References), func(r content.Reference) bool { return r.IsAsset })
	if len(kind.Declaration.Body.Get("references").Elements()) == len(references) {
		for i, reference := range references {
			paths = append(paths, declaredPath{jsondoc.Index("/references", i) + "/path", reference.Path.Steps})
		}
	}
	if assets := kind.References[len(references):]; len(kind.Declaration.Body.Get("assets").Elements()) == len(assets) {
		for i, asset := range assets {
			paths = append(paths, declaredPath{jsondoc.Index("/assets", i), asset.Path.Steps})
		}
	}
	return paths
}

// fieldNames maps each key in a kind's definitions and schema, in lower case, to its spelling.
// It stops early once it has all the fields of the paths.
func fieldNames(snapshot *content.Snapshot, kind *content.Kind, paths []declaredPath) map[string]string {
	names := map[string]string{}
	var collect func(*jsondoc.Value)
	collect = func(v *jsondoc.Value) {
		for _, item := range v.Elements() {
			collect(item)
		}
		for _, member := range v.Fields() {
			names[strings.ToLower(member.Key)] = member.Key
			collect(member.Value)
		}
	}
	collect(kind.Schema)
	for _, definition := range snapshot.Definitions(kind.Name) {
		for len(paths) > 0 && paths[0].firstUnknown(names) < 0 {
			paths = paths[1:]
		}
		if len(paths) == 0 {
			break
		}
		collect(definition.Body)
	}
	return names
}

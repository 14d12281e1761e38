package projection

import (
	"fmt"
	"slices"
	"strings"

	"github.com/lorekeep/lorekeep/internal/rules/content/content"
	"github.com/lorekeep/lorekeep/internal/rules/json/jsondoc"
	"github.com/lorekeep/lorekeep/internal/rules/json/shape"
	"github.com/lorekeep/lorekeep/model"
)

// Check warns of each "serverOnly" that hides nothing or misses a value, since that would leave the real value public.
func Check(snapshot *content.Snapshot) (findings []content.Finding) {
	for _, kind := range hidingKinds(snapshot) {
		warn := func(pointer, message string) {
			findings = append(findings, content.Finding{Definition: kind.Declaration, Problem: shape.Problem{
				Severity: model.SeverityWarning, Code: "SERVER_ONLY_UNUSED", Pointer: pointer, Message: message,
			}})
		}
		if snapshot.Definitions(kind.Name) == nil {
			warn("/serverOnly", "hides nothing, since no definition has this kind"+shape.Suggest(kind.Name, snapshot.Kinds()))
			continue
		}
		for i, path := range kind.ServerOnlyPaths {
			if !selectsAny(path, snapshot.Definitions(kind.Name)) {
				warn(jsondoc.Index("/serverOnly", i), fmt.Sprintf(
					`hides nothing, since no definition has a value at %q; check its spelling, and write "[]" after each list`, path))
			} else if missed := missedBy(path, kind, snapshot); missed != nil {
				warn(jsondoc.Index("/serverOnly", i), fmt.Sprintf(
					`does not hide the value of %q, which has a list where %q has none, or the reverse; correct it, or add a path for it`,
					missed.Key, path))
			}
		}
	}
	return findings
}

func selectsAny(path content.Path, definitions []*content.Definition) bool {
	return slices.ContainsFunc(definitions, func(definition *content.Definition) (found bool) {
		path.Visit(definition.Body, func(content.Match) { found = true })
		return found
	})
}

// missedBy returns the first definition with a public value that a path would select if lists made no difference, or nil.
func missedBy(path content.Path, kind *content.Kind, snapshot *content.Snapshot) *content.Definition {
	fields := slices.DeleteFunc(slices.Clone(path.Steps), func(step content.Step) bool { return step.Kind == content.EachItem })
	if slices.ContainsFunc(fields, func(step content.Step) bool { return step.Kind != content.Field }) {
		return nil
	}
	for _, definition := range snapshot.Definitions(kind.Name) {
		if body := publicBody(kind, definition.Body); body != nil && hasValueAt(body, fields) {
			return definition
		}
	}
	return nil
}

// hasValueAt reports whether fields lead to a value, through any lists. An empty list is no value.
func hasValueAt(value *jsondoc.Value, fields []content.Step) bool {
	if value.Is(jsondoc.Array) {
		return slices.ContainsFunc(value.Items, func(item *jsondoc.Value) bool { return hasValueAt(item, fields) })
	}
	if len(fields) == 0 {
		return !value.Is(jsondoc.Null)
	}
	return slices.ContainsFunc(value.Members, func(member jsondoc.Member) bool {
		return strings.EqualFold(member.Key, fields[0].Name) && hasValueAt(member.Value, fields[1:])
	})
}

// Shown names the kinds, fields and assets that one revision hides from the public and another shows.
func Shown(hiding, showing *content.Snapshot) (names []string) {
	public := Of(showing)
	for _, kind := range hidingKinds(hiding) {
		definitions := public.Definitions(kind.Name)
		if kind.ServerOnly && definitions != nil {
			names = append(names, fmt.Sprintf("the kind %q", kind.Name))
		}
		for _, path := range kind.ServerOnlyPaths {
			if selectsAny(path, definitions) {
				names = append(names, fmt.Sprintf("%q of the kind %q", path, kind.Name))
			}
		}
	}
	if hiding.Kind(content.KindOfAssets).ServerOnly {
		return names
	}
	for _, definition := range hiding.Definitions(content.KindOfAssets) {
		asset := content.AssetOf(definition)
		if asset != nil && Of(hiding).MediaTypes()[asset.SHA256] == "" && public.MediaTypes()[asset.SHA256] != "" {
			names = append(names, fmt.Sprintf("the asset %q", asset.Path))
		}
	}
	return names
}

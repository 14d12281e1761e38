package projection

import (
	"fmt"
	"slices"

	"github.com/lorekeep/lorekeep/internal/rules/content/content"
	"github.com/lorekeep/lorekeep/internal/rules/json/jsondoc"
	"github.com/lorekeep/lorekeep/internal/rules/json/shape"
	"github.com/lorekeep/lorekeep/model"
)

// Check warns of each "serverOnly" that hides nothing, since that would leave the real value public.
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
				warn(jsondoc.Index("/serverOnly", i), fmt.Sprintf("hides nothing, since no definition has a value at %q; check its spelling", path))
			}
		}
	}
	return findings
}

func selectsAny(path content.Path, definitions []*content.Definition) bool {
	return slices.ContainsFunc(definitions, func(definition *content.Definition) (found bool) {
		path.VisitIgnoringLists(definition.Body, func(content.Match) { found = true })
		return found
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

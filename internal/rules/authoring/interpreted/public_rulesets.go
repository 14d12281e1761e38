package interpreted

import (
	"fmt"

	"github.com/lorekeep/lorekeep/internal/rules/content/content"
	"github.com/lorekeep/lorekeep/internal/rules/content/projection"
	"github.com/lorekeep/lorekeep/internal/rules/json/shape"
	"github.com/lorekeep/lorekeep/internal/rules/ruleset/ruleset"
	"github.com/lorekeep/lorekeep/model"
)

// checkPublicRulesets refuses a "serverOnly" that leaves players a ruleset which is not valid, or which computes other sheets.
func checkPublicRulesets(snapshot *content.Snapshot) (findings []content.Finding) {
	var declaration *content.Definition
	for _, name := range []string{ruleset.KindLayers, ruleset.KindCatalogs, ruleset.KindRulesets} {
		if kind := snapshot.Kind(name); kind.HidesAnything() {
			declaration = kind.Declaration
		}
	}
	if declaration == nil {
		return nil
	}
	public := projection.Of(snapshot)
	for _, shown := range public.Definitions(ruleset.KindRulesets) {
		whole := snapshot.Definition(shown.Kind, shown.Key)
		isKept := func(key string) bool { return shown.Body.Get(key) == whole.Body.Get(key) }
		isUsable := ruleset.FromSnapshot(public, shown.Key) != nil && isKept("sheet") && isKept("resolution") && isKept("items")
		if !isUsable && ruleset.FromSnapshot(snapshot, shown.Key) != nil {
			findings = append(findings, content.Finding{Definition: declaration, Problem: shape.Problem{
				Severity: model.SeverityError, Code: "SERVER_ONLY_INVALID", Pointer: "/serverOnly", Message: fmt.Sprintf(
					`hides something that players need to use the ruleset %q; hide only optional parts outside "sheet", "resolution" and "items"`,
					shown.Key),
			}})
		}
	}
	return findings
}

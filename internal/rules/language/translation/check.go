package translation

import (
	"strings"

	"github.com/lorekeep/lorekeep/internal/rules/content/content"
	"github.com/lorekeep/lorekeep/internal/rules/json/shape"
	"github.com/lorekeep/lorekeep/internal/rules/language/locale"
	"github.com/lorekeep/lorekeep/model"
)

// Check reports the faults in the translations of a bundle. Only a malformed file is an error:
// a translation that has fallen behind must not stop the content from shipping.
func Check(snapshot *content.Snapshot, targets Targets) []content.Finding {
	var findings []content.Finding
	held := Of(snapshot).Locales()
	warned, addresses := map[model.Locale]bool{}, AddressesIn(snapshot)
	for _, definition := range snapshot.InPackageOrder(Kind) {
		root, report := shape.Read(definition.Body, CodeInvalid)
		file := readDefinition(root)
		eachOverride(root.Key("overrides"), func(address Address, node shape.Node) {
			if override, ok := file.Overrides[address]; ok {
				checkOverride(snapshot, targets, addresses.ByPosition(address), override, node)
			}
		})
		if advice := RegionAdvice(file.Locale, held); advice != "" && !file.Empty() && !warned[file.Locale] {
			warned[file.Locale] = true
			root.Key("_meta").Key("locale").Warnf(CodeRegionOnly, "%s", advice)
		}
		findings = append(findings, definition.Findings(report)...)
	}
	return findings
}

// RegionAdvice returns a warning for an author who has a regional language
// such as pt-BR but not the one that its other readers ask for, or "".
func RegionAdvice(l model.Locale, held []model.Locale) string {
	bare, unreached := locale.Unreached(l, held, model.DefaultLocale)
	if !unreached {
		return ""
	}
	return "only readers who ask for " + string(l) + " get this translation, and those who ask for " + string(bare) +
		" do not; name it " + string(bare) + " to serve them all"
}

func checkOverride(snapshot *content.Snapshot, targets Targets, address Address, override Override, node shape.Node) {
	target, found := targets(snapshot, address)
	switch {
	case snapshot.Definition(address.Kind, address.Key) == nil:
		node.Warnf(CodeOverrideStale, "is ignored: the kind %.80q has no definition %.80q", address.Kind, address.Key)
	case !found:
		node.Warnf(CodeOverrideStale, "is ignored: %.80q has no displayed text at %.80q", address.Key, address.Pointer)
	case !override.Fits(target):
		node.Warnf(CodeOverrideStale, "is ignored: it must be %s, like the value that it replaces", target.Value.Kind)
	default:
		warnOfTokens(node, strings.Join(target.Texts(), "\n"), strings.Join(override.Texts, "\n"))
	}
}

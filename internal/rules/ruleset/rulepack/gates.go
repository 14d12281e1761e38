package rulepack

import (
	"slices"

	"github.com/lorekeep/lorekeep/internal/rules/json/jsondoc"
	"github.com/lorekeep/lorekeep/internal/rules/json/shape"
)

// The minor versions that a registry's index asks of a manifest.
const (
	MinorListed       = 374
	MinorTranslations = 811
)

// gate is a feature that needs some minor version of the Capability API.
type gate struct {
	minor   int
	feature string
	applies func(*Package) bool
	// advisory marks what only the Marinara Engine insists on, and so draws a warning.
	advisory bool
}

var gates = []gate{
	{minor: 20, feature: "a ruleset", applies: has()},
	{minor: 21, feature: "catalogs", applies: has("catalogs", each)},
	{minor: 25, feature: "layers", applies: has("layers", each)},
	{minor: 25, feature: "gm.worldGuidance", applies: has("gm", "worldGuidance")},
	{minor: 64, feature: "a layer that removes coins", applies: has("layers", each, "currencies")},
	{minor: 64, feature: "coins in a loot table", applies: has("items", "lootTables", each, "entries", each, "coins"), advisory: true},
	{minor: 77, feature: "sheet.migrations", applies: has("sheet", "migrations")},
	{minor: 340, feature: "a ruleset above 256 KiB or a catalog above 1 MiB", applies: (*Package).hasLargeFile},
	{minor: 794, feature: "a setColumn step", applies: has("sheet", "migrations", each, "steps", each, "setColumn")},
	{minor: MinorTranslations, feature: "translations", applies: func(p *Package) bool { return len(p.Locales) > 0 }},
	{minor: 813, feature: "a layer that changes items", applies: has("layers", each, "items")},
	{minor: 813, feature: "items.market.unsold", applies: has("items", "market", "unsold"), advisory: true},
}

func (p *Package) checkGates(declared shape.Node) {
	api := p.Manifest.API
	if p.Ruleset == nil || api.Major != Supported.Major {
		return
	}
	for _, gate := range slices.Backward(gates) {
		switch {
		case api.Minor >= gate.minor || !gate.applies(p):
		case gate.advisory:
			declared.Warnf(CodeAPITooLow, "is %s; the Marinara Engine asks for 1.%d in a package with %s", api, gate.minor, gate.feature)
		default:
			declared.FailCodef(CodeAPITooLow, "is %s; a package with %s needs 1.%d or later", api, gate.feature, gate.minor)
			return
		}
	}
}

func (p *Package) hasLargeFile() bool {
	return len(p.Ruleset.Data) > 256<<10 || slices.ContainsFunc(p.Catalogs, func(d *Document) bool { return len(d.Data) > 1<<20 })
}

// each stands for any item of an array in a path.
const each = "[]"

func has(path ...string) func(*Package) bool {
	return func(p *Package) bool { return reaches(p.Ruleset.JSON.Root, path) }
}

func reaches(v *jsondoc.Value, path []string) bool {
	switch {
	case v == nil || len(path) == 0:
		return v != nil
	case path[0] == each:
		return slices.ContainsFunc(v.Items, func(item *jsondoc.Value) bool { return reaches(item, path[1:]) })
	}
	return reaches(v.Get(path[0]), path[1:])
}

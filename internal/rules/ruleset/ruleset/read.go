package ruleset

import (
	"math"

	"github.com/lorekeep/lorekeep/internal/rules/json/jsondoc"
	"github.com/lorekeep/lorekeep/internal/rules/json/shape"
	"github.com/lorekeep/lorekeep/internal/rules/ruleset/ruletext"
	"github.com/lorekeep/lorekeep/internal/rules/ruleset/sheet"
)

const maxKeyLength = 64

// externals finds what a ruleset refers to outside its own document. When a
// thing is missing, its method says so at the node that asked for it.
type externals interface {
	catalogFile(catalog string, asset shape.Node) (file shape.Node, found bool)
	lender(key shape.Node) *Ruleset
}

// reader builds a Ruleset, which is sound only if no error was reported.
type reader struct {
	*Ruleset
	externals   externals
	ladderRules ladderRules
	// lenderFailed is set when a lender is missing or has errors of its own.
	lenderFailed bool
}

// read reads each part after those that it may refer to.
func read(root shape.Node, external externals) *reader {
	root.Only("schemaVersion", "id", "version", "name", "edition", "license", "coverage", "resolution", "gm", "sheet",
		"catalogs", "items", "layers", "gmReference", "rests", "party", "clocks", "battle", "combat")
	ruletext.Exactly(root.Key("schemaVersion"), 1)
	r := &reader{Ruleset: readHeader(root), externals: external}

	resolution := root.Key("resolution").Required()
	r.ladderRules = readLadderRules(resolution)
	r.Resolution = r.ladderRules.kind
	r.Ladder = r.ladderRules.readLadder(resolution.Key("difficultyLadder").Required())
	r.Layout = sheet.Read(root)
	root.Key("rests").Items(0, 12)

	items := root.Key("items")
	r.Items.readVocabulary(items)
	r.Items.Market = r.Items.readMarket(items.Key("market"))
	r.Catalogs = readKeyed(root.Key("catalogs"), 0, 12, r.readCatalog)
	r.Items.LootTables = readKeyed(items.Key("lootTables"), 0, 24, r.readLootTable)
	if market := r.Items.Market; market != nil {
		market.Sellers = readKeyed(items.Key("market").Key("sellers"), 0, 24, r.readSeller)
	}

	layers := root.Key("layers").Items(0, maxOwnLayers)
	r.readLayers(layers[:min(len(layers), maxOwnLayers)], nil)
	r.keepDocument(root.Value)
	return r
}

func readHeader(root shape.Node) *Ruleset {
	r := &Ruleset{
		Key:           ruletext.Slug(root.Key("id").Required(), maxKeyLength),
		Version:       root.Key("version").Required().IntOr(1, 1, math.MaxInt32),
		Name:          ruletext.Label(root.Key("name").Required()),
		Edition:       ruletext.SafeText(root.Key("edition"), 160),
		Coverage:      readCoverage(root.Key("coverage").Required()),
		GM:            readGM(root.Key("gm").Required()),
		removedValues: map[string][]LayerSet{},
	}
	r.GM.Reference = ruletext.Safe(root.Key("gmReference"), 16000)
	if r.Key == "engine-legacy" || r.Key == "traditional" {
		root.Key("id").Failf("%q is reserved; choose another id", r.Key)
	}
	if license := root.Key("license"); license.Present() {
		spdx, attribution := license.Key("spdx"), license.Key("attribution")
		r.License = &License{optional(spdx, spdx.Text(0, 64)), optional(attribution, attribution.Text(0, 4000))}
	}
	return r
}

func readCoverage(n shape.Node) Coverage {
	covers := func(key string) bool { return n.Key(key).BoolOr(false) }
	return Coverage{
		Summary: ruletext.SafeText(n.Key("summary").Required(), 400),
		Checks:  covers("checks"), Saves: covers("saves"), Sheet: covers("sheet"),
		Resources: covers("resources"), Rests: covers("rests"), Combat: covers("combat"),
	}
}

func readGM(n shape.Node) GM {
	return GM{
		CheckGuidance: ruletext.Safe(n.Key("checkGuidance").Required(), 1500),
		WorldGuidance: ruletext.Safe(n.Key("worldGuidance"), 1500),
		SheetGuidance: ruletext.Safe(n.Key("sheetGuidance"), 1500),
	}
}

func (r *reader) keepDocument(root *jsondoc.Value) {
	r.doc = root
	headers := jsondoc.NewArray()
	for _, catalog := range r.Catalogs {
		headers.Items = append(headers.Items, catalog.header)
		for _, entry := range catalog.Entries {
			r.entryBytes += len(entry.json)
		}
	}
	if len(r.Catalogs) > 0 {
		r.doc = with(root, "catalogs", headers)
	}
	r.docBytes = len(jsondoc.Compact.Append(nil, r.doc))
}

// Package typewriter turns TypeWriter pages into definitions, and says what it
// could not carry over. Nothing is dropped without a note, and nothing that was
// locked or priced on a page comes out open or free.
package typewriter

import (
	"cmp"
	"slices"
	"strings"

	"github.com/lorekeep/lorekeep/internal/rules/economy/shop"
	"github.com/lorekeep/lorekeep/internal/rules/json/jsondoc"
	"github.com/lorekeep/lorekeep/internal/rules/json/shape"
	"github.com/lorekeep/lorekeep/model"
)

// The codes of the notes.
const (
	codePageInvalid = "IMPORT_PAGE_INVALID"
	codeSkipped     = "IMPORT_ENTRY_SKIPPED"
	codeComputed    = "IMPORT_COMPUTED_VALUE"
	codeGameOnly    = "IMPORT_GAME_ONLY"
	codeEditorZero  = "IMPORT_EDITOR_ZERO"
	codeChanged     = "IMPORT_CHANGED"
	codeFact        = "IMPORT_FACT"
)

var kindOfBlueprint = map[string]string{
	"shop_definition": shop.KindShops, "item_pool": shop.KindPools, "shop_category": shop.KindCategories,
	"shop_promotion": shop.KindPromotions, "open_gui": shop.KindMenus,
}

// Page is the text of one page file.
type Page struct {
	Path string
	Data []byte
}

// Definition is an entry that was carried over.
type Definition struct {
	Kind string `json:"kind"`
	// Key is the entry's id, so that references between entries still hold.
	Key string `json:"key"`
	// Page is the path of the page that it came from.
	Page string         `json:"page"`
	Body *jsondoc.Value `json:"-"`
}

// entry is one entry of a page. Its node's value is edited in place.
type entry struct {
	shape.Node
	id, blueprint, page string
}

func (e entry) kind() string { return kindOfBlueprint[e.blueprint] }

// Import converts pages, which may refer to each other. A warning is something
// that was left out or changed. With any error, there are no definitions.
func Import(pages []Page) ([]Definition, []model.Diagnostic) {
	type opened struct {
		file   *jsondoc.File
		report *shape.Report
	}
	var (
		diagnostics []model.Diagnostic
		files       []opened
		run         = importer{byID: map[string]entry{}, facts: map[string]bool{}}
	)
	for _, page := range pages {
		file, faults := jsondoc.Read(page.Path, page.Data, jsondoc.Options{Relaxed: true})
		diagnostics = append(diagnostics, faults...)
		if file.Root == nil {
			continue
		}
		root, report := shape.Read(file.Root.Clone(), codePageInvalid)
		files = append(files, opened{file, report})
		run.readPage(root, page.Path)
	}
	definitions := run.convert()
	for _, page := range files {
		first := len(diagnostics)
		for _, problem := range page.report.Problems {
			diagnostics = append(diagnostics, problem.In(page.file))
		}
		slices.SortStableFunc(diagnostics[first:], func(a, b model.Diagnostic) int { return cmp.Or(a.Line-b.Line, a.Column-b.Column) })
	}
	if model.HasErrors(diagnostics) {
		return nil, diagnostics
	}
	return definitions, diagnostics
}

type importer struct {
	entries []entry
	byID    map[string]entry
	// facts holds those that have been mentioned in a note.
	facts map[string]bool
}

func (im *importer) readPage(root shape.Node, path string) {
	if !root.Value.Is(jsondoc.Object) || root.Value.Get("entries") == nil {
		root.Failf(`this is not a TypeWriter page: a page is an object with a list of "entries"`)
		return
	}
	for _, node := range root.Key("entries").Items(0, shape.Unbounded) {
		found := entry{Node: node, id: node.Value.Get("id").Str(), page: path}
		found.blueprint = cmp.Or(node.Value.Get("blueprintId").Str(), node.Value.Get("type").Str())
		earlier, repeated := im.byID[found.id]
		switch {
		case found.id == "" || found.blueprint == "":
			node.Warnf(codeSkipped, `was left out: an entry needs an "id" and a "blueprintId"`)
		case repeated:
			node.Key("id").Failf("the id %.80q is already used in %s; ids must be unique across pages", found.id, earlier.page)
		default:
			im.byID[found.id] = found
			im.entries = append(im.entries, found)
		}
	}
}

func (im *importer) convert() []Definition {
	shells := im.shellsInUse()
	var definitions []Definition
	for _, e := range im.entries {
		if e.kind() == "" || e.kind() == shop.KindMenus && !shells[e.id] {
			e.Warnf(codeSkipped, "%s %.80q was left out: %s", e.blueprint, cmp.Or(e.Value.Get("name").Str(), e.id), whySkipped(e))
			continue
		}
		im.convertEntry(e)
		definitions = append(definitions, Definition{Kind: e.kind(), Key: e.id, Page: e.page, Body: e.Value})
	}
	return definitions
}

// shellsInUse finds the menus that shops build on. Without any shop, every
// menu counts, since the shops may be imported later.
func (im *importer) shellsInUse() map[string]bool {
	used, all, shops := map[string]bool{}, map[string]bool{}, 0
	for _, e := range im.entries {
		all[e.id] = true
		if e.kind() != shop.KindShops {
			continue
		}
		shops++
		for base := e.Value.Get("baseMenuId").Str(); base != "" && !used[base]; base = im.byID[base].Value.Get("baseMenuId").Str() {
			used[base] = true
		}
	}
	if shops == 0 {
		return all
	}
	return used
}

func whySkipped(e entry) string {
	switch {
	case e.blueprint == "shop_artifact":
		return "stock, limits and points are kept in the database, and those saved in the artifact's file are not imported"
	case e.blueprint == "open_shop":
		return "have the game call the menuOpen mutation for the shop " + quoted(e.Value.Get("shop").Str()) +
			", after checking the action's own criteria"
	case e.blueprint == "open_gui":
		return "no imported shop has it as its baseMenuId"
	case strings.Contains(e.blueprint, "notification"):
		return `write the announcement as a definition of kind "shop-notifications"`
	case strings.HasSuffix(e.blueprint, "_fact"):
		return "facts need no definition; the game's backend sets them by their id, " + quoted(e.id)
	}
	return "it is not an entry of the Shops extension"
}

func quoted(text string) string { return jsondoc.NewString(text).String() }

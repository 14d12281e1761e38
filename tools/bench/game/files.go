package game

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

// Object is a JSON object that is only ever written.
type Object = map[string]any

// Files are JSON files by path.
type Files map[string]any

// Write puts the files in a folder.
func (f Files) Write(dir string) error {
	for name, value := range f {
		data, err := json.Marshal(value)
		if err != nil {
			return err
		}
		path := filepath.Join(dir, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
			return err
		}
		if err := os.WriteFile(path, data, 0o600); err != nil {
			return err
		}
	}
	return nil
}

// newPackage makes a package and its setting of files, each in a folder that names its kind.
func newPackage(files Files) Files {
	var envelopes []Object
	for path := range files {
		kind, _, _ := strings.Cut(path, "/")
		envelopes = append(envelopes, Object{"kind": kind, "sourcePath": path, "artifactPath": path})
	}
	files["package.json"] = Object{"packageId": Key, "version": "1.0.0", "content": envelopes}
	files["settings/bench.json"] = Object{"settingId": Key, "sourceLocale": "en", "packages": []Object{{"packageId": Key}}}
	return files
}

func translation(section string, texts []string) Object {
	pairs := map[string]string{}
	for _, text := range texts {
		pairs[text] = Translate(text, Locale)
	}
	return Object{"_meta": Object{"locale": Locale}, section: pairs}
}

const creatureKind = `{"creatures": {"typeName": "Creature", "text": ["name", "description"],
	"references": [{"path": "prey", "kind": "creatures"}],
	"schema": {"type": "object", "required": ["key", "name", "description", "threat", "habitat"], "properties": {
		"key": {"type": "string"}, "name": {"type": "string"}, "description": {"type": "string"}, "threat": {"type": "integer", "minimum": 0},
		"habitat": {"type": "string"}, "prey": {"type": "string"}}}}}`

// Bestiary is a package of translated creatures that have a schema and refer to each other, a thousand to a file.
func Bestiary(count int) Files {
	const perFile = 1000
	files := Files{"kinds/all.json": json.RawMessage(creatureKind)}
	for first := 0; first < count; first += perFile {
		creatures, texts := Object{}, []string{}
		for i := first; i < min(first+perFile, count); i++ {
			c := NewCreature(i, "en")
			creatures[c.Key] = creatureDefinition(i)
			texts = append(texts, c.Name, c.Description)
		}
		name := fmt.Sprintf("part-%d", first/perFile)
		files["creatures/"+name+".json"] = creatures
		files["translations/"+name+".json"] = Object{name: translation("strings", texts)}
	}
	return newPackage(files)
}

// Creatures is a package of so many files of creatures, with a schema and references, and without translations.
func Creatures(fileCount, perFile int) Files {
	files := Files{"kinds/all.json": json.RawMessage(creatureKind)}
	for file := range fileCount {
		creatures := Object{}
		for i := file * perFile; i < (file+1)*perFile; i++ {
			creatures[NewCreature(i, "en").Key] = creatureDefinition(i)
		}
		files[CreatureFile(file)] = creatures
	}
	return newPackage(files)
}

// CreatureFile returns the path of one file of Creatures.
func CreatureFile(number int) string { return fmt.Sprintf("creatures/part-%d.json", number) }

func creatureDefinition(i int) Object {
	c := NewCreature(i, "en")
	return Object{
		"key": c.Key, "name": c.Name, "description": c.Description, "threat": c.Threat, "habitat": c.Habitat, "prey": NewCreature(i/2, "en").Key,
	}
}

// Market is the package of the Shops and the UntrackedShop.
func Market() Files {
	shops, goods, texts := Object{}, Object{}, []string{}
	for _, shop := range append(Shops(), UntrackedShop()) {
		var items []Object
		for _, product := range shop.Products {
			items = append(items, product.definition())
			goods[product.Key], texts = Object{"name": product.Name}, append(texts, product.Name)
		}
		shops[shop.Key], texts = Object{"title": shop.Title, "taxRate": taxPercent, "items": items}, append(texts, shop.Title)
	}
	return newPackage(Files{
		"shop-definitions/all.json": shops, "items/all.json": goods, "translations/all.json": Object{Locale: translation("strings", texts)},
	})
}

func (w Product) definition() Object {
	amount := func(c Cents) json.Number { return json.Number(c.String()) }
	if w.StockMax == 0 {
		return Object{"item": w.Key, "priceMode": "FIXED", "fixedBuyPrice": amount(w.Price)}
	}
	step := 0.0
	if w.Steps > 0 {
		step = 1 / float64(w.Steps)
	}
	return Object{"item": w.Key, "playerLimit": w.PlayerLimit, "dynamicPricing": Object{
		"stockMax": w.StockMax, "step": step,
		"price": amount(w.Price), "max": amount(2 * w.Price), "sellPrice": amount(w.Price / 2), "sellPriceMax": amount(w.Price),
	}}
}

var rulesetFile = fmt.Sprintf(`{"schemaVersion": 1, "id": %[1]q, "version": 1, "name": "Bench",
	"coverage": {"summary": "A catalog.", "checks": true},
	"resolution": {"kind": "dice-highest", "abilityModifier": {"op": "identity"},
		"proficiencyTiers": [{"id": "anyone", "label": "Anyone"}],
		"difficultyLadder": [{"label": "Likely", "dc": 3}, {"label": "Unlikely", "dc": 5}]},
	"gm": {"checkGuidance": "Roll."}, "sheet": {"version": 1},
	"items": {"categories": [{"id": "gear", "label": "Gear"}], "currencies": [{"id": "coin", "label": "Coin",
		"units": [{"id": "penny", "label": %[2]q, "value": 1}, {"id": "crown", "label": %[3]q, "value": %[4]d}]}]},
	"catalogs": [{"id": %[1]q, "label": "Gear", "holds": "items", "asset": "catalogs/%[1]s.json",
		"filters": [{"id": "level", "label": "Level", "type": "number"}]}],
	"layers": [{"id": %[5]q, "label": "Lean", "currencies": {"removeUnits": ["crown"]},
		"catalogs": [{"id": %[1]q, "hide": {"filter": "level", "above": %[6]d}}]}]}`,
	Key, coinLabels["penny"], coinLabels["crown"], pennyPerCrown, Layer, hiddenAbove)

// RulesetFolder is the folder of the ruleset whose views Content has.
func RulesetFolder() Files {
	var entries []Object
	texts := []string{coinLabels["penny"], coinLabels["crown"]}
	for i := range Entries {
		e := newSourceEntry(i)
		entries, texts = append(entries, Object{
			"id": e.key, "label": e.label, "summary": e.summary, "filters": Object{"level": e.level},
			"item": Object{"category": "gear", "cost": Object{"amount": e.crowns, "unit": "crown"}},
		}), append(texts, e.label, e.summary)
	}
	return Files{
		"ruleset.json":                json.RawMessage(rulesetFile),
		"catalogs/" + Key + ".json":   Object{"schemaVersion": 1, "catalog": Key, "entries": entries},
		"locales/" + Locale + ".json": translation("ruleset", texts),
	}
}

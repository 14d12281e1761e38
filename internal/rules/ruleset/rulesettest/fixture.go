// Package rulesettest builds rulesets for tests and benchmarks.
package rulesettest

import (
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/lorekeep/lorekeep/internal/rules/content/contenttest"
	"github.com/lorekeep/lorekeep/internal/rules/json/jsondoc"
	"github.com/lorekeep/lorekeep/internal/rules/ruleset/rulepack"
)

// fen is a small ruleset with one of everything that a layer can change, and no layers.
const fen = `{
  "schemaVersion": 1, "id": "fen", "version": 1, "name": "Fen",
  "coverage": {"summary": "Checks and trade.", "checks": true},
  "resolution": {
    "kind": "dice-sum", "abilityModifier": {"op": "identity"},
    "proficiencyTiers": [{"id": "untrained", "label": "Untrained"}],
    "difficultyLadder": [{"label": "Easy", "dc": 6}, {"label": "Hard", "dc": 10}]
  },
  "gm": {"checkGuidance": "Roll high. "},
  "sheet": {
    "version": 1,
    "abilities": [{"id": "wits", "label": "Wits", "short": "WIT", "min": 0, "max": 5, "default": 1}],
    "skills": [{"id": "sail", "label": "Sail", "ability": "wits"}],
    "fields": [
      {"id": "origin", "label": "Origin", "type": "enum", "values": ["Coast", "Hill", "Marsh", "Steppe"],
       "valueLabels": {"Hill": "Hill country"}, "default": "Coast"},
      {"id": "rank", "label": "Rank", "type": "number", "min": 1, "max": 9, "default": 2}
    ],
    "lists": [{"id": "spells", "label": "Spells", "maxItems": 9, "columns": [
      {"id": "name", "label": "Name", "type": "text", "maxLength": 40},
      {"id": "harm", "label": "Harm", "type": "dice"}
    ]}],
    "live": {"pools": [{"id": "mana", "label": "Mana", "max": {"const": 3}}]}
  },
  "items": {
    "categories": [{"id": "arm", "label": "Arm"}, {"id": "food", "label": "Food"}],
    "tags": [{"id": "silver", "label": "Silver"}],
    "currencies": [
      {"id": "realm", "label": "Realm coin", "units": [
        {"id": "groat", "label": "groats", "value": 4}, {"id": "bit", "label": "bits", "value": 1},
        {"id": "shield", "label": "shields", "value": 20}, {"id": "sun", "label": "suns", "one": "sun", "value": 100}
      ]},
      {"id": "favor", "label": "Favor", "units": [{"id": "token", "label": "tokens", "value": 1}]}
    ],
    "lootTables": [{"id": "pockets", "label": "Pockets", "rolls": 3, "entries": [
      {"item": "kit/loaf", "weight": 3}, {"coins": "shield", "count": "1d4"}
    ]}],
    "market": {
      "prices": [{"id": "fair", "label": "fair", "times": 1, "default": true}],
      "places": [{"id": "hamlet", "label": "hamlet", "purse": {"amount": 2, "unit": "shield"}}, {"id": "town", "label": "town"}],
      "sold": [{"filter": {"tag": "silver"}, "place": "town", "limited": "1d2"}],
      "sellers": [
        {"id": "baker", "label": "baker", "sells": [{"category": "food"}]},
        {"id": "cooper", "label": "cooper", "sells": [{"category": "food"}], "place": "town"},
        {"id": "tinker", "label": "tinker", "sells": [{"category": "arm"}], "stock": {"table": "pockets"}}
      ]
    }
  },
  "catalogs": [
    {"id": "spells", "label": "Spells", "feeds": ["spells"],
     "filters": [
       {"id": "level", "label": "Level", "type": "number"}, {"id": "school", "label": "School", "type": "text"},
       {"id": "traits", "label": "Traits", "type": "tags"}
     ],
     "entries": [
       {"id": "ward", "label": "Ward", "summary": "Turns a blow.", "filters": {"level": 2, "school": "Fire", "traits": ["holy", "fire"]},
        "rows": [{"list": "spells", "values": {"name": "Ward"}}]},
       {"id": "blast", "label": "Blast", "filters": {"level": 3, "school": "firearm", "traits": ["fire"]},
        "rows": [{"list": "spells", "values": {"name": "Blast", "harm": "2d6"}}], "mechanics": {"range": 1.50}},
       {"id": "glow", "label": "Glow", "filters": {"traits": []}, "rows": [{"list": "spells", "values": {"name": "Glow"}}]}
     ]},
    {"id": "kit", "label": "Kit", "holds": "items", "entries": [
      {"id": "hook", "label": "Hook", "item": {"category": "arm", "cost": {"amount": 3, "unit": "shield"}}},
      {"id": "blade", "label": "Silver blade", "item": {"category": "arm", "tags": ["silver"], "cost": {"amount": 5, "unit": "shield"}}},
      {"id": "loaf", "label": "Loaf", "item": {"category": "food", "cost": {"amount": 25, "unit": "groat"}}},
      {"id": "feast", "label": "Feast", "item": {"category": "food", "cost": {"amount": 2, "unit": "token"}}}
    ]}
  ]
}`

// Fen returns the ruleset "fen" after edits, which are pairs of a JSON pointer
// and the JSON to put there. "" removes the value, and the index "-" appends.
func Fen(t testing.TB, edits ...string) []byte {
	t.Helper()
	return Edit(t, []byte(fen), edits...)
}

// Edit applies edits, as Fen takes them, to any document.
func Edit(t testing.TB, data []byte, edits ...string) []byte {
	t.Helper()
	doc := contenttest.JSON(t, string(data))
	for i := 0; i < len(edits); i += 2 {
		pointer, text := edits[i], edits[i+1]
		parent := doc.At(pointer[:strings.LastIndex(pointer, "/")])
		require.NotNil(t, parent, "nothing holds %s", pointer)
		segments := jsondoc.Segments(pointer)
		key := segments[len(segments)-1]
		switch index, err := strconv.Atoi(key); {
		case text == "":
			parent.Delete(key)
		case key == "-":
			parent.Items = append(parent.Items, contenttest.JSON(t, text))
		case err == nil:
			parent.Items[index] = contenttest.JSON(t, text)
		default:
			parent.Set(key, contenttest.JSON(t, text))
		}
	}
	return doc.Indented()
}

// Package returns a package file for that minor version of the Capability API.
// More files follow as pairs of a path and its text.
func Package(minor int, ruleset []byte, more ...string) []byte {
	files := []rulepack.File{{Path: rulepack.RulesetPath, Data: ruleset}}
	for i := 0; i < len(more); i += 2 {
		files = append(files, rulepack.File{Path: more[i], Data: []byte(more[i+1])})
	}
	api := rulepack.Capability{Major: 1, Minor: minor}
	return rulepack.Write(rulepack.Header{Key: "ruleset-fen", Name: "Fen", Version: "1.2.0", API: api}, files)
}

// Translation returns a translation file. Texts follow as pairs of a source and its translation.
func Translation(language string, texts ...string) string {
	pairs := jsondoc.NewObject()
	for i := 0; i < len(texts); i += 2 {
		pairs.Set(texts[i], jsondoc.NewString(texts[i+1]))
	}
	return `{"_meta":{"locale":"` + language + `"},"ruleset":` + pairs.String() + `}`
}

package testkit

import (
	"encoding/base64"
	"fmt"

	"github.com/lorekeep/lorekeep/internal/rules/ruleset/rulesettest"
)

// RulesetImportMutation takes a RulesetImportInput as $input.
const RulesetImportMutation = `mutation($input: RulesetImportInput!) { rulesetImport(input: $input) {
	ruleset { key version locales libraryVersion { isCurrent } } isNew keptLocales discardedLocales
	diagnostics { severity code file line pointer message } userErrors { code message }
} }`

// RulesetUpload makes the variables of RulesetImportMutation.
func RulesetUpload(data []byte, translations ...string) Vars {
	files := []Vars{}
	for i, text := range translations {
		files = append(files, Vars{"path": fmt.Sprintf("t%d.json", i), "text": text})
	}
	return Vars{"input": Vars{
		"file": Vars{"path": "upload.json", "base64": base64.StdEncoding.EncodeToString(data)}, "translations": files,
	}}
}

// ImportRuleset adds a ruleset and its translation files to the library.
func (s *Server) ImportRuleset(data []byte, translations ...string) JSON {
	return s.Admin.Mutate(RulesetImportMutation, RulesetUpload(data, translations...))
}

// FenLayers are three layers for rulesettest.Fen. The layer "lean" uses every kind of change.
const FenLayers = `[
	{"id":"lean","label":"Lean","conflicts":["rich"],"gm":{"guidance":"Be thrifty."},"difficultyLadder":[{"label":"Grim","dc":12}],
	 "fields":[{"id":"origin","removeValues":["Coast","Hill"],"default":"Marsh"}],
	 "catalogs":[{"id":"spells","hide":{"filter":"level","above":2}}],
	 "currencies":{"removeUnits":["shield"],"removeFamilies":["favor"]},
	 "items":{"market":{"removeSellers":["cooper"],"unsold":[{"tag":"silver"}]},
	          "lootTables":[{"id":"pockets","label":"Thin","entries":[{"coins":"shield"},{"item":"kit/hook"}]}]}},
	{"id":"rich","label":"Rich"},
	{"id":"dry","label":"Dry","fields":[{"id":"origin","removeValues":["Marsh","Steppe"]}]}]`

// FenSwedish is a model-written Swedish translation of some of the texts of rulesettest.Fen.
var FenSwedish = rulesettest.Translation("sv", "Ward", "Ärla", "Blast", "Zenit", "Glow", "Glöd",
	"Turns a blow.", "Avvärjer ett slag.",
	"Hill country", "Bergsland", "Marsh", "Kärr", "fire", "eld", "holy", "helig", "groats", "daler", "Lean", "Mager")

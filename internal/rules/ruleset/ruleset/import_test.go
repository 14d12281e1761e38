package ruleset_test

import (
	"bytes"
	"encoding/base64"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding/unicode"

	"github.com/lorekeep/lorekeep/internal/rules/content/contenttest"
	"github.com/lorekeep/lorekeep/internal/rules/json/jsondoc"
	"github.com/lorekeep/lorekeep/internal/rules/json/shape"
	"github.com/lorekeep/lorekeep/internal/rules/ruleset/rulepack"
	"github.com/lorekeep/lorekeep/internal/rules/ruleset/ruleset"
	"github.com/lorekeep/lorekeep/internal/rules/ruleset/rulesettest"
	"github.com/lorekeep/lorekeep/internal/testkit/corpus"
	"github.com/lorekeep/lorekeep/model"
)

const (
	beastsHeader = `{"id":"beasts","label":"Beasts","holds":"creatures","asset":"catalogs/beasts.json","filters":[{"id":"size",` +
		`"label":"Size","type":"number"}]}`
	beastsFile = `{"schemaVersion":1,"catalog":"beasts","entries":[
		{"id":"wolf","label":"Wolf","filters":{"size":1},"creature":{}},{"id":"bear","label":"Bear","filters":{"size":3},"creature":{}}]}`
)

func dropComments(v *jsondoc.Value) *jsondoc.Value {
	v.Delete("$schema")
	v.Walk(func(_ string, value *jsondoc.Value) { value.Delete("$comment") })
	return v
}

func TestRealFilesComeBackUnchanged(t *testing.T) {
	for _, name := range []string{"gravewatch.json", "ember-roads.json"} {
		data := corpus.Read(t, "corpus/marinara/"+name)
		r := mustImport(t, data).Ruleset
		require.JSONEq(t, dropComments(contenttest.JSON(t, string(data))).String(), document(apply(r)).String())
	}
	manifest, report := shape.Read(contenttest.JSON(t, string(corpus.Read(t, "corpus/marinara/ruleset-5e-2014-1.0.1.manifest.json"))), "")
	require.Len(t, rulepack.ReadManifest(manifest).Files, 13)
	require.Empty(t, report.Problems)
}

func TestCommentsAreIgnored(t *testing.T) {
	r := fen(t, layerA(`"$comment":"x"`), "/sheet/fields/0/valueLabels/$comment", `"Not a label"`, "/$schema", `"anything"`)
	require.Len(t, r.Layout.Field("origin").ValueLabels, 1)
	require.Equal(t, "Hill country", r.Layout.Field("origin").ValueLabels["Hill"].Source)
	require.NotContains(t, document(apply(r)).String(), "$")
	require.Contains(t, document(apply(r)).String(), `"mechanics":{"range":1.50}`)
}

func TestContentHash(t *testing.T) {
	plain := rulesettest.Fen(t)
	hash := mustImport(t, plain).Hash
	for name, same := range map[string][]byte{
		"line ends and a BOM": append([]byte("\xEF\xBB\xBF"), bytes.ReplaceAll(plain, []byte("\n"), []byte("\r\n"))...),
		"number spelling":     rulesettest.Fen(t, "/version", "1.0"),
		"packed, translated":  rulesettest.Package(813, plain, "locales/ru.json", rulesettest.Translation("ru", "Fen", "Топь")),
	} {
		require.Equal(t, hash, mustImport(t, same).Hash, name)
	}
	require.NotEqual(t, hash, mustImport(t, rulesettest.Fen(t, "/$comment", `"x"`)).Hash)
}

func TestUTF16WithoutAMarkIsRefusedButOpensOnceStored(t *testing.T) {
	for _, order := range []unicode.Endianness{unicode.LittleEndian, unicode.BigEndian} {
		data, err := unicode.UTF16(order, unicode.IgnoreBOM).NewEncoder().Bytes(rulesettest.Fen(t))
		require.NoError(t, err)
		_, diagnostics := ruleset.Import("fen.json", data, ruleset.ImportOptions{})
		require.Contains(t, model.FirstError(diagnostics).Message, "save it as UTF-8")
		stored, diagnostics := ruleset.Load([]rulepack.File{{Path: rulepack.RulesetPath, Data: data}}, nil)
		require.NotNil(t, stored, diagnostics)
		require.Equal(t, document(apply(mustImport(t, rulesettest.Fen(t)).Ruleset)).String(), document(apply(stored)).String())
	}
}

func TestGates(t *testing.T) {
	plain := func(edits ...string) []byte {
		return rulesettest.Fen(t, append([]string{"/items/lootTables/0/entries/1", `{"item":"kit/hook"}`, "/sheet/version", "2"}, edits...)...)
	}
	migration := func(step string) []byte { return plain("/sheet/migrations", `[{"from":1,"steps":[`+step+`]}]`) }
	rename := migration(`{"rename":"field","from":"grade","to":"rank"}`)
	setColumn := migration(`{"setColumn":{"list":"spells","where":{"name":["Ward"]},"column":"harm","to":"1d4"}}`)
	for _, c := range []struct {
		name    string
		minor   int
		ruleset []byte
		more    []string
	}{
		{"a ruleset", 20, plain("/catalogs", "", "/items", ""), nil},
		{"catalogs", 21, plain(), nil},
		{"layers", 25, plain("/layers", layerA(``)), nil},
		{"gm.worldGuidance", 25, plain("/gm/worldGuidance", `"Ice."`), nil},
		{"removes coins", 64, plain("/layers", layerA(`"currencies":{"removeUnits":["sun"]}`)), nil},
		{"sheet.migrations", 77, rename, nil},
		{"above 256 KiB", 340, plain("/party", `"`+strings.Repeat("x", 256<<10)+`"`), nil},
		{"setColumn", 794, setColumn, nil},
		{"translations", 811, plain(), []string{"locales/en.json", `{"_meta":{"locale":"en"}}`}},
		{"changes items", 813, plain("/layers", layerA(`"items":{"market":{"removeSellers":["baker"]}}`)), nil},
	} {
		t.Run(c.name, func(t *testing.T) {
			mustImport(t, rulesettest.Package(c.minor, c.ruleset, c.more...))
			requireRefused(t, rulesettest.Package(c.minor-1, c.ruleset, c.more...), c.name)
		})
	}
	t.Run("a minor version is an integer", func(t *testing.T) { mustImport(t, rulesettest.Package(100, rename)) })
	t.Run("a feature needs its version", func(t *testing.T) {
		requireRefused(t, rulesettest.Package(80, setColumn), "manifest.capabilityApi: is 1.80; a package with a setColumn step needs 1.794")
		mustImport(t, setColumn)
	})
	t.Run("what only the engine asks for is a warning", func(t *testing.T) {
		imported, diagnostics := ruleset.Import("", rulesettest.Package(21, rulesettest.Fen(t)), ruleset.ImportOptions{})
		require.NotNil(t, imported)
		require.Equal(t, model.SeverityWarning, diagnostics[0].Severity)
	})
	requireRefused(t, rulesettest.Package(814, plain()), "reads 1.0 to 1.813")
}

func TestPackageFiles(t *testing.T) {
	withBeasts := rulesettest.Fen(t, "/catalogs/-", beastsHeader, "/layers",
		layerA(`"catalogs":[{"id":"beasts","hide":{"filter":"size","above":2}}]`))
	sound := rulesettest.Package(813, withBeasts, "catalogs/beasts.json", beastsFile)
	imported := mustImport(t, sound)
	require.Equal(t, []string{"wolf"}, shown(apply(imported.Ruleset, "a"), "beasts"))
	loaded, diagnostics := ruleset.Load(imported.Content, nil)
	require.Empty(t, diagnostics)
	require.Equal(t, document(apply(imported.Ruleset)).String(), document(apply(loaded)).String())

	edited := func(edits ...string) []byte { return rulesettest.Edit(t, sound, edits...) }
	packed := func(more ...string) []byte { return rulesettest.Package(813, rulesettest.Fen(t), more...) }
	encoded := base64.StdEncoding.EncodeToString([]byte(beastsFile))
	for want, data := range map[string][]byte{
		"extra: is not a known key":            edited("/extra", "1"),
		"version: is 2":                        edited("/version", "2"),
		"does not match catalogs/beasts.json":  edited("/manifest/files/1/sha256", `"`+strings.Repeat("0", 64)+`"`),
		"is 7, but ruleset.json has":           edited("/manifest/files/0/bytes", "7"),
		"without line breaks":                  edited("/files/catalogs~1beasts.json", `"`+encoded[:8]+`\n`+encoded[8:]+`"`),
		`does not list "catalogs/beasts.json"`: edited("/manifest/contributions/assets/paths", `["ruleset.json"]`),
		"a second time":                        edited("/manifest/contributions/assets/paths/-", `"ruleset.json"`),
		"not among the package's files":        edited("/manifest/contributions/assets/paths/-", `"locales/de.json"`),
		`exactly ["ruleset"]`:                  edited("/manifest/kind/-", `"agent"`),
		"runs no code":                         edited("/manifest/entrypoints/server", `"x.js"`),
		"localizations: is not a known key":    edited("/manifest/localizations", `{}`),
		"is not a path that a package may":     packed("../ruleset.json", "{}"),
		"is not UTF-8":                         packed("locales/fr.json", "\"\xe9\""),
		"no catalog of the ruleset has this":   packed("catalogs/beasts.json", beastsFile),
		"the package has no file":              rulesettest.Package(813, withBeasts),
		`is "birds", but this is the file`: rulesettest.Package(813, withBeasts, "catalogs/beasts.json",
			strings.Replace(beastsFile, "beasts", "birds", 1)),
		"the most allowed is 2097152": rulesettest.Package(813, withBeasts, "catalogs/beasts.json", beastsFile+strings.Repeat(" ", 2<<20)),
		"$comment: must be a string":  rulesettest.Package(813, rulesettest.Fen(t, "/gm/$comment", "1")),
		`$schema: is "x"`:             rulesettest.Package(813, rulesettest.Fen(t, "/$schema", `"x"`)),
		"is a zip archive":            []byte("PK\x03\x04\x14\x00"),
		"has 600001 bytes":            []byte("[" + strings.Repeat("0,", 300_000)),
		"the format allows is 524288": append(rulesettest.Fen(t), bytes.Repeat([]byte(" "), 512<<10)...),
	} {
		t.Run(want, func(t *testing.T) { requireRefused(t, data, want) })
	}
	t.Run("a locale is spelled as in its path", func(t *testing.T) {
		requireRefused(t, packed("locales/pt-BR.json", rulesettest.Translation("pt-br", "Fen", "Brejo")), "_meta.locale")
	})
}

func TestTranslationsBesideAFile(t *testing.T) {
	file := func(text string) rulepack.File {
		return rulepack.File{Path: text + ".json", Data: []byte(rulesettest.Translation("de", "Fen", text))}
	}
	data := rulesettest.Package(813, rulesettest.Fen(t), "locales/de.json", rulesettest.Translation("de", "Fen", "Sumpf"))
	imported, _ := ruleset.Import("", data, ruleset.ImportOptions{Translations: []rulepack.File{file("Moor")}})
	require.Len(t, imported.Translations, 1)
	require.Equal(t, "Moor", imported.Translations[0].Ruleset["Fen"])

	_, diagnostics := ruleset.Import("", data, ruleset.ImportOptions{Translations: []rulepack.File{file("Moor"), file("Ried")}})
	require.Equal(t, []string{"de is also the language of Moor.json; keep one file for each language"}, messages(diagnostics))
}

func TestBorrowedCatalogs(t *testing.T) {
	lender := fen(t, `[]`)
	options := ruleset.ImportOptions{Lender: func(string) *ruleset.Ruleset { return lender }}
	borrower := func(edits ...string) []byte {
		return rulesettest.Fen(t, append([]string{
			"/id", `"bog"`, "/catalogs/0/from", `{"ruleset":"fen","catalog":"spells"}`,
			"/catalogs/0/entries", `[{"id":"mire","label":"Mire","grants":{}},{"id":"ward","label":"Bog ward","grants":{}}]`,
			"/layers", layerA(`"catalogs":[{"id":"spells","hide":{"filter":"level","above":2}}]`),
		}, edits...)...)
	}
	imported, diagnostics := ruleset.Import("", borrower(), options)
	require.Empty(t, diagnostics)
	require.Equal(t, []string{"ward", "glow", "mire"}, shown(apply(imported.Ruleset, "a"), "spells"))
	require.Equal(t, "Bog ward", imported.Ruleset.Catalog("spells").Entry("ward").Label)
	require.Zero(t, lender.Catalog("spells").Entry("blast").HiddenBy)

	requireRefused(t, borrower(), `the ruleset "fen" is not installed`)
	_, diagnostics = ruleset.Import("", borrower("/catalogs/0/from/catalog", `"kit"`), options)
	require.Contains(t, diagnostics[0].Message, "the borrowed catalog holds items")

	imported, diagnostics = ruleset.Import("", borrower("/catalogs/1/entries", "", "/catalogs/1/from", `{"ruleset":"fen","catalog":"kit"}`,
		"/items/currencies/1/units/0/id", `"chit"`), options)
	require.Equal(t, ruleset.CodeBorrowedMisfit, diagnostics[0].Code)
	require.Nil(t, imported.Ruleset.Catalog("kit").Entry("feast").Item.Cost.Coin)
}

func TestDisplayedTexts(t *testing.T) {
	r := fen(t, layerA(
		`"summary":"Cold days.","gm":{"guidance":"Be cold."},"catalogs":[{"id":"spells","hide":{"filter":"school","equals":"Frost"}}]`),
		"/catalogs/-", `{"id":"beasts","label":"Beasts","holds":"creatures","entries":[{"id":"wolf","label":"Wolf","creature":{
			"traits":[{"name":"Keen","text":"It smells you."}],"actions":[{"id":"bite","name":"Bite"}],"sheet":{"fields":{"label":"Stored"}}}}]}`)
	base := document(apply(r))
	var texts []string
	r.Texts(func(pointer, text string) {
		require.Equal(t, text, base.At(pointer).Str())
		texts = append(texts, text)
	})
	require.Subset(t, texts, []string{
		"Fen", "Checks and trade.", "WIT", "Hill country", "Coast", "sun", "Cold days.", "holy", "firearm", "Keen", "It smells you.", "Bite",
	})
	for _, never := range []string{"Hill", "Be cold.", "Roll high. ", "2d6", "Frost", "shield", "dice-sum", "Stored"} {
		require.NotContains(t, texts, never)
	}

	shouted := translated(apply(r, "a"), strings.ToUpper)
	for pointer, want := range map[string]string{
		"/name": "FEN", "/sheet/fields/0/valueLabels/Hill": "HILL COUNTRY", "/catalogs/0/entries/0/summary": "TURNS A BLOW.",
		"/sheet/fields/0/values/0": "Coast", "/catalogs/0/entries/0/filters/school": "Fire",
		"/catalogs/0/entries/0/rows/0/values/name": "Ward", "/gm/checkGuidance": "Roll high. Be cold.",
	} {
		require.Equal(t, want, shouted.At(pointer).Str())
	}
}

func FuzzImport(f *testing.F) {
	layered := rulesettest.Fen(f, "/layers", everyEffect)
	f.Add(layered)
	f.Add(rulesettest.Package(813, layered, "locales/ru.json", rulesettest.Translation("ru", "Fen", "Топь")))
	f.Fuzz(exercise)
}

// exercise imports anything, and reads all of whatever is accepted.
func exercise(t *testing.T, data []byte) {
	imported, diagnostics := ruleset.Import("fuzz.json", data, ruleset.ImportOptions{})
	require.Equal(t, model.HasErrors(diagnostics), imported == nil)
	if imported == nil {
		return
	}
	var keys []string
	for _, layer := range imported.Ruleset.Layers {
		keys = append(keys, layer.Key)
	}
	imported.Ruleset.Texts(func(string, string) {})
	require.Equal(t, imported.Ruleset.Key, translated(imported.Ruleset.Apply(keys), strings.ToUpper).Get("id").Str())
}

// TestAnyValueOfAnyType puts a wrong value at each place in turn, which a byte fuzzer seldom does.
func TestAnyValueOfAnyType(t *testing.T) {
	layered := rulesettest.Fen(t, "/layers", everyEffect)
	for _, data := range [][]byte{layered, rulesettest.Package(813, layered)} {
		doc := contenttest.JSON(t, string(data))
		doc.Walk(func(_ string, value *jsondoc.Value) {
			original := *value
			for _, wrong := range []jsondoc.Value{{Kind: jsondoc.Null}, {Kind: jsondoc.Object}, {Kind: jsondoc.String}} {
				*value = wrong
				exercise(t, []byte(doc.String()))
			}
			*value = original
		})
	}
}

func TestAFileOfAnotherKindIsNamed(t *testing.T) {
	for text, want := range map[string]string{
		rulesettest.Translation("de", "Fen", "Moor"):  "a translation",
		`{"v": 1, "build": {}}`:                       "a character sheet",
		`{"schemaVersion": 1, "packages": []}`:        "a catalog's index",
		beastsFile:                                    "a catalog's file",
		`{"fen": ` + string(rulesettest.Fen(t)) + `}`: "a package's map of rulesets",
	} {
		requireRefused(t, []byte(text), "this is not a ruleset; it looks like "+want)
	}
	requireRefused(t, rulesettest.Fen(t, "/build", "{}"), "build")
}

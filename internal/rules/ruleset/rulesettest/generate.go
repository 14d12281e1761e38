package rulesettest

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/lorekeep/lorekeep/internal/rules/ruleset/rulepack"
)

// Languages are those of a generated ruleset.
var Languages = []string{"ar", "de", "es", "fr", "hi", "ja", "ko", "pl", "pt", "ru", "zh-Hans"}

// A generated ruleset has the most catalogs and layers that the format allows.
const (
	Catalogs = 12
	Layers   = 12
)

// Size says how large a generated ruleset is.
type Size struct {
	// Entries is for each catalog.
	Entries int
	// Rules is how many derived values and carried combat rules the ruleset's own file has.
	Rules int
}

// RealSize matches the largest published ruleset: 400 KB, with 7 MB of catalogs and 2 MB for each language.
var RealSize = Size{Entries: 675, Rules: 800}

type generator struct {
	random *rand.Rand
	texts  []string
}

// text invents a displayed text, and notes it for the translations.
func (g *generator) text(words int) string {
	syllables := []string{
		"al", "bar", "cin", "dor", "el", "fen", "gal", "hol", "ir", "kel", "lum", "mor", "nar", "os", "pel", "run", "sol", "tor", "ul", "vey",
	}
	parts := make([]string, words)
	for i := range parts {
		parts[i] = syllables[g.random.IntN(len(syllables))] + syllables[g.random.IntN(len(syllables))]
	}
	g.texts = append(g.texts, strings.Join(parts, " "))
	return g.texts[len(g.texts)-1]
}

func list(count int, item func(i int) string) string {
	items := make([]string, count)
	for i := range items {
		items[i] = item(i)
	}
	return "[" + strings.Join(items, ",") + "]"
}

// Generate returns the files of a ruleset. Its catalogs are c0 to c11, of which
// the even ones hold items, and its layers l0 to l11, which never conflict.
func Generate(t testing.TB, key string, size Size) []rulepack.File {
	t.Helper()
	g := &generator{random: rand.New(rand.NewPCG(1, 2))}
	ruleset := Fen(t, "/id", `"`+key+`"`, "/items/lootTables/0/entries/0", `{"filter":{"category":"food"}}`,
		"/catalogs", list(Catalogs, g.catalogHeader), "/layers", list(Layers, g.layer),
		"/sheet/derived", list(size.Rules, g.derived), "/combat", `{"conditions":`+list(size.Rules, g.combatRule)+`}`)
	files := []rulepack.File{{Path: rulepack.RulesetPath, Data: ruleset}}
	for c := range Catalogs {
		entries := list(size.Entries, func(i int) string { return g.entry(c, i) })
		data := fmt.Appendf(nil, `{"schemaVersion":1,"catalog":"c%d","entries":%s}`, c, entries)
		files = append(files, rulepack.File{Path: rulepack.CatalogPath(fmt.Sprint("c", c)), Data: data})
	}
	for _, language := range Languages {
		files = append(files, rulepack.File{Path: rulepack.LocalePath(language), Data: g.translation(language)})
	}
	return files
}

// Pack returns the package file of generated files.
func Pack(files []rulepack.File) []byte {
	return rulepack.Write(rulepack.Header{Key: "generated", Name: "Generated", Version: "1.0.0", API: rulepack.Supported}, files)
}

func (g *generator) catalogHeader(c int) string {
	return fmt.Sprintf(`{"id":"c%d","label":%q,"holds":%q,"asset":"catalogs/c%[1]d.json",
		"filters":[{"id":"level","label":"Level","type":"number"},{"id":"traits","label":"Traits","type":"tags"}]}`,
		c, g.text(1), []string{"items", "creatures"}[c%2])
}

func (g *generator) layer(i int) string {
	effect := []string{
		`"currencies":{"removeUnits":["shield"]}`,
		`"fields":[{"id":"origin","removeValues":["Hill"]}]`,
		`"items":{"market":{"removeSellers":["baker"],"unsold":[{"tag":"silver"}]}}`,
	}[i%3]
	return fmt.Sprintf(
		`{"id":"l%d","label":%q,"gm":{"guidance":"Rule %[1]d."},"catalogs":[{"id":"c%[1]d","hide":{"filter":"level","above":6}}],%[3]s}`,
		i, g.text(2), effect)
}

func (g *generator) derived(i int) string {
	return fmt.Sprintf(`{"id":"d%d","label":%q,"op":"sum","of":[{"const":%[1]d},{"abilityMod":"wits"}]}`, i, g.text(2))
}

func (g *generator) combatRule(i int) string {
	return fmt.Sprintf(`{"id":"rule_%d","label":%q,"effects":["cannot-act","speed-zero"],"modifiers":[{"to":"attacks","flat":-1}]}`,
		i, g.text(2))
}

func (g *generator) entry(catalog, i int) string {
	attack := `{"budget":"act","toHit":{"abilities":["wits"],"flat":2},"damage":{"dice":"2d6","flat":1,"type":"cut"},"range":{"normal":30,` +
		`"long":60},` +
		`"applies":[{"condition":"shaken","duration":{"rounds":2}}]}`
	content := fmt.Sprintf(`"item":{"category":"arm","tags":["silver"],"cost":{"amount":%d,"unit":"shield"},"attacks":[%s,%[2]s,%[2]s]}`,
		1+i%40, attack)
	if catalog%2 == 1 {
		content = fmt.Sprintf(`"creature":{"health":%d,"defense":12,"traits":[{"name":%q,"text":%q}],"actions":[%s,%[4]s,%[4]s]}`,
			1+i, g.text(2), g.text(8), attack)
	}
	return fmt.Sprintf(`{"id":"entry-%d","label":%q,"summary":%q,"filters":{"level":%d,"traits":["holy","fire"]},%s}`,
		i, g.text(2), g.text(10), i%10, content)
}

func (g *generator) translation(language string) []byte {
	seen := map[string]bool{}
	var pairs []string
	for _, text := range g.texts {
		if !seen[text] {
			seen[text], pairs = true, append(pairs, fmt.Sprintf(`%q:"%s·%s"`, text, language, strings.ToUpper(text)))
		}
	}
	return fmt.Appendf(nil, `{"_meta":{"locale":%q},"ruleset":{%s}}`, language, strings.Join(pairs, ",\n"))
}

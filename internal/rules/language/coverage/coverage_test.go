package coverage_test

import (
	"fmt"
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/lorekeep/lorekeep/internal/rules/content/contenttest"
	"github.com/lorekeep/lorekeep/internal/rules/language/coverage"
	"github.com/lorekeep/lorekeep/internal/rules/language/po"
	"github.com/lorekeep/lorekeep/internal/rules/language/translation"
	"github.com/lorekeep/lorekeep/internal/rules/ruleset/ruleset"
	"github.com/lorekeep/lorekeep/internal/rules/ruleset/rulesettest"
	"github.com/lorekeep/lorekeep/internal/rules/ruleset/rulesetview"
	"github.com/lorekeep/lorekeep/internal/testkit/corpus"
	"github.com/lorekeep/lorekeep/model"
)

const game = `{
	"spells": {
		"bolt": {"name": "Fire Bolt", "desc": ["Hurl a mote of fire at one creature within range."], "school": "Rules"},
		"glow": {"name": "Light", "desc": ["One.", "", "Two."], "title": "Rank 2", "text": "Pay {price}"},
		"hop \"x\"": {"name": "Light", "label": "Jump", "summary": "Ends here\n", "text": "Take {item}"},
	},
	"translations": {
		"pt": {"_meta": {"locale": "pt"}, "strings": {"Jump": "Salto"}},
		"br": {"_meta": {"locale": "pt-BR"},
			"strings": {
				"Light": "Luz", "Rank": "Grau", "Pay {price}": "Pague {preco}", "Ends here\n": "Acaba aqui",
				"Hurl a mote of fire at a creature within range.": "Lance fogo.", "Firebolt": "Raio de Fogo", "Goblin": "Goblin",
			},
			"overrides": {"Spells": {"hop \"x\"": {"/name": "Leve"}, "glow": {"/desc": ["Um, dois."]}, "gone": {"/name": "Foi"}}},
		},
	},
}`

func report(t *testing.T, l model.Locale, packages ...string) *coverage.Report {
	return coverage.Of(contenttest.Snapshot(t, packages...)).Report(l, "en")
}

func sources(texts []*coverage.Text) []string {
	var all []string
	for _, text := range texts {
		all = append(all, text.Source)
	}
	return all
}

func parsePO(t *testing.T, text string) *po.File {
	t.Helper()
	file, diagnostics := po.Parse("a.po", []byte(text))
	require.Empty(t, diagnostics)
	return file
}

func TestReport(t *testing.T) {
	r := report(t, "pt-BR", game)
	require.Equal(t, []string{"Light", "One.", "Two.", "Rank 2", "Pay {price}", "Jump", "Ends here\n"}, sources(r.Translated))
	require.Equal(t, []string{"Fire Bolt", "Hurl a mote of fire at one creature within range.", "Take {item}"}, sources(r.Missing))
	require.Len(t, r.Mismatches, 1)
	require.Equal(t, "loses {price} and invents {preco}", r.Mismatches[0].String())

	var stale []string
	for _, s := range r.Stale() {
		line := fmt.Sprint(s.Source, " ", s.Address)
		if s.Likely != nil {
			line += " " + s.Likely.Source
		}
		stale = append(stale, line)
	}
	require.Equal(t, []string{
		"Firebolt <nil> Fire Bolt", "Goblin <nil>",
		"Hurl a mote of fire at a creature within range. <nil> Hurl a mote of fire at one creature within range.", " /spells/gone/name",
	}, stale)
}

func TestLanguagesWithoutAFile(t *testing.T) {
	inventory := coverage.Of(contenttest.Snapshot(t, game))
	for _, l := range []model.Locale{"de", "ar"} {
		r := inventory.Report(l, "en")
		require.Len(t, r.Missing, 10)
		require.Contains(t, string(r.PO()), "Language: "+string(l))
	}
	require.Equal(t, []string{"Jump"}, sources(inventory.Report("pt-AO", "en").Translated))
}

func TestShopDefaultsCount(t *testing.T) {
	r := report(t, "de", `{"shop-definitions": {"s": {"title": "Stall", "sellMessage": "Sold!"}},
		"translations": {"de": {"_meta": {"locale": "de"}, "strings": {", ": "; "}}}}`)
	missing := sources(r.Missing)
	require.Subset(t, missing, []string{"Stall", "Sold!", "<green>Purchased x{amount} for {price}", "<red>Close"})
	require.NotContains(t, missing, "<green>Sold x{amount} for {price}")
	require.NotContains(t, missing, "{amount} × {name}")
	require.Contains(t, string(r.PO()), `msgid "{amount} × {name}"`)
	require.Empty(t, r.Stale())
}

func TestWhatReadersGetTranslatedIsNeverStale(t *testing.T) {
	const shops = `"items": {"bare": {}, "ore": {"material": "COPPER_INGOT"}},
		"shop-definitions": {"s": {"items": [{"item": "bare", "priceMode": "ITEMS", "itemPrice": [{"item": "ore"}]}]}}`
	offered := string(report(t, "de", "{"+shops+"}").PO())
	var pairs []string
	for _, source := range []string{"bare", "Copper Ingot", "copper ingot", "**{setting}** has a new release on {channel}. {note}"} {
		require.Contains(t, offered, `msgid "`+source+`"`)
		pairs = append(pairs, `"`+source+`": "de `+source+`"`)
	}
	require.Empty(t,
		report(t, "de", `{`+shops+`, "translations": {"de": {"_meta": {"locale": "de"}, "strings": {`+strings.Join(pairs, ",")+`}}}}`).Stale())
}

func TestExport(t *testing.T) {
	exported := string(report(t, "pt-BR", game).PO())
	for _, want := range []string{
		`"Language: pt_BR\n"`,
		"#: /spells/bolt/name\n#, fuzzy\n#| msgid \"Firebolt\"\nmsgid \"Fire Bolt\"\nmsgstr \"Raio de Fogo\"\n",
		"#, python-brace-format\nmsgid \"Take {item}\"\nmsgstr \"\"\n",
		"#. The translation loses {price} and invents {preco}.\n",
		"#. Taken from pt until you change it.\n",
		"msgctxt \"/spells/hop \\\"x\\\"/name\"\nmsgid \"Light\"\nmsgstr \"Leve\"\n",
		"#~ msgid \"Goblin\"\n",
	} {
		require.Contains(t, exported, want)
	}
	require.NotContains(t, exported, "Rules")

	if _, err := exec.LookPath("msgfmt"); err != nil {
		t.Skip("gettext is not installed")
	}
	msgfmt := exec.CommandContext(t.Context(), "msgfmt", "--check", "--output-file", os.DevNull, "-")
	msgfmt.Stdin = strings.NewReader(exported)
	output, err := msgfmt.CombinedOutput()
	require.NoError(t, err, "%s", output)
}

func TestImportPO(t *testing.T) {
	r := report(t, "pt-BR", game)
	exported := string(r.PO())
	untouched := r.ImportPO("a.po", parsePO(t, exported), coverage.KeepCurrent)
	require.True(t, untouched.File.Empty())
	require.Empty(t, untouched.Warnings)
	require.Equal(t, 4, untouched.Unconfirmed)

	edited := strings.NewReplacer(
		"#, fuzzy\n#| msgid \"Firebolt\"\n", "",
		`"Leve"`, `"Levinho"`, `"Um, dois."`, `"Um.\nDois."`, `"Luz"`, `""`,
		"{item}\"\nmsgstr \"\"", "{item}\"\nmsgstr \"Pegue\"",
	).Replace(exported) + `
msgid "Old"
msgstr "Velho"
msgctxt "/spells/bolt/school"
msgid "Rules"
msgstr "Regras"
msgctxt "/spells/bolt/name"
msgid "Ice Bolt"
msgstr "Gelo"`
	changes := r.ImportPO("a.po", parsePO(t, edited), coverage.KeepCurrent)
	require.JSONEq(t, `{"_meta": {"locale": "pt-BR"},
		"strings": {"Fire Bolt": "Raio de Fogo", "Take {item}": "Pegue", "Old": "Velho"},
		"overrides": {"spells": {"hop \"x\"": {"/name": "Levinho"}, "glow": {"/desc": ["Um.", "Dois."]}}}}`, changes.File.JSON().String())
	require.Len(t, changes.Warnings, 4)
	for i, want := range []string{"loses {item}", `no text reads "Old"`, "not the place of a displayed text", "has changed since"} {
		require.Contains(t, changes.Warnings[i].Message, want)
	}

	pruned, removed := r.Prune(changes.ApplyTo(contenttest.JSON(t, game).At("/translations/br")))
	require.Equal(t, 4, removed)
	require.Equal(t, `{"hop \"x\"":{"/name":"Levinho"},"glow":{"/desc":["Um.","Dois."]}}`, pruned.At("/overrides/Spells").String())
	require.Equal(t, "Luz", pruned.At("/strings/Light").Text, "an emptied entry erases nothing")
	require.Nil(t, pruned.At("/strings/Firebolt"))
}

func TestLocaleFor(t *testing.T) {
	for written, want := range map[string]model.Locale{
		"pt_BR": "pt-BR", "zh_Hans": "zh-Hans", "sr_RS@latin": "sr-Latn-RS", "ca@valencia": "ca-valencia",
		"de_DE.UTF-8": "de-DE", "French": "", "": "",
	} {
		got, err := coverage.LocaleFor("a.po", inLanguage(written), "", "en", nil)
		require.Equal(t, want, got)
		require.Equal(t, want == "", err != nil)
	}
	got, err := coverage.LocaleFor("a.po", inLanguage("pt_BR"), "pt", "en", nil)
	require.NoError(t, err)
	require.Equal(t, model.Locale("pt"), got)
	_, err = coverage.LocaleFor("a.po", inLanguage("de"), "pt", "en", nil)
	require.ErrorContains(t, err, "says that it is in de")
	_, err = coverage.LocaleFor("a.po", inLanguage("en"), "", "en", nil)
	require.ErrorContains(t, err, "the language that the content is written in")
}

func inLanguage(code string) *po.File {
	return &po.File{Header: []po.Field{{Name: "Language", Value: code}}}
}

func TestRulesetOnItsOwn(t *testing.T) {
	imported, _ := ruleset.Import("gravewatch.json", corpus.Read(t, "corpus/marinara/gravewatch.json"), ruleset.ImportOptions{})
	r := coverage.OfRuleset(rulesetview.New(imported.Ruleset, nil)).Report("ru", "")
	require.Contains(t, sources(r.Missing), "Gravewatch")

	changes := r.ImportPO("ru.po", parsePO(t, "msgid \"Gravewatch\"\nmsgstr \"Дозор\""), coverage.KeepCurrent)
	file, diagnostics := translation.Parse("ru.json", changes.File.Encode(), translation.Expect{Code: "ru", Pack: true})
	require.Empty(t, diagnostics)
	translated := rulesetview.New(imported.Ruleset, []*translation.File{file})
	require.Equal(t, []string{"Gravewatch"}, sources(coverage.OfRuleset(translated).Report("ru", "").Translated))
}

func TestBorrowedTranslationsCountButAreNeverStale(t *testing.T) {
	fen, _ := ruleset.Import("fen.json", rulesettest.Fen(t), ruleset.ImportOptions{})
	bog, _ := ruleset.Import("bog.json",
		rulesettest.Fen(t, "/id", `"bog"`, "/name", `"Bog"`, "/catalogs/0/entries", "", "/catalogs/0/from",
			`{"ruleset": "fen", "catalog": "spells"}`),
		ruleset.ImportOptions{Lender: func(string) *ruleset.Ruleset { return fen.Ruleset }})
	spell := fen.Ruleset.Catalogs[0].Entries[0].Doc().Get("label").Text
	german := &translation.File{Locale: "de", Ruleset: map[string]string{spell: "Zauber", "Fen": "Moor"}}

	r := coverage.OfRuleset(rulesetview.New(bog.Ruleset, nil, rulesetview.New(fen.Ruleset, []*translation.File{german}))).Report("de", "")
	require.Equal(t, []string{spell}, sources(r.Translated))
	require.Empty(t, r.Stale())
}

func TestATranslationThatPOCannotHoldIsExportedAsMissing(t *testing.T) {
	r := report(t, "de",
		`{"beasts": {"a": {"name": "Wolf"}}, "translations": {"de": {"_meta": {"locale": "de"}, "strings": {"Wolf": "Wolf\u0000"}}}}`)
	require.Contains(t, string(r.PO()), "msgid \"Wolf\"\nmsgstr \"\"\n")
}

// BenchmarkExport exports a ruleset of real size whose every text has been reworded since it was translated.
func BenchmarkExport(b *testing.B) {
	imported, _ := ruleset.Import("big.json", rulesettest.Pack(rulesettest.Generate(b, "big", rulesettest.RealSize)), ruleset.ImportOptions{})
	outdated := translation.NewFile("de")
	for source, text := range translation.NewSet(imported.Translations...).File("de").Ruleset {
		outdated.Ruleset[source+"!"] = text
	}
	source := rulesetview.New(imported.Ruleset, []*translation.File{outdated})
	for b.Loop() {
		b.SetBytes(int64(len(coverage.OfRuleset(source).Report("de", "").PO())))
	}
	b.ReportMetric(float64(len(outdated.Ruleset)), "stale")
}

func FuzzLanguageHeader(f *testing.F) {
	f.Add("sr_RS.UTF-8@latin")
	f.Add("ca@valencia")
	f.Fuzz(func(t *testing.T, header string) {
		file := &po.File{Header: []po.Field{{Name: "Language", Value: header}}}
		l, err := coverage.LocaleFor("a.po", file, "", "en", nil)
		if err != nil {
			return
		}
		stored, diagnostics := translation.Parse("", translation.NewFile(l).Encode(), translation.Expect{})
		require.Empty(t, diagnostics, "the language can name a translation file")
		require.Equal(t, l, stored.Locale)
		_, err = coverage.LocaleFor("a.po", file, l, "en", nil)
		require.NoError(t, err, "naming the header's own language is no slip")
	})
}

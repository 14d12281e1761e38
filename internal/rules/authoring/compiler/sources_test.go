package compiler_test

import (
	"fmt"
	"io/fs"
	"os"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/lorekeep/lorekeep/internal/rules/content/content"
	"github.com/lorekeep/lorekeep/internal/rules/language/locale"
	"github.com/lorekeep/lorekeep/internal/rules/language/translation"
	"github.com/lorekeep/lorekeep/internal/testkit/corpus"
	"github.com/lorekeep/lorekeep/model"
)

// listing is a game of the one package "p", with these envelopes and files.
func listing(envelopes string, files folder) folder {
	f := game("p")
	f["p/package.json"] = `{"packageId": "p", "version": "1", "content": [` + envelopes + `]}`
	for name, text := range files {
		f["p/"+name] = text
	}
	return f
}

// foes returns the one artifact of that kind.
func foes(snapshot *content.Snapshot) string {
	return snapshot.Document().Get("artifacts").Get("foes/p.json").String()
}

func bodyIn(snapshot *content.Snapshot, language model.Locale, kind, key string) string {
	translator := translation.Of(snapshot).Translator(locale.Prefer(language), model.DefaultLocale)
	return translator.Body(snapshot, snapshot.Definition(kind, key)).String()
}

const (
	foesTable  = `{"kind": "foes", "sourcePath": "foes.csv"}`
	foesPatch  = `, {"operation": "patch", "sourcePath": "patch.csv", "target": {"kind": "foes"}}`
	foesMap    = `{"kind": "foes", "sourcePath": "foes.json"}`
	keyedPatch = foesMap + `, {"operation": "patch", "sourcePath": "patch.json", "patchStrategy": "mergeByKey",
		"target": {"kind": "foes", "definitionId": "a"}}`
	foeNames = `, {"operation": "texts", "kind": "foes", "sourcePath": "names.csv", "idKey": "foe", "localeKey": "language"`
	drops    = `{"a": {"l": [{"item": "x", "n": 1, "m": 1}, {"item": "y"}, {"item": "z"}], "tags": ["t"]}}`
)

func TestSources(t *testing.T) {
	for name, c := range map[string]struct {
		envelopes string
		files     folder
		want      string
	}{
		"a glob": {`{"kind": "foes", "sourcePath": "**/*.{yml,json}", "each": "file", "idKey": "_id", "exclude": ["_*", "f/old"]}`, folder{
			"f/a.yml": "hp: 1", "f/deep/b.json": `{"_id": "x"}`, "f/_folder.yml": "-", "f/old/c.yml": "-", "f/.d.yml": "-", "f/~$e.yml": "-",
		}, `{"a":{"hp":1},"x":{"_id":"x"}}`},
		"a file with the name of a glob": {`{"kind": "foes", "sourcePath": "[a].json"}`, folder{"[a].json": `{"a": {}}`}, `{"a":{}}`},
		"a composite key": {`{"kind": "foes", "sourcePath": "f.tsv", "idKey": ["a", "b"]}`, folder{"f.tsv": "a\tb\n1\tx\n"},
			`{"1.x":{"a":1,"b":"x"}}`},
		"valueKey": {`{"kind": "foes", "sourcePath": "f.json", "valueKey": "v"}`, folder{"f.json": `{"1": [2], "3": {}}`},
			`{"1":{"v":[2]},"3":{}}`},
		"a named format": {`{"kind": "foes", "sourcePath": "f.txt", "format": "CSV", "encoding": "windows-1252"}`, folder{"f.txt": "id\n\xe9"},
			`{"é":{"id":"é"}}`},
		"YAML documents": {`{"kind": "foes", "sourcePath": "*.yaml", "idKey": "id"}`, folder{"1.yaml": "id: a\n---\nid: b", "2.yaml": "id: c"},
			`{"a":{"id":"a"},"b":{"id":"b"},"c":{"id":"c"}}`},
		"two envelopes, one artifact": {foesTable + "," + foesMap, folder{"foes.csv": "id\na", "foes.json": `{"b": {}}`},
			`{"a":{"id":"a"},"b":{}}`},
		"a patch changes one use of an anchor": {`{"kind": "foes", "sourcePath": "f.yml"}` + foesPatch,
			folder{"f.yml": "a: &a {s: {hp: 1}}\nb: *a", "patch.csv": "id,s.hp\nb,2"}, `{"a":{"s":{"hp":1}},"b":{"s":{"hp":2}}}`},
		"a table as a patch": {`{"kind": "foes", "sourcePath": "foes.csv", "idKey": "key"}` + foesPatch, folder{
			"foes.csv":  "key,name,hp,d[0].n,d[1].n,d[1].m\na,A,1,1,2,3\nb,B,2\nc,C,3",
			"patch.csv": "key,name,hp,d[0].n,d[1].n,$remove\na,1984,,,9,\nb,,,,,true\nd,,4,,,false",
		}, `{"a":{"d":[{"n":1},{"m":3,"n":9}],"hp":1,"key":"a","name":"1984"},"c":{"hp":3,"key":"c","name":"C"},"d":{"hp":4,"key":"d"}}`},
		"mergeByKey": {keyedPatch, folder{
			"foes.json":  drops,
			"patch.json": `{"l": [{"item": "w"}, {"item": "y", "$remove": true}, {"item": "x", "n": 2}], "tags": ["u"]}`,
		}, `{"a":{"l":[{"item":"x","m":1,"n":2},{"item":"z"},{"item":"w"}],"tags":["u"]}}`},
		"mergeByKey from a table": {foesMap + `, {"operation": "patch", "sourcePath": "p.csv", "patchStrategy": "mergeByKey",
			"target": {"kind": "foes"}}`, folder{"foes.json": drops, "p.csv": "id,l[0].item,l[1].item,l[1].n\na,,z,5"},
			`{"a":{"l":[{"item":"x","m":1,"n":1},{"item":"y"},{"item":"z","n":5}],"tags":["t"]}}`},
	} {
		t.Run(name, func(t *testing.T) { require.Equal(t, c.want, foes(listing(c.envelopes, c.files).snapshot(t))) })
	}
}

func TestFaultsOfSources(t *testing.T) {
	const kinds = `{"kind": "kinds", "sourcePath": "kinds.yml"}, `
	for _, c := range []struct {
		envelopes  string
		files      folder
		codes, say string
	}{
		{`{"kind": "foes", "sourcePath": "*.csv"}`, nil, "SOURCE_MISSING", "matches no file"},
		{`{"kind": "foes", "sourcePath": "[a.csv"}`, nil, "PATH_INVALID", "neither a file nor a glob"},
		{`{"kind": "foes", "sourcePath": "*.csv"}`, folder{"a.csv": "id\nx", "b.csv": "id\nx"}, "DEFINITION_DUPLICATE", `already in "a.csv"`},
		{foesTable, folder{"foes.csv": "id\nx\n\nx"}, "DEFINITION_DUPLICATE", "rows 2 and 4"},
		{foesTable, folder{"foes.csv": "id\nx", "more.yml": "", "notes.md": ""}, "file_unlisted", "p/more.yml"},
		{`{"kind": "foes", "sourcePath": "foes.xls"}`, folder{"foes.xls": "\xd0\xcf\x11\xe0\x00"}, "ENCODING_UNSUPPORTED", "binary"},
		{`{"kind": "foes", "sourcePath": "foes.json", "each": 1, "format": "v2", "columns": {"a": 1}}`, folder{"foes.json": `{"a": {}}`},
			"key_ignored key_ignored key_ignored", "must be a string"},
		{`{"kind": "foes", "sourcePath": "f.csv", "columns": {"namee": "text"}}`, folder{"f.csv": "id,name"}, "key_ignored", `mean "name"?`},
		{kinds + foesTable, folder{"kinds.yml": "foes: {schema: {properties: {hp: {maximum: 5}}}}", "foes.csv": "id,hp\na,9"},
			"SCHEMA_VIOLATION", `p/foes.csv:2:3: error SCHEMA_VIOLATION: row 2, column B ("hp"): foes/a hp`},
		{kinds + `{"kind": "items", "sourcePath": "i.csv"}`, folder{"kinds.yml": "items: {schema: {required: [mass]}}", "i.csv": "id\na"},
			"SCHEMA_VIOLATION", "mass"},
		{kinds + foesTable, folder{"kinds.yml": "foes: {references: [{path: to, kind: foes, by: n}]}", "foes.csv": "id,n,to\na,x,b\nb,x,x"},
			"REFERENCE_MISSING REFERENCE_AMBIGUOUS", `has that as its "n"`},
		{foesTable + foeNames + "}", folder{"foes.csv": "id\na", "names.csv": "foe,language,name\na,9,A"}, "DEFINITION_INVALID", `{"9": "fr"}`},
		{foesTable + foeNames + "}", folder{"foes.csv": "id\na", "names.csv": "foe,language,name\na,en,A\na,EN,B\nb,en,C"},
			"DEFINITION_DUPLICATE rows_skipped", "rows 2 and 3"},
		{keyedPatch, folder{"foes.json": drops, "patch.json": `{"l": [{"n": 2}]}`}, "PATCH_ITEM_UNMATCHED", "no key"},
		{keyedPatch, folder{"foes.json": `{"a": {"l": [{}]}}`, "patch.json": `{"l": [{"id": 2}]}`}, "PATCH_ITEM_UNMATCHED", "told apart"},
		{keyedPatch, folder{"foes.json": drops, "patch.json": `{"l": [{"item": "q", "$remove": true}], "k": [{"$remove": true}]}`},
			"patch_item_unmatched patch_item_unmatched", "nothing is removed"},
	} {
		result := listing(c.envelopes, c.files).compile(t)
		require.Equal(t, c.codes, codes(result), result.Diagnostics)
		require.Contains(t, fmt.Sprint(result.Diagnostics), c.say)
	}
}

func TestTranslatedColumns(t *testing.T) {
	snapshot := listing(foesTable+`, {"kind": "items", "sourcePath": "items.csv"}`, folder{
		"foes.csv":  "id,name,name@fr,cry[],cry[]@fr,d[0].note,d[0].note@pt_BR\nwolf,Wolf,Loup,Awoo|Grr,Ahou,Fur,Pele\nwolf2,Wolf",
		"items.csv": "id,name@en,flavor,flavor@fr\nrope,Rope,Long,Longue",
	}).compile(t).Snapshot
	require.Equal(t, `{"cry":["Ahou"],"d":[{"note":"Fur"}],"id":"wolf","name":"Loup"}`, bodyIn(snapshot, "fr", "foes", "wolf"))
	require.Contains(t, bodyIn(snapshot, "pt-BR", "foes", "wolf"), "Pele")
	require.Equal(t, `{"id":"wolf2","name":"Wolf"}`, bodyIn(snapshot, "fr", "foes", "wolf2"), "only the row's own definition is translated")
	require.Equal(t, `{"flavor":"Longue","id":"rope","name":"Rope"}`, bodyIn(snapshot, "fr", "items", "rope"))
}

func TestAReferenceFindsAFieldInSeveralKinds(t *testing.T) {
	snapshot := listing(`{"kind": "kinds", "sourcePath": "k.yml"}, {"kind": "bosses", "sourcePath": "b.csv"}, `+foesTable, folder{
		"k.yml":    "foes: {references: [{path: 'to[]', kind: [foes, bosses], by: slug}, {path: after, kind: bosses}]}",
		"foes.csv": "id,slug,to[],after\n1,wolf,wolf|king,7.0", "b.csv": "id,slug\n7,king",
	}).snapshot(t)
	var found []string
	snapshot.Kind("foes").VisitLinks(snapshot.Definition("foes", "1").Body, func(link content.Link) {
		found = append(found, snapshot.Target(link).Kind+"/"+snapshot.Target(link).Key)
	})
	require.Equal(t, []string{"bosses/7", "foes/1", "bosses/7"}, found)
}

// withCorpus adds a folder of the corpus to the package "p".
func (f folder) withCorpus(t *testing.T, name string) folder {
	files := os.DirFS(corpus.Path(t, "corpus/"+name))
	require.NoError(t, fs.WalkDir(files, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		data, err := fs.ReadFile(files, name)
		f["p/"+name] = string(data)
		return err
	}))
	return f
}

func TestPokeAPITables(t *testing.T) {
	result := listing(`{"kind": "attacks", "sourcePath": "csv/moves.csv", "exclude": ["csv"]},
		{"kind": "stats", "sourcePath": "csv/pokemon_stats.csv", "idKey": ["pokemon_id", "stat_id"]},
		{"operation": "texts", "kind": "attacks", "sourcePath": "csv/move_names.csv", "idKey": "move_id",
			"localeKey": "local_language_id", "locales": {"9": "en", "5": "fr"}}`, nil).withCorpus(t, "pokeapi").compile(t)
	require.Equal(t, "rows_skipped", codes(result), result.Diagnostics)
	require.Len(t, result.Snapshot.Definitions("stats"), 8106)
	require.Contains(t, bodyIn(result.Snapshot, "en", "attacks", "85"), `"name":"Thunderbolt","power":90`)
	require.Contains(t, bodyIn(result.Snapshot, "fr", "attacks", "85"), `"name":"Tonnerre"`)
}

func TestFoundrySpells(t *testing.T) {
	snapshot := listing(`{"kind": "spells", "sourcePath": "spells/**/*.yml", "each": "file", "exclude": ["_*"]}`, nil).
		withCorpus(t, "foundry-dnd5e").compile(t).Snapshot
	require.Len(t, snapshot.Definitions("spells"), 73)
	light := snapshot.Definition("spells", "light")
	require.Equal(t, `"2014"`, light.Body.At("/system/source/rules").String())
	require.Equal(t, "spells/cantrip/light.yml", snapshot.OriginOf("", light.Body).SourcePath)
}

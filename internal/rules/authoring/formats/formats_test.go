package formats_test

import (
	"encoding/json"
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/lorekeep/lorekeep/internal/rules/authoring/formats"
	"github.com/lorekeep/lorekeep/internal/rules/json/jsondoc"
	"github.com/lorekeep/lorekeep/internal/testkit/corpus"
	"github.com/lorekeep/lorekeep/model"
)

type columns = map[string]formats.Type

// read returns a file's value, and then its diagnostics, a line for each. The key column is "id".
func read(name, data string, options formats.Options) string {
	options.KeyColumns = []string{"id"}
	document, found := formats.Read(name, []byte(data), options)
	var lines []string
	if document.Root != nil {
		lines = append(lines, document.Root.String())
	}
	for _, d := range found {
		lines = append(lines, fmt.Sprintf("%d:%d %s %s %s", d.Line, d.Column, d.Severity, d.Code, d.Message))
	}
	return strings.Join(lines, "\n")
}

func TestEveryWayOfSavingATableGivesTheSameRows(t *testing.T) {
	const clean = "id,name,hp\nwolf,Wolf,1.5\nbat,\"Bat, big\",2\n"
	const semicolons = "id;name;hp\nwolf;Wolf;1,5\nbat;Bat, big;2\n"
	for name, saved := range map[string]string{
		"clean":            clean,
		"byte order mark":  "\ufeff" + clean,
		"Windows":          strings.ReplaceAll(clean, "\n", "\r\n"),
		"classic Mac OS":   strings.ReplaceAll(clean, "\n", "\r"),
		"no last line end": strings.TrimSpace(clean),
		"semicolons":       "sep=;\n" + semicolons,
		"tabs":             strings.ReplaceAll(semicolons, ";", "\t"),
		"titles":           "Bestiary; v2\nID\n,,\n\n" + clean,
		"spaces":           "id, name, hp\nwolf, Wolf, 1.5 \nbat, \"Bat, big\", 2\n",
		"all quoted":       `"id";"name";"hp"` + "\n" + `"wolf";"Wolf";"1.5"` + "\n" + `"bat";"Bat, big";"2"`,
		"skipped cells":    ",id,#notes,name,hp,\n,wolf,#REF!,Wolf,1.5,x\n\n# old,rat,,,,,,9\n,,later\n,bat,,\"Bat, big\",2\n",
	} {
		require.Equal(t, `[{"id":"wolf","name":"Wolf","hp":1.5},{"id":"bat","name":"Bat, big","hp":2}]`,
			read("a.csv", saved, formats.Options{}), name)
	}
}

func TestHeadersAndCells(t *testing.T) {
	for _, c := range []struct {
		table, want string
		columns     columns
	}{
		{table: "id,stats.hp,tags[],drops[0].item,drops[0].count,stats.mp\nwolf,12,beast| pack,pelt,2,3",
			want: `[{"id":"wolf","stats":{"hp":12,"mp":3},"tags":["beast","pack"],"drops":[{"item":"pelt","count":2}]}]`},
		{table: "id,l[0],l[1],l[2],n[]\na,,x,,1|2", want: `[{"id":"a","l":[null,"x"],"n":[1,2]}]`},
		{table: "id,No.,Weight [kg],hit@10\na,1,2,3", want: `[{"id":"a","No.":1,"Weight [kg]":2,"hit@10":3}]`},
		{table: "id,a,b,c,d,e\n1,007,1-2,TRUE,1.50,+1\n2,8,3,false,-1E3,+2",
			want: `[{"id":1,"a":"007","b":"1-2","c":true,"d":1.50,"e":"+1"},{"id":2,"a":"8","b":"3","c":false,"d":-1E3,"e":"+2"}]`},
		{table: "id,a\n1,5\" nail\n2,\"two\r\nlines \"\"x\"\"\"", want: `[{"id":1,"a":"5\" nail"},{"id":2,"a":"two\nlines \"x\""}]`},
		{table: "id,t,i,n,b,j\n1,12,007,\"1,234.5\",yes,\"{\"\"a\"\":[1]}\"",
			columns: columns{"t": "text", "i": "integer", "n": "number", "b": "boolean", "j": "json"},
			want:    `[{"id":1,"t":"12","i":7,"n":1234.5,"b":true,"j":{"a":[1]}}]`},
		{table: "id;a;b\n1;1.234,5;1\u00a0200\n2;0,25;7", want: `[{"id":1,"a":1234.5,"b":1200},{"id":2,"a":0.25,"b":7}]`},
		{table: "id\n", want: `[]`},
	} {
		require.Equal(t, c.want, read("a.csv", c.table, formats.Options{Columns: c.columns}))
	}
}

func TestFaultsOfTablesNameTheCell(t *testing.T) {
	for table, want := range map[string]string{
		"id,hp\n\na,\"x\ny\"\n,3":        `5:2 ERROR TABLE_INVALID row 4, column B ("hp"): this row has no key; fill in "id"`,
		"key,hp\na,1":                    `no row has the key column "id". This one has "key", "hp"; name`,
		"":                               "the table is empty",
		"id,hp, hp\na,1,2":               `row 1, column C: the header "hp" sets the same field as "hp" in column B`,
		"id,s,s.hp\na,1,2":               `the header "s.hp" sets the same field as "s"`,
		"id,s[0],s.hp\na,1,2":            `the header "s.hp" sets the same field as "s[0]"`,
		"id,d[1],d[2]\na,1,2":            "number the items from 0",
		"id,d[].x\na,1":                  `"[]" can only end a header`,
		"id,hp\na,1\nid,hp\n":            "row 3, column A (\"id\"): this row repeats the header",
		"id,name\na,Big, bad":            `row 2, column C: the row has 3 cells, but the header has 2`,
		"id,name\na,\"Big\nb,Small":      `2:3 ERROR CELL_INVALID row 2, column B: the cell starts with a quote`,
		"id,hp\n#REF!,1":                 "ERROR CELL_INVALID row 2, column A (\"id\"): the cell holds the error #REF!",
		"id;hp\na;1,234":                 `ERROR NUMBER_AMBIGUOUS row 2, column B ("hp"): 1,234 could be 1234 or 1.234; write 1234 or 1,2340`,
		"id;hp\na;1,234\nb;1,5":          "WARNING NUMBER_AMBIGUOUS row 2",
		"id;hp\na;1.234\nb;1,5":          "ERROR NUMBER_AMBIGUOUS row 2",
		"id;a;b\n1;1.200;1.234,5":        "ERROR NUMBER_AMBIGUOUS row 2, column B",
		"id,hp\na,\"1,234\"":             "ERROR NUMBER_AMBIGUOUS row 2",
		"id,hp\na,\"1,5\"":               "WARNING NUMBER_AMBIGUOUS row 2",
		"id,hp\na,1\nb,2\nc,l0":          `WARNING COLUMN_MIXED row 4, column B ("hp"): "l0" is not a number`,
		"id,count\na,1.5":                `ERROR CELL_INVALID row 2, column B ("count"): "1.5" is not a whole number`,
		"id,name\na,Caf\xe9":             `2:6 ERROR ENCODING_UNSUPPORTED byte 0xE9 is not UTF-8; save the file as UTF-8, or name its encoding`,
		"PK\x03\x04\x14\x00\x00\x08\x00": "the file is binary",
	} {
		require.Contains(t, read("a.csv", table, formats.Options{Columns: columns{"count": "integer"}}), want)
	}
}

func TestASkippedRowThatLooksLikeDataDrawsAWarning(t *testing.T) {
	got := read("a.csv", "color,id\n#ff0000,x\nblue,y", formats.Options{})
	require.Contains(t, got, `WARNING ROWS_SKIPPED row 2, column A ("color"): the row with the key "x" is skipped`)
	require.Contains(t, got, `make "id" the first column`)
	for _, table := range []string{"color,id\n# reds", "color,id\n#ff0000,#x", "id,color\n#x,red", "#notes,id\n#old,x"} {
		require.Equal(t, "[]", read("a.csv", table, formats.Options{}), table)
	}
}

func TestACellKnowsItsBytes(t *testing.T) {
	const text = "title\r\nid; a\r\né; \"x\r\ny\"\r\n\r\nb; 2"
	document, _ := formats.Read("a.csv", []byte(text), formats.Options{KeyColumns: []string{"id"}})
	var written []string
	for _, row := range document.Root.Items {
		for _, member := range row.Members {
			cell := document.Table.Cells[member.Value.Offset]
			written = append(written, fmt.Sprint(cell.Row, cell.Column, text[cell.Start:cell.End]))
		}
	}
	require.Equal(t, []string{"3 1é", "3 2\"x\r\ny\"", "5 1b", "5 22"}, written)
}

func TestYAML(t *testing.T) {
	for text, want := range map[string]string{
		"[no, NO, on, True, ~, '1', 2001-01-02, 1_000, 1:30]":   `["no","NO","on",true,null,"1","2001-01-02","1_000","1:30"]`,
		"[1.50, 1E3, -0, +5, .5, 0x1F, 0o17, !!str 3, 1e999]":   `[1.50,1E3,-0,5,0.5,31,15,"3",1e999]`,
		"%YAML 1.2\n---\n007: a\ntrue:\n":                       `{"007":"a","true":null}`,
		"---\na: 1\n---\nb: |\r\n  x\r\n---\n":                  `[{"a":1},{"b":"x\n"}]`,
		"a: &a {x: 1, y: 2}\nb: {y: 3, <<: [*a, {x: 9, z: 4}]}": `{"a":{"x":1,"y":2},"b":{"x":1,"z":4,"y":3}}`,
		"// a comment\n{\"a\": 1}":                              `{"a":1}`,
	} {
		require.Equal(t, want, read("a.yml", text, formats.Options{}))
	}
	bomb := "a0: &a0 [x]\n"
	for i := range 60 {
		bomb += fmt.Sprintf("a%d: &a%[1]d [*a%d, *a%[2]d, *a%[2]d]\n", i+1, i)
	}
	for text, want := range map[string]string{
		"é: 1\né: 2":                   `2:1 ERROR YAML_INVALID the key "é" is repeated`,
		"é: [é, .inf]":                 "1:8 ERROR YAML_INVALID .inf cannot be stored",
		"a:\n\tb: 1":                   "indent with spaces",
		"a: b: c":                      "put quotes around",
		"a: &a [*a]":                   "inside its own anchor",
		"a: !Ref b":                    `the tag "!Ref"`,
		"a: {{x}}":                     "a key must be a text",
		"a: {<<: 1}":                   "<< merges a mapping",
		"a: 010":                       "WARNING NUMBER_AMBIGUOUS 010 is read as the number 10",
		"# nothing":                    "the file is empty",
		bomb:                           "ERROR LIMIT_EXCEEDED",
		strings.Repeat("- ", 65) + "x": "JSON_TOO_DEEP",
	} {
		require.Contains(t, read("a.yaml", text, formats.Options{}), want)
	}
}

func TestLubanCorpus(t *testing.T) {
	for name, want := range map[string]string{
		"demo.item.xlsx":                 `[{"id":1001,"name":"道具1","desc":"描述1","count":10},{"id":1002,"name":"道具2","desc":"描述2","count":100}]`,
		"detect_csv_encoding_gb2312.csv": `[{"id":1,"name":"测试编码"},`,
		"detect_csv_encoding_big5.csv":   `[{"id":31,"name":"测试编码"},`,
		"detect_csv_encoding_utf8.csv":   `[{"id":21,"name":"测试编码"},`,
	} {
		data, err := os.ReadFile(corpus.Path(t, "corpus/luban/"+name))
		require.NoError(t, err)
		require.Contains(t, read(name, string(data), formats.Options{Encoding: "gbk"}), want)
	}
}

func FuzzRead(f *testing.F) {
	f.Add("id;a.b;c[];d[0];a.b@fr\n1;\"x\";1|2;1,5;y\n")
	f.Add("a: &a {b: [1]}\nc: {<<: *a}\n")
	f.Fuzz(func(t *testing.T, data string) {
		for _, format := range formats.All {
			document, found := formats.Read("a", []byte(data), formats.Options{Format: format, KeyColumns: []string{"id"}})
			require.Equal(t, model.HasErrors(found), document.Root == nil)
			if document.Root != nil {
				require.True(t, json.Valid([]byte(document.Root.String())))
				document.Root.Walk(func(_ string, v *jsondoc.Value) { document.Locate(v.Offset, model.Diagnostic{}) })
			}
		}
	})
}

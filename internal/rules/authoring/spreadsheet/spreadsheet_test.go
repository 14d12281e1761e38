package spreadsheet_test

import (
	"bytes"
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"github.com/xuri/excelize/v2"

	"github.com/lorekeep/lorekeep/internal/rules/authoring/compiler"
	"github.com/lorekeep/lorekeep/internal/rules/authoring/formats"
	"github.com/lorekeep/lorekeep/internal/rules/authoring/spreadsheet"
	"github.com/lorekeep/lorekeep/internal/rules/content/content"
)

const runes = `{
	"a": {"name": "=1+1", "cost": 1.50, "stats": {"hp": 2}, "tags": ["-x", "y"], "rare": true, "any": "12", "id64": 12345678901234567890},
	"b": {"name": "007", "cost": 3, "tags": [], "any": [1, {"x": null}], "note": "two\r\nlines, \"quoted\" ", "odd.key": 1},
	"#c": {"name": "'tis", "cost": 0.30000000000000004, "any": false, "note": ""}
}`

func compile(t *testing.T, definitions string) *content.Snapshot {
	fsys, err := compiler.NewFiles(map[string][]byte{
		"package.json":          []byte(`{"packageId": "game", "version": "1.0.0", "content": [{"kind": "runes", "sourcePath": "runes.json"}]}`),
		"settings/default.json": []byte(`{"settingId": "default", "packages": [{"packageId": "game"}]}`),
		"runes.json":            []byte(definitions),
	})
	require.NoError(t, err)
	result := compiler.Compile(fsys, compiler.Options{})
	require.NotNil(t, result.Snapshot, "%v", result.Diagnostics)
	return result.Snapshot
}

func export(t *testing.T, definitions string, format formats.Format) string {
	data, err := spreadsheet.Export(compile(t, definitions), "runes", format)
	require.NoError(t, err)
	return string(data)
}

// upload describes each change and each diagnostic.
func upload(t *testing.T, definitions, name, data string, overwrite bool) (lines []string) {
	changes, diagnostics := spreadsheet.Changes(compile(t, definitions), "runes",
		spreadsheet.Upload{Name: name, Data: []byte(data), Overwrite: overwrite})
	for _, c := range changes {
		lines = append(lines, fmt.Sprintf("%s = %s", c, c.Value))
	}
	for _, d := range diagnostics {
		lines = append(lines, d.Code+" "+d.Message)
	}
	return lines
}

func TestAnUntouchedDownloadChangesNothing(t *testing.T) {
	long := strings.Replace(runes, `"007"`, `"`+strings.Repeat("x", 40_000)+`"`, 1)
	movedOn := strings.NewReplacer(`"cost": 3`, `"cost": 4, "fresh": 1`, `"#c"`, `"d"`).Replace(runes)
	for _, format := range []formats.Format{formats.CSV, formats.XLSX} {
		require.Empty(t, upload(t, runes, "t."+string(format), export(t, runes, format), false))
		require.Empty(t, upload(t, long, "t."+string(format), export(t, long, format), false))
		require.Empty(t, upload(t, movedOn, "t."+string(format), export(t, runes, format), false))
	}
}

func TestOnlyEditedCellsOfACSVFileBecomeChanges(t *testing.T) {
	download := export(t, runes, formats.CSV)
	require.Contains(t, download, "\na,'=1+1,")
	require.Contains(t, download, ",'12345678901234567890,")
	// A spreadsheet program respells numbers and Booleans.
	edited := strings.NewReplacer("1.50", "1.5", "true", "TRUE", "false", "FALSE", "'007", "'-5", ",3,", ",,").Replace(download)
	require.ElementsMatch(t, []string{`runes/b /name = "-5"`, "runes/b /cost = null"}, upload(t, runes, "t.csv", edited, false))

	movedOn := strings.Replace(runes, "007", "Bond", 1)
	require.Regexp(t, `^\[EDIT_CONFLICT row 4, column B \("name"\): runes/b /name has become "Bond"`,
		upload(t, movedOn, "t.csv", edited, false))
	require.Len(t, upload(t, movedOn, "t.csv", edited, true), 2)
}

func TestATableNeedsOnlyTheKeyAndWhatChanges(t *testing.T) {
	require.Equal(t, []string{"runes/a /cost = 2.5", "runes/b = null", `runes/new = {"cost":1,"stats":{"mp":4}}`},
		upload(t, runes, "t.csv", "Balance pass\r\n\r\n$key;cost;stats.mp;$remove\r\na;2,5\r\nb;;;WAHR\r\nnew;1;4\r\n", false))
	require.Equal(t, []string{`CELL_INVALID row 2, column B ("cost"): "1O" is not a number; correct the cell`},
		upload(t, runes, "t.csv", "$key,cost\na,1O\n", false))
	require.Contains(t, upload(t, runes, "t.csv", "$key,cost\na,1\na,2\n", false)[0], "DEFINITION_DUPLICATE")
}

func TestAWorkbookKeepsTextsAsTexts(t *testing.T) {
	book, err := excelize.OpenReader(bytes.NewReader([]byte(export(t, runes, formats.XLSX))))
	require.NoError(t, err)
	text, _ := book.GetCellValue("Sheet1", "B3")
	formula, _ := book.GetCellFormula("Sheet1", "B3")
	require.Equal(t, []string{"=1+1", ""}, []string{text, formula})

	require.NoError(t, book.SetCellValue("Sheet1", "B4", 1984))
	saved, err := book.WriteToBuffer()
	require.NoError(t, err)
	require.Equal(t, []string{`runes/b /name = "1984"`}, upload(t, runes, "t.xlsx", saved.String(), false))
}

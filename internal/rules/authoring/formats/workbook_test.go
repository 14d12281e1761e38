package formats_test

import (
	"archive/zip"
	"bytes"
	"io"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"github.com/xuri/excelize/v2"

	"github.com/lorekeep/lorekeep/internal/rules/authoring/formats"
)

const sheet = "Sheet1"

// workbook is written by a library that shares no code with the reader. merged lists ranges such as "A1:B1".
func workbook(t *testing.T, rows [][]any, change func(*excelize.File) error, merged ...string) string {
	book := excelize.NewFile()
	for i, row := range rows {
		first, _ := excelize.CoordinatesToCellName(1, i+1)
		require.NoError(t, book.SetSheetRow(sheet, first, &row))
	}
	for _, name := range merged {
		from, to, _ := strings.Cut(name, ":")
		require.NoError(t, book.MergeCell(sheet, from, to))
	}
	if change != nil {
		require.NoError(t, change(book))
	}
	saved, err := book.WriteToBuffer()
	require.NoError(t, err)
	return saved.String()
}

// withSheet returns a workbook whose sheet has the header id,a and then this XML.
func withSheet(t *testing.T, rows, after string) string {
	original := workbook(t, [][]any{{"id", "a"}}, nil)
	archive, err := zip.NewReader(strings.NewReader(original), int64(len(original)))
	require.NoError(t, err)
	var saved bytes.Buffer
	out := zip.NewWriter(&saved)
	for _, part := range archive.File {
		if part.Name != "xl/worksheets/sheet1.xml" {
			require.NoError(t, out.Copy(part))
			continue
		}
		w, err := out.Create(part.Name)
		require.NoError(t, err)
		_, err = io.WriteString(w, `<worksheet><sheetData><row><c t="s"><v>0</v></c><c t="s"><v>1</v></c></row>`+rows+`</sheetData>`+after)
		require.NoError(t, err)
	}
	require.NoError(t, out.Close())
	return saved.String()
}

func TestWorkbookValues(t *testing.T) {
	tenth, day := 0.1, time.Date(2024, time.March, 9, 0, 0, 0, 0, time.UTC)
	styled := func(book *excelize.File) error {
		for cell, format := range map[string]string{"C3": "0%", "I3": "hh:mm", "J3": "[h]:mm", "K3": `0.0 "days"`} {
			style, _ := book.NewStyle(&excelize.Style{CustomNumFmt: &format})
			require.NoError(t, book.SetCellStyle(sheet, cell, cell, style))
		}
		return nil
	}
	saved := workbook(t, [][]any{
		{"Bestiary"},
		{"id", "sum", "share", "day", "at", "code", "on", "big", "clock", "lasts", "days"},
		{1, tenth + 0.2, 0.25, day, day.Add(90 * time.Minute), "007", true, 1e15, 0.75, 1.5, 2.5},
	}, styled, "A1:D1")
	require.Equal(t, `[{"id":1,"sum":0.3,"share":0.25,"day":"2024-03-09","at":"2024-03-09T01:30:00","code":"007","on":true,`+
		`"big":1000000000000000,"clock":"18:00:00","lasts":"PT36H0M0S","days":2.5}]`, read("a.xlsx", saved, formats.Options{}))
}

func TestMergedCells(t *testing.T) {
	saved := workbook(t, [][]any{{"id", "zone", "costs"}, {"a", "reef", 1, nil, 3}, {"b", nil, 4}, {"c"}}, nil, "C1:E1", "B2:B3")
	require.Equal(t, `[{"id":"a","zone":"reef","costs":[1,null,3]},{"id":"b","zone":"reef","costs":[4,null,null]},{"id":"c"}]`,
		read("a.xlsx", saved, formats.Options{}))
}

func TestChoosingASheet(t *testing.T) {
	saved := workbook(t, [][]any{{"id"}, {"hidden"}}, func(book *excelize.File) error {
		index, _ := book.NewSheet("Foes")
		book.SetActiveSheet(index)
		require.NoError(t, book.SetSheetCol("Foes", "B3", &[]any{"id", "shown"}))
		return book.SetSheetVisible(sheet, false)
	})
	require.Equal(t, `[{"id":"shown"}]`, read("a.xlsx", saved, formats.Options{}))
	require.Equal(t, `[{"id":"hidden"}]`, read("a.xlsx", saved, formats.Options{Sheet: "sheet1"}))
	require.Contains(t, read("a.xlsx", saved, formats.Options{Sheet: "Foe"}), `no sheet "Foe"; name one of "Sheet1", "Foes"`)
	names, err := formats.Sheets([]byte(saved))
	require.NoError(t, err)
	require.Equal(t, []string{"Foes"}, names)
}

func TestWhatASheetStores(t *testing.T) {
	const end = "</worksheet>"
	row := func(cell string) string { return `<row><c><v>1</v></c>` + cell + `</row>` }
	for _, c := range []struct{ rows, after, want string }{
		{row(`<c><f>1+1</f><v>2</v></c>`), end, `[{"id":1,"a":2}]`},
		{row(`<c t="str"><f>""</f><v></v></c>`), end, `[{"id":1}]`},
		{row(`<c t="inlineStr"><is><r><t>狼_x000D_&#10;</t></r><r><t>男</t></r><rPh><t>オオカミ</t></rPh></is></c>`), end, `"a":"狼\n男"`},
		{row(`<c><f>1+1</f><v/></c>`), end, `2:2 ERROR CELL_INVALID sheet "Sheet1", row 2, column B ("a"): the formula has no stored result`},
		{`<row><c t="e"><v>#REF!</v></c></row>`, end, `column A ("id"): the cell holds the error #REF!`},
		{row(`<c t="s"><v>9</v></c>`), end, "is damaged"},
		{row(""), "", "is damaged"},
		{row(""), `<mergeCell ref="A2:XFD1048576"/>` + end, "LIMIT_EXCEEDED"},
		{row(""), strings.Repeat(" ", 1<<20) + end, "LIMIT_EXCEEDED"},
	} {
		require.Contains(t, read("a.xlsx", withSheet(t, c.rows, c.after), formats.Options{MaxFileBytes: 1 << 16}), c.want)
	}
	require.Contains(t, read("a.xlsx", "id,a\n", formats.Options{}), "cannot be read as a workbook")
}

package scaffold

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/lorekeep/lorekeep/internal/rules/authoring/compiler"
	"github.com/lorekeep/lorekeep/internal/rules/authoring/formats"
	"github.com/lorekeep/lorekeep/internal/rules/json/jsondoc"
	"github.com/lorekeep/lorekeep/model"
)

// rows is a table, a sheet or an array of definitions.
type rows struct {
	*source
	file  *dataFile
	items []*jsondoc.Value
	// table is nil for an array.
	table *formats.Table
}

// addSources gives each data file its envelope. It returns the tables
// that seem to have a row for each language, which need the other kinds to be known.
func (p *planner) addSources(files []*dataFile) (languageTables []*rows) {
	for _, file := range p.addDefinitionFolders(".", files) {
		for _, r := range p.rowsIn(file) {
			if p.Infer && r.languageField() != "" {
				languageTables = append(languageTables, r)
			} else {
				p.addRows(r)
			}
		}
	}
	if p.Infer {
		p.shortenKinds()
	}
	p.separateKinds()
	return languageTables
}

// rowsIn returns the tables or the array in a file. A file that is an object gets its envelope at once.
func (p *planner) rowsIn(file *dataFile) []*rows {
	s := &source{kind: strings.ToLower(stemOf(file.path)), path: file.path}
	if formats.Of(file.path) == formats.JSON {
		s.artifact = file.path
	}
	switch root := file.root; {
	case formats.Of(file.path) == formats.XLSX:
		return p.sheetsIn(file)
	case root == nil:
		return p.readTable(s, file)
	case root.Is(jsondoc.Array):
		return []*rows{{source: s, file: file, items: root.Items}}
	case root.Is(jsondoc.Object):
		p.addObject(s, root)
	default:
		p.leaveOut(file.path, "it is %s, not an object or an array", root.Kind)
	}
	return nil
}

func (p *planner) addObject(s *source, root *jsondoc.Value) {
	members := slices.DeleteFunc(slices.Clone(root.Members), compiler.IsAnnotation)
	allAre := func(kind jsondoc.Kind) bool {
		return !slices.ContainsFunc(members, func(member jsondoc.Member) bool { return !member.Value.Is(kind) })
	}
	for _, member := range members {
		s.keys = append(s.keys, member.Key)
	}
	// An object with fewer lists is more likely one definition, with a field for each list.
	const manyLists = 10
	switch {
	case allAre(jsondoc.Object):
	case p.Infer && len(members) >= manyLists && allAre(jsondoc.Array):
		s.set("valueKey", jsondoc.NewString("values"))
		s.guess(`is a map of definitions, each with its list under "values"`, fmt.Sprintf("all its %d values are lists", len(members)))
	default:
		s.definitionID = identifier(stemOf(s.path), "main")
		s.keys = []string{s.definitionID}
	}
	p.sources = append(p.sources, s)
}

// defaultSheetName matches the names that spreadsheet programs give a new sheet.
var defaultSheetName = regexp.MustCompile(`^(sheet|tabelle|feuil|feuille|hoja|foglio|planilha|blad|arkusz|лист|工作表|シート|시트) ?[0-9]+$`)

func (p *planner) sheetsIn(file *dataFile) (found []*rows) {
	stem := strings.ToLower(stemOf(file.path))
	sheets, err := formats.Sheets(file.bytes)
	if err != nil || len(sheets) == 0 {
		// The reader says what is wrong with it.
		return p.readTable(&source{kind: stem, path: file.path}, file)
	}
	listed := p.existing.sheetsOf(file.path)
	for i, sheet := range sheets {
		if slices.ContainsFunc(listed, func(name string) bool { return strings.EqualFold(name, sheet) || name == "" && i == 0 }) {
			continue
		}
		s := &source{kind: strings.ToLower(strings.TrimSpace(sheet)), path: file.path, sheet: sheet}
		switch hasDefaultName := defaultSheetName.MatchString(s.kind); {
		case len(sheets) == 1:
			s.kind, s.sheet = stem, ""
		case hasDefaultName && i == 0:
			s.kind = stem
		case hasDefaultName:
			s.kind = stem + "-" + s.kind
		}
		found = append(found, p.readTable(s, file)...)
	}
	return found
}

// readTable reads a table whose key is not known yet. It returns nothing if the table has a fault.
func (p *planner) readTable(s *source, file *dataFile) []*rows {
	if !p.mayRead() {
		return nil
	}
	document, faults := p.readAs(s, file)
	if document.Table != nil && !slices.ContainsFunc(document.Table.Columns, func(c *formats.Column) bool { return isUsualKey(c.Header) }) {
		// A wide title may have been taken for the header.
		if keyed, found := p.readAs(s, file, "id"); keyed.Table != nil && len(keyed.Table.Columns) > 1 {
			document, faults = keyed, found
		}
	}
	if document.Root == nil {
		p.leaveOutRows(s, errorsOf(faults))
		return nil
	}
	p.hold(document.ExpandedBytes)
	return []*rows{{source: s, file: file, items: document.Root.Items, table: document.Table}}
}

func (p *planner) leaveOutRows(s *source, faults []model.Diagnostic) {
	if faults[0].Code == jsondoc.CodeEncoding {
		s.set("encoding", jsondoc.NewString("…"))
		faults[0].Message += "; the envelope for package.json is " + layOut(s.envelope(), " ")
	}
	if sheet := fmt.Sprintf("sheet %q", s.sheet); s.sheet != "" && !strings.Contains(faults[0].Message, sheet) {
		faults[0].Message = sheet + ": " + faults[0].Message
	}
	p.leaveOutFor(s.path, faults...)
}

// addRows finds the key of some rows and adds their envelope, or leaves them out.
func (p *planner) addRows(r *rows) {
	if !p.chooseKey(r) {
		p.leaveOutRows(r.source, []model.Diagnostic{{Message: r.whyNoKey(p.Infer)}})
		return
	}
	if r.table != nil {
		document, found := p.readAs(r.source, r.file, r.idKeys...)
		if document.Root == nil {
			p.leaveOutRows(r.source, errorsOf(found))
			return
		}
		r.set("columns", columnTypes(document.Table, found))
	}
	p.sources = append(p.sources, r.source)
}

// columnTypes leaves out the empty columns, whose type is unknown, and those with a warning, which a declared type would hide.
func columnTypes(table *formats.Table, warnings []model.Diagnostic) *jsondoc.Value {
	isFilled := map[*formats.Column]bool{}
	for _, cell := range table.Cells {
		if cell.Row != table.HeaderRow {
			isFilled[table.ColumnOf(cell)] = true
		}
	}
	types := jsondoc.NewObject()
	for _, column := range table.Columns {
		namesColumn := func(d model.Diagnostic) bool {
			return strings.Contains(d.Message, fmt.Sprintf("(%.60q)", column.Header))
		}
		if isFilled[column] && column.Locale == "" && !slices.ContainsFunc(warnings, namesColumn) {
			types.Set(column.Header, jsondoc.NewString(string(column.Type)))
		}
	}
	return types
}

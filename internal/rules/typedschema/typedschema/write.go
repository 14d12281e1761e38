package typedschema

import (
	"strconv"

	"github.com/vektah/gqlparser/v2/ast"

	"github.com/lorekeep/lorekeep/internal/rules/language/locale"
	"github.com/lorekeep/lorekeep/model"
)

// source is what the fields of one object are read from.
type source struct {
	view  *view
	cells []cell
	// row is set for a definition, its edge and its referrers, and page for a connection, its pageInfo and its edges.
	row  *row
	page *page
}

func rowSource(r *row) source { return source{view: r.view, cells: r.cells, row: r} }

// Each writer appends one value, and reports false if an error took its place.

func (r *run) object(sel *selection, from source) bool {
	r.out = append(r.out, '{')
	for i, s := range sel.steps {
		if i > 0 {
			r.out = append(r.out, ',')
		}
		r.out = append(r.out, s.label...)
		start := r.mark()
		var written bool
		if s.action == readCell {
			written = r.value(s, s.definition.Type, &from.cells[s.slot], from.view)
		} else {
			written = r.field(s, sel, &from)
		}
		if (!written || len(r.errors) > start.errors) && !r.finishValue(written, start, s.definition.Type, ast.PathName(s.field.Alias)) {
			return false
		}
		if !r.withinSize() {
			return false
		}
	}
	r.out = append(r.out, '}')
	return true
}

func (r *run) value(s *step, t *ast.Type, c *cell, v *view) bool {
	switch {
	case c.form == quoted:
		return r.quoted(c.text)
	case c.form == encoded:
		return r.raw(c.json)
	case c.form == null:
		return r.raw("null")
	case t.Elem != nil:
		return r.list(t.Elem, len(c.children), func(i int) bool { return r.value(s, t.Elem, &c.children[i], v) })
	case c.target != nil:
		return r.definition(s, v, c.target)
	}
	return r.object(s.selection, source{view: v, cells: c.children})
}

func (r *run) list(item *ast.Type, length int, write func(i int) bool) bool {
	r.out = append(r.out, '[')
	for i := range length {
		if i > 0 {
			r.out = append(r.out, ',')
		}
		start := r.mark()
		if written := write(i); (!written || len(r.errors) > start.errors) && !r.finishValue(written, start, item, ast.PathIndex(i)) {
			return false
		}
	}
	r.out = append(r.out, ']')
	return true
}

func (r *run) definition(s *step, v *view, e *entry) bool {
	switch {
	case e == nil:
		return r.raw("null")
	case s.selection == nil:
		return r.object(s.byType[e.table.names.Type], rowSource(v.row(e)))
	}
	return r.object(s.selection, rowSource(v.row(e)))
}

func (r *run) raw(json string) bool {
	r.out = append(r.out, json...)
	return true
}

// quoted writes a string that needs no escapes.
func (r *run) quoted(text string) bool {
	r.out = append(append(append(r.out, '"'), text...), '"')
	return true
}

func (r *run) field(s *step, sel *selection, from *source) bool {
	switch s.action {
	case readTypeName:
		return r.quoted(sel.typeName)
	case readID:
		return r.quoted(from.row.id)
	case readJSON:
		return r.raw(from.row.json())
	case readAssetURL:
		return r.assetURL(s, from.cells)
	case readCursor:
		return r.quoted(from.page.listing.sorter.cursorOf(from.row.entry))
	case readSame:
		return r.object(s.selection, *from)
	case readRevision:
		return r.quoted(r.schema.snapshot.Manifest.Revision)
	case readSchema:
		return r.value(s, s.definition.Type, &r.schema.introspection().root, nil)
	case findType, findByKey, findByID:
		return r.find(s)
	case listAll, listReferrers:
		return r.connection(s, from)
	}
	return r.pageField(s, from.page)
}

func (r *run) connection(s *step, from *source) bool {
	l := r.listing(s, from.view)
	if l.err != nil {
		return r.fail(s, l.err)
	}
	candidates := l.order.entries
	if s.action == listReferrers {
		candidates = r.sorted(l, from.row.referrersIn(s.table))
	}
	return r.object(s.selection, source{page: r.page(l, candidates)})
}

func (r *run) pageField(s *step, p *page) bool {
	switch {
	case s.action == readRows:
		return r.list(s.definition.Type.Elem, len(p.entries), func(i int) bool {
			from := rowSource(p.listing.view.row(p.entries[i]))
			from.page = p
			return r.object(s.selection, from)
		})
	case s.action == readTotal:
		return r.raw(strconv.Itoa(r.total(p)))
	case s.action == readHasNext:
		return r.raw(strconv.FormatBool(p.hasNext))
	case s.action == readHasPrevious:
		return r.raw(strconv.FormatBool(p.listing.hasPrevious))
	case len(p.entries) == 0:
		return r.raw("null")
	case s.action == readStartCursor:
		return r.quoted(p.listing.sorter.cursorOf(p.entries[0]))
	}
	return r.quoted(p.listing.sorter.cursorOf(p.entries[len(p.entries)-1]))
}

func (r *run) find(s *step) bool {
	arguments, err := r.arguments(s)
	if err != nil {
		return r.fail(s, err)
	}
	switch s.action {
	case findType:
		found := r.schema.introspection().named(arguments.Get("name").Text)
		return r.value(s, s.definition.Type, &found, nil)
	case findByID:
		v, e := r.refetch(arguments.Get("id").Text)
		return r.definition(s, v, e)
	}
	v, err := r.viewFor(arguments)
	if err != nil {
		return r.fail(s, err)
	}
	return r.definition(s, v, s.table.entry(arguments.Get("key").Text))
}

// refetch returns the definition that an id was issued for, or nil.
func (r *run) refetch(id string) (*view, *entry) {
	typeName, parts := model.ParseID(id)
	if typeName != idType || len(parts) != 4 || parts[0] != r.schema.snapshot.Manifest.Revision {
		return nil, nil
	}
	languages, kind, key := parts[1], parts[2], parts[3]
	v := r.schema.view(locale.ParseAcceptLanguage(languages), r.request.SourceLocale)
	if v.key != languages {
		return nil, nil
	}
	return v, r.schema.tableSet.byKind[kind].entry(key)
}

package typedschema

import (
	"sync"
	"sync/atomic"

	"github.com/lorekeep/lorekeep/internal/rules/content/content"
	"github.com/lorekeep/lorekeep/internal/rules/json/jsondoc"
	"github.com/lorekeep/lorekeep/internal/rules/language/locale"
	"github.com/lorekeep/lorekeep/internal/rules/language/translation"
	"github.com/lorekeep/lorekeep/internal/rules/typedschema/outline"
	"github.com/lorekeep/lorekeep/model"
)

// idType tells the ids of typed definitions from all others.
const idType = "Content"

// IDOf returns a definition's id in its revision's schema, for the readers whose translator has the key languages.
func IDOf(snapshot *content.Snapshot, languages string, definition *content.Definition) string {
	return model.NewID(idType, snapshot.Manifest.Revision, languages, definition.Kind, definition.Key)
}

// view is the content as the readers of one chain of languages see it. Each
// row is made when it is first read.
type view struct {
	schema     *Schema
	translator translation.Translator
	key        string
	// rows is indexed by table, then by entry.
	rows [][]atomic.Pointer[row]
}

// row is one definition in one view.
type row struct {
	*entry
	view  *view
	cells []cell
	id    string
	// json is large and seldom wanted, so it is made on first use.
	json func() string
}

// cell is one value, ready to be compared and written. Its zero value is null.
type cell struct {
	form cellForm
	// text is a scalar's value: a string as shown, a number's digits, or an enum value's name.
	text string
	// json is what an encoded cell writes.
	json string
	// children are a list's items, or an object's values in the order of its fields.
	children []cell
	target   *entry
}

type cellForm uint8

const (
	null cellForm = iota
	// quoted is a string that needs no escapes, and so shares its text with the content.
	quoted
	encoded
	composite
)

func textCell(text string) cell {
	var scratch [256]byte
	json := jsondoc.Compact.AppendString(scratch[:0], text)
	if len(json) == len(`""`)+len(text) {
		return cell{form: quoted, text: text}
	}
	return cell{form: encoded, text: text, json: string(json)}
}

func tokenCell(token string) cell { return cell{form: encoded, text: token, json: token} }

func compositeCell(children []cell) cell { return cell{form: composite, children: children} }

func (to *link) cell(target *entry) cell {
	if to.isAsset && target != nil {
		return assetCell(content.AssetOf(target.Definition))
	}
	return linkCell(target)
}

func linkCell(target *entry) cell {
	if target == nil {
		return cell{}
	}
	return cell{form: composite, target: target}
}

func (s *Schema) view(preference locale.Preference, source model.Locale) *view {
	translator := translation.Of(s.snapshot).Translator(preference, source)
	key := translator.Key()
	return views.Of(s.snapshot, key, func() *view {
		v := &view{schema: s, translator: translator, key: key}
		for _, t := range s.tableSet.tables {
			v.rows = append(v.rows, make([]atomic.Pointer[row], len(t.entries)))
		}
		return v
	})
}

// weighView estimates the memory of a view that has no rows yet.
func weighView(_ string, v *view) (bytes int) {
	const bytesPerSlot = 8
	for _, slots := range v.rows {
		bytes += bytesPerSlot * len(slots)
	}
	return bytes
}

// weighCells counts twice the size of each cell, to allow for the translated body that a row keeps.
func weighCells(cells []cell) (bytes int) {
	const bytesPerCell = 2 * 72
	for i := range cells {
		bytes += bytesPerCell + len(cells[i].json) + weighCells(cells[i].children)
	}
	return bytes
}

func (v *view) row(e *entry) *row {
	slot := &v.rows[e.table.index][e.index]
	r := slot.Load()
	if r == nil {
		// Two readers may make the row at the same time. Their rows are equal, so either may be stored.
		r = v.newRow(e)
		slot.Store(r)
		const bytesPerRow = 384
		views.Grow(v.schema.snapshot, v.key, bytesPerRow+weighCells(r.cells))
	}
	return r
}

func (v *view) newRow(e *entry) *row {
	snapshot := v.schema.snapshot
	shown := v.translator.Body(snapshot, e.Definition)
	cells := v.fieldCells(e.table.object, e.Body, shown)
	cells[keySlot], cells[hashSlot] = textCell(e.Key), textCell(e.Hash)
	return &row{
		entry: e, view: v, cells: cells,
		id:   IDOf(snapshot, v.key, e.Definition),
		json: sync.OnceValue(shown.String),
	}
}

func (v *view) fieldCells(object *objectType, written, shown *jsondoc.Value) []cell {
	cells := make([]cell, 0, len(object.fields)+len(object.assets))
	for _, fields := range [][]*field{object.fields, object.assets} {
		for _, f := range fields {
			cells = append(cells, v.cell(f.typ, written.Get(f.key), shown.Get(f.key)))
		}
	}
	return cells
}

// cell takes texts from the value as shown, and all else from the value as
// written: a translation never changes an enum value or a reference.
func (v *view) cell(t *valueType, written, shown *jsondoc.Value) cell {
	if written == nil || written.Is(jsondoc.Null) {
		return cell{}
	}
	if !shown.Is(written.Kind) {
		shown = written
	}
	switch t.class {
	case outline.JSON:
		return cell{form: encoded, json: shown.String()}
	case outline.String:
		return textCell(shown.Text)
	case outline.Enum:
		return textCell(t.enum.names[written.Text])
	case outline.Int:
		digits, _ := outline.Integer(written)
		return tokenCell(digits)
	case outline.BigInt:
		digits, _ := outline.Integer(written)
		return textCell(digits)
	case outline.List:
		return compositeCell(v.itemCells(t.item, written, shown))
	case outline.Object:
		if t.link != nil {
			return t.link.cell(v.schema.tableSet.resolve(t.link, written))
		}
		return compositeCell(v.fieldCells(t.object, written, shown))
	}
	return tokenCell(written.Text)
}

func (v *view) itemCells(item *valueType, written, shown *jsondoc.Value) []cell {
	var cells []cell
	switch {
	case item.link != nil && item.link.gathers:
		for _, target := range v.schema.tableSet.gather(item.link, written) {
			cells = append(cells, item.link.cell(target))
		}
		return cells
	case len(shown.Items) == len(written.Items):
	case item.class == outline.String:
		// A translation may have its own number of paragraphs.
		written = shown
	default:
		shown = written
	}
	cells = make([]cell, len(written.Items))
	for i := range cells {
		cells[i] = v.cell(item, written.Items[i], shown.Items[i])
	}
	return cells
}

// fields returns the cells of an object, or of the definition that c refers to. It is nil for null.
func (v *view) fields(c *cell) []cell {
	if c.target != nil {
		return v.row(c.target).cells
	}
	return c.children
}

var nullCell cell

// field returns one value of an object. Every field of null is null.
func (v *view) field(c *cell, slot int) *cell {
	if c.form == null {
		return &nullCell
	}
	return &v.fields(c)[slot]
}

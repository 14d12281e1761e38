package sheet

import (
	"github.com/lorekeep/lorekeep/internal/rules/json/shape"
	"github.com/lorekeep/lorekeep/internal/rules/ruleset/ruletext"
)

// The operators of derived values.
const (
	opSum        = "sum"
	opMin        = "min"
	opMax        = "max"
	opMultiply   = "multiply"
	opScale      = "scale"
	opStepTable  = "stepTable"
	opEnumTable  = "enumTable"
	opWordsTable = "wordsTable"
)

// Derived is a number computed from the rest of the sheet.
type Derived struct {
	Named
	Section  string
	HideWhen *HideWhen
	// Signed asks for the value to be shown with its sign, as "+2".
	Signed bool

	op         string
	of         []ref
	multiplier float64
	round      Rounding
	steps      stepTable
	lookup     lookup
}

// lookup maps the text of a field or of a live state to a number.
type lookup struct {
	field, state string
	// rows keep their written order: in a table of words, the first found wins.
	rows     []lookupRow
	fallback float64
}

type lookupRow struct {
	text  string
	value float64
}

func (r *reader) readDerived(n shape.Node, name Named) Derived {
	d := Derived{
		Named:    name,
		Section:  r.sectionOf(n),
		HideWhen: r.readHideWhen(n),
		Signed:   n.Key("signed").BoolOr(false),
		op:       shape.Word(n.Key("op").Required(), "", opSum, opMin, opMax, opMultiply, opScale, opStepTable, opEnumTable, opWordsTable),
	}
	operand := func(n shape.Node) ref { return r.readOperand(n, name.ID) }
	switch d.op {
	case opSum:
		d.of = shape.Each(n.Key("of").Required(), 1, 12, operand)
	case opMin, opMax:
		d.of = shape.Each(n.Key("of").Required(), 2, 12, operand)
	case opMultiply:
		d.of = shape.Each(n.Key("of").Required(), 2, 6, operand)
	case opScale:
		d.of = []ref{operand(n.Key("of").Required())}
		d.multiplier, d.round = ruletext.Number(n.Key("multiplier").Required(), 1), readRounding(n.Key("round"))
	case opStepTable:
		d.of, d.steps = []ref{operand(n.Key("from").Required())}, readStepTable(n.Key("table").Required())
	case opEnumTable:
		d.lookup = r.readEnumTable(n)
	case opWordsTable:
		d.lookup = readLookup(n)
		d.lookup.field = r.fieldOf(n.Key("from").Required().Key("field").Required(), ShortText, LongText, Enum)
	}
	return d
}

// readOperand reads a reference of the derived value owner, which may only read those above it.
func (r *reader) readOperand(n shape.Node, owner string) ref {
	operand := r.readRef(n)
	if operand.key == refDerived {
		declaredAbove := operand.id != owner && r.has(kindDerived, operand.id)
		r.later(func() {
			if !declaredAbove && r.has(kindDerived, operand.id) {
				n.Key(refDerived).Failf("%q must be declared above the derived value that reads it", operand.id)
			}
		})
	}
	return operand
}

func readLookup(n shape.Node) lookup {
	table := n.Key("table").Required()
	read := lookup{fallback: ruletext.Number(n.Key("default"), 0)}
	for _, row := range table.Members() {
		read.rows = append(read.rows, lookupRow{row.Name(), ruletext.Number(row, 0)})
	}
	if count := len(read.rows); table.Present() && (count < 1 || count > 40) {
		table.Failf("has %d rows; it must have from 1 to 40", count)
	}
	return read
}

func (r *reader) readEnumTable(n shape.Node) lookup {
	read, from := readLookup(n), n.Key("from").Required()
	ruletext.OneKey(from, "field", "liveState")
	read.field, read.state = r.fieldOf(from.Key("field"), Enum), r.idOf(kindState, from.Key("liveState"))
	return read
}

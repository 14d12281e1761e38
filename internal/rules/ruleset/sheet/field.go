package sheet

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/lorekeep/lorekeep/internal/rules/json/jsondoc"
	"github.com/lorekeep/lorekeep/internal/rules/json/shape"
	"github.com/lorekeep/lorekeep/internal/rules/ruleset/ruletext"
)

// FieldType says what a field or a column holds.
type FieldType string

// The field types.
const (
	Number    FieldType = "number"
	ShortText FieldType = "text"
	LongText  FieldType = "longtext"
	Boolean   FieldType = "boolean"
	Enum      FieldType = "enum"
	Dice      FieldType = "dice"
)

// kind returns the JSON type of the field's values.
func (t FieldType) kind() jsondoc.Kind {
	switch t {
	case Number:
		return jsondoc.Number
	case Boolean:
		return jsondoc.Bool
	}
	return jsondoc.String
}

// Field is a value that a player enters: a field of the sheet, or a column of a list.
type Field struct {
	Named
	Type FieldType
	// Default is nil when the ruleset gives none.
	Default *jsondoc.Value

	// Section and HideWhen belong to fields only.
	Section  string
	HideWhen *HideWhen
	// Required and Sum belong to columns only. Sum names the columns that this one totals.
	Required bool
	Sum      []string

	// Min, Max and Integer belong to numbers.
	Min, Max float64
	Integer  bool
	// MaxLength belongs to both kinds of text, and Suggestions to the short one.
	MaxLength   int
	Suggestions []string
	// Values and ValueLabels belong to enums.
	Values      []string
	ValueLabels map[string]ruletext.Text
	// Example belongs to dice.
	Example string
}

// Effective returns the value that computations use, given what a sheet stores:
// that value if the field can hold it, else the default, else a blank.
func (f *Field) Effective(stored *jsondoc.Value) *jsondoc.Value {
	switch {
	case f.holds(stored):
		return stored
	case f.Default != nil:
		return f.Default
	case f.Type == Number:
		return newNumber(clamp(0, f.Min, f.Max))
	case f.Type == Boolean:
		return jsondoc.NewBool(false)
	case len(f.Values) > 0:
		return jsondoc.NewString(f.Values[0])
	}
	return jsondoc.NewString("")
}

func (f *Field) holds(value *jsondoc.Value) bool {
	return value.Is(f.Type.kind()) && (f.Type != Enum || slices.Contains(f.Values, value.Text))
}

func newNumber(f float64) *jsondoc.Value {
	format := byte('f')
	if math.Abs(f) >= 1e21 {
		format = 'g'
	}
	return &jsondoc.Value{Kind: jsondoc.Number, Text: strconv.FormatFloat(finite(f), format, -1, 64)}
}

func (r *reader) readField(n shape.Node, name Named) Field {
	field := readTyped(n, name)
	field.Section, field.HideWhen = r.sectionOf(n), r.readHideWhen(n)
	return field
}

func readColumn(n shape.Node) Field {
	column := readTyped(n, readNamed(n))
	column.Required = n.Key("required").BoolOr(false)
	return column
}

func readTyped(n shape.Node, name Named) Field {
	f := Field{Named: name, Type: shape.Word(n.Key("type").Required(), "", Number, ShortText, LongText, Boolean, Enum, Dice)}
	preset := n.Key("default")
	switch f.Type {
	case Number:
		f.Min = ruletext.Number(n.Key("min").Required(), -math.MaxFloat64)
		f.Max = n.Key("max").Required().FloatOr(math.MaxFloat64, f.Min, math.MaxFloat64)
		f.Integer = n.Key("integer").BoolOr(true)
		preset.FloatOr(0, f.Min, f.Max)
	case ShortText:
		f.MaxLength = n.Key("maxLength").Required().IntOr(500, 1, 500)
		f.Suggestions = readSuggestions(n.Value.Get("suggestions"))
		preset.Text(0, 500)
	case LongText:
		f.MaxLength = n.Key("maxLength").Required().IntOr(4000, 1, 4000)
		preset.Text(0, 4000)
	case Boolean:
		preset.BoolOr(false)
	case Enum:
		f.Values, f.ValueLabels = readChoices(n, 1)
	case Dice:
		f.Example = n.Key("example").Text(0, 40)
		preset.Text(0, 40)
	}
	f.Default = preset.Value
	return f
}

// readSuggestions takes the plain strings. No rule depends on them, so any
// other form is only carried, and keeps its position as "".
func readSuggestions(list *jsondoc.Value) []string {
	var suggestions []string
	for _, item := range list.Elements() {
		suggestions = append(suggestions, item.Str())
	}
	return suggestions
}

// readChoices reads the values and labels of an enum or a state, and checks its default.
func readChoices(n shape.Node, least int) (values []string, labels map[string]ruletext.Text) {
	for _, item := range n.Key("values").Required().Items(least, 40) {
		value := item.Text(1, 80)
		if slices.Contains(values, value) {
			item.Failf("repeats the value %.80q", value)
		}
		values = append(values, value)
	}
	labels = map[string]ruletext.Text{}
	for _, label := range n.Key("valueLabels").Members() {
		mustOffer(values, label.Name(), label)
		labels[label.Name()] = ruletext.Label(label)
	}
	if preset := n.Key("default"); preset.Expect(jsondoc.String) {
		mustOffer(values, preset.Value.Text, preset)
	}
	return values, labels
}

func mustOffer(values []string, value string, at shape.Node) {
	if !slices.Contains(values, value) {
		at.Failf("%.80q is not one of the values%s", value, shape.Suggest(value, values))
	}
}

// mustBe fails unless the field is of one of the types. A field whose own type is at fault passes.
func (f *Field) mustBe(at shape.Node, types ...FieldType) {
	if f.Type == "" || len(types) == 0 || slices.Contains(types, f.Type) {
		return
	}
	names := make([]string, len(types))
	for i, wanted := range types {
		names[i] = string(wanted)
	}
	at.Failf("%q is of type %s; it must be %s", f.ID, f.Type, strings.Join(names, " or "))
}

// fieldOf reads the id of a field that must be of one of the types.
func (r *reader) fieldOf(n shape.Node, types ...FieldType) string {
	id := r.idOf(kindField, n)
	r.later(func() {
		if field := r.Field(id); field != nil {
			field.mustBe(n, types...)
		}
	})
	return id
}

// readHideWhen reads the hideWhen of an element, which tests a field.
func (r *reader) readHideWhen(element shape.Node) *HideWhen {
	n := element.Key("hideWhen")
	if !n.Expect(jsondoc.Object) {
		return nil
	}
	hide, operands := readComparison(n)
	hide.Field = r.idOf(kindField, n.Key("field").Required())
	r.later(func() {
		for _, operand := range operands {
			r.Field(hide.Field).checkOperand(operand)
		}
	})
	return hide
}

func readComparison(n shape.Node) (hide *HideWhen, operands []shape.Node) {
	comparison := ruletext.OneKey(n, "equals", "notEquals", "in")
	if comparison == "in" {
		operands = n.Key("in").Items(1, 24)
	} else if comparison != "" {
		operands = []shape.Node{n.Key(comparison)}
	}
	hide = &HideWhen{Negated: comparison == "notEquals"}
	for _, operand := range operands {
		hide.Operands = append(hide.Operands, shortScalar(operand, 80))
	}
	return hide, operands
}

func shortScalar(n shape.Node, most int) *jsondoc.Value {
	if n.Value.Is(jsondoc.String) {
		n.Text(0, most)
		return n.Value
	}
	return ruletext.Scalar(n)
}

func (f *Field) checkOperand(operand shape.Node) {
	if f != nil && f.Type != "" && operand.Expect(f.Type.kind()) && f.Type == Enum {
		mustOffer(f.Values, operand.Value.Text, operand)
	}
}

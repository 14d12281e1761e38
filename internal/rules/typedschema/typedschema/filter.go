package typedschema

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/lorekeep/lorekeep/internal/rules/json/jsondoc"
	"github.com/lorekeep/lorekeep/internal/rules/language/locale"
	"github.com/lorekeep/lorekeep/internal/rules/typedschema/outline"
)

// predicate judges one value. It is nil for a filter without any condition,
// such as one whose operands are all null. That is left out of whatever holds it.
type predicate func(*cell) bool

// filterer turns the "where" of one field into a predicate. Each judgement is
// charged to the run, since a filter can follow references without end.
type filterer struct {
	*run
	view *view
}

// foldedPerUnit is how many bytes of text are folded or collated for one unit of work.
const foldedPerUnit = 1

// value judges a value of any type. On a list, isNull speaks of the list, and all else of its items.
func (f filterer) value(t *valueType, filter *jsondoc.Value) predicate {
	leaf := t.leaf()
	var own, ofOneItem []predicate
	for _, member := range filter.Members {
		operator, operand := member.Key, member.Value
		switch {
		case operator == "isNull":
			own = append(own, func(c *cell) bool { return (c.form == null) == operand.IsTrue() })
		case t.item == nil:
			own = append(own, f.condition(t, operator, operand))
		case leaf.inner() != nil:
			ofOneItem = append(ofOneItem, f.condition(leaf, operator, operand))
		case operator == "some":
			own = append(own, f.some(t, f.value(leaf, operand)))
		case operator == "contains":
			own = append(own, f.some(t, f.condition(leaf, "eq", operand)))
		default:
			own = append(own, f.some(t, f.condition(leaf, operator, operand)))
		}
	}
	return f.all(append(own, f.some(t, f.all(ofOneItem))))
}

func withoutEmpty(predicates []predicate) []predicate {
	return slices.DeleteFunc(predicates, func(holds predicate) bool { return holds == nil })
}

func (f filterer) all(predicates []predicate) predicate {
	predicates = withoutEmpty(predicates)
	if len(predicates) == 0 {
		return nil
	}
	return func(c *cell) bool {
		for _, holds := range predicates {
			if !holds(c) {
				f.charge(len(predicates))
				return false
			}
		}
		return f.charge(1 + len(predicates))
	}
}

// some looks through lists of any depth for an item that meets a predicate.
func (f filterer) some(t *valueType, holds predicate) predicate {
	if t.item == nil || holds == nil {
		return holds
	}
	inner := f.some(t.item, holds)
	return func(list *cell) bool {
		for i := range list.children {
			if !f.charge(1) || inner(&list.children[i]) {
				return f.fatal == nil
			}
		}
		return false
	}
}

func (f filterer) condition(t *valueType, operator string, operand *jsondoc.Value) predicate {
	if t.inner() != nil {
		return f.objectCondition(t, operator, operand)
	}
	holds := f.scalarCondition(t.class, operator, operand)
	return func(c *cell) bool { return c.form != null && holds(c.text) }
}

func (f filterer) objectCondition(t *valueType, operator string, operand *jsondoc.Value) predicate {
	var parts []predicate
	for _, item := range operand.Items {
		parts = append(parts, f.value(t, item))
	}
	switch operator {
	case "and":
		return f.all(parts)
	case "or":
		parts = withoutEmpty(parts)
		// An empty list of alternatives is a condition, which nothing meets.
		if len(parts) == 0 && len(operand.Items) > 0 {
			return nil
		}
		return func(c *cell) bool {
			return f.fatal == nil && slices.ContainsFunc(parts, func(holds predicate) bool { return holds(c) })
		}
	case "not":
		holds := f.value(t, operand)
		if holds == nil {
			return nil
		}
		return func(c *cell) bool { return !holds(c) }
	case referencedBy:
		for _, member := range operand.Members {
			parts = append(parts, f.referrers(t.inner().table, member.Key, member.Value))
		}
		return f.all(parts)
	}
	object := t.inner()
	slot, ok := object.byName[operator]
	if !ok {
		// The field has an operator's name: see naming.FilterField.
		slot = object.byName[strings.TrimSuffix(operator, "_")]
	}
	holds := f.value(object.fields[slot].typ, operand)
	if holds == nil {
		return nil
	}
	return func(c *cell) bool { return holds(f.view.field(c, slot)) }
}

// referrers judges the definitions of one kind that refer to a definition as a list, which is null if there are none.
func (f filterer) referrers(target *table, field string, filter *jsondoc.Value) predicate {
	from := target.referrers[slices.IndexFunc(target.referrers, func(t *table) bool { return t.names.Many == field })]
	holds := f.value(&valueType{class: outline.List, item: &valueType{class: outline.Object, object: from.object}}, filter)
	if holds == nil {
		return nil
	}
	var list cell
	return func(c *cell) bool {
		list = cell{children: list.children[:0]}
		if c.target != nil {
			for _, referrer := range c.target.referrersIn(from) {
				list.form, list.children = composite, append(list.children, linkCell(referrer))
			}
		}
		return f.charge(1+len(list.children)) && holds(&list)
	}
}

func (f filterer) scalarCondition(class outline.Class, operator string, operand *jsondoc.Value) func(text string) bool {
	switch operator {
	case "eq":
		wanted := normalize(class, operand.Text)
		return func(text string) bool { return normalize(class, text) == wanted }
	case "in":
		wanted := make(map[string]bool, len(operand.Items))
		for _, item := range operand.Items {
			wanted[normalize(class, item.Text)] = true
		}
		return func(text string) bool { return wanted[normalize(class, text)] }
	case "contains":
		part := locale.Fold(operand.Text)
		return func(text string) bool {
			return f.charge(len(text)/foldedPerUnit) && strings.Contains(locale.Fold(text), part)
		}
	}
	compare := f.comparer(class)
	sign := 1
	if strings.HasPrefix(operator, "lt") {
		sign = -1
	}
	orEqual := strings.HasSuffix(operator, "e")
	return func(text string) bool {
		order := compare(text, operand.Text) * sign
		return order > 0 || order == 0 && orEqual
	}
}

func (f filterer) comparer(class outline.Class) func(a, b string) int {
	if class != outline.String {
		return scalarComparer(class)
	}
	const collatorWork = 1000
	f.charge(collatorWork)
	collate := locale.Comparer(f.view.translator.Locale())
	return func(a, b string) int {
		if !f.charge(min(len(a), len(b)) / foldedPerUnit) {
			return 0
		}
		return collate(a, b)
	}
}

// normalize gives equal values one spelling. Only a Float has several.
func normalize(class outline.Class, text string) string {
	if class != outline.Float {
		return text
	}
	if number := parseFloat(text); number != 0 {
		return strconv.FormatFloat(number, 'g', -1, 64)
	}
	return "0"
}

// scalarComparer orders the values of a class that needs no collation.
func scalarComparer(class outline.Class) func(a, b string) int {
	switch class {
	case outline.Float:
		return func(a, b string) int { return cmp.Compare(parseFloat(a), parseFloat(b)) }
	case outline.Int, outline.BigInt:
		return compareIntegers
	}
	return strings.Compare
}

func parseFloat(token string) float64 {
	// Only numbers that parse are given the class Float.
	number, _ := strconv.ParseFloat(token, 64)
	return number
}

func compareIntegers(a, b string) int {
	magnitude := cmp.Or(cmp.Compare(len(a), len(b)), strings.Compare(a, b))
	switch negativeA, negativeB := a[0] == '-', b[0] == '-'; {
	case negativeA && negativeB:
		return -magnitude
	case negativeA:
		return -1
	case negativeB:
		return 1
	}
	return magnitude
}

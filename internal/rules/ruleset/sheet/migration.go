package sheet

import (
	"cmp"
	"slices"
	"strings"

	"github.com/lorekeep/lorekeep/internal/rules/json/jsondoc"
	"github.com/lorekeep/lorekeep/internal/rules/json/shape"
	"github.com/lorekeep/lorekeep/internal/rules/ruleset/ruletext"
)

// Migration holds the steps that every sheet stored at layout From, or before it, goes through.
type Migration struct {
	From  int
	Steps []Step
}

// Step is one change that a migration makes.
type Step interface {
	// Kind returns the key that the step is written with, such as "rename".
	Kind() string
	// String describes the step in one line.
	String() string

	apply(m *migrator) Effect
	// check refuses a step that does not fit the layout, given every step of
	// the ruleset in running order and its own position among them.
	check(r *reader, at shape.Node, all []Step, position int)
}

type rename struct {
	kind     elementKind
	from, to string
}

// route sends the value of the field source to the field that the text of another, by, selects.
type route struct {
	source, by, otherwise string
	cases                 []routeCase
	fallback              *jsondoc.Value
}

type routeCase struct {
	words []string
	to    string
}

type routeLive struct {
	kind            elementKind
	from, otherwise string
	cases           []string
}

type setColumn struct {
	list, column string
	where        []columnMatch
	to           *jsondoc.Value
}

type columnMatch struct {
	column string
	values []*jsondoc.Value
}

func (r *reader) readMigrations(n shape.Node) {
	nodes := map[Step]shape.Node{}
	for _, entry := range n.Items(1, 32) {
		entry.Only("from", "steps")
		migration := Migration{From: r.readFrom(entry.Key("from").Required())}
		for _, item := range entry.Key("steps").Required().Items(1, 64) {
			errorsBefore := n.Report().Errors()
			if step := readStep(item); n.Report().Errors() == errorsBefore {
				migration.Steps, nodes[step] = append(migration.Steps, step), item
			}
		}
		r.Migrations = append(r.Migrations, migration)
	}
	slices.SortStableFunc(r.Migrations, func(a, b Migration) int { return cmp.Compare(a.From, b.From) })
	var all []Step
	for _, migration := range r.Migrations {
		all = append(all, migration.Steps...)
	}
	for i, step := range all {
		step.check(r, nodes[step], all, i)
	}
}

func (r *reader) readFrom(n shape.Node) int {
	from := n.IntOr(0, 1, maxInteger)
	if from >= r.Version {
		n.Failf("is %d; it must be below sheet.version, which is %d", from, r.Version)
	}
	if from > 0 && slices.ContainsFunc(r.Migrations, func(m Migration) bool { return m.From == from }) {
		n.Failf("another migration also starts from %d", from)
	}
	return from
}

func readStep(n shape.Node) Step {
	switch ruletext.OneKey(n, "rename", "route", "routeLive", "setColumn") {
	case "rename":
		n.Only("rename", "from", "to")
		kind := shape.Word(n.Key("rename"), kindField, kindAbility, kindSkill, kindSave, kindField)
		return &rename{kind: kind, from: requiredID(n, "from"), to: requiredID(n, "to")}
	case "route":
		return readRoute(n)
	case "routeLive":
		n.Only("routeLive", "from", "cases", "else")
		return &routeLive{
			kind: shape.Word(n.Key("routeLive"), kindPool, kindPool, kindTrack),
			from: requiredID(n, "from"), otherwise: requiredID(n, "else"),
			cases: shape.Each(n.Key("cases").Required(), 1, 32, ruletext.SID),
		}
	case "setColumn":
		n.Only("setColumn")
		return readSetColumn(n.Key("setColumn"))
	}
	return nil
}

func requiredID(n shape.Node, key string) string { return ruletext.SID(n.Key(key).Required()) }

func readRoute(n shape.Node) Step {
	n.Only("route", "by", "cases", "else", "default")
	step := &route{source: requiredID(n, "route"), by: requiredID(n, "by"), otherwise: requiredID(n, "else")}
	step.cases = shape.Each(n.Key("cases").Required(), 1, 32, func(c shape.Node) routeCase {
		c.Only("words", "to")
		words := shape.Each(c.Key("words").Required(), 1, 8, func(word shape.Node) string { return trimmedText(word, 40) })
		return routeCase{words: words, to: requiredID(c, "to")}
	})
	if fallback := n.Key("default"); isNumberOrText(fallback) {
		step.fallback = shortScalar(fallback, 200)
	}
	return step
}

func readSetColumn(n shape.Node) Step {
	n.Only("list", "where", "column", "to")
	step := &setColumn{list: requiredID(n, "list"), column: requiredID(n, "column"), to: shortScalar(n.Key("to").Required(), 200)}
	where := n.Key("where").Required()
	for _, column := range where.Members() {
		step.where = append(step.where, columnMatch{column.Name(), shape.Each(column, 1, 32, readCellValue)})
	}
	if count := len(step.where); where.Value.Is(jsondoc.Object) && (count < 1 || count > 8) {
		where.Failf("names %d columns; it must name from 1 to 8", count)
	}
	return step
}

func readCellValue(n shape.Node) *jsondoc.Value {
	if isNumberOrText(n) && n.Value.Is(jsondoc.String) {
		return jsondoc.NewString(trimmedText(n, 200))
	}
	return ruletext.Scalar(n)
}

// isNumberOrText fails for a node that is present and is neither.
func isNumberOrText(n shape.Node) bool {
	is := n.Value.Is(jsondoc.Number) || n.Value.Is(jsondoc.String)
	if n.Present() && !is {
		n.Failf("must be a number or a string, not %s", n.Value.Kind)
	}
	return is
}

func trimmedText(n shape.Node, most int) string {
	if n.Value.Is(jsondoc.String) {
		n.Value = jsondoc.NewString(strings.TrimFunc(n.Value.Text, isSpace))
	}
	return n.Text(1, most)
}

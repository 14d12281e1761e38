package sheet

import (
	"slices"
	"strings"

	"github.com/lorekeep/lorekeep/internal/rules/json/jsondoc"
	"github.com/lorekeep/lorekeep/internal/rules/json/shape"
)

// CodeStepOrder warns of a migration step that reads an id before another step fills it.
const CodeStepOrder = "MIGRATION_STEP_ORDER"

// follow returns the id that a value ends up under, once the steps have renamed it.
func follow(kind elementKind, id string, steps []Step) string {
	for _, step := range steps {
		if s, is := step.(*rename); is && s.kind == kind && s.from == id {
			id = s.to
		}
	}
	return id
}

// anyStep reports whether one of the steps is a T that passes the test.
func anyStep[T Step](steps []Step, test func(T) bool) bool {
	return slices.ContainsFunc(steps, func(step Step) bool {
		s, is := step.(T)
		return is && test(s)
	})
}

func (r *reader) mustBeRetired(kind elementKind, id string, at shape.Node) {
	if r.has(kind, id) {
		at.Failf("the sheet still has the %s %q; a step may only move a value from an id that is no longer used", kind, id)
	}
}

// mustHaveFollowed requires the id that a written value ends up under to be on the sheet.
func (r *reader) mustHaveFollowed(kind elementKind, written, followed string, at shape.Node) bool {
	if written == followed || r.has(kind, followed) {
		return r.mustHave(kind, followed, at)
	}
	at.Failf("%q is later renamed to %q, and the sheet has no such %s", written, followed, kind)
	return false
}

// warnIfFilledBy warns that the id being read is written only by one of the steps
// still to come. The format allows it, but old sheets have nothing there yet.
func warnIfFilledBy(steps []Step, kind elementKind, id string, at shape.Node) {
	if anyStep(steps, func(s *rename) bool { return s.kind == kind && s.to == id }) ||
		kind == kindField && anyStep(steps, func(s *route) bool { return s.writes(id) }) {
		at.Warnf(CodeStepOrder, "%q is read before the step that fills it has run; reorder the steps, or read the id that old sheets have", id)
	}
}

func (s *route) writes(id string) bool {
	return s.otherwise == id || slices.ContainsFunc(s.cases, func(c routeCase) bool { return c.to == id })
}

func (s *rename) check(r *reader, at shape.Node, all []Step, position int) {
	later := all[position+1:]
	r.mustBeRetired(s.kind, s.from, at.Key("from"))
	warnIfFilledBy(later, s.kind, s.from, at.Key("from"))
	to := follow(s.kind, s.to, later)
	if s.kind != kindField || !anyStep(later, func(next *route) bool { return next.source == to }) {
		r.mustHaveFollowed(s.kind, s.to, to, at.Key("to"))
	}
}

func (s *route) check(r *reader, at shape.Node, all []Step, position int) {
	later := all[position+1:]
	if !anyStep(all, func(other *rename) bool { return other.kind == kindField && other.from == s.by }) {
		r.mustHave(kindField, s.by, at.Key("by"))
	}
	warnIfFilledBy(later, kindField, s.source, at.Key("route"))
	warnIfFilledBy(all[position:], kindField, s.by, at.Key("by"))
	seen := map[string]bool{}
	for i, node := range at.Key("cases").Items(0, shape.Unbounded) {
		identity := s.cases[i].identity()
		if seen[identity] {
			node.Failf("is listed twice")
		}
		seen[identity] = true
		r.checkRouteTarget(node.Key("to"), later)
	}
	r.checkRouteTarget(at.Key("else"), later)
}

// identity is the same for two cases with one target and one set of words, in any case.
func (c routeCase) identity() string {
	words := make([]string, len(c.words))
	for i, word := range c.words {
		words[i] = fold(word)
	}
	slices.Sort(words)
	return c.to + "\n" + strings.Join(slices.Compact(words), "\n")
}

func (r *reader) checkRouteTarget(at shape.Node, later []Step) {
	id := follow(kindField, at.Value.Text, later)
	if !r.mustHaveFollowed(kindField, at.Value.Text, id, at) {
		return
	}
	field := r.Field(id)
	field.mustBe(at, Number, ShortText, LongText)
	if field.Default.Str() != "" || field.Default.Is(jsondoc.Number) && numberOr(field.Default, 0) != 0 {
		at.Failf(`the field %q has the default %.40s; a target's default must be 0 or "", because every target that is not chosen shows it`,
			id, field.Default)
	}
}

func (s *routeLive) check(r *reader, at shape.Node, _ []Step, _ int) {
	r.mustBeRetired(s.kind, s.from, at.Key("from"))
	hasElse := r.mustHave(s.kind, s.otherwise, at.Key("else"))
	for i, node := range at.Key("cases").Items(0, shape.Unbounded) {
		id := s.cases[i]
		if slices.Contains(s.cases[:i], id) {
			node.Failf("is listed twice")
		}
		if r.mustHave(s.kind, id, node) && hasElse && s.kind == kindTrack && r.track(id).IsWound() != r.track(s.otherwise).IsWound() {
			node.Failf("%q and %q must both be wound tracks or both be plain tracks", id, s.otherwise)
		}
	}
}

func (s *setColumn) check(r *reader, at shape.Node, _ []Step, _ int) {
	at = at.Key("setColumn")
	if !r.mustHave(kindList, s.list, at.Key("list")) {
		return
	}
	list := r.list(s.list)
	list.columnOf(at.Key("column"))
	for _, match := range s.where {
		if list.Column(match.column) == nil {
			at.Key("where").Key(match.column).Failf("the list %q has no column %.80q", s.list, match.column)
		}
	}
}

package content

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/lorekeep/lorekeep/internal/rules/json/jsondoc"
)

// maxPathSteps bounds the work that one path can ask for at each node.
const maxPathSteps = 64

// Path selects values in a definition. Fields are joined by dots and match in
// any letter case; "[]" is each item of an array, "{}" each key of an object,
// and "**" any depth, including none.
type Path struct {
	text  string
	Steps []Step
}

// StepKind says what one step of a path crosses.
type StepKind uint8

// The kinds of step.
const (
	Field StepKind = iota
	EachItem
	EachKey
	AnyDepth
)

// Step is one part of a path. Only a Field has a Name.
type Step struct {
	Kind StepKind
	Name string
}

// parsePath reads a path such as "mapNodes[].activity.definitionId".
func parsePath(text string) (Path, error) {
	path := Path{text: text}
	for i, part := range strings.Split(text, ".") {
		steps, err := parsePart(part, i == 0)
		if err != nil {
			return Path{}, err
		}
		path.Steps = append(path.Steps, steps...)
	}
	switch {
	case len(path.Steps) > maxPathSteps:
		return Path{}, fmt.Errorf("it has more than %d steps", maxPathSteps)
	case path.Steps[len(path.Steps)-1].Kind == AnyDepth:
		return Path{}, errors.New(`"**" must be followed by a field, as in "**.name"`)
	}
	return path, nil
}

func parsePart(part string, first bool) ([]Step, error) {
	if part == "**" {
		return []Step{{Kind: AnyDepth}}, nil
	}
	name := part
	if end := strings.IndexAny(part, "[]{}*"); end >= 0 {
		name = part[:end]
	}
	var steps []Step
	if name != "" {
		steps = append(steps, Step{Field, name})
	} else if part == "" || !first {
		return nil, errors.New("a field name is missing")
	}
	for rest := part[len(name):]; rest != ""; rest = rest[2:] {
		switch {
		case strings.HasPrefix(rest, "[]"):
			steps = append(steps, Step{Kind: EachItem})
		case strings.HasPrefix(rest, "{}"):
			steps = append(steps, Step{Kind: EachKey})
		default:
			return nil, fmt.Errorf(`only "[]" or "{}" may follow a field name, not %.20q`, rest)
		}
	}
	return steps, nil
}

// String returns the path as it was written.
func (p Path) String() string { return p.text }

// Visit calls visit for each value that the path selects.
func (p Path) Visit(root *jsondoc.Value, visit func(Match)) {
	visitPaths([]Path{p}, root, func(_ int, match Match) { visit(match) })
}

// VisitIgnoringLists is Visit that also selects the values which have a list where the path has no "[]", or the reverse.
// It may visit a value more than once.
func (p Path) VisitIgnoringLists(root *jsondoc.Value, visit func(Match)) {
	m := &matcher{paths: []Path{p}, visit: func(_ int, match Match) { visit(match) }, ignoresLists: true}
	m.add(cursor{0, 0})
	m.descend(root, root, m.cursors)
}

// Match is a value that a path selects.
type Match struct {
	// Pointer leads from the root to Value.
	Pointer string
	// Value is the selected value; after "{}", the value under the key.
	Value *jsondoc.Value
	// Parent is the object that holds the last field on the way, so its
	// members are the siblings of "id" in "a[].id" and of "ids" in "a.ids[]".
	Parent *jsondoc.Value
	// Key is the key under which Value stands, if it stands in an object.
	Key string
}

// cursor is how far one path has come.
type cursor struct{ path, step int }

// matcher follows all paths in one walk, holding every position that each can
// be in. So no value is seen twice, however many "**" lead to it.
type matcher struct {
	paths   []Path
	visit   func(path int, match Match)
	cursors []cursor
	trail   jsondoc.Trail

	ignoresLists bool
}

// visitPaths calls visit once for each value that each path selects, in written order.
func visitPaths(paths []Path, root *jsondoc.Value, visit func(path int, match Match)) {
	if len(paths) == 0 || root == nil {
		return
	}
	m := &matcher{paths: paths, visit: visit}
	for i := range paths {
		m.add(cursor{i, 0})
	}
	m.descend(root, root, m.cursors)
}

// add also steps past a "**", which may match nothing.
func (m *matcher) add(c cursor) {
	m.cursors = append(m.cursors, c)
	if steps := m.paths[c.path].Steps; c.step < len(steps) && steps[c.step].Kind == AnyDepth {
		m.add(cursor{c.path, c.step + 1})
	}
}

func (m *matcher) descend(v, parent *jsondoc.Value, cursors []cursor) {
	for i, item := range v.Items {
		m.enter(item, v, parent, jsondoc.ItemStep(i), cursors)
	}
	for _, member := range v.Members {
		m.enter(member.Value, v, parent, jsondoc.KeyStep(member.Key), cursors)
	}
}

func (m *matcher) enter(v, container, parent *jsondoc.Value, at jsondoc.Step, outer []cursor) {
	first := len(m.cursors)
	m.trail.Push(at)
	for _, c := range outer {
		step, next := m.paths[c.path].Steps[c.step], m.after(c, v)
		switch {
		case step.Kind == AnyDepth, m.ignoresLists && at.IsItem() && step.Kind != EachItem:
			m.add(c)
		case !step.crosses(at):
		case next.step < len(m.paths[c.path].Steps):
			m.add(next)
		case step.Kind == Field:
			m.visit(c.path, Match{m.trail.Pointer(), v, container, at.Key})
		default:
			m.visit(c.path, Match{m.trail.Pointer(), v, parent, at.Key})
		}
	}
	if inner := m.cursors[first:]; len(inner) > 0 && len(v.Items)+len(v.Members) > 0 {
		if !at.IsItem() {
			parent = container
		}
		slices.SortFunc(inner, func(a, b cursor) int { return (a.path-b.path)*maxPathSteps + a.step - b.step })
		m.descend(v, parent, slices.Compact(inner))
	}
	m.cursors = m.cursors[:first]
	m.trail.Pop()
}

// after returns where a cursor is once its step has led to v.
func (m *matcher) after(c cursor, v *jsondoc.Value) cursor {
	c.step++
	steps := m.paths[c.path].Steps
	for m.ignoresLists && !v.Is(jsondoc.Array) && c.step < len(steps) && steps[c.step].Kind == EachItem {
		c.step++
	}
	return c
}

func (s Step) crosses(at jsondoc.Step) bool {
	if at.IsItem() {
		return s.Kind == EachItem
	}
	return s.Kind == EachKey || s.Kind == Field && strings.EqualFold(s.Name, at.Key)
}

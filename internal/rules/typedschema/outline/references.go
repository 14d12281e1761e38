package outline

import (
	"slices"
	"strings"

	"github.com/lorekeep/lorekeep/internal/rules/content/content"
)

// marker follows the path of one reference through shapes, as the compiler
// follows it through values, and notes it on each field where it ends.
type marker struct {
	reference *content.Reference
	visited   map[position]bool
}

type position struct {
	shape *Shape
	step  int
}

func markReference(root *Record, reference *content.Reference) {
	m := marker{reference, map[position]bool{}}
	m.follow(nil, &Shape{Class: Object, Record: root}, 0)
}

// follow takes the path's steps from the given one on, at a shape within field.
func (m marker) follow(field *Field, shape *Shape, step int) {
	if m.visited[position{shape, step}] {
		return
	}
	m.visited[position{shape, step}] = true
	steps := m.reference.Path.Steps
	if step == len(steps) {
		m.arrive(field, shape.Leaf().Class)
		return
	}
	switch kind := steps[step].Kind; {
	case shape.Class == JSON:
		// A "**" path could match inside any JSON value, but rarely does, so such values are not marked.
		if !slices.ContainsFunc(steps, func(s content.Step) bool { return s.Kind == content.AnyDepth }) {
			m.mark(field, true)
		}
	case kind == content.AnyDepth:
		m.follow(field, shape, step+1)
		m.descend(field, shape, step)
	case kind == content.EachKey && shape.Class == Object && step == len(steps)-1 && m.reference.NamesByKey():
		m.arriveAtKeys(field, shape)
	case kind == content.EachKey && shape.Class == Object, kind == content.EachItem && shape.Class == List:
		m.descend(field, shape, step+1)
	case kind == content.Field && shape.Class == Object:
		for _, inner := range shape.Record.Fields {
			if strings.EqualFold(inner.Key, steps[step].Name) {
				m.follow(inner, inner.Shape, step+1)
			}
		}
	}
}

func (m marker) descend(field *Field, shape *Shape, step int) {
	switch shape.Class {
	case List:
		m.follow(field, shape.Item, step)
	case Object:
		for _, inner := range shape.Record.Fields {
			m.follow(inner, inner.Shape, step)
		}
	}
}

func (m marker) arrive(field *Field, class Class) {
	if class != Object && class != Boolean {
		m.mark(field, class == JSON)
	}
}

// arriveAtKeys makes an inferred object a map, since its keys are data.
func (m marker) arriveAtKeys(field *Field, shape *Shape) {
	if field != nil && !shape.Record.declared {
		*shape = Shape{Class: JSON, Nullable: shape.Nullable}
	}
	m.mark(field, true)
}

func (m marker) mark(field *Field, gathers bool) {
	if field != nil && !slices.Contains(field.References, m.reference) {
		field.References = append(field.References, m.reference)
		field.Gathers = field.Gathers || gathers
	}
}

package ruleset

import (
	"slices"
	"strings"

	"github.com/lorekeep/lorekeep/internal/rules/json/jsondoc"
	"github.com/lorekeep/lorekeep/internal/rules/json/shape"
	"github.com/lorekeep/lorekeep/internal/rules/ruleset/ruletext"
)

// maxMembers bounds every array and object of a ruleset or a catalog file.
const maxMembers = 2000

// readDocument starts on a ruleset, catalog or layer document, without its annotations.
func readDocument(root *jsondoc.Value) (shape.Node, *shape.Report) {
	root = withoutComments(root)
	if root.Get("$schema") != nil {
		root = without(root, "$schema")
	}
	n, report := shape.Read(root, CodeInvalid)
	checkWidth(n)
	if depth := depthOf(root); depth > jsondoc.DefaultMaxDepth {
		n.FailCodef(jsondoc.CodeTooDeep, "nests %d deep; the most that the format allows is %d", depth, jsondoc.DefaultMaxDepth)
		n.Value = jsondoc.NewObject()
	}
	return n, report
}

func withoutComments(v *jsondoc.Value) *jsondoc.Value {
	if v.Get("$comment") != nil {
		v = without(v, "$comment")
	}
	return mapChildren(v, func(_ string, _ int, child *jsondoc.Value) *jsondoc.Value { return withoutComments(child) })
}

// depthOf matters inside packages, where the operator may allow deeper nesting than this format does.
func depthOf(v *jsondoc.Value) int {
	if v.Kind != jsondoc.Array && v.Kind != jsondoc.Object {
		return 0
	}
	below := 0
	for _, item := range v.Items {
		below = max(below, depthOf(item))
	}
	for _, member := range v.Members {
		below = max(below, depthOf(member.Value))
	}
	return below + 1
}

func checkWidth(n shape.Node) {
	switch {
	case !isTooWide(n.Value):
	case n.Value.Is(jsondoc.Array):
		for _, item := range n.Items(0, maxMembers) {
			checkWidth(item)
		}
	default:
		if count := len(n.Value.Members); count > maxMembers {
			n.Failf("has %d keys; the most allowed is %d", count, maxMembers)
		}
		for _, member := range n.Members() {
			checkWidth(member)
		}
	}
}

func isTooWide(v *jsondoc.Value) bool {
	return len(v.Items)+len(v.Members) > maxMembers || slices.ContainsFunc(v.Items, isTooWide) ||
		slices.ContainsFunc(v.Members, func(m jsondoc.Member) bool { return isTooWide(m.Value) })
}

// mapChildren returns v with each child replaced. It copies v only if a child changes.
func mapChildren(v *jsondoc.Value, replace func(key string, index int, child *jsondoc.Value) *jsondoc.Value) *jsondoc.Value {
	mapped := v
	own := func() *jsondoc.Value {
		if mapped == v {
			mapped = v.Shallow()
		}
		return mapped
	}
	for i, item := range v.Elements() {
		if replaced := replace("", i, item); replaced != item {
			own().Items[i] = replaced
		}
	}
	for i, member := range v.Fields() {
		if replaced := replace(member.Key, -1, member.Value); replaced != member.Value {
			own().Members[i].Value = replaced
		}
	}
	return mapped
}

// with returns a copy of an object with one key set, or removed if value is nil.
func with(object *jsondoc.Value, key string, value *jsondoc.Value) *jsondoc.Value {
	copied := object.Shallow()
	if value == nil {
		copied.Delete(key)
	} else {
		copied.Set(key, value)
	}
	return copied
}

func without(object *jsondoc.Value, key string) *jsondoc.Value { return with(object, key, nil) }

// readKeyed reads a list whose elements must have distinct ids.
func readKeyed[T any](n shape.Node, least, most int, read func(shape.Node) T) []T {
	var elements []T
	for _, item := range ruletext.Unique(n.Items(least, most)) {
		elements = append(elements, read(item))
	}
	return elements
}

func readTerm(n shape.Node) Term {
	return Term{ruletext.IDOf(n), ruletext.LabelOf(n)}
}

// readReference reads the id of something declared elsewhere and returns that
// thing, or the zero value if the id is absent or unknown.
func readReference[T keyed](n shape.Node, declared []T, what string) (found T) {
	if !n.Expect(jsondoc.String) {
		return found
	}
	if !slices.ContainsFunc(declared, func(element T) bool { return element.key() == n.Value.Text }) {
		failUnknown(n, what, keysOf(declared))
	}
	return find(declared, n.Value.Text)
}

// readReferences reads a list of ids, leaving out the unknown ones.
func readReferences[T any, P interface {
	*T
	keyed
}](n shape.Node, least, most int, declared []P, what string) []P {
	found := shape.Each(n, least, most, func(item shape.Node) P { return readReference(item, declared, what) })
	return slices.DeleteFunc(found, func(element P) bool { return element == nil })
}

func failUnknown(n shape.Node, what string, known []string) {
	n.Failf("%.80q is not %s%s", n.Value.Text, what, shape.Suggest(n.Value.Text, known))
}

// someOf holds an object to one or more of keys, and no other.
func someOf(n shape.Node, keys ...string) {
	n.Only(keys...)
	if n.Value.Is(jsondoc.Object) && !slices.ContainsFunc(keys, func(key string) bool { return n.Value.Get(key) != nil }) {
		n.Failf("must have at least one of %s", strings.Join(keys, ", "))
	}
}

func optional[T any](n shape.Node, value T) *T {
	if !n.Present() {
		return nil
	}
	return &value
}

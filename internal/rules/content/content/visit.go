package content

import (
	"slices"
	"strings"

	"github.com/lorekeep/lorekeep/internal/rules/json/jsondoc"
)

// VisitTexts calls visit once for each displayed string of a definition's
// body. A path that leads to an array selects the strings in it.
func (k *Kind) VisitTexts(body *jsondoc.Value, visit func(pointer string, text *jsondoc.Value)) {
	seen := map[*jsondoc.Value]bool{}
	visitPaths(k.Text, body, func(_ int, match Match) {
		visitLeaves(match, func(leaf Match) {
			if leaf.Value.Is(jsondoc.String) && !seen[leaf.Value] {
				seen[leaf.Value] = true
				visit(leaf.Pointer, leaf.Value)
			}
		})
	})
}

// Link is one use of a reference: a value that names another definition.
type Link struct {
	Match
	Reference *Reference
	// Target is the name that is given. Snapshot.Target finds its definition.
	Target string
}

// VisitLinks calls visit for each value in a definition's body that names
// another definition. Null, blank and excepted values name nothing.
func (k *Kind) VisitLinks(body *jsondoc.Value, visit func(Link)) {
	paths := make([]Path, len(k.References))
	for i, reference := range k.References {
		paths[i] = reference.Path
	}
	visitPaths(paths, body, func(i int, match Match) {
		reference := &k.References[i]
		link := func(match Match, target string) {
			if reference.applies(target, match.Parent) {
				visit(Link{match, reference, target})
			}
		}
		if reference.NamesByKey() {
			link(match, match.Key)
			return
		}
		visitLeaves(match, func(leaf Match) {
			if leaf.Value.Is(jsondoc.String) || leaf.Value.Is(jsondoc.Number) {
				link(leaf, leaf.Value.Text)
			}
		})
	})
}

// applies reports whether a value at the reference's path names a definition,
// given the object that holds its field.
func (r *Reference) applies(target string, parent *jsondoc.Value) bool {
	if strings.TrimSpace(target) == "" || slices.Contains(r.Except, target) {
		return false
	}
	for _, condition := range r.When {
		sibling := parent.GetFold(condition.Field)
		matches := func(value string) bool { return strings.EqualFold(value, sibling.Text) }
		if !isLiteral(sibling) || !slices.ContainsFunc(condition.Values, matches) {
			return false
		}
	}
	return true
}

// visitLeaves visits a match, or its items if it is an array.
func visitLeaves(match Match, visit func(Match)) {
	if !match.Value.Is(jsondoc.Array) {
		visit(match)
	}
	for i, item := range match.Value.Items {
		visitLeaves(Match{Pointer: jsondoc.Index(match.Pointer, i), Value: item, Parent: match.Parent}, visit)
	}
}

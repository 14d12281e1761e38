package outline

import (
	"fmt"
	"regexp"
	"slices"

	"github.com/lorekeep/lorekeep/internal/rules/content/content"
	"github.com/lorekeep/lorekeep/internal/rules/json/jsondoc"
	"github.com/lorekeep/lorekeep/internal/rules/json/shape"
	"github.com/lorekeep/lorekeep/model"
)

// CodeOddType is the code of the warnings that OddValues gives.
const CodeOddType = "VALUE_TYPE_ODD"

// maxOddPerPath bounds the warnings about one field.
const maxOddPerPath = 5

// standInPattern matches a text that was probably meant as no value, a number or a Boolean.
var standInPattern = regexp.MustCompile(`(?i)^\s*(|[-–—?]+|n/?a|tbd|todo|none|null|true|false|[-+]?[0-9][0-9.,]*)\s*$`)

// OddValues warns of the values that make an inferred field JSON, although the others agree on a type.
// Queries that filter or sort by such a field, or select inside it, stop working.
func OddValues(snapshot *content.Snapshot, kind *content.Kind) []content.Finding {
	if len(declare(kind.Schema, refTargets.Of(snapshot)).Fields) > 0 {
		return nil
	}
	root := kindSample.Of(snapshot, kind.Name)
	finder := oddFinder{warned: map[*sample]int{}, isMap: map[*sample]bool{}}
	for _, finder.definition = range snapshot.Definitions(kind.Name) {
		finder.visitMembers(root, finder.definition.Body)
	}
	return finder.findings
}

// HaveSameTypes reports whether one definition can take the place of another without changing
// the types that are inferred, or whether OddValues finds anything.
func HaveSameTypes(a, b *content.Definition) bool {
	return a.Hash == b.Hash || isSampledAlike(a.Body, b.Body)
}

// isSampledAlike compares all that sample.add reads of a value.
func isSampledAlike(a, b *jsondoc.Value) bool {
	switch {
	case a.Kind != b.Kind:
		return false
	case a.Text == b.Text:
		sameMember := func(a, b jsondoc.Member) bool { return a.Key == b.Key && isSampledAlike(a.Value, b.Value) }
		return slices.EqualFunc(a.Items, b.Items, isSampledAlike) && slices.EqualFunc(a.Members, b.Members, sameMember)
	case a.Kind == jsondoc.String:
		return standInPattern.MatchString(a.Text) == standInPattern.MatchString(b.Text)
	}
	return classOf(a) == classOf(b) && (classOf(a) != BigInt || fitsFloat(a) == fitsFloat(b))
}

type oddFinder struct {
	definition *content.Definition
	trail      jsondoc.Trail
	warned     map[*sample]int
	// isMap remembers sample.isMap, which goes over all of a sample's members.
	isMap    map[*sample]bool
	findings []content.Finding
}

func (f *oddFinder) visitMembers(s *sample, object *jsondoc.Value) {
	for _, member := range object.Members {
		f.visit(s.members[member.Key], member.Value, jsondoc.KeyStep(member.Key))
	}
}

func (f *oddFinder) visit(s *sample, v *jsondoc.Value, step jsondoc.Step) {
	if v.Is(jsondoc.Null) {
		return
	}
	f.trail.Push(step)
	defer f.trail.Pop()
	switch s.class {
	case List:
		for i, item := range v.Items {
			f.visit(s.items, item, jsondoc.ItemStep(i))
		}
	case Object:
		if _, known := f.isMap[s]; !known {
			f.isMap[s] = s.isMap()
		}
		if !f.isMap[s] {
			f.visitMembers(s, v)
		}
	case JSON:
		if usual, ok := s.usualKind(); ok && v.Kind != usual && f.warned[s] < maxOddPerPath {
			f.warned[s]++
			f.findings = append(f.findings, content.Finding{Definition: f.definition, Problem: shape.Problem{
				Severity: model.SeverityWarning, Code: CodeOddType, Pointer: f.trail.Pointer(),
				Message: fmt.Sprintf("is %.40s, but the field is %s in %d of its %d places, so its GraphQL type is JSON; "+
					"write %[2]s or null here, or declare the kind's schema if the mix is meant", v, usual, s.byKind[usual], s.filled),
			}})
		}
	}
}

// usualKind returns the JSON type that a path seems meant to have. That is one which
// three quarters of its values have, or the only one besides texts that are stand-ins.
func (s *sample) usualKind() (jsondoc.Kind, bool) {
	counts, total := s.byKind, s.filled
	if s.standIns == counts[jsondoc.String] && total > s.standIns {
		counts[jsondoc.String], total = 0, total-s.standIns
	}
	most := slices.Max(counts[:])
	return jsondoc.Kind(slices.Index(counts[:], most)), 4*most >= 3*total
}

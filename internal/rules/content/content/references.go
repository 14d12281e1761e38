package content

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/lorekeep/lorekeep/internal/rules/json/jsondoc"
	"github.com/lorekeep/lorekeep/internal/rules/json/shape"
	"github.com/lorekeep/lorekeep/model"
)

// Target returns the definition that a link names, in the first of its reference's kinds that has one, or nil.
func (s *Snapshot) Target(link Link) *Definition {
	names := []string{link.Target}
	if number, ok := link.Value.Float(); ok && link.Value.Text == link.Target && strings.ContainsAny(link.Target, ".eE") {
		// 13.0 also names the key 13.
		names = append(names, strconv.FormatFloat(number, 'f', -1, 64))
	}
	for _, kind := range link.Reference.Kinds {
		for _, name := range names {
			if found := s.named(kind, link.Reference.By, name); found != nil {
				return found
			}
		}
	}
	return nil
}

func (s *Snapshot) named(kind, field, name string) *Definition {
	if field == "" {
		return s.Definition(kind, name)
	}
	return uniqueFields.Of(s).byValue[uniqueField{kind, field}][name]
}

// uniqueField is a field, other than the key, by which references name the definitions of a kind.
type uniqueField struct{ kind, name string }

type fieldIndexes struct {
	byValue map[uniqueField]map[string]*Definition
	// repeats reports the definitions that share a value with an earlier one.
	repeats []Finding
}

var uniqueFields = Derive(func(s *Snapshot) fieldIndexes {
	indexes, kinds := fieldIndexes{byValue: map[uniqueField]map[string]*Definition{}}, declared.Of(s).kinds
	for _, name := range slices.Sorted(maps.Keys(kinds)) {
		for _, reference := range kinds[name].References {
			for _, target := range reference.Kinds {
				if field := (uniqueField{target, reference.By}); field.name != "" && indexes.byValue[field] == nil {
					indexes.add(field, s.Definitions(target))
				}
			}
		}
	}
	return indexes
})

func (f *fieldIndexes) add(field uniqueField, definitions []*Definition) {
	index := map[string]*Definition{}
	f.byValue[field] = index
	for _, definition := range definitions {
		value := definition.Body.GetFold(field.name)
		switch {
		case !isLiteral(value) || value.Text == "":
		case index[value.Text] == nil:
			index[value.Text] = definition
		default:
			f.repeats = append(f.repeats, Finding{definition, shape.Problem{
				Severity: model.SeverityError, Code: "REFERENCE_AMBIGUOUS", Pointer: jsondoc.Child("", field.name),
				Message: fmt.Sprintf("is %.140s, as in %.140q, but references find definitions by this field; change one of the two",
					value, index[value.Text].Key),
			}})
		}
	}
}

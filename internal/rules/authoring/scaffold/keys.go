package scaffold

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/lorekeep/lorekeep/internal/rules/authoring/compiler"
	"github.com/lorekeep/lorekeep/internal/rules/json/jsondoc"
)

var (
	// usualKeys are tried in this order as the key of each definition.
	usualKeys = []string{"id", "index", "key", "slug"}
	// otherKeys are tried if there is no field of a usual name.
	otherKeys = []string{"_id", "identifier", "code", "name"}
)

func isUsualKey(field string) bool { return slices.Contains(usualKeys, strings.ToLower(field)) }

// keysOf returns the key that some fields give each item, or "" for an item that lacks one of them.
func keysOf(items []*jsondoc.Value, fields ...string) []string {
	keys, parts := make([]string, len(items)), make([]string, len(fields))
	for i, item := range items {
		for j, field := range fields {
			parts[j], _ = compiler.KeyText(item.GetFold(field))
		}
		if !slices.Contains(parts, "") {
			keys[i] = strings.Join(parts, ".")
		}
	}
	return keys
}

func distinct(values []string) []string { return slices.Compact(slices.Sorted(slices.Values(values))) }

func areKeys(keys []string) bool {
	return !slices.Contains(keys, "") && len(distinct(keys)) == len(keys)
}

// fields lists the fields that could be part of a key, as they are spelled.
func (r *rows) fields() (fields []string) {
	if r.table != nil {
		for _, column := range r.table.Columns {
			if len(column.Path) == 1 && column.Path[0].Key == column.Header {
				fields = append(fields, column.Header)
			}
		}
	} else if len(r.items) > 0 {
		for _, member := range r.items[0].Members {
			if _, ok := compiler.KeyText(member.Value); ok {
				fields = append(fields, member.Key)
			}
		}
	}
	return fields
}

// keyCandidates lists the fields that may be the key alone, likeliest first. A field that is called "id" is
// meant to be the key, so if it has a fault, the author is told and no field of another name takes its place.
func (r *rows) keyCandidates() (candidates []string) {
	fields := r.fields()
	add := func(matches func(string) bool) {
		if i := slices.IndexFunc(fields, matches); i >= 0 {
			candidates = append(candidates, fields[i])
		}
	}
	addNamed := func(names []string) {
		for _, name := range names {
			add(func(field string) bool { return strings.EqualFold(field, name) })
		}
	}
	addNamed(usualKeys)
	if candidates != nil {
		return candidates
	}
	add(func(field string) bool {
		subject, holdsKey := subjectOf(field)
		return holdsKey && endsWith(wordsOf(r.kind), subject)
	})
	if candidates != nil {
		return candidates
	}
	addNamed(otherKeys)
	return append(candidates, fields[:min(1, len(fields))]...)
}

// chooseKey sets the idKeys of some rows, and reports whether it found any.
func (p *planner) chooseKey(r *rows) bool {
	var candidates []string
	if r.table == nil {
		candidates = slices.Clone(usualKeys)
	}
	if !p.keepsFirstRules() {
		candidates = append(candidates, r.keyCandidates()...)
	}
	for _, field := range candidates {
		if r.keys = keysOf(r.items, field); areKeys(r.keys) {
			r.idKeys = []string{field}
			return true
		}
	}
	if p.Infer {
		r.idKeys = r.compositeKey()
	}
	if r.idKeys != nil {
		r.keys = keysOf(r.items, r.idKeys...)
		r.guess("is keyed by "+strings.Join(r.idKeys, " and "),
			fmt.Sprintf("together they tell its %d rows apart, and none does alone", len(r.items)))
	}
	return r.idKeys != nil
}

// compositeKey returns the fewest fields that together tell the rows apart, or nil. It prefers those whose names say that they hold keys.
func (r *rows) compositeKey() []string {
	const mostFields, mostParts, longestPart = 7, 5, 64
	var named, others []string
	for _, field := range r.fields() {
		values := distinct(keysOf(r.items, field))
		if isUsualKey(field) && 3*len(values) >= 2*len(r.items) {
			return nil // A few repeats are mistakes.
		}
		isUnfit := func(value string) bool {
			return value == "" || len(value) > longestPart || strings.Contains(value, ".")
		}
		if len(values) == len(r.items) || slices.ContainsFunc(values, isUnfit) {
			continue
		}
		if _, holdsKey := subjectOf(field); holdsKey {
			named = append(named, field)
		} else {
			others = append(others, field)
		}
	}
	for _, fields := range [][]string{named, slices.Concat(named, others)} {
		for size := 2; size <= mostParts && len(fields) > 1; size++ {
			if found := r.completeKey(fields[:1], fields[1:min(len(fields), mostFields)], size); found != nil {
				return found
			}
		}
	}
	return nil
}

// completeKey adds some of the other fields to the chosen ones, so that there are size of them and they are a key.
func (r *rows) completeKey(chosen, others []string, size int) []string {
	if len(chosen) == size {
		if areKeys(keysOf(r.items, chosen...)) {
			return chosen
		}
		return nil
	}
	for i, field := range others {
		if found := r.completeKey(append(slices.Clip(chosen), field), others[i+1:], size); found != nil {
			return found
		}
	}
	return nil
}

// whyNoKey names the rows that keep the likeliest field from being the key.
func (r *rows) whyNoKey(hasInferred bool) string {
	const mostFaults = 5
	cure := `list it in package.json with its own "idKey"`
	if !hasInferred {
		cure += ", or try --infer, which looks for a key of several fields"
	}
	candidates := r.keyCandidates()
	if len(candidates) == 0 || areKeys(keysOf(r.items, candidates[0])) {
		return fmt.Sprintf("none of the fields %s tells all its items apart; %s", strings.Join(usualKeys, ", "), cure)
	}
	noun, number := "item", strconv.Itoa
	if r.table != nil {
		noun, number = "row", func(i int) string { return strconv.Itoa(int(r.table.Cells[r.items[i].Offset].Row)) }
	}
	var faults []string
	firstWith := map[string]int{}
	for i, key := range keysOf(r.items, candidates[0]) {
		switch first, repeated := firstWith[key]; {
		case key == "":
			faults = append(faults, fmt.Sprintf("%s %s has none", noun, number(i)))
		case repeated:
			faults = append(faults, fmt.Sprintf("%ss %s and %s both have %.40q", noun, number(first), number(i), key))
		default:
			firstWith[key] = i
		}
	}
	if more := len(faults) - mostFaults; more > 0 {
		faults = append(faults[:mostFaults], fmt.Sprintf("and %d more", more))
	}
	return fmt.Sprintf("%.60q cannot be its key: %s. Correct those, or %s", candidates[0], strings.Join(faults, ", "), cure)
}

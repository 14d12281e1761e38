package edit

import (
	"slices"
	"strings"

	"github.com/lorekeep/lorekeep/internal/rules/authoring/compiler"
	"github.com/lorekeep/lorekeep/internal/rules/content/content"
	"github.com/lorekeep/lorekeep/internal/rules/json/jsondoc"
	"github.com/lorekeep/lorekeep/model"
)

// differences divides a recorded change of an object into changes of the values in which it differs,
// and likewise one of an array whose items keep their keys and their order.
func differences(c Change) (parts []Change) {
	if jsondoc.Equal(c.Expected, c.Value) {
		return nil
	}
	add := func(segment string, expected, value *jsondoc.Value) {
		part := c
		part.Pointer, part.Expected, part.Value = jsondoc.Child(c.Pointer, segment), expected, value
		parts = append(parts, differences(part)...)
	}
	old, changed := jsondoc.IndexItems(c.Expected), jsondoc.IndexItems(c.Value)
	switch {
	case isObject(c.Expected) && isObject(c.Value):
		expected, values := c.Expected.ByKey(), c.Value.ByKey()
		for _, member := range c.Value.Members {
			add(member.Key, expected[member.Key], member.Value)
		}
		for _, member := range c.Expected.Members {
			if values[member.Key] == nil {
				add(member.Key, member.Value, nil)
			}
		}
	case old != nil && changed != nil && slices.Equal(old.Keys, changed.Keys):
		for i, key := range old.Keys {
			add(key.String(), c.Expected.Items[i], c.Value.Items[i])
		}
	default:
		return []Change{c}
	}
	return parts
}

// Pull merges published changes into an author's sources, value by value, so that the author's work on other values is kept.
// The changes are those that Apply recorded, oldest first. A change that the sources already have, or that a later one has
// replaced in them, does nothing. If Err is not nil, nothing should be written. Files also has the files that changes gave whole.
func (s *Sources) Pull(published []Change) *Edited {
	var parts []Change
	var origins, positions []int
	// bySubject has the parts of each definition and of each file, and positions has each part's place among those.
	bySubject := map[[3]string][]Change{}
	subjectOf := func(c Change) [3]string { return [3]string{c.Path, c.Kind, c.Key} }
	for i, c := range published {
		for _, part := range differences(c) {
			parts, origins, positions = append(parts, part), append(origins, i), append(positions, len(bySubject[subjectOf(c)]))
			bySubject[subjectOf(c)] = append(bySubject[subjectOf(c)], part)
		}
	}
	e := s.apply(parts, func(i int, read func(Change) *jsondoc.Value) bool {
		return isPulled(bySubject[subjectOf(parts[i])][positions[i]:], read)
	})
	outcomes := make([]Outcome, len(published))
	for i, c := range published {
		outcomes[i].Recorded = c
	}
	for i, outcome := range slices.Backward(e.Outcomes) {
		if outcome.Err != nil {
			outcomes[origins[i]].Current, outcomes[origins[i]].Err = outcome.Current, outcome.Err
		}
		if name := outcome.Recorded.Path; name != "" && e.all[name].SHA256 == outcome.Recorded.Value.Str() {
			e.written[name] = e.read(name)
		}
	}
	e.Outcomes = outcomes
	e.listFiles()
	return e
}

// isPulled reports whether the sources have the first of a definition's changes already, or a later one that replaced its value.
func isPulled(changes []Change, read func(Change) *jsondoc.Value) bool {
	widest := changes[0]
	for i, c := range changes {
		if !replaces(c, widest) {
			continue
		}
		widest = c
		if becomes(c, changes[i+1:], read(c)) {
			return true
		}
	}
	return false
}

// replaces reports whether a change replaces all of an earlier one's value. The removal of a text takes its translations along.
func replaces(c, earlier Change) bool {
	_, isAround := below(earlier.Pointer, c.Pointer)
	return isAround && (c.Locale == earlier.Locale || c.Locale == "" && c.Value == nil)
}

// becomes reports whether the value that a change set is current, at once or after some of the later changes inside it.
func becomes(c Change, later []Change, current *jsondoc.Value) bool {
	value := c.Value
	for _, next := range later {
		if jsondoc.Equal(value, current) || replaces(next, c) {
			break
		}
		if rest, isInside := below(next.Pointer, c.Pointer); isInside && next.Locale == c.Locale {
			value, _ = with(value, rest, next.Value)
		}
	}
	return jsondoc.Equal(value, current)
}

// below returns the way from outer to pointer, if pointer is at or below outer.
func below(pointer, outer string) (rest string, ok bool) {
	rest, ok = strings.CutPrefix(pointer, outer)
	return rest, ok && (rest == "" || rest[0] == '/')
}

// Version is the content of a release, or of what is about to be released.
type Version struct {
	Snapshot *content.Snapshot
	// Files are its sources. If either version has none, changes of whole files are not compared.
	Files []model.SourceFile
}

// Undone returns the positions of the published changes whose values would change if next followed current on a channel.
// Of a change that set a whole object, only the values that it made different count.
func Undone(published []Change, current, next Version) (positions []int) {
	before, after := current.reader(), next.reader()
	differs := func(c Change) bool {
		return (c.Path == "" || current.Files != nil && next.Files != nil) && !jsondoc.Equal(before(c), after(c))
	}
	for i, c := range published {
		if slices.ContainsFunc(differences(c), differs) {
			positions = append(positions, i)
		}
	}
	return positions
}

// reader returns a function that gives the value that a change would find.
func (v Version) reader() func(Change) *jsondoc.Value {
	p := newPlan(&Sources{Result: compiler.Result{Assembly: &compiler.Assembly{Snapshot: v.Snapshot}}}, nil)
	hashes := map[string]*jsondoc.Value{}
	for _, file := range v.Files {
		hashes[file.Path] = jsondoc.NewString(file.SHA256)
	}
	return func(c Change) *jsondoc.Value {
		if c.Path != "" {
			return hashes[c.Path]
		}
		return p.valueOf(c)
	}
}

package typedschema

import (
	"cmp"
	"hash/crc32"
	"slices"
	"sort"
	"strconv"
	"strings"

	"github.com/lorekeep/lorekeep/internal/rules/json/jsondoc"
	"github.com/lorekeep/lorekeep/internal/rules/language/locale"
	"github.com/lorekeep/lorekeep/internal/rules/typedschema/outline"
	"github.com/lorekeep/lorekeep/model"
)

// A cursor holds a definition's kind and key. In a sorted list it also holds a checksum of "orderBy" and the values
// that the definition was sorted by, so that it keeps its place when a release changes or removes the definition.
const (
	cursorType = "ContentCursor"
	// presentMark starts each value that is not null.
	presentMark = "="
)

func (s *sorter) cursorOf(e *entry) string {
	return model.NewID(cursorType, append([]string{e.Kind, e.Key}, s.placeOf(e)...)...)
}

// placeOf returns the parts of a cursor that follow the key.
func (s *sorter) placeOf(e *entry) []string {
	if len(s.keys) == 0 {
		return nil
	}
	place := []string{s.checksum()}
	for _, key := range s.keys {
		part := ""
		if value := s.value(e, key); value.present {
			part = presentMark + value.text
		}
		place = append(place, part)
	}
	return place
}

func (s *sorter) checksum() string {
	return strconv.FormatUint(uint64(crc32.ChecksumIEEE([]byte(s.orderBy))), 36)
}

// startAfter returns the rank at which the page after a cursor begins.
func (s *sorter) startAfter(t *table, sorted *order, cursor string) (int, error) {
	typeName, parts := model.ParseID(cursor)
	if typeName != cursorType || len(parts) < 2 || parts[0] != t.kind.Name {
		return 0, model.Errorf(model.BadUserInput, "after is not a cursor of %s", t.names.Many)
	}
	key, place := parts[1], parts[2:]
	index, found := t.find(key)
	values, usable := s.readPlace(place)
	switch {
	case found && (!usable || slices.Equal(place, s.placeOf(&t.entries[index]))):
		return sorted.rankOf[index] + 1, nil
	case len(s.keys) == 0:
		return index, nil
	case !usable:
		return 0, model.Errorf(model.BadUserInput,
			"after names %.80q, which this revision does not have; start again from the first page", key)
	}
	return sort.Search(len(sorted.entries), func(rank int) bool { return s.compareTo(sorted.entries[rank], values, key) > 0 }), nil
}

// readPlace reports false for a place in another order, or with a value that the field's type no longer has.
func (s *sorter) readPlace(place []string) (values []sortValue, ok bool) {
	if len(place) != 1+len(s.keys) || place[0] != s.checksum() {
		return nil, false
	}
	for i, key := range s.keys {
		text, present := strings.CutPrefix(place[1+i], presentMark)
		if present && !key.typ.canCompare(text) {
			return nil, false
		}
		values = append(values, sortValue{text, present})
	}
	return values, true
}

func (t *valueType) canCompare(text string) bool {
	switch t.class {
	case outline.Int, outline.BigInt, outline.Float:
		return numberText.MatchString(text)
	case outline.Enum:
		return slices.ContainsFunc(t.enum.choices, func(choice outline.Choice) bool { return t.enum.names[choice.Value] == text })
	}
	return true
}

// compareTo compares a definition with the place of another, in the order that sort gives.
func (s *sorter) compareTo(e *entry, values []sortValue, key string) int {
	for i, by := range s.keys {
		own, other := s.value(e, by), values[i]
		switch {
		case own == other:
			continue
		case !own.present:
			return 1
		case !other.present:
			return -1
		}
		order := s.compareTexts(by, own.text, other.text)
		if by.descending {
			order = -order
		}
		if order != 0 {
			return order
		}
	}
	return jsondoc.CompareOrdinal(e.Key, key)
}

func (s *sorter) compareTexts(by sortKey, own, other string) int {
	switch class := by.typ.class; {
	case class == outline.String:
		return cmp.Or(locale.Comparer(s.view.translator.Locale())(own, other), strings.Compare(own, other))
	case (class == outline.Int || class == outline.BigInt) && !integerText.MatchString(other):
		// The field was a Float when the cursor was made.
		return scalarComparer(outline.Float)(own, other)
	}
	return by.comparer()(own, other)
}

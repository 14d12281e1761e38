package ruleset

import (
	"slices"
	"strings"

	"github.com/lorekeep/lorekeep/internal/rules/ruleset/sheet"
)

// Layered is a ruleset under a choice of layers. It holds only the choice, and
// works each effect out when asked.
type Layered struct {
	Ruleset *Ruleset
	Applied LayerSet
	// Dropped lists the declared layers in their order, then the unknown keys, sorted.
	Dropped []Dropped
}

// Layers returns the applied layers, in declaration order.
func (l *Layered) Layers() []*Layer { return l.Ruleset.LayersIn(l.Applied) }

// Hides reports whether an entry has left pickers and shops.
func (l *Layered) Hides(entry *Entry) bool { return l.Applied.Meets(entry.HiddenBy) }

// GM returns the base guidance, followed by that of each applied layer.
func (l *Layered) GM() GM {
	gm := l.Ruleset.GM
	gm.CheckGuidance = l.joinGuidance(gm.CheckGuidance, func(layer *Layer) string { return layer.Guidance })
	gm.WorldGuidance = l.joinGuidance(gm.WorldGuidance, func(layer *Layer) string { return layer.WorldGuidance })
	return gm
}

func (l *Layered) joinGuidance(base string, of func(*Layer) string) string {
	if l.Applied == 0 {
		return base
	}
	texts := []string{strings.TrimSpace(base)}
	for _, layer := range l.Layers() {
		texts = append(texts, strings.TrimSpace(of(layer)))
	}
	return strings.Join(slices.DeleteFunc(texts, func(text string) bool { return text == "" }), " ")
}

// Ladder returns the difficulty ladder, and the layer that it comes from, or nil for the base's.
func (l *Layered) Ladder() ([]Step, *Layer) {
	for _, layer := range slices.Backward(l.Layers()) {
		if layer.Ladder != nil {
			return layer.Ladder, layer
		}
	}
	return l.Ruleset.Ladder, nil
}

// ValueRemovedBy returns the applied layers that remove a field's value, given
// by its position among the base's values.
func (l *Layered) ValueRemovedBy(field string, position int) LayerSet {
	if removers := l.Ruleset.removedValues[field]; removers != nil {
		return removers[position] & l.Applied
	}
	return 0
}

// Default returns the default of an enum field of the base, or "" if it has
// none, and the layer that named it, or nil if the base did.
func (l *Layered) Default(field *sheet.Field) (string, *Layer) {
	preset, by := field.Default.Str(), (*Layer)(nil)
	for _, layer := range l.Layers() {
		for _, change := range layer.enums {
			if change.field == field.ID && change.preset != "" {
				preset, by = change.preset, layer
			}
		}
	}
	if position := slices.Index(field.Values, preset); position < 0 || l.ValueRemovedBy(field.ID, position) != 0 {
		return "", nil
	}
	return preset, by
}

// Layout returns the sheet's layout with its enum fields narrowed.
func (l *Layered) Layout() *sheet.Layout { return l.Ruleset.Layout.Narrow(l.narrowings()) }

func (l *Layered) narrowings() map[string]sheet.Narrowing {
	narrowings := map[string]sheet.Narrowing{}
	for _, layer := range l.Layers() {
		for _, change := range layer.enums {
			field := l.Ruleset.Layout.Field(change.field)
			var left sheet.Narrowing
			for position, value := range field.Values {
				if l.ValueRemovedBy(field.ID, position) == 0 {
					left.Values = append(left.Values, value)
				}
			}
			left.Default, _ = l.Default(field)
			narrowings[field.ID] = left
		}
	}
	return narrowings
}

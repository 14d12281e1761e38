package sheet

import (
	"cmp"

	"github.com/lorekeep/lorekeep/internal/rules/json/jsondoc"
)

// Reading is a character as stored, and as it reads under a layout.
type Reading struct {
	Stored Character
	Character
	Effects []Effect

	// layout is nil once a sheet's ruleset is gone. The sheet then reads as it is stored.
	layout *Layout
}

// NewReading reads a character under a layout, which may be nil.
func NewReading(layout *Layout, stored Character) *Reading {
	reading := &Reading{Stored: stored, Character: stored, layout: layout}
	if layout != nil {
		reading.Character, reading.Effects = layout.Migrate(stored)
	}
	return reading
}

// Again reads another character under the same layout.
func (r *Reading) Again(stored Character) *Reading { return NewReading(r.layout, stored) }

// StoredLayout is the layout version that the character is stored in.
func (r *Reading) StoredLayout() int { return r.Stored.Layout() }

// DocumentBefore is the sheet as it is stored.
func (r *Reading) DocumentBefore() *jsondoc.Value { return r.Stored.Document }

// LiveBefore is the live state as it is stored.
func (r *Reading) LiveBefore() *jsondoc.Value { return cmp.Or(r.Stored.Live, jsondoc.NewObject()) }

// Evaluation computes the character's values, or gives nil without a ruleset.
func (r *Reading) Evaluation() *Evaluation {
	if r.layout == nil {
		return nil
	}
	return r.layout.Evaluate(r.Character)
}

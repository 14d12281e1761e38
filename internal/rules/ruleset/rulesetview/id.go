package rulesetview

import (
	"slices"
	"strconv"

	"github.com/lorekeep/lorekeep/internal/rules/language/locale"
	"github.com/lorekeep/lorekeep/internal/rules/ruleset/ruleset"
	"github.com/lorekeep/lorekeep/model"
)

// The type names in this package's ids. Each id starts with the parts of the one before.
const (
	TypeRuleset = "Ruleset"
	TypeView    = "RulesetView"
	TypeEntry   = "RulesetEntry"
)

// How many parts each id has. A view's has one more for each dropped layer.
const (
	SourceParts = 5
	ViewParts   = SourceParts + 2
	EntryParts  = ViewParts + 2
)

const layerSetBase = 36

// Address says which Source an id belongs to.
type Address struct {
	// World and Revision are zero for a ruleset of the library.
	World    model.World
	Revision string
	Key      string
	Version  int
}

// AddressOf reads the address from the parts of any of this package's ids.
func AddressOf(parts []string) (Address, bool) {
	if len(parts) < SourceParts {
		return Address{}, false
	}
	version, err := strconv.Atoi(parts[4])
	return Address{model.World{Setting: parts[0], Channel: parts[1]}, parts[2], parts[3], version}, err == nil && version > 0
}

// ID implements Node. It covers the dropped layers, which the view reports.
func (v *View) ID() string {
	dropped := each(v.layered.Dropped, func(d ruleset.Dropped) string { return d.Key })
	return model.NewID(TypeView, slices.Concat(v.address, dropped)...)
}

// ID implements Node.
func (e *Entry) ID() string {
	var parts [EntryParts]string
	copy(parts[:], e.view.address)
	parts[ViewParts], parts[ViewParts+1] = e.entry.Catalog.Key, e.entry.Key
	return model.NewID(TypeEntry, parts[:]...)
}

// ViewByID returns the view whose id has these parts, or nil.
func (s *Source) ViewByID(parts []string) *View {
	if len(parts) < ViewParts {
		return nil
	}
	applied, err := strconv.ParseUint(parts[SourceParts+1], layerSetBase, 64)
	if err != nil {
		return nil
	}
	keys := each(s.Ruleset.LayersIn(ruleset.LayerSet(applied)), func(l *ruleset.Layer) string { return l.Key })
	return s.View(append(keys, parts[ViewParts:]...), locale.ParseAcceptLanguage(parts[SourceParts]))
}

// EntryByID returns the entry whose id has these parts, or nil.
func (s *Source) EntryByID(parts []string) *Entry {
	if len(parts) != EntryParts {
		return nil
	}
	if view := s.ViewByID(parts[:ViewParts]); view != nil {
		return view.Entry(parts[ViewParts] + "/" + parts[ViewParts+1])
	}
	return nil
}

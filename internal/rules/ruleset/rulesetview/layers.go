package rulesetview

import (
	"github.com/lorekeep/lorekeep/internal/rules/language/locale"
	"github.com/lorekeep/lorekeep/internal/rules/ruleset/ruleset"
	"github.com/lorekeep/lorekeep/model"
)

// Layer is a variant of the ruleset that a player can switch on.
type Layer struct {
	Key, Label string
	Summary    *string
	// IsAdded says that the layer comes from outside the ruleset's own file.
	IsAdded bool

	view      *View
	conflicts ruleset.LayerSet
}

// Conflicts lists the layers that cannot be on with this one, whichever side says so.
func (l *Layer) Conflicts() []*Layer { return l.view.layersIn(l.conflicts) }

// DroppedLayer is a layer that does not apply, or would not, and why.
type DroppedLayer struct {
	Key     string
	Reason  ruleset.DropReason
	Message string
	// Layer is nil for an unknown key.
	Layer     *Layer
	BlockedBy []*Layer
}

// Choice is the verdict on a new choice of layers.
type Choice struct {
	IsValid    bool
	UserErrors []model.UserError
	Toggles    []*Toggle
}

// Toggle is one layer's switch in a wizard.
type Toggle struct {
	Layer                *Layer
	IsChosen, IsDisabled bool
	Obstacle             *DroppedLayer
}

func (v *View) layer(layer *ruleset.Layer) *Layer {
	return &Layer{layer.Key, v.Text(layer.Label), v.optionalText(layer.Summary), layer.Added, v, layer.Conflicts}
}

func (v *View) layersIn(set ruleset.LayerSet) []*Layer {
	return each(v.ruleset().LayersIn(set), v.layer)
}

// applied narrows the declared layers that do something to those that are on.
func (v *View) applied(set ruleset.LayerSet) []*Layer { return v.layersIn(set & v.layered.Applied) }

// Layers lists every declared layer.
func (v *View) Layers() []*Layer { return each(v.ruleset().Layers, v.layer) }

// AppliedLayers lists the layers in force, in declaration order.
func (v *View) AppliedLayers() []*Layer { return v.layersIn(v.layered.Applied) }

// DroppedLayers lists the chosen layers that are not in force.
func (v *View) DroppedLayers() []*DroppedLayer {
	return each(v.layered.Dropped, func(dropped ruleset.Dropped) *DroppedLayer { return v.dropped(&dropped) })
}

func (v *View) dropped(d *ruleset.Dropped) *DroppedLayer {
	return &DroppedLayer{d.Key, d.Reason, d.Message, maybe(v.ruleset().Layer(d.Key), v.layer), v.layersIn(d.By)}
}

// CheckLayers judges a new choice, and says which switches to disable beside it.
func (s *Source) CheckLayers(keys []string, preference locale.Preference) *Choice {
	view := s.View(nil, preference)
	choice := view.ruleset().CheckChoice(keys)
	return &Choice{
		IsValid:    len(choice.Refusals) == 0,
		UserErrors: each(choice.Refusals, func(refusal *model.Refusal) model.UserError { return refusal.At("layers") }),
		Toggles: each(choice.Toggles, func(t ruleset.Toggle) *Toggle {
			return &Toggle{view.layer(t.Layer), t.Chosen, t.Obstacle != nil && !t.Chosen, maybe(t.Obstacle, view.dropped)}
		}),
	}
}

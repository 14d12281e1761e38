package ruleset

import (
	"fmt"
	"slices"
	"strings"

	"github.com/lorekeep/lorekeep/internal/rules/json/jsondoc"
	"github.com/lorekeep/lorekeep/internal/rules/json/shape"
	"github.com/lorekeep/lorekeep/model"
)

// LayerSet is a set of one ruleset's layers, a bit for each in declaration order.
type LayerSet uint64

// Meets reports whether the two sets share a layer.
func (s LayerSet) Meets(other LayerSet) bool { return s&other != 0 }

// LayersIn lists a set in declaration order.
func (r *Ruleset) LayersIn(set LayerSet) []*Layer {
	var layers []*Layer
	for _, layer := range r.Layers {
		if set.Meets(layer.Bit) {
			layers = append(layers, layer)
		}
	}
	return layers
}

// DropReason says why a chosen layer does not apply.
type DropReason string

// The reasons.
const (
	DropUnknown      DropReason = "UNKNOWN"
	DropConflict     DropReason = "CONFLICT"
	DropEmptiesField DropReason = "EMPTIES_FIELD"
)

// Dropped is a chosen layer that does not apply.
type Dropped struct {
	Key    string
	Reason DropReason
	// Message explains the reason in English, naming things by key.
	Message string
	// By holds the layers that stand in its way.
	By LayerSet
}

// Apply takes a saved choice, which is repaired and never refused. Only
// declaration order matters, not the order of keys.
func (r *Ruleset) Apply(keys []string) *Layered {
	chosen, unknown := r.resolve(keys)
	layered := &Layered{Ruleset: r}
	// A layer that is skipped for emptying a field has still blocked those it conflicts with.
	var kept LayerSet
	for _, layer := range r.LayersIn(chosen) {
		dropped := r.conflict(layer, kept)
		if dropped == nil {
			kept |= layer.Bit
			dropped = r.emptying(layer, layered.Applied)
		}
		if dropped == nil {
			layered.Applied |= layer.Bit
		} else {
			layered.Dropped = append(layered.Dropped, *dropped)
		}
	}
	for _, key := range unknown {
		message := fmt.Sprintf("%.80q is not a layer of %s%s", key, r.Key, shape.Suggest(key, keysOf(r.Layers)))
		layered.Dropped = append(layered.Dropped, Dropped{Key: key, Reason: DropUnknown, Message: message})
	}
	return layered
}

func (r *Ruleset) resolve(keys []string) (chosen LayerSet, unknown []string) {
	for _, key := range keys {
		if layer := r.Layer(key); layer != nil {
			chosen |= layer.Bit
		} else {
			unknown = append(unknown, key)
		}
	}
	slices.Sort(unknown)
	return chosen, slices.Compact(unknown)
}

func (r *Ruleset) conflict(layer *Layer, others LayerSet) *Dropped {
	by := layer.Conflicts & others
	if by == 0 {
		return nil
	}
	return &Dropped{layer.Key, DropConflict, fmt.Sprintf("%s conflicts with %s", layer.Key, r.names(by)), by}
}

func (r *Ruleset) emptying(layer *Layer, others LayerSet) *Dropped {
	for _, change := range layer.enums {
		var by LayerSet
		left := false
		for _, removers := range r.removedValues[change.field] {
			by |= removers & others
			left = left || !removers.Meets(others|layer.Bit)
		}
		if !left {
			message := fmt.Sprintf("%s, together with %s, would leave the field %s with no value", layer.Key, r.names(by), change.field)
			return &Dropped{layer.Key, DropEmptiesField, message, by}
		}
	}
	return nil
}

func (r *Ruleset) names(set LayerSet) string { return strings.Join(keysOf(r.LayersIn(set)), " and ") }

// Choice is the verdict on a new choice of layers.
type Choice struct {
	// Refusals are empty if a game may start with this choice.
	Refusals []*model.Refusal
	// Toggles has one element for each declared layer.
	Toggles []Toggle
}

// Toggle is the state of one layer's switch in a wizard.
type Toggle struct {
	Layer  *Layer
	Chosen bool
	// Obstacle is what keeps the layer from applying beside the other chosen ones, or nil.
	Obstacle *Dropped
}

// CheckChoice judges a new choice, which unlike a saved one can be refused.
func (r *Ruleset) CheckChoice(keys []string) Choice {
	var choice Choice
	layered := r.Apply(keys)
	for _, dropped := range layered.Dropped {
		if dropped.Reason == DropUnknown {
			choice.Refusals = append(choice.Refusals, model.Refusef(CodeLayerUnknown, "%s", dropped.Message))
		}
	}
	chosen, _ := r.resolve(keys)
	for _, layer := range r.Layers {
		toggle := Toggle{Layer: layer, Chosen: chosen.Meets(layer.Bit), Obstacle: r.conflict(layer, chosen)}
		if toggle.Obstacle == nil {
			toggle.Obstacle = r.emptying(layer, layered.Applied&^layer.Bit)
		}
		if pair := r.conflict(layer, chosen&(layer.Bit-1)); pair != nil && toggle.Chosen {
			choice.Refusals = append(choice.Refusals, model.Refusef(CodeLayerConflict, "%s; choose one of them", pair.Message))
		}
		choice.Toggles = append(choice.Toggles, toggle)
	}
	return choice
}

// Refusal returns the first of the refusals, or nil.
func (c Choice) Refusal() error {
	if len(c.Refusals) == 0 {
		return nil
	}
	return c.Refusals[0]
}

// SavedChoice reads a choice as the Marinara Engine saves it: {"layer.<id>": true}.
func SavedChoice(saved *jsondoc.Value) []string {
	var keys []string
	for _, member := range saved.Fields() {
		if key, ok := strings.CutPrefix(member.Key, "layer."); ok && member.Value.IsTrue() {
			keys = append(keys, key)
		}
	}
	return keys
}

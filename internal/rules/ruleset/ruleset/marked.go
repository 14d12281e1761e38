package ruleset

import (
	"strconv"
	"strings"

	"github.com/lorekeep/lorekeep/internal/rules/content/content"
)

// markPrefix starts a mark. No label can hold it, and gettext uses it to the same end.
const markPrefix = "\x04"

// Marked is a ruleset for display, in which some texts are replaced by marks
// that name their place. A ruleset's texts are otherwise looked up by value, so
// this is how one place gets a translation of its own.
type Marked struct {
	*Ruleset
	places map[string]markedPlace
}

type markedPlace struct {
	definition *content.Definition
	pointer    string
}

// PlaceOf returns the place that a mark stands for, and nil for an ordinary text.
func (m *Marked) PlaceOf(text string) (*content.Definition, string) {
	if !strings.HasPrefix(text, markPrefix) {
		return nil, ""
	}
	place := m.places[text]
	return place.definition, place.pointer
}

// Mark returns the rulesets of InSnapshot, with a mark at each chosen place
// that holds a displayed text. If none is chosen, nothing is copied.
func Mark(snapshot *content.Snapshot, chosen func(definition *content.Definition, pointer string) bool) []*Marked {
	places := map[string]markedPlace{}
	var definitions []*content.Definition
	for _, kind := range kinds {
		for _, definition := range snapshot.Definitions(kind) {
			definitions = append(definitions, markDefinition(owner(snapshot, definition), definition, chosen, places))
		}
	}
	rulesets := published.Of(snapshot)
	shown := rulesets.read
	if len(places) > 0 {
		// A mark is not a valid label, which is the only fault that this reading can find.
		shown = readSnapshot(content.New(snapshot.BuiltIn(), snapshot.Manifest, definitions), true).read
	}
	marked := make([]*Marked, len(rulesets.sound))
	for i, r := range rulesets.sound {
		marked[i] = &Marked{shown[r.Key], places}
	}
	return marked
}

func markDefinition(r *Ruleset, definition *content.Definition, chosen func(*content.Definition, string) bool, places map[string]markedPlace) *content.Definition {
	if r == nil {
		return definition
	}
	w := textWalker{ruleset: r, replace: func(w *textWalker, text string, role role) string {
		if role != roleText || !chosen(definition, w.pointer()) {
			return text
		}
		mark := markPrefix + strconv.Itoa(len(places))
		places[mark] = markedPlace{definition, w.pointer()}
		return mark
	}}
	marked := *definition
	marked.Body = w.walk(definition.Body)
	return &marked
}

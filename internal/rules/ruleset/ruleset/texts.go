package ruleset

import (
	"slices"
	"strconv"
	"strings"

	"github.com/lorekeep/lorekeep/internal/rules/content/content"
	"github.com/lorekeep/lorekeep/internal/rules/json/jsondoc"
	"github.com/lorekeep/lorekeep/internal/rules/language/translation"
	"github.com/lorekeep/lorekeep/internal/rules/ruleset/ruletext"
	"github.com/lorekeep/lorekeep/internal/rules/ruleset/sheet"
)

// role says what a string in a ruleset is to a reader.
type role uint8

const (
	// roleRule is an id, a rule or guidance, and is never translated.
	roleRule role = iota
	// roleText is only ever displayed.
	roleText
	// roleValue is displayed in translation, but stays as written because rules compare it.
	roleValue
)

// textWalker finds the displayed texts of a ruleset, a layer or a catalog entry.
type textWalker struct {
	// ruleset tells which cells of a row are text.
	ruleset *Ruleset
	replace func(w *textWalker, text string, role role) string
	trail   jsondoc.Trail
	// parents holds the container at each step of the trail.
	parents []*jsondoc.Value
}

// step is one level on the way to a value.
type step struct {
	jsondoc.Step
	parent *jsondoc.Value
}

// Below these keys nothing is displayed, or the keys are an author's own and may be called "label".
var opaqueKeys = []string{"gm", "license", "migrations", "hideWhen", "hide", "where", "table"}

func (w *textWalker) walk(v *jsondoc.Value) *jsondoc.Value {
	if v.Is(jsondoc.String) {
		if role := w.role(v.Text); role != roleRule && strings.TrimSpace(v.Text) != "" {
			if text := w.replace(w, v.Text, role); text != v.Text {
				return jsondoc.NewString(text)
			}
		}
		return v
	}
	return mapChildren(v, func(key string, index int, child *jsondoc.Value) *jsondoc.Value {
		if isOpaque(key, child) {
			return child
		}
		w.enter(v, jsondoc.Step{Key: key, Index: index})
		defer w.leave()
		return w.walk(child)
	})
}

func isOpaque(key string, value *jsondoc.Value) bool {
	return key == "$comment" || !value.Is(jsondoc.String) && slices.Contains(opaqueKeys, key)
}

func (w *textWalker) enter(parent *jsondoc.Value, next jsondoc.Step) {
	w.trail.Push(next)
	w.parents = append(w.parents, parent)
}

func (w *textWalker) leave() {
	w.trail.Pop()
	w.parents = w.parents[:len(w.trail)]
}

// up returns the step n levels above the current value.
func (w *textWalker) up(n int) step {
	level := len(w.trail) - 1 - n
	if level < 0 {
		return step{Step: jsondoc.KeyStep("")}
	}
	return step{w.trail[level], w.parents[level]}
}

func (w *textWalker) role(text string) role {
	here, above := w.up(0), w.up(1)
	switch {
	case above.Key == "valueLabels", above.Key == "labels" && w.up(3).Key == "display":
		return roleText
	case here.IsItem():
		return w.itemRole(text)
	case above.Key == "filters":
		return roleValue
	case above.Key == "values":
		return w.cellRole()
	case above.Key == "stats", above.Key == "fields", w.up(3).Key == "lists" && w.up(4).Key == "sheet" && w.up(5).Key == "creature":
		return roleRule
	case w.isDisplayedKey():
		return roleText
	}
	return roleRule
}

func (w *textWalker) isDisplayedKey() bool {
	list := w.up(2).Key
	switch w.up(0).Key {
	case "label", "short", "summary":
		return true
	case "edition":
		return len(w.trail) == 1
	case "name":
		return len(w.trail) == 1 || list == "traits" || list == "actions"
	case "text":
		return list == "traits"
	case "unit", "units":
		return list == "pools"
	case "one":
		return list == "units"
	case "tab":
		return w.up(1).Key == "display"
	}
	return false
}

// itemRole judges a string in an array: a tag, a suggestion, or a value that has no label.
func (w *textWalker) itemRole(text string) role {
	list := w.up(1)
	unlabelled := list.Key == "values" && list.parent.Get("valueLabels").Get(text) == nil
	if unlabelled || list.Key == "suggestions" || w.up(2).Key == "filters" {
		return roleValue
	}
	return roleRule
}

func (w *textWalker) cellRole() role {
	if w.ruleset.IsTextCell(w.up(1).parent.Get("list").Str(), w.up(0).Key) {
		return roleValue
	}
	return roleRule
}

// IsTextCell reports whether a list's column holds free text, and not dice or one of an enum's values.
func (r *Ruleset) IsTextCell(listKey, columnKey string) bool {
	if list := r.List(listKey); list != nil {
		column := list.Column(columnKey)
		return column != nil && (column.Type == sheet.ShortText || column.Type == sheet.LongText)
	}
	return false
}

func (w *textWalker) pointer() string { return w.trail.Pointer() }

// Translate gives a text in a reader's language. A nil Translate leaves texts as they are written.
type Translate func(ruletext.Text) string

// translated returns the document at an address, with its displayed texts translated. Values that rules compare stay.
func (r *Ruleset) translated(doc *jsondoc.Value, at translation.Address, translate Translate) *jsondoc.Value {
	if translate == nil {
		return doc
	}
	w := textWalker{ruleset: r, replace: func(w *textWalker, text string, role role) string {
		if role != roleText {
			return text
		}
		return translate(ruletext.Text{Source: text, Address: translation.Address{Kind: at.Kind, Key: at.Key, Pointer: at.Pointer + w.pointer()}})
	}}
	return w.walk(doc)
}

func (r *Ruleset) visitTexts(doc *jsondoc.Value, prefix string, visit func(pointer, text string)) {
	w := textWalker{ruleset: r, replace: func(w *textWalker, text string, _ role) string {
		visit(prefix+w.pointer(), text)
		return text
	}}
	w.walk(doc)
}

// Texts visits every text that a reader may be shown, repeats included, with
// its pointer in the base view's document.
func (r *Ruleset) Texts(visit func(pointer, text string)) {
	r.visitTexts(r.baseDocument(nil), "", visit)
	for c, catalog := range r.Catalogs {
		for e, entry := range catalog.Entries {
			r.visitTexts(entry.Doc(), "/catalogs/"+strconv.Itoa(c)+"/entries/"+strconv.Itoa(e), visit)
		}
	}
}

// DefinitionTexts visits the displayed texts of a definition of one of this
// package's kinds, with their pointers in its body. It ignores any other kind.
func DefinitionTexts(snapshot *content.Snapshot, definition *content.Definition, visit func(pointer, text string)) {
	if r := owner(snapshot, definition); r != nil {
		r.visitTexts(definition.Body, "", visit)
	}
}

func owner(snapshot *content.Snapshot, definition *content.Definition) *Ruleset {
	switch definition.Kind {
	case KindRulesets, KindCatalogs:
		key, _, _ := strings.Cut(definition.Key, ".")
		return FromSnapshot(snapshot, key)
	case KindLayers:
		return FromSnapshot(snapshot, definition.Body.Get("ruleset").Str())
	}
	return nil
}

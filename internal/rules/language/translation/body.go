package translation

import (
	"iter"
	"strings"

	"github.com/lorekeep/lorekeep/internal/rules/content/content"
	"github.com/lorekeep/lorekeep/internal/rules/json/jsondoc"
)

// Displayed is one displayed text of a definition, or an array of nothing but
// displayed texts, which an override may replace as a whole.
type Displayed struct {
	Address
	Value *jsondoc.Value
}

// Texts returns the source text, or those of the array.
func (d Displayed) Texts() []string {
	if d.Value.Is(jsondoc.String) {
		return []string{d.Value.Text}
	}
	texts := make([]string, len(d.Value.Items))
	for i, item := range d.Value.Items {
		texts[i] = item.Text
	}
	return texts
}

// Items returns the texts of an array one by one, and a lone text itself.
func (d Displayed) Items() []Displayed {
	if d.Value.Is(jsondoc.String) {
		return []Displayed{d}
	}
	items := make([]Displayed, len(d.Value.Items))
	for i, item := range d.Value.Items {
		items[i] = Displayed{d.Item(i), item}
	}
	return items
}

// DisplayedIn yields what a definition displays, in written order.
func DisplayedIn(snapshot *content.Snapshot, definition *content.Definition) iter.Seq[Displayed] {
	return func(yield func(Displayed) bool) {
		kind := snapshot.Kind(definition.Kind)
		identity := definition.Body.GetFold(kind.IDKey)
		more, lastArray := true, ""
		kind.VisitTexts(definition.Body, func(pointer string, value *jsondoc.Value) {
			parent := pointer[:strings.LastIndexByte(pointer, '/')]
			if !more || value == identity || parent == lastArray && parent != "" {
				return
			}
			if strings.HasSuffix(pointer, "/0") {
				if array := definition.Body.At(parent); isTextArray(array) {
					pointer, value, lastArray = parent, array, parent
				}
			}
			more = yield(Displayed{Address{definition.Kind, definition.Key, pointer}, value})
		})
	}
}

// Rendering is what a reader sees at one displayed address.
type Rendering struct {
	// Results has one entry for each text shown. Under an override of a whole
	// array they have no Source, since they match the source's texts only together.
	Results []Result
	// WholeArray is set when such an override applies.
	WholeArray bool
}

// Texts returns the texts shown.
func (r Rendering) Texts() []string {
	texts := make([]string, len(r.Results))
	for i, result := range r.Results {
		texts[i] = result.Text
	}
	return texts
}

// Render translates one displayed address.
func (t Translator) Render(displayed Displayed) Rendering {
	var rendering Rendering
	if texts, file := t.arrayOverride(displayed.Address, displayed.Value); file != nil {
		rendering.WholeArray = true
		for _, text := range texts {
			rendering.Results = append(rendering.Results, Result{Text: text, Locale: file.Locale, Overridden: true})
		}
		return rendering
	}
	for _, item := range displayed.Items() {
		rendering.Results = append(rendering.Results, t.LookupAt(item.Address, item.Value.Text))
	}
	return rendering
}

// Body returns a definition with its displayed texts translated. Whatever is
// unchanged is shared with the original, so the result must not be changed.
func (t Translator) Body(snapshot *content.Snapshot, definition *content.Definition) *jsondoc.Value {
	if t.IsSource() {
		return definition.Body
	}
	replacements := map[*jsondoc.Value]*jsondoc.Value{}
	for displayed := range DisplayedIn(snapshot, definition) {
		rendering := t.Render(displayed)
		if rendering.WholeArray {
			array := *displayed.Value
			array.Items = nil
			for _, result := range rendering.Results {
				array.Items = append(array.Items, withText(displayed.Value.Items[0], result.Text))
			}
			replacements[displayed.Value] = &array
			continue
		}
		for i, item := range displayed.Items() {
			if text := rendering.Results[i].Text; text != item.Value.Text {
				replacements[item.Value] = withText(item.Value, text)
			}
		}
	}
	if len(replacements) == 0 {
		return definition.Body
	}
	return replace(definition.Body, replacements)
}

// withText keeps the origin of the value, which provenance reads.
func withText(value *jsondoc.Value, text string) *jsondoc.Value {
	copied := *value
	copied.Text = text
	return &copied
}

// replace copies only the values on the way to a replacement.
func replace(value *jsondoc.Value, replacements map[*jsondoc.Value]*jsondoc.Value) *jsondoc.Value {
	if replacement, ok := replacements[value]; ok {
		return replacement
	}
	result := value
	own := func() *jsondoc.Value {
		if result == value {
			result = value.Shallow()
		}
		return result
	}
	for i, item := range value.Items {
		if replaced := replace(item, replacements); replaced != item {
			own().Items[i] = replaced
		}
	}
	for i, member := range value.Members {
		if replaced := replace(member.Value, replacements); replaced != member.Value {
			own().Members[i].Value = replaced
		}
	}
	return result
}

// Targets finds the displayed text or array at an address, and gives false if an
// override there would change nothing.
type Targets func(*content.Snapshot, Address) (Displayed, bool)

// Target is the Targets of the texts that a definition's kind declares.
func Target(snapshot *content.Snapshot, address Address) (Displayed, bool) {
	definition := snapshot.Definition(address.Kind, address.Key)
	if definition == nil {
		return Displayed{}, false
	}
	for displayed := range DisplayedIn(snapshot, definition) {
		if displayed.Address == address {
			return displayed, true
		}
		if !strings.HasPrefix(address.Pointer, displayed.Pointer) {
			continue
		}
		for _, item := range displayed.Items() {
			if item.Address == address {
				return item, true
			}
		}
	}
	return Displayed{}, false
}

// Fits reports whether the override has the shape of what it would replace.
func (o Override) Fits(target Displayed) bool { return o.IsArray == target.Value.Is(jsondoc.Array) }

package projection

import (
	"strings"

	"github.com/lorekeep/lorekeep/internal/rules/content/content"
	"github.com/lorekeep/lorekeep/internal/rules/json/jsondoc"
	"github.com/lorekeep/lorekeep/internal/rules/language/translation"
)

// hideTranslations leaves out the translations of hidden texts, and the overrides of hidden addresses.
func (p projector) hideTranslations() {
	files := p.whole.Definitions(translation.Kind)
	if files == nil {
		return
	}
	texts, addresses := p.hiddenTexts(), translation.AddressesIn(p.whole)
	for _, file := range files {
		hidden := map[*jsondoc.Value]bool{}
		for _, section := range []string{"strings", "ruleset"} {
			for _, pair := range file.Body.Get(section).Fields() {
				if texts[pair.Key] {
					hidden[pair.Value] = true
				}
			}
		}
		body := without(file.Body, hidden)
		if overrides := p.publicOverrides(body.Get("overrides"), addresses); overrides != body.Get("overrides") {
			body = body.Shallow()
			body.Set("overrides", overrides)
		}
		p.bodies[file] = body
	}
}

// hiddenTexts returns the strings that occur in hidden values and nowhere else.
func (p projector) hiddenTexts() map[string]bool {
	texts := map[string]bool{}
	for definition, body := range p.bodies {
		if body != definition.Body {
			eachText(definition.Body, func(text string) { texts[text] = true })
		}
	}
	p.eachDefinition(func(_ *content.Kind, definition *content.Definition) {
		eachText(p.body(definition), func(text string) { delete(texts, text) })
	})
	return texts
}

// eachText visits each source text under which the strings of a value may be translated. The value may be nil.
func eachText(value *jsondoc.Value, visit func(string)) {
	if value.Is(jsondoc.String) {
		stem, _ := translation.CutNumber(value.Text)
		visit(value.Text)
		visit(stem)
	}
	for _, item := range value.Elements() {
		eachText(item, visit)
	}
	for _, member := range value.Fields() {
		eachText(member.Value, visit)
	}
}

// publicOverrides returns the section "overrides" of a translation, which may be nil, as the public sees it.
func (p projector) publicOverrides(section *jsondoc.Value, addresses translation.Addresses) *jsondoc.Value {
	public, changed := section.Shallow(), false
	for _, ofKind := range section.Fields() {
		kind := p.whole.Kind(ofKind.Key)
		if !kind.HidesAnything() {
			continue
		}
		changed = true
		kept := ofKind.Value.Shallow()
		kept.Members = nil
		for _, ofDefinition := range ofKind.Value.Members {
			definition := p.whole.Definition(kind.Name, ofDefinition.Key)
			if texts := p.overridesOfPublicTexts(definition, ofDefinition.Value, addresses); len(texts.Members) > 0 {
				kept.Members = append(kept.Members, jsondoc.Member{Key: ofDefinition.Key, Value: texts})
			}
		}
		public.Set(ofKind.Key, kept)
		if kept.Members == nil {
			public.Delete(ofKind.Key)
		}
	}
	if !changed {
		return section
	}
	return public
}

// overridesOfPublicTexts keeps those of a definition's overrides whose text is public. The definition may be nil.
// It names each text by its position, because the field that an override uses as a key may be hidden.
func (p projector) overridesOfPublicTexts(
	definition *content.Definition, overrides *jsondoc.Value, addresses translation.Addresses,
) *jsondoc.Value {
	kept := overrides.Shallow()
	kept.Members = nil
	if definition == nil || p.body(definition) == nil {
		return kept
	}
	for _, override := range overrides.Members {
		pointer := addresses.ByPosition(translation.Address{Kind: definition.Kind, Key: definition.Key, Pointer: override.Key}).Pointer
		text := p.body(definition).At(pointer)
		// If a file names one text in both ways, the key wins.
		isOverruled := !strings.Contains(override.Key, "=") && kept.Get(pointer) != nil
		if (text.Is(jsondoc.String) || len(text.Elements()) > 0) && !isOverruled {
			kept.Set(pointer, override.Value)
		}
	}
	return kept
}

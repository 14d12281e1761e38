package library

import (
	"cmp"
	"maps"
	"slices"

	"github.com/lorekeep/lorekeep/internal/rules/language/translation"
	"github.com/lorekeep/lorekeep/model"
)

// A registry replaces and deletes its language packs at any time. So what people translate for one of its rulesets is
// stored apart from them, as corrections, which every version reads above its pack. An imported ruleset has no corrections:
// people change each version's own translation.

// setTexts changes translations by their source texts. The translation "" deletes one; where that is a correction,
// the pack's text shows again.
func (c *Change) setTexts(version *model.RulesetVersion, l model.Locale, texts map[string]string) error {
	own, corrections, err := c.language(version, l)
	if err != nil {
		return err
	}
	for source, text := range texts {
		switch {
		case corrections.Ruleset[source] != "" && (text == "" || text == own.Ruleset[source]):
			delete(corrections.Ruleset, source)
		case text == "":
			delete(own.Ruleset, source)
		case version.Origin != model.OriginCatalog:
			own.Ruleset[source] = text
		case text != own.Ruleset[source]:
			corrections.Ruleset[source] = text
		}
	}
	return c.setLanguage(version, own, corrections)
}

// deleteTexts deletes translations by their source texts, from the version and from the corrections.
func (c *Change) deleteTexts(version *model.RulesetVersion, l model.Locale, sources []string) error {
	own, corrections, err := c.language(version, l)
	if err != nil {
		return err
	}
	for _, source := range sources {
		delete(own.Ruleset, source)
		delete(corrections.Ruleset, source)
	}
	return c.setLanguage(version, own, corrections)
}

// language returns a version's own translation into one language, and the corrections to it.
func (c *Change) language(version *model.RulesetVersion, l model.Locale) (own, corrections *translation.File, err error) {
	own, err = c.translation(version, l)
	if err != nil {
		return nil, nil, err
	}
	corrections, err = c.corrections(l)
	return own, corrections, err
}

func (c *Change) setLanguage(version *model.RulesetVersion, own, corrections *translation.File) error {
	if err := c.setCorrections(corrections); err != nil {
		return err
	}
	if own.Empty() {
		return c.RemoveTranslation(version, own.Locale)
	}
	return c.SetTranslation(version, own)
}

// corrections returns a copy of a language's corrections, which may be empty.
func (c *Change) corrections(l model.Locale) (*translation.File, error) {
	data, err := c.store.Corrections(c.key, l)
	if data == nil {
		return translation.NewFile(l), err
	}
	return parseStored(c.key, l, data)
}

// setCorrections replaces a language's corrections, whole.
func (c *Change) setCorrections(file *translation.File) error {
	held, err := c.store.CorrectedLanguages(c.key)
	if err != nil {
		return err
	}
	t := encode(file)
	isNew := !slices.Contains(model.LocalesOf(held), file.Locale)
	switch {
	case file.Empty() && isNew, slices.Contains(held, t.StoredTranslation):
		return nil
	case file.Empty():
		c.note("removed the corrections of %s", file.Locale)
		return c.store.RemoveCorrections(c.key, file.Locale)
	case isNew && len(held) >= translation.MaxLanguages:
		return model.Refusef(CodeTooManyLanguages, "%s has corrections in %d languages, which is the most allowed", c.key, len(held))
	}
	if err := t.checkSize(); err != nil {
		return err
	}
	c.note("corrected %s", file.Locale)
	return c.store.SetCorrections(c.key, t.StoredTranslation, t.data)
}

// SeparateCorrections moves among the corrections each translation of a registry's ruleset that did not come from a pack.
// Servers before the table of corrections stored those with the version. Call it before any pack is changed.
func (c *Change) SeparateCorrections() error {
	states, err := c.tx.Packs().List(c.key)
	if err != nil {
		return err
	}
	for _, version := range c.Versions() {
		for _, l := range c.held(version) {
			if version.Origin != model.OriginCatalog || holdsPack(states, version, l) {
				continue
			}
			if err := c.moveToCorrections(version, l); err != nil {
				return err
			}
		}
	}
	return nil
}

func holdsPack(states []model.PackState, version *model.RulesetVersion, l model.Locale) bool {
	return slices.ContainsFunc(states, func(state model.PackState) bool {
		return state.Version == version.Version &&
			slices.ContainsFunc(state.Packs, func(pack model.LanguagePack) bool { return pack.Locale == l && pack.Hash != "" })
	})
}

func (c *Change) moveToCorrections(version *model.RulesetVersion, l model.Locale) error {
	own, corrections, err := c.language(version, l)
	if err != nil {
		return err
	}
	own.Direction = cmp.Or(corrections.Direction, own.Direction)
	maps.Copy(own.Ruleset, corrections.Ruleset)
	return c.setLanguage(version, translation.NewFile(l), own)
}

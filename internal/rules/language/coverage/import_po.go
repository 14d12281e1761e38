package coverage

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"github.com/lorekeep/lorekeep/internal/rules/json/jsondoc"
	"github.com/lorekeep/lorekeep/internal/rules/language/locale"
	"github.com/lorekeep/lorekeep/internal/rules/language/po"
	"github.com/lorekeep/lorekeep/internal/rules/language/translation"
	"github.com/lorekeep/lorekeep/model"
)

// gettextScripts are the modifiers by which gettext names a script, as in "sr@latin".
var gettextScripts = map[string]string{"latin": "Latn", "cyrillic": "Cyrl"}

// LocaleFor returns the language to import a PO file into: the one named, or
// for "" the one in its header. A file in an unrelated language is a mistake that
// would overwrite a whole translation, so it is an error.
func LocaleFor(file *po.File, named, source model.Locale) (model.Locale, error) {
	written, err := localeInHeader(file)
	switch {
	case named == "" && err != nil:
		return "", fmt.Errorf("%w; name the locale yourself", err)
	case named != "" && err == nil && !locale.SameLanguage(named, written):
		return "", fmt.Errorf("the PO file's header says that it is in %s, not %s; if it is wrong, correct its Language", written, named)
	}
	l := cmp.Or(named, written)
	return l, CheckTarget(l, source)
}

// CheckTarget says why nothing can be translated into a language, if that is so.
func CheckTarget(l, source model.Locale) error {
	if l == cmp.Or(source, model.DefaultLocale) {
		return fmt.Errorf("%s is the language that the content is written in; name the one to translate into", l)
	}
	if !translation.IsCode(string(l)) {
		return fmt.Errorf("%s cannot name a translation; use a code such as ru, pt-BR or zh-Hans", l)
	}
	return nil
}

func localeInHeader(file *po.File) (model.Locale, error) {
	written := file.Get("Language")
	if written == "" {
		return "", errors.New("the PO file's header names no Language")
	}
	code, modifier, _ := strings.Cut(written, "@")
	code, _, _ = strings.Cut(code, ".")
	if script, ok := gettextScripts[modifier]; ok {
		language, region, _ := strings.Cut(code, "_")
		code = strings.TrimSuffix(language+"-"+script+"-"+region, "-")
	} else if modifier != "" {
		code += "-" + modifier
	}
	l, err := locale.Parse(code)
	if err != nil {
		return "", fmt.Errorf("the PO file's Language, %.40q, is not a language tag", written)
	}
	return l, nil
}

// ImportPO works out what a PO file changes. Entries that are empty or
// fuzzy change nothing.
func (r *Report) ImportPO(path string, file *po.File) *Changes {
	changes := r.newChanges()
	inEffect := map[translation.Address]override{}
	for _, o := range r.overrides {
		inEffect[o.target.Address] = o
	}
	for _, entry := range file.Entries {
		at := model.Diagnostic{File: path, Line: entry.TextLine, Column: 1}
		switch {
		case isBlank(entry.Text):
		case entry.Fuzzy():
			changes.Unconfirmed++
		case entry.Context != "":
			changes.importOverride(at, entry, inEffect)
		case !isBlank(entry.ID):
			changes.importText(at, entry)
		}
	}
	return changes
}

func (c *Changes) importText(at model.Diagnostic, entry po.Entry) {
	if c.report.bySource[entry.ID] == nil {
		c.warnf(at, CodeUnmatched, "no text reads %.60q any more; its translation is kept, as stale", entry.ID)
	}
	c.checkTokens(at, entry.ID, entry.Text)
	c.setText(entry.ID, entry.Text)
}

func (c *Changes) importOverride(at model.Diagnostic, entry po.Entry, inEffect map[translation.Address]override) {
	address, _ := translation.ParseAddress(entry.Context)
	target, found := c.report.inventory.target(address)
	if !found {
		c.warnf(at, CodeUnmatched, "left out: the context %.80q is not the place of a displayed text, such as /items/rope/name", entry.Context)
		return
	}
	current := override{target, inEffect[address].texts}
	separator := current.separator()
	if strings.Contains(entry.ID+entry.Text, paragraphSeparator) {
		separator = paragraphSeparator
	}
	if entry.ID != strings.Join(target.Texts(), separator) {
		c.warnf(at, CodeUnmatched, "left out: the text at %.80q has changed since this file was exported", entry.Context)
		return
	}
	c.checkTokens(at, entry.ID, entry.Text)
	switch {
	case entry.Text == strings.Join(current.texts, separator):
		c.Unchanged++
	case target.Value.Is(jsondoc.Array):
		c.File.Overrides[address] = translation.Override{Texts: strings.Split(entry.Text, separator), IsArray: true}
	default:
		c.File.Overrides[address] = translation.Override{Texts: []string{entry.Text}}
	}
}

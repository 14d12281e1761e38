package coverage

import (
	"cmp"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/lorekeep/lorekeep/internal/rules/language/locale"
	"github.com/lorekeep/lorekeep/internal/rules/language/po"
	"github.com/lorekeep/lorekeep/internal/rules/language/translation"
	"github.com/lorekeep/lorekeep/model"
)

// gettextScripts are the modifiers by which gettext names a script, as in "sr@latin".
var gettextScripts = map[string]string{"latin": "Latn", "cyrillic": "Cyrl"}

// LocaleFor returns the language to import the PO file at filePath into: the one named, or for "" the one
// that the file gives. Held lists the languages that there are translations into. A file in an unrelated
// language is a mistake that would overwrite a whole translation, so it is an error.
func LocaleFor(filePath string, file *po.File, named, source model.Locale, held []model.Locale) (model.Locale, error) {
	written, err := localeInHeader(file)
	switch {
	case named == "" && err != nil:
		return "", fmt.Errorf("%w; name the locale yourself", err)
	case named != "" && err == nil && !locale.SameLanguage(named, written):
		return "", fmt.Errorf("the PO file's header says that it is in %s, not %s; if it is wrong, correct its Language", written, named)
	case named == "":
		named = intendedLocale(filePath, file, written, held)
	}
	return named, CheckTarget(named, source)
}

// intendedLocale looks past the header's Language, to which tools add a region of their own: Crowdin writes de_DE for de.
func intendedLocale(filePath string, file *po.File, written model.Locale, held []model.Locale) model.Locale {
	crowdin, err := locale.Parse(file.Get("X-Crowdin-Language"))
	if err == nil && locale.IsLikelyForm(written, crowdin) && (slices.Contains(held, crowdin) || !slices.Contains(held, written)) {
		written = crowdin
	}
	if slices.Contains(held, written) {
		return written
	}
	// A file that we exported for this very language is meant for it, whatever it is called.
	if readExportRecord(file, written) == nil {
		for _, l := range localesInPath(filePath) {
			if slices.Contains(held, l) && locale.IsLikelyForm(written, l) {
				return l
			}
		}
	}
	if i := slices.IndexFunc(held, func(l model.Locale) bool { return locale.IsOtherCode(l, written) }); i >= 0 {
		return held[i]
	}
	return written
}

// localesInPath returns the language that a path such as de.po, game.de.po, game_de.po or de/game.po may give.
func localesInPath(filePath string) (found []model.Locale) {
	folder, name := path.Split(strings.ReplaceAll(filePath, `\`, "/"))
	name, _, _ = strings.Cut(strings.TrimSuffix(name, path.Ext(name)), " (") // A browser saves a second download as "de (1).po".
	folder = strings.TrimSuffix(path.Clean(folder), "/LC_MESSAGES")
	candidates := []string{name, path.Base(folder)}
	if _, err := locale.Parse(name); err != nil {
		candidates[0] = name[strings.IndexAny(name, "._-")+1:]
	}
	for _, candidate := range candidates {
		if l, err := locale.Parse(candidate); err == nil {
			found = append(found, l)
		}
	}
	return found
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
	written := cmp.Or(file.Get("Language"), file.Get("X-Crowdin-Language"))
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

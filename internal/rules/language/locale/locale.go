// Package locale reads language tags and decides which languages answer a
// reader. Everything in it is safe for concurrent use.
package locale

import (
	"regexp"
	"strings"

	"golang.org/x/text/language"

	"github.com/lorekeep/lorekeep/internal/lib/cache"
	"github.com/lorekeep/lorekeep/model"
)

const maxTagLength = 64

// wellFormed is the syntax of a tag. Whether the language exists is no part of
// it: a game may be translated into one that it invented.
var wellFormed = regexp.MustCompile(`^[A-Za-z]{2,3}([-_][A-Za-z0-9]{1,8})*$`)

// Parse returns a tag in its canonical spelling: "PT_br" is "pt-BR".
func Parse(text string) (model.Locale, error) {
	if len(text) > maxTagLength || !wellFormed.MatchString(text) {
		return "", malformed(text)
	}
	subtags := strings.Split(strings.ToLower(strings.ReplaceAll(text, "_", "-")), "-")
	if len(subtags[len(subtags)-1]) == 1 && !strings.Contains(strings.Join(subtags, "-"), "-x-") {
		return "", malformed(text)
	}
	for i := 1; i < len(subtags) && !startsExtension(subtags[i]); i++ {
		switch subtag := subtags[i]; {
		case isScript(subtag):
			subtags[i] = strings.ToUpper(subtag[:1]) + subtag[1:]
		case isRegion(subtag):
			subtags[i] = strings.ToUpper(subtag)
		}
	}
	return model.Locale(strings.Join(subtags, "-")), nil
}

func malformed(text string) error {
	return model.Errorf(model.BadUserInput, "%.64q is not a language tag; write one such as en, pt-BR or zh-Hant", text)
}

func startsExtension(subtag string) bool { return len(subtag) == 1 }
func isScript(subtag string) bool        { return len(subtag) == 4 && subtag[0] > '9' }
func isRegion(subtag string) bool        { return len(subtag) == 2 || len(subtag) == 3 && subtag[0] <= '9' }

// Direction is the way in which a language's lines run.
type Direction string

// The directions, spelled as in HTML's dir attribute.
const (
	LTR Direction = "ltr"
	RTL Direction = "rtl"
)

// DirectionOf returns the direction of the script that a language is written in.
func DirectionOf(l model.Locale) Direction {
	switch analyze(l).script {
	case "Adlm", "Arab", "Aran", "Hebr", "Mand", "Mend", "Nkoo", "Rohg", "Samr", "Syrc", "Thaa", "Yezi":
		return RTL
	}
	return LTR
}

// parts is a tag taken apart, with its script filled in where it is implied.
type parts struct {
	language, script, region, variants string
	writesScript                       bool
}

// analyzed saves each request the look-ups in the language registry.
var analyzed = cache.Counted[model.Locale, parts](512)

func analyze(l model.Locale) parts {
	p, known := analyzed.Get(l)
	if !known {
		// The copy keeps the cache from holding on to the request that the tag is a part of.
		l = model.Locale(strings.Clone(string(l)))
		p = takeApart(l)
		analyzed.Set(l, p)
	}
	return p
}

func takeApart(l model.Locale) parts {
	subtags := strings.Split(string(l), "-")
	p := parts{language: subtags[0]}
	for _, subtag := range subtags[1:] {
		if startsExtension(subtag) {
			break
		}
		switch {
		case isScript(subtag) && p.script == "":
			p.script, p.writesScript = subtag, true
		case isRegion(subtag) && p.region == "":
			p.region = subtag
		default:
			p.variants += subtag + "-"
		}
	}
	if known, ok := p.known(); ok {
		// Raw gives the current code for a retired one: "he" for "iw", and "zh" for "cmn".
		base, _, _ := known.Raw()
		p.language = base.String()
		if p.language == "no" {
			p.language = "nb" // What is written as "Norwegian" is Bokmål.
		}
		if script, confidence := known.Script(); p.script == "" && confidence != language.No {
			p.script = script.String()
		}
	}
	return p
}

// known returns as much of the tag as the language registry lists.
func (p parts) known() (language.Tag, bool) {
	if p.language == "und" {
		return language.Und, false
	}
	if p.region != "" {
		if tag, err := language.All.Parse(p.language + "-" + p.region); err == nil {
			return tag, true
		}
	}
	tag, err := language.All.Parse(p.language)
	return tag, err == nil
}

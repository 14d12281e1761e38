package naming

import (
	"regexp"
	"slices"
	"strings"
)

// These rules are written out, not taken from a library, because an upgrade
// that improved one would rename types under shipped games.

// irregular pairs a singular with a plural that the endings below would miss.
var irregular = [][2]string{
	{"alias", "aliases"}, {"atlas", "atlases"}, {"axe", "axes"}, {"bonus", "bonuses"}, {"cache", "caches"},
	{"child", "children"}, {"cookie", "cookies"}, {"die", "dice"}, {"dwarf", "dwarves"}, {"echo", "echoes"},
	{"elf", "elves"}, {"emoji", "emojis"}, {"focus", "focuses"}, {"hero", "heroes"}, {"index", "indices"},
	{"knife", "knives"}, {"life", "lives"}, {"menu", "menus"}, {"movie", "movies"}, {"person", "people"},
	{"quiz", "quizzes"}, {"staff", "staves"}, {"status", "statuses"}, {"thief", "thieves"}, {"virus", "viruses"},
	{"wolf", "wolves"}, {"zombie", "zombies"},
}

var (
	uncountable = []string{"data", "equipment", "gear", "info", "loot", "lore", "news", "series", "species"}

	lastWord     = regexp.MustCompile(`[A-Z]?[a-z]*$`)
	pluralInIes  = regexp.MustCompile(`.[^aeiou]ies$`)
	pluralInEs   = regexp.MustCompile(`(ss|x|ch|sh)es$`)
	pluralInS    = regexp.MustCompile(`.[^siu]s$`)
	singularInY  = regexp.MustCompile(`[^aeiou]y$`)
	singularHiss = regexp.MustCompile(`(s|x|z|ch|sh)$`)
)

// singular returns a camel-case name with its last word in the singular.
func singular(name string) string { return replaceLastWord(name, SingularWord) }

// plural returns a camel-case name with its last word in the plural. Where that
// would change nothing, it adds "List".
func plural(name string) string {
	last := strings.ToLower(lastWord.FindString(name))
	if slices.Contains(uncountable, last) || SingularWord(last) != last {
		return name + "List"
	}
	return replaceLastWord(name, pluralWord)
}

func replaceLastWord(name string, replace func(string) string) string {
	last := lastWord.FindString(name)
	replaced := replace(strings.ToLower(last))
	if last != strings.ToLower(last) {
		replaced = upperFirst(replaced)
	}
	return strings.TrimSuffix(name, last) + replaced
}

// SingularWord returns an English word, which is in lower case, in the singular.
func SingularWord(word string) string {
	for _, pair := range irregular {
		if word == pair[0] || word == pair[1] {
			return pair[0]
		}
	}
	switch {
	case slices.Contains(uncountable, word):
		return word
	case pluralInIes.MatchString(word):
		return strings.TrimSuffix(word, "ies") + "y"
	case pluralInEs.MatchString(word):
		return strings.TrimSuffix(word, "es")
	case pluralInS.MatchString(word):
		return strings.TrimSuffix(word, "s")
	}
	return word
}

func pluralWord(word string) string {
	for _, pair := range irregular {
		if word == pair[0] {
			return pair[1]
		}
	}
	switch {
	case singularInY.MatchString(word):
		return strings.TrimSuffix(word, "y") + "ies"
	case singularHiss.MatchString(word):
		return word + "es"
	}
	return word + "s"
}

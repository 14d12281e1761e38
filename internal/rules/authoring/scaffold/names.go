package scaffold

import (
	"cmp"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/lorekeep/lorekeep/internal/rules/authoring/compiler"
	"github.com/lorekeep/lorekeep/internal/rules/authoring/formats"
	"github.com/lorekeep/lorekeep/internal/rules/typedschema/naming"
)

var (
	notIdentifier = regexp.MustCompile(`[^A-Za-z0-9._-]+`)
	wordPattern   = regexp.MustCompile(`\p{Lu}+s\b|\p{Lu}?[\p{Ll}\p{Lo}\p{M}]+|\p{Lu}+|\p{N}+`)
)

func identifier(name, fallback string) string {
	const most = 128
	key := strings.Trim(notIdentifier.ReplaceAllString(name, "-"), "-.")
	return cmp.Or(key[:min(len(key), most)], fallback)
}

// stemOf returns a file's name without its folder and extension.
func stemOf(name string) string {
	return strings.TrimSpace(strings.TrimSuffix(path.Base(name), path.Ext(name)))
}

// wordsOf splits a name into words, in lower case and in the singular: "damageTypeIDs" is damage, type, id.
func wordsOf(name string) []string {
	words := wordPattern.FindAllString(name, -1)
	for i, word := range words {
		words[i] = naming.SingularWord(strings.ToLower(word))
	}
	return words
}

// keyWords are the words by which the name of a field says that it holds a key.
var keyWords = []string{"id", "index", "key", "slug", "ref", "code", "identifier"}

// subjectOf returns the words of a field's name without a last word such as "id", and whether it had one.
func subjectOf(field string) (words []string, holdsKey bool) {
	words = wordsOf(field)
	if len(words) > 0 && slices.Contains(keyWords, words[len(words)-1]) {
		return words[:len(words)-1], true
	}
	return words, false
}

func endsWith(words, end []string) bool {
	return 0 < len(end) && len(end) <= len(words) && slices.Equal(words[len(words)-len(end):], end)
}

// sharedPrefixes returns, by folder, how the names of all its data files start, up to a separator.
func sharedPrefixes(files []compiler.File) map[string]string {
	stems := map[string][]string{}
	for _, file := range files {
		isOwn := file.Path == compiler.ManifestName || file.Path == kindsPath
		if formats.Of(file.Path) != "" && !compiler.IsIgnoredFile(path.Base(file.Path)) && !isOwn {
			stems[path.Dir(file.Path)] = append(stems[path.Dir(file.Path)], strings.ToLower(stemOf(file.Path)))
		}
	}
	prefixes := map[string]string{}
	for dir, names := range stems {
		first, last := slices.Min(names), slices.Max(names)
		same := 0
		for same < min(len(first), len(last)) && first[same] == last[same] {
			same++
		}
		prefix := first[:strings.LastIndexAny(first[:same], "-_. ")+1]
		// What remains of "level_1" is no name.
		lacksName := func(name string) bool { return len(name) == len(prefix) || name[len(prefix)] <= '9' }
		if first != last && !slices.ContainsFunc(names, lacksName) {
			prefixes[dir] = prefix
		}
	}
	return prefixes
}

// shortenKinds takes from each kind the prefix that all the files of its folder share.
func (p *planner) shortenKinds() {
	prefixes := sharedPrefixes(p.files)
	for _, s := range p.sources {
		prefix := prefixes[path.Dir(s.path)]
		if short, ok := strings.CutPrefix(s.kind, prefix); ok && prefix != "" && s.files == nil {
			s.kind = short
			s.guess(fmt.Sprintf("has the kind %q", short), fmt.Sprintf("the names of all the data files in its folder start with %q", prefix))
		}
	}
}

// separateKinds gives a longer name to a source that has the kind of an earlier one, and also one of its keys.
func (p *planner) separateKinds() {
	taken := map[[2]string]bool{}
	for _, s := range p.sources {
		clashes := func() bool {
			return slices.ContainsFunc(s.keys, func(key string) bool { return taken[[2]string{s.kind, key}] })
		}
		for dir := path.Dir(cmp.Or(s.folder, s.path)); dir != "." && clashes(); dir = path.Dir(dir) {
			s.kind = strings.ToLower(path.Base(dir)) + "-" + s.kind
		}
		for _, key := range s.keys {
			taken[[2]string{s.kind, key}] = true
		}
	}
}

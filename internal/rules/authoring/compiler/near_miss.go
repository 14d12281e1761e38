package compiler

import (
	"slices"
	"strings"
	"unicode"

	"github.com/lorekeep/lorekeep/internal/rules/json/jsondoc"
)

// maxNamesRead bounds the work of all searches for near misses, which would otherwise be quadratic.
const maxNamesRead = 5_000_000

// nameSet holds the keys or the field names that a patch may have meant.
type nameSet struct {
	has      map[string]bool
	byFolded map[string]string
	// folded is in the order in which the names were added.
	folded [][]rune
}

func newNameSet() *nameSet { return &nameSet{has: map[string]bool{}, byFolded: map[string]string{}} }

func (n *nameSet) add(name string) {
	if n.has[name] {
		return
	}
	n.has[name] = true
	if folded := foldWords(name); folded != "" && n.byFolded[folded] == "" {
		n.byFolded[folded], n.folded = name, append(n.folded, []rune(folded))
	}
}

// foldWords drops letter case and the separators of words: "Dire_Wolf" is "direwolf".
// A separator before a digit stays, since "1.10" is not "11.0".
func foldWords(name string) string {
	var folded []rune
	runes := []rune(strings.ToLower(name))
	for i, r := range runes {
		isSeparator := unicode.IsSpace(r) || strings.ContainsRune("_-.", r)
		isInNumber := i+1 < len(runes) && unicode.IsDigit(runes[i+1]) && (i == 0 || unicode.IsDigit(runes[i-1]))
		if !isSeparator || isInNumber {
			folded = append(folded, r)
		}
	}
	return string(folded)
}

// namesOf returns the keys of members. It leaves out those that the patch also names, since its author knows of them.
func (h *patchHistory) namesOf(members, patch []jsondoc.Member) *nameSet {
	const costPerName = 10
	names := newNameSet()
	if h.namesRead > maxNamesRead {
		return names
	}
	h.namesRead += costPerName * len(members)
	named := membersByKey(jsondoc.NewObject(patch...))
	for _, member := range members {
		if member.Value != nil && named[member.Key] == nil {
			names.add(member.Key)
		}
	}
	return names
}

// keysOf returns the keys of an array's objects.
func (h *patchHistory) keysOf(index *jsondoc.ItemIndex) *nameSet {
	if h.itemKeys[index] == nil {
		h.itemKeys[index] = newNameSet()
		for _, key := range index.Keys {
			h.itemKeys[index].add(key.Text)
		}
	}
	return h.itemKeys[index]
}

// fieldsOf returns the field names in an artifact's definitions, at any depth.
func (h *patchHistory) fieldsOf(a *artifact) *nameSet {
	if h.fieldNames[a] == nil {
		names := newNameSet()
		for _, definition := range a.root.Members {
			visitFieldNames(definition.Value, names.add)
		}
		h.fieldNames[a] = names
	}
	return h.fieldNames[a]
}

func visitFieldNames(v *jsondoc.Value, visit func(string)) {
	for _, item := range v.Elements() {
		visitFieldNames(item, visit)
	}
	for _, member := range v.Fields() {
		visit(member.Key)
		visitFieldNames(member.Value, visit)
	}
}

// nearest returns the name that differs from word only in letter case and separators. Failing
// that, it returns one that is a single typo away, with isTypo set. Failing both, it returns "".
func (h *patchHistory) nearest(names *nameSet, word string) (meant string, isTypo bool) {
	const shortestWithTypo = 4
	folded := foldWords(word)
	if same := names.byFolded[folded]; same != "" {
		return same, false
	}
	runes := []rune(folded)
	if len(runes) < shortestWithTypo || h.namesRead > maxNamesRead {
		return "", false
	}
	h.namesRead += len(names.folded)
	for _, name := range names.folded {
		if isOneTypoApart(runes, name) {
			return names.byFolded[string(name)], true
		}
	}
	return "", false
}

// isOneTypoApart reports whether one letter is added, left out, replaced, or swapped with the next.
// A digit is no typo: "wolf2" is another thing than "wolf1".
func isOneTypoApart(a, b []rune) bool {
	for len(a) > 0 && len(b) > 0 && a[0] == b[0] {
		a, b = a[1:], b[1:]
	}
	for len(a) > 0 && len(b) > 0 && a[len(a)-1] == b[len(b)-1] {
		a, b = a[:len(a)-1], b[:len(b)-1]
	}
	isSwap := len(a) == 2 && len(b) == 2 && a[0] == b[1] && a[1] == b[0]
	return (isSwap || len(a) <= 1 && len(b) <= 1) && !slices.ContainsFunc(a, unicode.IsDigit) && !slices.ContainsFunc(b, unicode.IsDigit)
}

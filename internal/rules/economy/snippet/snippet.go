// Package snippet holds the texts that belong to no one shop: the replies of
// the shop commands, the buttons of the default menu, and the refusals of a ruleset's
// market. Each has a default, which a definition of kind "snippets" can replace.
package snippet

import (
	"slices"
	"strings"

	"github.com/lorekeep/lorekeep/internal/rules/content/content"
	"github.com/lorekeep/lorekeep/internal/rules/economy/richtext"
	"github.com/lorekeep/lorekeep/internal/rules/json/jsondoc"
	"github.com/lorekeep/lorekeep/internal/rules/json/shape"
	"github.com/lorekeep/lorekeep/internal/rules/language/token"
	"github.com/lorekeep/lorekeep/internal/rules/language/translation"
)

// Kind is the kind of the definitions that replace snippets.
const Kind = "snippets"

// typewriterPrefix is where TypeWriter's snippets.yml keeps the same keys.
const typewriterPrefix = "content.shop."

// Snippet is one editable text.
type Snippet struct {
	Key     string
	Default string
	// Tokens are the names that are filled in.
	Tokens []string
	// Plain is set for a text whose tags are not read.
	Plain bool
	// Template is the text in use: replaced, then translated.
	Template string
}

// Fill substitutes the snippet's tokens.
func (s Snippet) Fill(values richtext.Values) richtext.Text { return richtext.Fill(s.Source(), values) }

// Source returns the template as MiniMessage.
func (s Snippet) Source() string {
	if s.Plain {
		return richtext.Literal(s.Template).Source()
	}
	return s.Template
}

// Set is the snippets of one revision, as one reader sees them. The zero value has the defaults.
type Set struct {
	replaced   map[string]address
	translator translation.Translator
}

type address struct {
	definition *content.Definition
	pointer    string
}

// Of returns a revision's snippets in the translator's language.
func Of(snapshot *content.Snapshot, translator translation.Translator) Set {
	return Set{replacements.Of(snapshot).byKey, translator}
}

// Get returns one snippet, and false for an unknown key.
func (s Set) Get(key string) (Snippet, bool) {
	i := slices.IndexFunc(builtIn, func(s Snippet) bool { return s.Key == key })
	if i < 0 {
		return Snippet{}, false
	}
	snippet := builtIn[i]
	if at, ok := s.replaced[key]; ok {
		snippet.Template = s.translator.TextAt(at.definition, at.pointer)
	} else {
		snippet.Template = s.translator.Text(snippet.Default)
	}
	return snippet, true
}

// All returns every snippet.
func (s Set) All() []Snippet {
	all := make([]Snippet, len(builtIn))
	for i, snippet := range builtIn {
		all[i], _ = s.Get(snippet.Key)
	}
	return all
}

// Defaults returns the snippets that a revision leaves as they are.
func Defaults(snapshot *content.Snapshot) []Snippet {
	replaced := replacements.Of(snapshot).byKey
	return slices.DeleteFunc(slices.Clone(builtIn), func(s Snippet) bool {
		_, ok := replaced[s.Key]
		return ok
	})
}

// Check is the content.Check of the kind.
func Check(snapshot *content.Snapshot) []content.Finding { return replacements.Of(snapshot).findings }

type replaced struct {
	byKey    map[string]address
	findings []content.Finding
}

var replacements = content.Derive(func(snapshot *content.Snapshot) replaced {
	all := replaced{byKey: map[string]address{}}
	for _, definition := range snapshot.InPackageOrder(Kind) {
		root, report := shape.Read(definition.Body, "SNIPPET_INVALID")
		readGroup(root, "", func(key string, node shape.Node) {
			all.byKey[key] = address{definition, node.Pointer()}
		})
		all.findings = append(all.findings, definition.Findings(report)...)
	}
	return all
})

// readGroup accepts "admin.opened" as one key or as nested objects.
func readGroup(group shape.Node, prefix string, replace func(key string, node shape.Node)) {
	for _, node := range group.Members() {
		switch key := prefix + node.Name(); {
		case strings.HasPrefix(node.Name(), "$"):
		case node.Value.Is(jsondoc.Object):
			readGroup(node, key+".", replace)
		case node.Expect(jsondoc.String):
			key = strings.TrimPrefix(key, typewriterPrefix)
			if checkText(key, node) {
				replace(key, node)
			}
		}
	}
}

func checkText(key string, node shape.Node) bool {
	snippet, known := Set{}.Get(key)
	if !known {
		var keys []string
		for _, s := range builtIn {
			keys = append(keys, s.Key)
		}
		node.Warnf("SNIPPET_UNKNOWN_KEY", "no snippet is named %.80q, so this text is never shown%s", key, shape.Suggest(key, keys))
		return false
	}
	for _, unknown := range token.Unknown(node.Value.Text, snippet.Tokens...) {
		hint := shape.Suggest(token.Name(unknown), snippet.Tokens)
		node.Warnf("SNIPPET_UNKNOWN_TOKEN", "has no token %.80s, which will be shown as written%s", unknown, hint)
	}
	return true
}

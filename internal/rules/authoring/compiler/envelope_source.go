package compiler

import (
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/lorekeep/lorekeep/internal/rules/authoring/formats"
	"github.com/lorekeep/lorekeep/internal/rules/json/jsondoc"
	"github.com/lorekeep/lorekeep/internal/rules/json/shape"
	"github.com/lorekeep/lorekeep/internal/rules/language/locale"
	"github.com/lorekeep/lorekeep/internal/rules/language/translation"
	"github.com/lorekeep/lorekeep/model"
)

const codeKeyIgnored = "KEY_IGNORED"

// newerField reads a key that the first release ignored. A value of another
// JSON type is still ignored, so that a package that has one keeps compiling.
func newerField(node shape.Node, key string, kind jsondoc.Kind) shape.Node {
	value := field(node, key)
	if value.Present() && !value.Value.Is(kind) {
		value.Warnf(codeKeyIgnored, "is ignored, since it must be %s, not %s", kind, value.Value.Kind)
		value.Value = nil
	}
	return value
}

// newerWord is newerField for one of some words, in any letter case. It gives "" for any other.
func newerWord[T ~string](node shape.Node, key string, words ...T) T {
	value := newerField(node, key, jsondoc.String)
	word := T(strings.ToLower(value.Value.Str()))
	if value.Present() && !slices.Contains(words, word) {
		value.Warnf(codeKeyIgnored, "is ignored, since %.80q is not one of %q", value.Value.Text, words)
		return ""
	}
	return word
}

// readSource reads the keys that say which files an envelope has, and how to read them.
func (e *envelope) readSource(node shape.Node) {
	e.sourcePath = readPath(field(node, "sourcePath"))
	for _, pattern := range newerField(node, "exclude", jsondoc.Array).Items(0, shape.Unbounded) {
		glob := strings.ReplaceAll(pattern.Value.Str(), `\`, "/")
		if glob != "" && isValidGlob(glob) {
			e.exclude = append(e.exclude, glob)
		} else {
			pattern.Warnf(codeKeyIgnored, `is ignored, since it is not a glob such as "drafts/**"`)
		}
	}
	e.eachFile = newerWord(node, "each", "file") != ""
	e.valueKey = newerField(node, "valueKey", jsondoc.String).TextOr("")
	e.options = formats.Options{
		Format:       newerWord(node, "format", formats.All...),
		Encoding:     newerField(node, "encoding", jsondoc.String).TextOr(""),
		Sheet:        newerField(node, "sheet", jsondoc.String).TextOr(""),
		SourceLocale: model.DefaultLocale,
	}
	columns := newerField(node, "columns", jsondoc.Object)
	if !e.options.Format.IsTable() && !formats.Of(e.sourcePath).IsTable() && !isGlob(e.sourcePath) && e.operation != operationTexts {
		if columns.Present() {
			columns.Warnf(codeKeyIgnored, "is ignored, since the file is not a table")
		}
		return
	}
	e.options.Columns = map[string]formats.Type{}
	for _, column := range columns.Members() {
		e.options.Columns[strings.TrimSpace(column.Name())] = shape.Word(column, formats.Text, formats.Types...)
	}
	e.options.SourceLocale = readSourceLocale(newerField(node, "sourceLocale", jsondoc.String))
}

// isValidGlob also bounds the parts of a glob that multiply the work of matching it.
func isValidGlob(glob string) bool {
	const most = 4
	return len(glob) <= maxPathBytes && strings.Count(glob, "{") <= most && strings.Count(glob, "**") <= most &&
		doublestar.ValidatePattern(glob)
}

// readKeyFields reads "idKey", which is one field or a list of them.
func readKeyFields(node shape.Node) []string {
	const most = 16
	name := func(node shape.Node) string { return node.Text(1, shape.Unbounded) }
	if node.Present() && !node.Value.Is(jsondoc.Array) {
		return []string{name(node)}
	}
	return shape.Each(node, 1, most, name)
}

func (e *envelope) readTexts(node shape.Node) {
	forbid(node, `is not for "texts", which finds each definition by its kind and key`,
		"target", "expectedHash", "artifactPath", "definitionId")
	e.readArtifact(node)
	e.localeKey = field(node, "localeKey").Required().Text(1, shape.Unbounded)
	e.options.DefaultType = formats.Text
	if locales := field(node, "locales"); locales.Expect(jsondoc.Object) {
		e.locales = map[string]model.Locale{}
		for _, entry := range locales.Members() {
			tag, ok := parseLanguage(entry.TextOr("en"))
			if !ok {
				entry.Failf(`is %.40s; it must be a language code such as "fr", "pt-BR" or "zh-Hans"`, entry.Value)
			}
			e.locales[entry.Name()] = tag
		}
	}
}

func parseLanguage(text string) (model.Locale, bool) {
	tag, err := locale.Parse(text)
	return tag, err == nil && translation.IsCode(string(tag))
}

// Package translation reads translation files and looks texts up in them.
// Translation is for display only: it never changes a key, a rule or a hash.
package translation

import (
	"fmt"
	"regexp"
	"strings"

	"github.com/lorekeep/lorekeep/internal/rules/json/jsondoc"
	"github.com/lorekeep/lorekeep/internal/rules/json/shape"
	"github.com/lorekeep/lorekeep/internal/rules/language/locale"
	"github.com/lorekeep/lorekeep/model"
)

// The limits of the format.
const (
	MaxFileBytes = 8 << 20
	MaxLanguages = 40

	maxSchemaLength      = 300
	maxPackageTextLength = 4000
	maxSourceLength      = 8000
	maxTextLength        = 16000
)

// The codes of this package's diagnostics.
const (
	CodeInvalid       = "TRANSLATION_INVALID"
	CodeTokenMismatch = "TRANSLATION_TOKEN_MISMATCH"
	CodeRegionOnly    = "TRANSLATION_REGION_ONLY"
	CodeOverrideStale = "TRANSLATION_OVERRIDE_STALE"
)

var codePattern = regexp.MustCompile(`^[a-z]{2,3}(-[A-Za-z0-9]{2,8}){0,2}$`)

// IsCode reports whether text may name a translation file, as in "locales/pt-BR.json".
func IsCode(text string) bool { return codePattern.MatchString(text) }

// File is the texts of one language. Pairs left blank are not in it.
type File struct {
	Locale model.Locale
	// Direction is empty unless the file states one.
	Direction locale.Direction
	// Package holds the name and description of the package's store card.
	Package map[string]string
	// Ruleset maps the source texts of rulesets to their translations.
	Ruleset map[string]string
	// Strings does the same for everything in a bundle.
	Strings   map[string]string
	Overrides map[Address]Override
}

// Override is the rendering of one address: a text, or a whole array of texts.
type Override struct {
	Texts   []string
	IsArray bool
}

// Empty reports whether the file translates nothing.
func (f *File) Empty() bool { return len(f.Ruleset)+len(f.Strings)+len(f.Overrides) == 0 }

// Expect is what a file must have, given where it was found.
type Expect struct {
	// Code is the language in the file's name, exactly as written there, if it has one.
	Code string
	// Pack marks a registry's language pack, which must have a ruleset section.
	Pack bool
}

// Parse reads a ruleset's translation file. The File is nil exactly when one of
// the diagnostics is an error.
func Parse(path string, data []byte, expect Expect) (*File, []model.Diagnostic) {
	if len(data) > MaxFileBytes {
		return nil, []model.Diagnostic{{
			Severity: model.SeverityError, Code: CodeInvalid, File: path,
			Message: fmt.Sprintf("the file has %d bytes; a translation may have %d", len(data), MaxFileBytes),
		}}
	}
	source, diagnostics := jsondoc.Read(path, data, jsondoc.Options{})
	if source.Root == nil {
		return nil, diagnostics
	}
	root, report := shape.Read(source.Root, CodeInvalid)
	root.Only("$schema", "_meta", "package", "ruleset")
	if expect.Pack {
		root.Key("ruleset").Required()
	}
	file := readCommon(root, expect.Code)
	for _, problem := range report.Problems {
		diagnostics = append(diagnostics, problem.In(source))
	}
	if report.Errors() > 0 {
		return nil, diagnostics
	}
	return file, diagnostics
}

// ReadDefinition reads a definition of the kind "translations", whose problems
// Check reports. The File holds whatever was valid, and has no Locale if that was not.
func ReadDefinition(body *jsondoc.Value) *File {
	root, _ := shape.Read(body, CodeInvalid)
	return readDefinition(root)
}

func readDefinition(root shape.Node) *File {
	root.Only("$schema", "_meta", "package", "ruleset", "strings", "overrides")
	file := readCommon(root, "")
	file.Strings = readPairs(root.Key("strings"), shape.Unbounded, shape.Unbounded)
	file.Overrides = readOverrides(root.Key("overrides"))
	return file
}

func readCommon(root shape.Node, code string) *File {
	root.Key("$schema").Text(0, maxSchemaLength)
	meta := root.Key("_meta").Required()
	for _, member := range meta.Members() {
		member.Expect(jsondoc.String)
	}
	file := &File{
		Locale:    readLocale(meta.Key("locale").Required(), code),
		Direction: shape.Word(meta.Key("direction"), "", locale.LTR, locale.RTL),
		Package:   map[string]string{},
	}
	for _, member := range root.Key("package").Members() {
		if text := member.Text(0, maxPackageTextLength); !isBlank(text) {
			file.Package[member.Name()] = text
		}
	}
	file.Ruleset = readPairs(root.Key("ruleset"), maxSourceLength, maxTextLength)
	return file
}

func readLocale(node shape.Node, code string) model.Locale {
	if !node.Expect(jsondoc.String) {
		return ""
	}
	written := node.Value.Text
	canonical, _ := locale.Parse(written) // Every code is a well-formed tag.
	switch {
	case !IsCode(written) && IsCode(string(canonical)):
		node.Failf("is %q; write it as %q", written, canonical)
	case !IsCode(written):
		node.Failf("is %.40q; it must be a language code such as ru, pt-BR or zh-Hans", written)
	case code != "" && written != code:
		node.Failf("is %q, but the file is named for %q; the two must be spelled alike", written, code)
	default:
		return canonical
	}
	return ""
}

func readPairs(section shape.Node, longestSource, longestText int) map[string]string {
	members := section.Members()
	pairs := make(map[string]string, len(members))
	for _, member := range members {
		source, text := member.Name(), member.Text(0, longestText)
		if length := jsondoc.UTF16Len(source); length > longestSource {
			section.Failf("the source text %.40q… has %d characters; the most allowed is %d", source, length, longestSource)
		}
		if !isBlank(source) && !isBlank(text) {
			pairs[source] = text
			warnOfTokens(member, source, text)
		}
	}
	return pairs
}

func readOverrides(section shape.Node) map[Address]Override {
	overrides := map[Address]Override{}
	eachOverride(section, func(address Address, node shape.Node) {
		if !strings.HasPrefix(address.Pointer, "/") {
			node.Failf("is not a JSON pointer; start it with a slash, as in \"/name\"")
			return
		}
		if override := readOverride(node); !isBlank(strings.Join(override.Texts, "")) {
			overrides[address] = override
		}
	})
	return overrides
}

func eachOverride(section shape.Node, visit func(Address, shape.Node)) {
	for _, kind := range section.Members() {
		for _, definition := range kind.Members() {
			for _, node := range definition.Members() {
				visit(Address{strings.ToLower(kind.Name()), definition.Name(), node.Name()}, node)
			}
		}
	}
}

func readOverride(node shape.Node) Override {
	switch node.Value.Kind {
	case jsondoc.String:
		return Override{Texts: []string{node.Value.Text}}
	case jsondoc.Array:
		texts := shape.Each(node, 0, shape.Unbounded, func(item shape.Node) string { return item.TextOr("") })
		return Override{Texts: texts, IsArray: true}
	}
	node.Failf("must be a string or an array of strings, not %s", node.Value.Kind)
	return Override{}
}

func isBlank(text string) bool { return strings.TrimSpace(text) == "" }

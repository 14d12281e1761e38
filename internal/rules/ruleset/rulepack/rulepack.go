// Package rulepack reads and writes the files that carry a ruleset: a bare
// ruleset.json, or a package file with a manifest, catalogs and translations.
// It checks the container; what the files say is for package ruleset.
package rulepack

import (
	"regexp"
	"strings"

	"github.com/lorekeep/lorekeep/internal/rules/json/jsondoc"
	"github.com/lorekeep/lorekeep/internal/rules/language/translation"
)

// The codes of this package's diagnostics.
const (
	CodeInvalid        = "RULESET_PACKAGE_INVALID"
	CodeChecksum       = "RULESET_CHECKSUM_MISMATCH"
	CodeTooLarge       = "RULESET_FILE_TOO_LARGE"
	CodeUnsupportedAPI = "RULESET_API_UNSUPPORTED"
	CodeAPITooLow      = "RULESET_API_TOO_LOW"
)

// RulesetPath is the path of the ruleset inside a package.
const RulesetPath = "ruleset.json"

// The limits of the format, in bytes.
const (
	MaxRulesetBytes   = 512 << 10
	MaxCatalogBytes   = 2 << 20
	MaxContainerBytes = 132 << 20

	maxManifestBytes = 64 << 10
	maxContentBytes  = 96 << 20
)

const (
	format   = "marinara-ruleset"
	maxFiles = 53
)

var catalogPathPattern = regexp.MustCompile(`^catalogs/[a-z][a-z0-9_]{0,39}\.json$`)

// File is one file of a package, decoded.
type File struct {
	Path string
	Data []byte
}

// Document is a file that has been parsed.
type Document struct {
	File
	// JSON is named for diagnostics; its Root is nil if the file is broken.
	JSON *jsondoc.File
}

// Package is a ruleset with all that came with it.
type Package struct {
	// Manifest is nil for a bare ruleset.
	Manifest *Manifest
	// Ruleset is nil if there is none that could be decoded.
	Ruleset  *Document
	Catalogs []*Document
	// Locales are not parsed here: they have rules of their own.
	Locales []File
	// Undecoded lists the paths whose fault has been reported already.
	Undecoded []string
}

// CatalogPath returns where a package keeps a catalog's entries.
func CatalogPath(catalog string) string { return "catalogs/" + catalog + ".json" }

// IsCatalogPath reports whether a package may keep a catalog at path.
func IsCatalogPath(path string) bool { return catalogPathPattern.MatchString(path) }

// LocalePath returns where a package keeps a language's translation.
func LocalePath(language string) string { return "locales/" + language + ".json" }

// Language returns the code that a translation's path names, or "" for any other path.
func Language(path string) string {
	code := strings.TrimSuffix(strings.TrimPrefix(path, "locales/"), ".json")
	if !translation.IsCode(code) || path != LocalePath(code) {
		return ""
	}
	return code
}

// sizeLimit returns the most bytes that a path may hold, or 0 if a package may not have it.
func sizeLimit(path string) int {
	switch {
	case path == RulesetPath:
		return MaxRulesetBytes
	case IsCatalogPath(path):
		return MaxCatalogBytes
	case Language(path) != "":
		return translation.MaxFileBytes
	}
	return 0
}

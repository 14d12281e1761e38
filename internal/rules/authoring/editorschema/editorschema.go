// Package editorschema holds the JSON Schemas with which editors complete and
// check an author's files. The compiler does not use them: it accepts more
// (keys in any letter case) and checks more.
package editorschema

import (
	"embed"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/lorekeep/lorekeep/internal/rules/authoring/interpreted"
)

// Route is the path below which a server offers the schemas.
const Route = "/schemas/"

const suffix = ".schema.json"

//go:embed *.schema.json
var written embed.FS

// byFile holds every schema under its file name.
var byFile = sync.OnceValue(func() map[string][]byte {
	schemas := map[string][]byte{}
	// Embedded files cannot fail to be read.
	entries, _ := written.ReadDir(".")
	for _, entry := range entries {
		schemas[entry.Name()], _ = written.ReadFile(entry.Name())
	}
	for _, kind := range interpreted.Kinds {
		if kind.EditorSchema != nil {
			schemas[kind.Name+suffix] = kind.EditorSchema(kind.Name)
		}
	}
	return schemas
})

// Files lists the schemas' file names, sorted.
func Files() []string { return slices.Sorted(maps.Keys(byFile())) }

// File returns a schema by its file name, or nil. The bytes are shared.
func File(name string) []byte { return byFile()[name] }

// URL returns where a server offers the schema of "package", "setting" or a kind.
func URL(server, subject string) string {
	return strings.TrimRight(server, "/") + Route + subject + suffix
}

// Package typedschema gives each revision a typed GraphQL schema, made from
// its own content, and answers queries against it.
//
// Content never changes, so nearly all work is done once: an operation becomes
// a plan, a definition becomes a row of encoded values in one language, and a
// request only copies those values in the order of the plan.
package typedschema

import (
	"fmt"
	"strings"
	"sync"

	"github.com/vektah/gqlparser/v2/ast"
	"github.com/vektah/gqlparser/v2/formatter"

	"github.com/lorekeep/lorekeep/internal/rules/content/content"
	"github.com/lorekeep/lorekeep/internal/rules/content/projection"
	"github.com/lorekeep/lorekeep/internal/rules/typedschema/schemadiff"
)

// What a schema keeps for later requests.
var (
	plans  = content.NewMemo(weighPlan)
	views  = content.NewMemo(weighView)
	orders = content.NewMemo(weighOrder)
)

// Schema is the typed schema of one revision. It is safe for concurrent use.
type Schema struct {
	snapshot *content.Snapshot
	tableSet *tableSet
	ast      *ast.Schema
	// bindings says how each field of each object type is answered.
	bindings      map[coordinate]binding
	introspection func() *introspection
	sdl           func() string
}

type built struct {
	schema *Schema
	err    error
}

var schemas = content.Derive(func(snapshot *content.Snapshot) built {
	schema, err := build(snapshot)
	return built{schema, err}
})

// Of returns a snapshot's schema. What cannot be named is left out of it, and
// reported by Check, so an error here is a fault of this package.
func Of(snapshot *content.Snapshot) (*Schema, error) {
	result := schemas.Of(snapshot)
	return result.schema, result.err
}

func build(snapshot *content.Snapshot) (*Schema, error) {
	s := &Schema{snapshot: snapshot, tableSet: newTableSet(snapshot)}
	var err error
	s.ast, s.bindings, err = describe(s.tableSet)
	if err != nil {
		return nil, fmt.Errorf("building the schema of revision %s: %w", snapshot.Manifest.Revision, err)
	}
	s.introspection = sync.OnceValue(func() *introspection { return introspect(s.ast) })
	s.sdl = sync.OnceValue(s.format)
	snapshot.CountMemory(s.weigh())
	return s, nil
}

// weigh estimates the memory of the schema with its introspection, and of its tables.
func (s *Schema) weigh() int {
	const bytesPerField, bytesPerEntry = 1024, 112
	bytes := 0
	for _, definition := range s.ast.Types {
		bytes += bytesPerField * (1 + len(definition.Fields))
	}
	for _, t := range s.tableSet.tables {
		bytes += bytesPerEntry * len(t.entries)
	}
	return bytes
}

// AST returns the schema for validating operations. It must not be changed.
func (s *Schema) AST() *ast.Schema { return s.ast }

// SDL returns the schema in the GraphQL schema language, with types in order of name.
func (s *Schema) SDL() string { return s.sdl() }

func (s *Schema) format() string {
	var sdl strings.Builder
	formatter.NewFormatter(&sdl, formatter.WithIndent("  ")).FormatSchema(s.ast)
	return sdl.String()
}

// BreakingChanges lists what would break a client of one revision that is given another, whether it has a key or not.
func BreakingChanges(before, after *content.Snapshot) ([]schemadiff.Change, error) {
	changes, err := compare(before, after)
	publicBefore, publicAfter := projection.Of(before), projection.Of(after)
	if err != nil || publicBefore == before && publicAfter == after {
		return changes, err
	}
	reported := map[string]bool{}
	for _, change := range changes {
		reported[change.Message] = true
	}
	public, err := compare(publicBefore, publicAfter)
	for _, change := range public {
		if !reported[change.Message] {
			change.Message = "For players and the public: " + change.Message
			changes = append(changes, change)
		}
	}
	return changes, err
}

func compare(before, after *content.Snapshot) ([]schemadiff.Change, error) {
	old, err := Of(before)
	if err != nil {
		return nil, err
	}
	now, err := Of(after)
	if err != nil {
		return nil, err
	}
	return withoutImplied(schemadiff.Compare(old.ast, now.ast), old.ast, now.ast), nil
}

// withoutImplied drops the changes that only repeat another: a removed field
// takes its filter, its order and its nested types with it.
func withoutImplied(changes []schemadiff.Change, old, now *ast.Schema) []schemadiff.Change {
	reported := map[string]bool{}
	for _, change := range changes {
		reported[change.Coordinate] = true
	}
	var kept []schemadiff.Change
	for _, change := range changes {
		typeName, field, _ := strings.Cut(change.Coordinate, ".")
		served, isHelper := servedType(typeName, old)
		isDerivedType := field == "" && (isHelper || strings.Contains(typeName, "__"))
		isMirror := isHelper && (now.Types[served] == nil || reported[served+"."+field] || strings.HasSuffix(typeName, roleReferencedBy))
		if !isDerivedType && !isMirror {
			kept = append(kept, change)
		}
	}
	if len(kept) == 0 {
		return changes
	}
	return kept
}

// servedType returns the type that a helper type, such as a filter, was made for.
func servedType(helper string, schema *ast.Schema) (string, bool) {
	for _, role := range roles {
		served, hasRole := strings.CutSuffix(helper, role)
		if served, marked := strings.CutPrefix(served, "_"); hasRole && marked && schema.Types[served] != nil {
			return served, true
		}
	}
	return "", false
}

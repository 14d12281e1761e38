package typedschema

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/lorekeep/lorekeep/internal/rules/content/content"
	"github.com/lorekeep/lorekeep/internal/rules/json/shape"
	"github.com/lorekeep/lorekeep/internal/rules/typedschema/naming"
	"github.com/lorekeep/lorekeep/model"
)

// The codes of Check.
const (
	codeNameTaken    = "TYPE_NAME_TAKEN"
	codeNameReserved = "TYPE_NAME_RESERVED"
	codeFieldOmitted = "FIELD_OMITTED"
)

// Check reports the kinds and keys that cannot have a name in the typed schema.
func Check(snapshot *content.Snapshot) []content.Finding { return newLayout(snapshot).findings }

// claim is a kind with the names that it would get if no other kind wanted them.
type claim struct {
	kind  *content.Kind
	names naming.Kind
	// first is the kind's definition in its earliest package, or nil.
	first *content.Definition
	// packageIndex is that package. A clash is shown at the later kind, which is likelier to be the new one.
	packageIndex int
}

// grantNames returns the kinds that get their names, in order of kind.
func (c *tableSet) grantNames(snapshot *content.Snapshot) []claim {
	var granted []claim
	holders := map[string]claim{}
	for _, bid := range claimsOf(snapshot) {
		wanted := []string{"type " + bid.names.Type, "field " + bid.names.One, "field " + bid.names.Many}
		taken := slices.IndexFunc(wanted, func(name string) bool { return holders[name].kind != nil })
		switch {
		case naming.IsReserved(bid.names.Type):
			c.report(bid, model.SeverityError, codeNameReserved, "the kind %q cannot have the type name %q, "+
				`which the schema itself uses or which has "__" in it; choose another "typeName"`, bid.kind.Name, bid.names.Type)
		case taken >= 0:
			// One revision cannot tell which kind its clients already know by that name, so neither may win.
			c.report(bid, model.SeverityError, codeNameTaken, `%s and %s both need the GraphQL %s; `+
				`give one its own "typeName" in a definition of kind "kinds"`, bid, holders[wanted[taken]], wanted[taken])
		default:
			for _, name := range wanted {
				holders[name] = bid
			}
			granted = append(granted, bid)
		}
	}
	slices.SortFunc(granted, func(a, b claim) int { return cmp.Compare(a.kind.Name, b.kind.Name) })
	return granted
}

// claimsOf lists the kinds that have definitions or are declared, earlier packages first.
func claimsOf(snapshot *content.Snapshot) []claim {
	kinds := snapshot.Kinds()
	for _, declaration := range snapshot.Definitions(content.KindOfKinds) {
		if kind := snapshot.Kind(declaration.Key); kind.Declaration != nil && kind.Name != "" {
			kinds = append(kinds, kind.Name)
		}
	}
	slices.Sort(kinds)
	var claims []claim
	for _, name := range slices.Compact(kinds) {
		kind := snapshot.Kind(name)
		bid := claim{kind: kind, names: naming.ForKind(name, kind.TypeName), packageIndex: math.MaxInt}
		for _, definition := range snapshot.Definitions(name) {
			if definition.PackageIndex < bid.packageIndex {
				bid.first, bid.packageIndex = definition, definition.PackageIndex
			}
		}
		claims = append(claims, bid)
	}
	slices.SortStableFunc(claims, func(a, b claim) int {
		return cmp.Or(cmp.Compare(a.packageIndex, b.packageIndex), cmp.Compare(a.kind.TypeName, b.kind.TypeName))
	})
	return claims
}

func (c claim) String() string {
	definition, _ := c.origin()
	return fmt.Sprintf("the kind %q (%s)", c.kind.Name, definition.Artifact)
}

// origin returns where an author would look for the origin of a kind's names.
func (c claim) origin() (definition *content.Definition, pointer string) {
	if c.kind.TypeName != "" {
		return c.kind.Declaration, "/typeName"
	}
	return cmp.Or(c.first, c.kind.Declaration), ""
}

func (c *tableSet) report(about claim, severity model.Severity, code, format string, args ...any) {
	definition, pointer := about.origin()
	problem := shape.Problem{Severity: severity, Code: code, Pointer: pointer, Message: fmt.Sprintf(format, args...)}
	c.findings = append(c.findings, content.Finding{Definition: definition, Problem: problem})
}

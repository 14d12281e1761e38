package querycheck

import "github.com/vektah/gqlparser/v2/ast"

// pinning records whether an operation selects only within revisions that it names.
type pinning struct{ named, readsOutside bool }

func (p *pinning) holds() bool { return p.named && !p.readsOutside }

// visit checks the fields on the path to a revision. No field inside a revision leads out of it, apart from the two below.
func (p *pinning) visit(field *ast.Field, variables map[string]any) {
	switch parent := field.ObjectDefinition.Name; {
	case field.Name == "__typename":
	case parent == "Query":
		p.readsOutside = p.readsOutside || field.Name != "setting"
	case parent == "Setting" && field.Name == "revision" && field.ArgumentMap(variables)["hash"] != nil:
		p.named = true
	case parent == "Setting":
		p.readsOutside = p.readsOutside || field.Name != "id" && field.Name != "key" && field.Name != "channel"
	case parent == "Revision" && (field.Name == "translationCoverage" || field.Name == "translationCoverages"):
		// They count the setting's display name and description, which a release sets outside the hash.
		p.readsOutside = true
	}
}

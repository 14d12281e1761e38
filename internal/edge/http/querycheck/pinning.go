package querycheck

import "github.com/vektah/gqlparser/v2/ast"

// pinning follows whether an operation selects only within revisions that it names.
type pinning struct{ named, strayed bool }

func (p *pinning) holds() bool { return p.named && !p.strayed }

// see needs to know only the way to a revision, because nothing within one leads back out.
func (p *pinning) see(field *ast.Field, variables map[string]any) {
	switch parent := field.ObjectDefinition.Name; {
	case field.Name == "__typename":
	case parent == "Query":
		p.strayed = p.strayed || field.Name != "setting"
	case parent == "Setting" && field.Name == "revision" && field.ArgumentMap(variables)["hash"] != nil:
		p.named = true
	case parent == "Setting":
		p.strayed = p.strayed || field.Name != "id" && field.Name != "key" && field.Name != "channel"
	case parent == "Revision" && (field.Name == "translationCoverage" || field.Name == "translationCoverages"):
		// They count the setting's display name and description, which a release sets outside the hash.
		p.strayed = true
	}
}

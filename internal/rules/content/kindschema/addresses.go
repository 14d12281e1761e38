package kindschema

import (
	"net/url"
	"strings"

	"github.com/lorekeep/lorekeep/internal/rules/content/content"
)

// base makes the schemas siblings, so {"$ref": "items"} names the schema of that kind.
const base = "lorekeep:///kinds/"

// Schemas finds the schemas of a bundle's kinds, by a kind's name or by a schema's "$id".
type Schemas struct {
	// Kinds lists the kinds that have a schema.
	Kinds []*content.Kind

	byAddress map[string]*content.Kind
	// folders holds the folder of each "$id". A relative $ref starts there, so each stands for base too.
	folders map[string]bool
}

// SchemasOf indexes the schemas that a bundle declares.
func SchemasOf(snapshot *content.Snapshot) *Schemas {
	s := &Schemas{byAddress: map[string]*content.Kind{}, folders: map[string]bool{}}
	for _, declaration := range snapshot.Definitions(content.KindOfKinds) {
		if k := snapshot.Kind(declaration.Key); k.Declaration == declaration && k.Schema != nil {
			id := idOf(k)
			s.Kinds, s.byAddress[id] = append(s.Kinds, k), k
			s.folders[id[:strings.LastIndexByte(id, '/')+1]] = true
		}
	}
	for _, k := range s.Kinds {
		s.byAddress[addressOf(k)] = k
	}
	return s
}

func addressOf(k *content.Kind) string { return base + url.PathEscape(k.Name) }

// idOf returns the address against which the $refs of a kind's schema are resolved.
func idOf(k *content.Kind) string { return resolve(addressOf(k), k.Schema.Get("$id").Str()) }

// resolve returns the address of the document that a reference names. A malformed one is left to the validator.
func resolve(from, reference string) string {
	reference, _, _ = strings.Cut(reference, "#")
	start, err := url.Parse(from)
	if err != nil || reference == "" {
		return from
	}
	resolved, err := start.Parse(reference)
	if err != nil {
		return reference
	}
	return resolved.String()
}

// Target returns the kind into whose schema a $ref in the schema of from leads, or nil.
func (s *Schemas) Target(from *content.Kind, ref string) *content.Kind {
	if address := resolve(idOf(from), ref); address != idOf(from) {
		return s.at(address)
	}
	return from
}

func (s *Schemas) at(address string) *content.Kind {
	if k := s.byAddress[address]; k != nil {
		return k
	}
	for i, r := range address {
		if r != '/' || !s.folders[address[:i+1]] {
			continue
		}
		if k := s.byAddress[base+address[i+1:]]; k != nil {
			return k
		}
	}
	return nil
}

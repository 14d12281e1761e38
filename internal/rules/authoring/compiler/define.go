package compiler

import (
	"slices"
	"strings"

	"github.com/lorekeep/lorekeep/internal/rules/authoring/interpreted"
	"github.com/lorekeep/lorekeep/internal/rules/json/jsondoc"
)

const (
	codeDefinitionInvalid = "DEFINITION_INVALID"
	codeKeyMismatch       = "DEFINITION_ID_MISMATCH"
)

func (b *assembly) define(s *source) bool {
	if earlier := b.byPath[strings.ToLower(s.artifactPath)]; earlier != nil {
		b.log.errorf(s.at("artifactPath"), "ARTIFACT_DUPLICATE",
			"%s already defines %q, and a later envelope never overrides; choose another path, or use a patch",
			b.packageOf(earlier.definer), earlier.path)
		return false
	}
	members, complete := b.definitionsIn(s)
	a := &artifact{
		kind: s.kind, path: s.artifactPath, definer: s.index, arrayKey: s.idKey, identityKey: interpreted.BuiltIn().Kind(s.kind).IDKey,
	}
	a.empty(len(members))
	a.root.Source = int32(s.index)
	b.artifacts, b.byPath[strings.ToLower(a.path)] = append(b.artifacts, a), a
	for _, member := range members {
		complete = b.putDefinition(a, member.Key, member.Value, s) && complete
	}
	return complete
}

// definitionsIn reads a file in the shape that its envelope states. The shape is never guessed.
func (b *assembly) definitionsIn(s *source) (members []jsondoc.Member, complete bool) {
	root := s.document.Root
	switch {
	case s.definitionID != "":
		return []jsondoc.Member{{Key: s.definitionID, Value: root}}, true
	case s.idKey != "":
		return b.definitionsInArray(s)
	case root.Is(jsondoc.Array):
		b.log.errorf(s.rootPosition(), codeDefinitionInvalid,
			`this file is an array; add "idKey" to its envelope in package.json, naming the field that holds each key`)
		return nil, false
	}
	return b.definitionsInMap(s)
}

func (s *source) rootPosition() position {
	return position{file: s.document, offset: s.document.Root.Offset}
}

func (b *assembly) definitionsInMap(s *source) (members []jsondoc.Member, complete bool) {
	root := s.document.Root
	if !root.Is(jsondoc.Object) {
		b.log.errorf(s.rootPosition(), codeDefinitionInvalid, `this file is %s; it must be an object of definitions, as in {"key": {…}}`,
			root.Kind)
		return nil, false
	}
	return slices.DeleteFunc(root.Members, IsAnnotation), true
}

// IsAnnotation reports whether a member of a map file is for editors and readers, and not a definition.
func IsAnnotation(member jsondoc.Member) bool {
	return (member.Key == "$schema" || member.Key == "$comment") && member.Value.Is(jsondoc.String)
}

func (b *assembly) definitionsInArray(s *source) (members []jsondoc.Member, complete bool) {
	root := s.document.Root
	if !root.Is(jsondoc.Array) {
		b.log.errorf(s.rootPosition(), codeDefinitionInvalid,
			`this file is %s, but "idKey" in its envelope asks for an array; remove "idKey"`, root.Kind)
		return nil, false
	}
	s.itemIndexes = make(map[string]int, len(root.Items))
	for i, item := range root.Items {
		key, ok := KeyText(item.GetFold(s.idKey))
		first, repeated := s.itemIndexes[key]
		switch at := (position{file: s.document, offset: item.Offset, pointer: jsondoc.Index("", i)}); {
		case !ok:
			b.log.errorf(at, codeDefinitionInvalid, "item %d has no key; it must be an object whose %q is a string or a number", i, s.idKey)
		case repeated:
			b.log.errorf(at, "DEFINITION_DUPLICATE", "items %d and %d both have the key %.140q; change one", first, i, key)
		default:
			s.itemIndexes[key], members = i, append(members, jsondoc.Member{Key: key, Value: item})
		}
	}
	return members, len(members) == len(root.Items)
}

// KeyText returns the key that a field's value stands for: a string that is
// not empty, or a number as it is written.
func KeyText(value *jsondoc.Value) (string, bool) {
	if value.Is(jsondoc.Number) {
		return value.Text, true
	}
	return value.Str(), value.Str() != ""
}

// putDefinition puts a new or changed definition into an artifact, with its identity key.
func (b *assembly) putDefinition(a *artifact, key string, body *jsondoc.Value, s *source) bool {
	if !body.Is(jsondoc.Object) {
		cure := ""
		if !s.isPatch && s.definitionID == "" {
			cure = `; if the file is a single definition, add "definitionId" to its envelope`
		}
		b.log.errorf(s.positionOf(body, key, ""), codeDefinitionInvalid, "the definition %.140q is %s, not an object%s", key, body.Kind, cure)
		return false
	}
	if a.arrayKey != "" {
		b.checkIdentity(body, key, a.arrayKey, true)
	} else if a.identityKey != "" && !b.checkIdentity(body, key, a.identityKey, false) {
		inserted := &jsondoc.Value{Kind: jsondoc.String, Text: key, Source: body.Source, Offset: body.Offset}
		body.Members = append(body.Members, jsondoc.Member{Key: a.identityKey, Value: inserted})
	}
	a.set(key, body, s.packageIndex)
	return true
}

// checkIdentity requires each spelling of a field to repeat the definition's
// key, and reports whether there is one.
func (b *assembly) checkIdentity(body *jsondoc.Value, key, field string, allowNumber bool) (present bool) {
	for _, member := range body.Members {
		if !strings.EqualFold(member.Key, field) {
			continue
		}
		present = true
		value := member.Value
		if isKey := value.Is(jsondoc.String) || allowNumber && value.Is(jsondoc.Number); !isKey || value.Text != key {
			b.log.errorf(b.positionOf(value, key, jsondoc.Child("", member.Key)), codeKeyMismatch,
				"%s is %.140s, but the definition's key is %.140q; make them the same", member.Key, value, key)
		}
	}
	return present
}

package compiler

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/lorekeep/lorekeep/internal/rules/authoring/formats"
	"github.com/lorekeep/lorekeep/internal/rules/json/jsondoc"
)

const (
	codeDefinitionInvalid = "DEFINITION_INVALID"
	codeKeyMismatch       = "DEFINITION_ID_MISMATCH"
)

func (b *assembly) define(s *source) bool {
	a := b.artifactAt(s.artifactPath)
	if a != nil && !s.sharesArtifactWith(b.sources[a.definer]) {
		b.log.errorf(s.at("artifactPath"), "ARTIFACT_DUPLICATE",
			"%s already defines %q, and a later envelope never overrides; choose another path, or use a patch",
			b.packageOf(a.definer), a.path)
		return false
	}
	members, complete := b.definitionsIn(s)
	if a == nil {
		a = b.addArtifact(s.kind, s.artifactPath, s, len(members))
		a.keyFields = s.keyFields
	} else if !slices.Equal(a.keyFields, s.keyFields) {
		a.keyFields = nil
	}
	for _, member := range members {
		if earlier := a.get(member.Key); earlier != nil {
			b.log.errorf(s.positionOf(member.Value, member.Key, ""), "DEFINITION_DUPLICATE",
				"the key %.140q is already in %q; change one of the two", member.Key, b.sources[earlier.Source].path)
			continue
		}
		complete = b.putDefinition(a, member.Key, member.Value, s) && complete
	}
	return complete
}

// sharesArtifactWith reports whether two files feed one artifact: those of a glob
// do, and so do a package's envelopes of one kind that name no artifactPath.
func (s *source) sharesArtifactWith(other *source) bool {
	return s.envelope == other.envelope || s.hasDefaultPath && other.hasDefaultPath && s.packageIndex == other.packageIndex
}

// definitionsIn reads a file in the shape that its envelope states. The shape is never guessed.
func (b *assembly) definitionsIn(s *source) (members []jsondoc.Member, complete bool) {
	root := s.document.Root
	switch {
	case s.definitionID != "":
		return []jsondoc.Member{{Key: s.definitionID, Value: root}}, true
	case s.eachFile:
		key, ok := keyOf(root, s.keyFields)
		if !ok {
			key = strings.TrimSuffix(path.Base(s.path), path.Ext(s.path))
		}
		return []jsondoc.Member{{Key: key, Value: s.asObject(root)}}, true
	case s.keyFields != nil:
		return b.definitionsInArray(s)
	case root.Is(jsondoc.Array):
		b.log.errorf(s.rootPosition(), codeDefinitionInvalid,
			`this file is an array; add "idKey" to its envelope in package.json, naming the field that holds each key`)
		return nil, false
	}
	return b.definitionsInMap(s)
}

// asObject puts a value that is not an object under the envelope's valueKey, if it has one. In a patch, null still removes.
func (s *source) asObject(v *jsondoc.Value) *jsondoc.Value {
	if s.valueKey == "" || v.Is(jsondoc.Object) || v.Is(jsondoc.Null) && s.operation == operationPatch {
		return v
	}
	object := generated(jsondoc.Object, "", v)
	object.Set(s.valueKey, v)
	return object
}

func (b *assembly) definitionsInMap(s *source) (members []jsondoc.Member, complete bool) {
	root := s.document.Root
	if !root.Is(jsondoc.Object) {
		b.log.errorf(s.rootPosition(), codeDefinitionInvalid, `this file is %s; it must be an object of definitions, as in {"key": {…}}`,
			root.Kind)
		return nil, false
	}
	members = slices.DeleteFunc(slices.Clone(root.Members), IsAnnotation)
	for i, member := range members {
		members[i].Value = s.asObject(member.Value)
	}
	return members, true
}

// IsAnnotation reports whether a member of a map file is for editors and readers, and not a definition.
func IsAnnotation(member jsondoc.Member) bool {
	return (member.Key == "$schema" || member.Key == "$comment") && member.Value.Is(jsondoc.String)
}

func (b *assembly) definitionsInArray(s *source) (members []jsondoc.Member, complete bool) {
	root := s.document.Root
	if key, ok := keyOf(root, s.keyFields); ok && s.document.Format == formats.YAML {
		// Several YAML documents are a list, so one alone is a list of one.
		s.itemIndexes = map[string]int{}
		return []jsondoc.Member{{Key: key, Value: root}}, true
	}
	if !root.Is(jsondoc.Array) {
		b.log.errorf(s.rootPosition(), codeDefinitionInvalid,
			`this file is %s, but "idKey" in its envelope asks for an array; remove "idKey", or add "each": "file" if it is one definition`,
			root.Kind)
		return nil, false
	}
	s.itemIndexes, members = make(map[string]int, len(root.Items)), make([]jsondoc.Member, 0, len(root.Items))
	for i, item := range root.Items {
		key, ok := keyOf(item, s.keyFields)
		switch first, repeated := s.itemIndexes[key]; {
		case !ok:
			b.log.errorf(s.itemPosition(i), codeDefinitionInvalid, "item %d has no key; it must be an object whose %q is a string or a number",
				i, strings.Join(s.keyFields, " and "))
		case repeated:
			b.log.errorf(s.itemPosition(i), "DEFINITION_DUPLICATE", "%s both have the key %.140q; change one", s.nameItems(first, i), key)
		default:
			s.itemIndexes[key], members = i, append(members, jsondoc.Member{Key: key, Value: item})
		}
	}
	return members, len(members) == len(root.Items)
}

// nameItems names two items of an array file, or two rows of a table, for a message.
func (s *source) nameItems(i, j int) string {
	if table, items := s.document.Table, s.document.Root.Items; table != nil {
		return fmt.Sprintf("rows %d and %d", table.Cells[items[i].Offset].Row, table.Cells[items[j].Offset].Row)
	}
	return fmt.Sprintf("items %d and %d", i, j)
}

// keyOf joins the values of an object's key fields with dots, and reports whether it has them all.
func keyOf(object *jsondoc.Value, fields []string) (key string, ok bool) {
	for i, field := range fields {
		part, isKey := KeyText(object.GetFold(field))
		if !isKey {
			return "", false
		}
		if i > 0 {
			part = key + "." + part
		}
		key = part
	}
	return key, fields != nil
}

// WithoutFields returns a copy of an object that lacks some fields, in any letter case.
func WithoutFields(object *jsondoc.Value, fields ...string) *jsondoc.Value {
	rest := object.Shallow()
	rest.Members = slices.DeleteFunc(rest.Members, func(member jsondoc.Member) bool {
		return slices.ContainsFunc(fields, func(field string) bool { return strings.EqualFold(field, member.Key) })
	})
	return rest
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
		if s.operation == operationDefinition && s.definitionID == "" {
			cure = `; if the file is a single definition, add "definitionId" or "each": "file" to its envelope, and otherwise "valueKey"`
		}
		b.log.errorf(s.positionOf(body, key, ""), codeDefinitionInvalid, "the definition %.140q is %s, not an object%s", key, body.Kind, cure)
		return false
	}
	keyFields := a.keyFields
	if s.operation == operationDefinition {
		keyFields = s.keyFields
	}
	if len(keyFields) == 1 {
		b.checkIdentity(body, key, keyFields[0], true)
	} else if keyFields == nil && a.identityKey != "" && !b.checkIdentity(body, key, a.identityKey, false) {
		body.Members = append(body.Members, jsondoc.Member{Key: a.identityKey, Value: generated(jsondoc.String, key, body)})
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

package compiler

import (
	"encoding/json"
	"strings"

	"github.com/lorekeep/lorekeep/internal/rules/authoring/formats"
	"github.com/lorekeep/lorekeep/internal/rules/content/content"
	"github.com/lorekeep/lorekeep/internal/rules/content/kindschema"
	"github.com/lorekeep/lorekeep/internal/rules/json/jsondoc"
	"github.com/lorekeep/lorekeep/model"
)

// reusable is what a compilation without errors keeps for the next one, besides its snapshot.
type reusable struct {
	decoded map[decodedKey]decodedFile
	sizes   map[model.SourceFile]imageSize
	passed  kindschema.Passed
	// clean holds the checks of one kind that found nothing, each as a text of all that it depends on.
	clean map[string]bool
}

// decodedKey is all that the values of a decoded file depend on, besides its bytes.
type decodedKey struct{ path, envelope, options string }

type decodedFile struct {
	document    *formats.Document
	diagnostics []model.Diagnostic
	file        model.SourceFile
	// isReread is set if the document was made from an earlier version, so that its offsets are not positions in the file.
	isReread bool
}

// isReusable reports whether a later compilation may share the values of a source's file. Compiling changes the values
// of patches and of declarations of kinds. It changes those of other definitions only in two ways, which give the same
// result when they are repeated: it adds a missing identity key, and it sorts keys. Sorting could change which of two
// spellings of a field goes into a key that is made of several fields.
func (s *source) isReusable() bool {
	return s.operation == operationDefinition && !strings.EqualFold(s.kind, content.KindOfKinds) && len(s.idKeys) <= 1
}

// decode reads a source's data file within the limits, unless the previous compilation has decoded the same bytes in the same way.
func (t *tree) decode(name string, s *source, options formats.Options) (decodedFile, *fault) {
	file, failure := t.admit(name)
	if failure != nil {
		return decodedFile{}, failure
	}
	options.MaxDepth, options.MaxFileBytes = t.limits.Depth, t.limits.FileBytes
	// Strings and numbers always marshal.
	optionsText, _ := json.Marshal(options)
	key := decodedKey{name, s.node.Value.String(), string(optionsText)}
	decoded, known := t.previous.reusable.decoded[key]
	if !known || decoded.file != file || decoded.isReread && !t.rereads {
		data, failure := t.readAdmitted(file)
		if failure != nil {
			return decodedFile{}, failure
		}
		var earlier *formats.Document
		if t.rereads {
			earlier = decoded.document
		}
		document, found := formats.Reread(earlier, name, data, options)
		decoded = decodedFile{document, adviseOnDepth(found), file, earlier != nil}
	}
	// A file whose hash is known only once it has been read could never be found again.
	if file.SHA256 != "" && s.isReusable() {
		t.reusable.decoded[key] = decoded
	}
	t.bytesRead += min(max(0, decoded.document.ExpandedBytes-file.Bytes), t.limits.BundleBytes/2)
	return decoded, nil
}

// checkKind runs a named check, which may read the kind's definitions, the declarations of kinds, and whatever else inputs stands for.
// The check is given the definitions that it found nothing in when it last ran with the same declarations and inputs, if there are any.
func (b *assembly) checkKind(snapshot *content.Snapshot, name, kind, inputs string, check func(passed []*content.Definition)) {
	key := strings.Join([]string{name, kind, b.hashOf(snapshot, content.KindOfKinds), inputs}, "/")
	found := b.log.errors + b.log.warnings
	var passed []*content.Definition
	if previous := b.files.previous; previous.reusable.clean[key] {
		passed = previous.Snapshot.Definitions(kind)
	}
	check(passed)
	if found == b.log.errors+b.log.warnings {
		b.files.reusable.clean[key] = true
	}
}

// changedSince returns the definitions that are new or different. Both lists are in order of key.
func changedSince(before, now []*content.Definition) (changed []*content.Definition) {
	for _, d := range now {
		for len(before) > 0 && before[0] != d && jsondoc.CompareOrdinal(before[0].Key, d.Key) < 0 {
			before = before[1:]
		}
		if len(before) > 0 && before[0].Key == d.Key && before[0].Hash == d.Hash {
			before = before[1:]
		} else {
			changed = append(changed, d)
		}
	}
	return changed
}

// hashOf returns one hash for all the artifacts of a kind.
func (b *assembly) hashOf(snapshot *content.Snapshot, kind string) string {
	if b.hashes == nil {
		b.hashes = map[string]string{}
		for _, artifact := range snapshot.Manifest.Artifacts {
			name := strings.ToLower(artifact.Kind)
			b.hashes[name] = jsondoc.HashBytes([]byte(b.hashes[name] + artifact.Hash))
		}
	}
	return b.hashes[strings.ToLower(kind)]
}

// targetsOf returns a text of all that a kind's references are looked up in. keyHashes remembers the hash of each kind's keys.
func (b *assembly) targetsOf(snapshot *content.Snapshot, kind *content.Kind, keyHashes map[string]string) (targets string) {
	for _, reference := range kind.References {
		for _, target := range reference.Kinds {
			if reference.By != "" {
				targets += b.hashOf(snapshot, target)
				continue
			}
			if keyHashes[target] == "" {
				var keys []byte
				for _, definition := range snapshot.Definitions(target) {
					keys = jsondoc.Compact.AppendString(keys, definition.Key)
				}
				keyHashes[target] = jsondoc.HashBytes(keys)
			}
			targets += keyHashes[target]
		}
	}
	return targets
}

package compiler

import (
	"maps"
	"slices"

	"github.com/lorekeep/lorekeep/internal/rules/authoring/formats"
	"github.com/lorekeep/lorekeep/internal/rules/json/jsondoc"
	"github.com/lorekeep/lorekeep/internal/rules/json/shape"
)

// defaultKeyField is the key column of a table whose envelope names none.
const defaultKeyField = "id"

// source is an envelope with one of its files.
type source struct {
	*envelope
	log                 *diagnostics
	index, packageIndex int
	// path names the file from its package's folder.
	path string
	// isFirst is false for the later files of a glob.
	isFirst  bool
	document *formats.Document
	// readWith are the envelope's options, completed for this file.
	readWith formats.Options
	// keyFields hold the key of each definition. They are the envelope's idKeys, or those that a table has by default.
	keyFields []string
	// itemIndexes maps each key to its item's index, if the file is an array.
	itemIndexes map[string]int
	// cleared becomes content.Source.Cleared.
	cleared []string
	// before and staleHash become those of an Input.
	before    map[string]*jsondoc.Value
	staleHash string
	// reread is how many bytes of its target a patch has gone over.
	reread int
	// checker is nil unless the source is a patch.
	checker *patchChecker
}

// positionOf returns where one of the source's values was written, given its
// definition's key and its pointer from that definition.
func (s *source) positionOf(value *jsondoc.Value, key, pointer string) position {
	switch i, isItem := s.itemIndexes[key]; {
	case isItem:
		pointer = jsondoc.Index("", i) + pointer
	case s.itemIndexes != nil:
		// The definition was generated from the file, so no pointer leads to it.
		pointer = ""
	case s.definitionID == "" && !s.eachFile:
		pointer = jsondoc.Child("", key) + pointer
	}
	return position{file: s.document, offset: value.Offset, pointer: pointer}
}

func (s *source) valuePosition(v *jsondoc.Value) position {
	return position{file: s.document, offset: v.Offset}
}

func (s *source) rootPosition() position { return s.valuePosition(s.document.Root) }

func (s *source) itemPosition(i int) position {
	return position{file: s.document, offset: s.document.Root.Items[i].Offset, pointer: jsondoc.Index("", i)}
}

// apply reports whether all of an envelope's files went in whole.
func (b *assembly) apply(e *envelope, packageIndex int) bool {
	paths, failure := b.files.filesOf(b.packages[packageIndex].dir, e)
	if failure != nil {
		b.log.add(failure.at(e.at("sourcePath")))
		return false
	}
	if e.operation == operationPatch && e.artifactPath == "" && !b.chooseTarget(e) {
		return false
	}
	if e.operation == operationAsset {
		return b.addAssets(e, packageIndex, paths)
	}
	complete, first := true, len(b.sources)
	for _, path := range paths {
		s := &source{envelope: e, log: b.log, index: len(b.sources), packageIndex: packageIndex, path: path, isFirst: len(b.sources) == first}
		if b.files.overLimit || !b.load(s) {
			complete = false
			continue
		}
		b.sources = append(b.sources, s)
		switch e.operation {
		case operationPatch:
			complete = b.patch(s) && complete
		case operationTexts:
			complete = b.applyTexts(s) && complete
		default:
			complete = b.define(s) && complete
		}
		b.addTranslatedColumns(s)
	}
	if complete {
		b.checkColumns(e, b.sources[first:])
	}
	return complete
}

// load reads a source's file, and reports whether it has no error.
func (b *assembly) load(s *source) bool {
	options, keyColumns := b.tableOptions(s.envelope)
	options.Source, options.KeepWrongCells = int32(s.index), b.files.keepWrongCells
	var decoded decodedFile
	name, failure := b.files.locate(b.packages[s.packageIndex].dir, s.path)
	if failure == nil {
		b.listed[name] = true
		decoded, failure = b.files.decode(name, s, options)
	}
	if failure != nil {
		b.log.add(failure.at(s.at("sourcePath")))
		return false
	}
	b.log.add(decoded.diagnostics...)
	document := decoded.document
	s.document, s.keyFields, s.readWith = document, s.idKeys, options
	if document.Table != nil || s.operation == operationTexts {
		s.keyFields = keyColumns
	}
	if document.Table != nil && (s.definitionID != "" || s.eachFile) {
		b.log.errorf(s.at("sourcePath"), codeDefinitionInvalid, `a table has a definition in each row; remove "definitionId" and "each"`)
		return false
	}
	return document.Root != nil
}

// tableOptions returns how to read an envelope's files, and the columns that hold the keys if they are tables.
// A patch takes the key columns and the column types that it does not state from its target.
func (b *assembly) tableOptions(e *envelope) (options formats.Options, keyColumns []string) {
	options, keyColumns = e.options, e.idKeys
	if e.operation == operationPatch {
		options.SourceLocale = ""
		if target := b.artifactAt(e.artifactPath); target != nil {
			options.Columns = map[string]formats.Type{}
			maps.Copy(options.Columns, b.sources[target.definer].options.Columns)
			maps.Copy(options.Columns, e.options.Columns)
			if keyColumns == nil {
				keyColumns = b.sources[target.definer].keyFields
			}
		}
	}
	if keyColumns == nil {
		keyColumns = []string{defaultKeyField}
	}
	options.KeyColumns = keyColumns
	if e.operation == operationTexts {
		options.KeyColumns = append(slices.Clip(keyColumns), e.localeKey)
	}
	return options, keyColumns
}

// checkColumns warns of each header under "columns" that none of an envelope's tables has.
func (b *assembly) checkColumns(e *envelope, sources []*source) {
	headers := map[string]bool{}
	for _, s := range sources {
		if s.document.Table != nil {
			for _, column := range s.document.Table.Columns {
				headers[column.Header] = true
			}
		}
	}
	for _, name := range slices.Sorted(maps.Keys(e.options.Columns)) {
		if !headers[name] && !headers[name+"[]"] && b.log.warnings < maxDiagnostics {
			b.log.warnf(e.at("columns", name), codeKeyIgnored, "the table has no column %.80q, so this type is not used%s",
				name, shape.Suggest(name, slices.Sorted(maps.Keys(headers))))
		}
	}
}

package compiler

import (
	"regexp"
	"strconv"
	"strings"
	"unicode"

	"github.com/lorekeep/lorekeep/internal/rules/authoring/formats"
	"github.com/lorekeep/lorekeep/internal/rules/json/jsondoc"
	"github.com/lorekeep/lorekeep/internal/rules/json/shape"
	"github.com/lorekeep/lorekeep/model"
)

const maxKindBytes = 128

var hashPattern = regexp.MustCompile(`^[0-9a-f]{64}$`)

// The words of "operation" and "patchStrategy".
const (
	operationDefinition = "definition"
	operationPatch      = "patch"
	operationTexts      = "texts"
	operationAsset      = "asset"

	strategyMerge      = "merge"
	strategyReplace    = "replace"
	strategyMergeByKey = "mergeByKey"
)

// envelope is an entry of a package's content: some files, and what to do with them.
type envelope struct {
	file *jsondoc.File
	node shape.Node
	// valid is false if the envelope has a fault, which is then already reported.
	valid bool

	operation string
	// sourcePath is a file or a glob, from which exclude leaves files out.
	sourcePath string
	exclude    []string
	options    formats.Options
	// For a patch, these three name its target.
	kind, artifactPath, definitionID string
	// hasDefaultPath is set for a definition whose envelope names no artifactPath.
	hasDefaultPath bool
	// idKeys makes the file an array of definitions that carry their keys in these fields.
	idKeys []string
	// eachFile makes each file one definition.
	eachFile bool
	// valueKey is the field into which a map's values go if they are not objects.
	valueKey string

	// localeKey is the column of a table of texts that tells the language, through locales unless that is nil.
	localeKey string
	locales   map[string]model.Locale

	targetPackage string
	expectedHash  string
	strategy      string
}

// at returns the position of a key of the envelope, or of a key within that.
func (e *envelope) at(keys ...string) position {
	node := e.node
	for _, key := range keys {
		node = node.KeyFold(key)
	}
	return positionOf(e.file, node)
}

func readEnvelope(file *jsondoc.File, node shape.Node, packageKey string) envelope {
	e := envelope{file: file, node: node}
	errorsBefore := node.Report().Errors()
	if !node.Expect(jsondoc.Object) {
		return e
	}
	checkKeys(node, "schemaVersion", "operation", "sourcePath", "kind", "artifactPath", "definitionId", "idKey",
		"target", "expectedHash", "patchStrategy", "exclude", "each", "valueKey", "format", "sheet", "columns", "encoding",
		"localeKey", "locales", "sourceLocale")
	checkSchemaVersion(node, "PACKAGE_SCHEMA_UNSUPPORTED")
	e.operation = readChoice(field(node, "operation"), operationDefinition, operationPatch, operationTexts, operationAsset)
	e.strategy = readChoice(field(node, "patchStrategy"), strategyMerge, strategyReplace, strategyMergeByKey)
	e.idKeys = readKeyFields(field(node, "idKey"))
	e.readSource(node)
	switch e.operation {
	case operationDefinition:
		e.readDefinition(node, packageKey)
	case operationPatch:
		e.readPatch(node)
	case operationTexts:
		e.readTexts(node)
	case operationAsset:
		e.readAssets(node)
	}
	if e.definitionID != "" {
		forbid(node, `reads an array of definitions, but "definitionId" reads a single one; keep one of the two`, "idKey")
	}
	e.valid = node.Report().Errors() == errorsBefore
	return e
}

// readChoice reads one of the words, in any letter case or by its number. The
// first is the default, and anything else gives "".
func readChoice(node shape.Node, words ...string) string {
	for i, word := range words {
		if !node.Present() || strings.EqualFold(node.Value.Str(), word) || node.Value.Is(jsondoc.Number) && node.Value.Text == strconv.Itoa(i) {
			return word
		}
	}
	node.Failf("is %.80s; it must be %s", node.Value, strings.Join(words, " or "))
	return ""
}

func (e *envelope) readDefinition(node shape.Node, packageKey string) {
	forbid(node, `belongs to a patch; remove it, or add "operation": "patch"`, "target", "expectedHash")
	if field(node, "target").Present() {
		return
	}
	e.readArtifact(node)
	if id := field(node, "definitionId"); id.Present() {
		e.definitionID = readIdentifier(id, "PACKAGE_MANIFEST_INVALID")
	}
	if e.kind != "" && !field(node, "artifactPath").Present() {
		e.artifactPath, e.hasDefaultPath = DefaultArtifactPath(e.kind, packageKey), true
	}
}

// DefaultArtifactPath returns the artifactPath of an envelope that names none.
func DefaultArtifactPath(kind, packageKey string) string {
	return strings.ToLower(kind) + "/" + packageKey + ".json"
}

func (e *envelope) readPatch(node shape.Node) {
	forbid(node, `belongs inside "target" in a patch`, "artifactPath", "definitionId")
	if kind := field(node, "kind"); strings.TrimSpace(kind.TextOr("")) != "" {
		kind.Failf(`belongs inside "target" in a patch`)
	}
	if hash := field(node, "expectedHash"); hash.Expect(jsondoc.String) {
		e.expectedHash = hash.Value.Text
		if !hashPattern.MatchString(e.expectedHash) {
			hash.Failf("must be 64 lower-case hex digits, as `lorekeep explain` prints them")
		}
	}
	target := field(node, "target").Required()
	checkKeys(target, "kind", "artifactPath", "definitionId", "packageId")
	e.readArtifact(target)
	e.definitionID = field(target, "definitionId").Text(1, shape.Unbounded)
	e.targetPackage = field(target, "packageId").TextOr("")
}

func (e *envelope) readArtifact(node shape.Node) {
	kind, path := field(node, "kind").Required(), field(node, "artifactPath")
	e.kind = kind.Text(1, maxKindBytes)
	if path.Present() {
		e.artifactPath = readPath(path)
	}
	switch prefix := strings.ToLower(e.kind) + "/"; {
	case e.kind == "":
	case e.kind != strings.TrimSpace(e.kind) || strings.ContainsAny(e.kind, `/\`) || strings.ContainsFunc(e.kind, unicode.IsControl):
		kind.Failf("is %.140q; a kind has no slash, no control character, and no space at either end", e.kind)
	case e.artifactPath != "" && !strings.HasPrefix(e.artifactPath, prefix):
		path.FailCodef("PATH_INVALID", "is %.200q; it must begin with the kind in lower case: %q", e.artifactPath, prefix)
	}
}

func forbid(node shape.Node, why string, keys ...string) {
	for _, key := range keys {
		if value := field(node, key); value.Present() {
			value.Failf("%s", why)
		}
	}
}

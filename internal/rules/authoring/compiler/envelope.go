package compiler

import (
	"regexp"
	"strconv"
	"strings"
	"unicode"

	"github.com/lorekeep/lorekeep/internal/rules/json/jsondoc"
	"github.com/lorekeep/lorekeep/internal/rules/json/shape"
)

const maxKindBytes = 128

var hashPattern = regexp.MustCompile(`^[0-9a-f]{64}$`)

// envelope is an entry of a package's content: one file, and what to do with it.
type envelope struct {
	file *jsondoc.File
	node shape.Node
	// valid is false if the envelope has a fault, which is then already reported.
	valid bool

	isPatch    bool
	sourcePath string
	// For a patch, these three name its target.
	kind, artifactPath, definitionID string
	// idKey makes the file an array of definitions that carry their keys in this field.
	idKey string

	targetPackage string
	expectedHash  string
	replaces      bool
}

// at returns the position of a key of the envelope, or of a key within that.
func (e *envelope) at(keys ...string) position {
	node := e.node
	for _, key := range keys {
		node = node.KeyFold(key)
	}
	return positionOf(e.file, node)
}

func readEnvelope(file *jsondoc.File, node shape.Node) envelope {
	e := envelope{file: file, node: node}
	errorsBefore := node.Report().Errors()
	if !node.Expect(jsondoc.Object) {
		return e
	}
	checkKeys(node, "schemaVersion", "operation", "sourcePath", "kind", "artifactPath", "definitionId", "idKey",
		"target", "expectedHash", "patchStrategy")
	checkSchemaVersion(node, "PACKAGE_SCHEMA_UNSUPPORTED")
	e.sourcePath = readPath(field(node, "sourcePath"))
	e.replaces = readChoice(field(node, "patchStrategy"), "merge", "replace") == "replace"
	switch readChoice(field(node, "operation"), "definition", "patch") {
	case "definition":
		e.readDefinition(node)
	case "patch":
		e.readPatch(node)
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

func (e *envelope) readDefinition(node shape.Node) {
	forbid(node, `belongs to a patch; remove it, or add "operation": "patch"`, "target", "expectedHash")
	if field(node, "target").Present() {
		return
	}
	e.readArtifact(node)
	if id := field(node, "definitionId"); id.Present() {
		e.definitionID = readIdentifier(id, "PACKAGE_MANIFEST_INVALID")
		forbid(node, `reads an array of definitions, but "definitionId" reads a single one; keep one of the two`, "idKey")
	}
	e.idKey = field(node, "idKey").Text(1, shape.Unbounded)
}

func (e *envelope) readPatch(node shape.Node) {
	e.isPatch = true
	forbid(node, `belongs inside "target" in a patch`, "artifactPath", "definitionId")
	forbid(node, "is not for a patch, whose file has the shape of what it changes", "idKey")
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
	e.kind, e.artifactPath = kind.Text(1, maxKindBytes), readPath(path)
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

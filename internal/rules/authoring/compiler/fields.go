package compiler

import (
	"slices"
	"strings"

	"github.com/lorekeep/lorekeep/internal/rules/authoring/versionrange"
	"github.com/lorekeep/lorekeep/internal/rules/json/jsondoc"
	"github.com/lorekeep/lorekeep/internal/rules/json/shape"
	"github.com/lorekeep/lorekeep/model"
)

// field reads a key of a manifest or setting, where case is ignored and null is absent.
func field(node shape.Node, key string) shape.Node { return node.KeyFold(key).Nullable() }

// checkKeys lets unknown keys pass, as the format demands, but warns of the
// ones that look like typos: a misspelt expectedHash would protect nothing.
func checkKeys(node shape.Node, known ...string) {
	seen := map[string]bool{}
	for _, member := range node.Members() {
		name := member.Name()
		switch i := slices.IndexFunc(known, func(key string) bool { return strings.EqualFold(key, name) }); {
		case i < 0:
			if suggestion := shape.Suggest(name, known); suggestion != "" {
				member.Warnf("KEY_UNKNOWN", "is not a known key, and is ignored%s", suggestion)
			}
		case seen[known[i]]:
			member.FailCodef(jsondoc.CodeDuplicateKey, "repeats %q, since these keys ignore letter case; keep one", known[i])
		default:
			seen[known[i]] = true
		}
	}
}

func checkSchemaVersion(node shape.Node, code string) {
	written := field(node, "schemaVersion")
	switch {
	case !written.Expect(jsondoc.Number):
	case strings.ContainsAny(written.Value.Text, ".eE"):
		written.Failf("is %.40s; write the whole number 1", written.Value.Text)
	case written.Value.Text != "1":
		written.FailCodef(code, "is %.40s; only 1 is supported", written.Value.Text)
	}
}

// readIdentifier gives "" for one that is absent or invalid.
func readIdentifier(node shape.Node, code string) string {
	switch {
	case !node.Present():
		node.FailCodef(code, "is required")
	case !node.Expect(jsondoc.String):
	case !model.IsIdentifier(node.Value.Text):
		node.FailCodef(code, `is %.140q; it must be 1 to 128 of the letters A-Z and a-z, digits, ".", "_" and "-"`, node.Value.Text)
	default:
		return node.Value.Text
	}
	return ""
}

func readPath(node shape.Node) string {
	if !node.Required().Expect(jsondoc.String) {
		return ""
	}
	path, err := safePath(node.Value.Text)
	if err != nil {
		node.FailCodef("PATH_INVALID", "%.200q is refused: %v", node.Value.Text, err)
	}
	return path
}

// requirement is an entry of a setting's packages, or of a package's dependencies or conflicts.
type requirement struct {
	key       string
	rangeText string
	versions  versionrange.Range
	at        position
}

func (r requirement) String() string { return r.key + " " + r.rangeText }

// readRequirements leaves out the entries that are at fault.
func readRequirements(file *jsondoc.File, list shape.Node, code string) []requirement {
	var requirements []requirement
	for _, node := range list.Items(0, shape.Unbounded) {
		if !node.Expect(jsondoc.Object) {
			continue
		}
		checkKeys(node, "packageId", "versionRange")
		if near := node.KeyFold("version"); near.Present() {
			near.Warnf("KEY_UNKNOWN", `is not a known key, and is ignored; did you mean "versionRange"?`)
		}
		written := field(node, "versionRange")
		r := requirement{key: readIdentifier(field(node, "packageId"), code), at: positionOf(file, node)}
		r.rangeText = strings.TrimSpace(written.TextOr(""))
		if r.rangeText == "" {
			r.rangeText = "*"
		}
		var err error
		r.versions, err = versionrange.ParseRange(r.rangeText)
		if err != nil {
			written.FailCodef(code, "is %.80q; %v", r.rangeText, err)
		} else if r.key != "" {
			requirements = append(requirements, r)
		}
	}
	return requirements
}

// readObjectFile passes a manifest or a setting to read, and returns its faults.
// Broken JSON gets the given code, and its bytes are returned as unparsed.
func readObjectFile(files *tree, name, code string, read func(*jsondoc.File, shape.Node)) (faults []model.Diagnostic, unparsed []byte) {
	data, failure := files.read(name)
	if failure != nil {
		return []model.Diagnostic{failure.at(position{path: name})}, nil
	}
	file, faults := files.parse(name, data)
	if file.Root == nil {
		if last := &faults[len(faults)-1]; last.Code == jsondoc.CodeSyntax { // Parsing stops at a syntax error.
			last.Code = code
		}
		return faults, data
	}
	root, report := shape.Read(file.Root, code)
	if root.Expect(jsondoc.Object) {
		read(file, root)
	}
	for _, problem := range report.Problems {
		faults = append(faults, problem.In(file))
	}
	return faults, nil
}

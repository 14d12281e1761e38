package compiler

import (
	"path"
	"regexp"

	"github.com/lorekeep/lorekeep/internal/rules/authoring/versionrange"
	"github.com/lorekeep/lorekeep/internal/rules/json/jsondoc"
	"github.com/lorekeep/lorekeep/internal/rules/json/shape"
	"github.com/lorekeep/lorekeep/model"
)

// ManifestName is the file that makes a folder a package.
const ManifestName = "package.json"

// packageInfo is a package folder, read as far as its faults allow.
type packageInfo struct {
	model.PackageRef
	dir   string
	keyAt position
	// Without a key and a version a package cannot be selected.
	selectable bool
	version    versionrange.Version

	dependencies, conflicts []requirement
	envelopes               []envelope
	// faults are errors only for the settings that select the package.
	faults []model.Diagnostic
}

func (p *packageInfo) String() string { return p.Key + " " + p.Version }

// leadingKeyPattern finds a package's own key in text that does not parse.
var leadingKeyPattern = regexp.MustCompile(`(?i)^[^\[]*?"packageId"\s*:\s*"([A-Za-z0-9._-]{1,128})"`)

func readPackage(files *tree, dir string) *packageInfo {
	name := path.Join(dir, ManifestName)
	p := &packageInfo{dir: dir}
	if _, failure := files.locate(dir, ManifestName); failure != nil {
		p.faults = append(p.faults, failure.at(position{path: name}))
		return p
	}
	var unparsed []byte
	p.faults, unparsed = readObjectFile(files, name, "PACKAGE_MANIFEST_INVALID", p.readManifest)
	// The key tells which package is broken, so that an older version is not silently used instead.
	if match := leadingKeyPattern.FindSubmatch(unparsed); match != nil {
		p.Key = string(match[1])
	}
	return p
}

func (p *packageInfo) readManifest(file *jsondoc.File, root shape.Node) {
	checkKeys(root, "schemaVersion", "packageId", "version", "dataOnly", "dependencies", "conflicts", "content")
	checkSchemaVersion(root, "PACKAGE_SCHEMA_UNSUPPORTED")
	key := field(root, "packageId")
	p.Key, p.keyAt = readIdentifier(key, "PACKAGE_ID_INVALID"), positionOf(file, key)

	if written := field(root, "version"); !written.Present() || written.Expect(jsondoc.String) {
		var err error
		p.Version = written.Value.Str()
		p.version, err = versionrange.Parse(p.Version)
		if err != nil {
			written.FailCodef("PACKAGE_VERSION_INVALID", "is %.80q; %v", p.Version, err)
		}
		p.selectable = err == nil && p.Key != ""
	}
	if dataOnly := field(root, "dataOnly"); !dataOnly.BoolOr(true) {
		dataOnly.FailCodef("PACKAGE_CODE_REJECTED", "must be true: a package holds data, never code")
	}
	p.dependencies = readRequirements(file, field(root, "dependencies"), "PACKAGE_DEPENDENCY_INVALID")
	p.conflicts = readRequirements(file, field(root, "conflicts"), "PACKAGE_CONFLICT_INVALID")
	p.envelopes = shape.Each(field(root, "content"), 0, shape.Unbounded, func(node shape.Node) envelope {
		return readEnvelope(file, node, p.Key)
	})
}

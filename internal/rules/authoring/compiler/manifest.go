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

// pack is a package folder, read as far as its faults allow.
type pack struct {
	model.PackageRef
	dir   string
	keyAt place
	// Without a key and a version a package cannot be selected.
	selectable bool
	version    versionrange.Version

	dependencies, conflicts []requirement
	envelopes               []envelope
	// faults are errors only for the settings that select the package.
	faults []model.Diagnostic
}

func (p *pack) String() string { return p.Key + " " + p.Version }

// leadingKeyPattern finds a package's own key in text that does not parse.
var leadingKeyPattern = regexp.MustCompile(`(?i)^[^\[]*?"packageId"\s*:\s*"([A-Za-z0-9._-]{1,128})"`)

func readPackage(files *tree, dir string) *pack {
	name := path.Join(dir, ManifestName)
	p := &pack{dir: dir}
	var data []byte
	_, failure := files.locate(dir, ManifestName)
	if failure == nil {
		data, failure = files.read(name)
	}
	if failure != nil {
		p.faults = append(p.faults, failure.at(place{path: name}))
		return p
	}
	file, faults := files.parse(name, data, 0)
	if file.Root == nil {
		// Knowing whose manifest is broken keeps an older version from silently taking its place.
		if match := leadingKeyPattern.FindSubmatch(data); match != nil {
			p.Key = string(match[1])
		}
		p.faults = recodeSyntax(faults, "PACKAGE_MANIFEST_INVALID")
		return p
	}
	root, report := shape.Read(file.Root, "PACKAGE_MANIFEST_INVALID")
	if root.Expect(jsondoc.Object) {
		p.readManifest(file, root)
	}
	p.faults = placeProblems(file, report)
	return p
}

// recodeSyntax gives broken JSON the code that the format has for that file.
func recodeSyntax(faults []model.Diagnostic, code string) []model.Diagnostic {
	for i := range faults {
		if faults[i].Code == jsondoc.CodeSyntax {
			faults[i].Code = code
		}
	}
	return faults
}

func (p *pack) readManifest(file *jsondoc.File, root shape.Node) {
	checkKeys(root, "schemaVersion", "packageId", "version", "dataOnly", "dependencies", "conflicts", "content")
	checkSchemaVersion(root, "PACKAGE_SCHEMA_UNSUPPORTED")
	key := field(root, "packageId")
	p.Key, p.keyAt = readIdentifier(key, "PACKAGE_ID_INVALID"), placeOf(file, key)

	if written := field(root, "version"); !written.Present() || written.Expect(jsondoc.String) {
		var err error
		p.Version = written.Value.Str()
		if p.version, err = versionrange.Parse(p.Version); err != nil {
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
		return readEnvelope(file, node)
	})
}

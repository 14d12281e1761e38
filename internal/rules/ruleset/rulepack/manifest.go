package rulepack

import (
	"fmt"
	"math"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/mod/semver"

	"github.com/lorekeep/lorekeep/internal/rules/json/jsondoc"
	"github.com/lorekeep/lorekeep/internal/rules/json/shape"
	"github.com/lorekeep/lorekeep/internal/rules/ruleset/ruletext"
)

var (
	versionPattern = regexp.MustCompile(`^\d+\.\d+\.\d+(-[0-9A-Za-z.-]+)?$`)
	commitPattern  = regexp.MustCompile(`^[0-9a-f]{40}$`)
)

// Capability is a version of the Capability API. It is two integers, not a
// decimal: 1.8 is below 1.25, and 1.100 is above 1.77.
type Capability struct{ Major, Minor int }

// Supported is the newest Capability API that can be read.
var Supported = Capability{Major: 1, Minor: 813}

func (c Capability) String() string { return fmt.Sprintf("%d.%d", c.Major, c.Minor) }

// Manifest describes a package, inside its file or in a registry's index.
type Manifest struct {
	Key         string
	Name        string
	Version     string
	Description string
	API         Capability
	// Assets are the paths under contributions.assets.
	Assets []string
	Files  []Checksum
	// Doc is the manifest as written.
	Doc *jsondoc.Value
}

// Checksum is a manifest's record of one file.
type Checksum struct {
	Path   string
	SHA256 string
	Bytes  int
}

// ReadManifest reads the manifest of a ruleset package. The result is never
// nil, and is sound only if no problem was reported.
func ReadManifest(n shape.Node) *Manifest {
	n.Only("schemaVersion", "capabilityApi", "builtAgainst", "id", "name", "version", "description",
		"engine", "kind", "entrypoints", "contributions", "files", "permissions", "restartRequired")
	if size := len(jsondoc.Compact.Append(nil, n.Value)); size > maxManifestBytes {
		n.FailCodef(CodeTooLarge, "has %d bytes; the most allowed is %d", size, maxManifestBytes)
	}
	ruletext.Exactly(n.Key("schemaVersion"), 2)
	manifest := &Manifest{
		Key:         ruletext.Slug(n.Key("id").Required(), 80),
		Name:        n.Key("name").Required().Text(1, 120),
		Version:     readVersion(n.Key("version")),
		Description: n.Key("description").Text(0, 2000),
		API:         readCapability(n.Key("capabilityApi").Required()),
		Assets:      readAssets(n.Key("contributions").Required()),
		Files:       shape.Each(n.Key("files").Required(), 1, maxFiles, readChecksum),
		Doc:         n.Value,
	}
	checkEngine(n)
	checkOnlyData(n)
	return manifest
}

// CompareVersions orders two manifest versions as semantic versions.
func CompareVersions(a, b string) int { return semver.Compare("v"+a, "v"+b) }

func readVersion(n shape.Node) string {
	version := ruletext.Matching(n.Required(), 80, versionPattern, "a version such as 1.2.0 or 1.2.0-beta.1")
	if versionPattern.MatchString(version) && !semver.IsValid("v"+version) {
		n.Failf("is %q, which is not a semantic version; remove leading zeros and empty parts", version)
	}
	return version
}

func readCapability(n shape.Node) Capability {
	n.Only("major", "minor")
	before := n.Report().Errors()
	api := Capability{
		Major: n.Key("major").Required().IntOr(0, 0, math.MaxInt32),
		Minor: n.Key("minor").Required().IntOr(0, 0, math.MaxInt32),
	}
	sound := n.Value.Is(jsondoc.Object) && n.Report().Errors() == before
	if sound && (api.Major != Supported.Major || api.Minor > Supported.Minor) {
		n.FailCodef(CodeUnsupportedAPI, "is %s; this version of Lorekeep reads 1.0 to %s", api, Supported)
	}
	return api
}

func readAssets(contributions shape.Node) []string {
	contributions.Only("assets")
	assets := contributions.Key("assets").Required()
	assets.Only("paths")
	return shape.Each(assets.Key("paths").Required(), 1, maxFiles, func(n shape.Node) string { return n.Text(1, 200) })
}

func readChecksum(n shape.Node) Checksum {
	n.Only("path", "sha256", "bytes")
	return Checksum{
		Path:   n.Key("path").Required().Text(1, 200),
		SHA256: ruletext.SHA256(n.Key("sha256").Required()),
		Bytes:  n.Key("bytes").Required().IntOr(0, 0, math.MaxInt32),
	}
}

// checkEngine checks the shape of what a content server only carries.
func checkEngine(manifest shape.Node) {
	built := manifest.Key("builtAgainst").Required()
	built.Only("engineVersion", "engineCommit")
	built.Key("engineVersion").Required().Text(1, 80)
	ruletext.Matching(built.Key("engineCommit").Required(), 80, commitPattern, "40 lower-case hex digits")
	engine := manifest.Key("engine").Required()
	engine.Only("min", "maxExclusive")
	engine.Key("min").Required().Text(1, 80)
	engine.Key("maxExclusive").Required().Text(1, 80)
}

// checkOnlyData refuses a package that would bring more than a ruleset.
func checkOnlyData(manifest shape.Node) {
	kind := manifest.Key("kind").Required()
	kinds := shape.Each(kind, 0, shape.Unbounded, func(n shape.Node) string { return n.TextOr("") })
	if kind.Value.Is(jsondoc.Array) && !slices.Equal(kinds, []string{"ruleset"}) {
		kind.Failf(`is [%.80s]; it must be exactly ["ruleset"]`, strings.Join(kinds, ", "))
	}
	if entrypoints := manifest.Key("entrypoints").Required(); len(entrypoints.Members()) > 0 {
		entrypoints.Failf("must be empty: a ruleset runs no code")
	}
	if permissions := manifest.Key("permissions").Required(); len(permissions.Items(0, shape.Unbounded)) > 0 {
		permissions.Failf("must be empty: a ruleset needs no permission")
	}
	if restart := manifest.Key("restartRequired"); restart.BoolOr(false) {
		restart.Failf("must be false for a ruleset")
	}
}

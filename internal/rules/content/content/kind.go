package content

import (
	_ "embed"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/lorekeep/lorekeep/internal/rules/json/jsondoc"
	"github.com/lorekeep/lorekeep/internal/rules/json/shape"
)

// KindOfKinds is the kind whose definitions declare kinds.
const KindOfKinds = "kinds"

const codeKindInvalid = "KIND_INVALID"

// Kind is what is known about the definitions of one kind.
type Kind struct {
	// Name is in lower case.
	Name string
	// IDKey is the field that repeats a definition's key, or "".
	IDKey string
	// TypeName is the author's name for the GraphQL type, or "".
	TypeName string
	// Schema is a JSON Schema for each definition, or nil.
	Schema *jsondoc.Value
	// Form is the form in which the definitions are hashed.
	Form jsondoc.Form
	// Text selects the displayed texts.
	Text       []Path
	References []Reference
	// ServerOnly hides the whole kind from the public, and ServerOnlyPaths some values of each definition.
	ServerOnly      bool
	ServerOnlyPaths []Path
	// Interpreted is set for the kinds that the server itself reads.
	Interpreted bool
	// Declaration is the bundle's definition of kind "kinds" for it, or nil.
	Declaration *Definition
}

// Reference says that the values at a path are keys of another kind.
type Reference struct {
	Path Path
	// Kinds lists the kinds that are searched for the target, in lower case.
	Kinds []string
	// By is the target's field that the values match, or "" for its key.
	By string
	// Except lists values that are not keys.
	Except []string
	// When lists conditions that must all hold.
	When []Condition
	// BuiltIn is false for a reference that the bundle declares.
	BuiltIn bool
	// IsAsset is set for a path that a kind lists under "assets".
	IsAsset bool
}

// NamesByKey reports whether the keys of an object name the targets, and not its values.
func (r *Reference) NamesByKey() bool {
	return !r.IsAsset && r.Path.Steps[len(r.Path.Steps)-1].Kind == EachKey
}

// HidesAnything reports whether the kind is declared serverOnly, in whole or in part.
func (k *Kind) HidesAnything() bool { return k.ServerOnly || len(k.ServerOnlyPaths) > 0 }

// Condition holds when a sibling field has one of the values, in any letter case.
type Condition struct {
	Field  string
	Values []string
}

var (
	//go:embed kinds.jsonc
	builtInFile []byte

	defaultText = sync.OnceValue(func() []Path {
		node, _ := shape.Read(builtInRoot().Get("defaultText"), codeKindInvalid)
		return readPaths(node)
	})
	builtInRoot = sync.OnceValue(func() *jsondoc.Value {
		file, _ := jsondoc.Read("kinds.jsonc", builtInFile, jsondoc.Options{Relaxed: true})
		return file.Root
	})
	declared = Derive(readDeclarations)

	typeNamePattern = regexp.MustCompile(`^[A-Za-z][A-Za-z0-9_]{0,127}$`)
)

// BuiltInKinds holds the kinds that need no declaration, by name. The
// program's own set is interpreted.BuiltIn.
type BuiltInKinds map[string]*Kind

// GameplayKinds returns a new set of the built-in kinds that the server stores but does not interpret.
func GameplayKinds() BuiltInKinds {
	root, report := shape.Read(builtInRoot(), codeKindInvalid)
	kinds := BuiltInKinds{}
	for _, node := range root.Key("gameplay").Required().Members() {
		kind := readKind(node, *kinds.Kind(node.Name()))
		for i := range kind.References {
			kind.References[i].BuiltIn = true
		}
		kinds[kind.Name] = kind
	}
	if len(report.Problems) > 0 {
		panic(fmt.Sprint("the embedded kinds.jsonc is invalid: ", report.Problems))
	}
	return kinds
}

// MustParsePaths reads paths that are written in the program, and panics on a bad one.
func MustParsePaths(written []string) (paths []Path) {
	for _, text := range written {
		path, err := parsePath(text)
		if err != nil {
			panic(fmt.Sprintf("the path %q is invalid: %v", text, err))
		}
		paths = append(paths, path)
	}
	return paths
}

// Names lists the kinds' names, sorted.
func (b BuiltInKinds) Names() []string { return slices.Sorted(maps.Keys(b)) }

// Kind returns a kind as it is before any declaration. An unknown name
// gives an opaque kind with the default texts.
func (b BuiltInKinds) Kind(name string) *Kind {
	name = strings.ToLower(name)
	if kind, ok := b[name]; ok {
		return kind
	}
	return &Kind{Name: name, Form: jsondoc.Canonical, Text: defaultText()}
}

// Declared returns a kind with a declaration, which may be nil, laid over it. It ignores the declaration's faults.
func (b BuiltInKinds) Declared(name string, declaration *jsondoc.Value) *Kind {
	node, _ := shape.Read(declaration, codeKindInvalid)
	return readKind(node, *b.Kind(name))
}

// BuiltIn returns the kinds that the snapshot knows without a declaration.
func (s *Snapshot) BuiltIn() BuiltInKinds { return s.builtIn }

// Kind returns a kind with the bundle's declaration laid over the built-in
// one, key by key. It is never nil.
func (s *Snapshot) Kind(name string) *Kind {
	if kind, ok := declared.Of(s).kinds[strings.ToLower(name)]; ok {
		return kind
	}
	return s.builtIn.Kind(name)
}

// CheckDeclarations is the Check of the definitions of kind "kinds".
func CheckDeclarations(s *Snapshot) []Finding {
	return slices.Concat(declared.Of(s).findings, uniqueFields.Of(s).repeats)
}

type declarations struct {
	kinds    map[string]*Kind
	findings []Finding
}

func readDeclarations(s *Snapshot) declarations {
	all := declarations{kinds: map[string]*Kind{}}
	for _, definition := range s.Definitions(KindOfKinds) {
		node, report := shape.Read(definition.Body, codeKindInvalid)
		base := *s.builtIn.Kind(definition.Key)
		base.Declaration = definition
		switch earlier := all.kinds[base.Name]; {
		case base.Name == KindOfKinds || base.Name == "translations":
			node.FailCodef("KIND_RESERVED", "the server itself reads the kind %q, so it cannot be declared; choose another name", base.Name)
		case earlier != nil:
			node.Failf("declares the same kind as %q, since kind names ignore letter case; keep one", earlier.Declaration.Key)
		default:
			all.kinds[base.Name] = readKind(node, base)
		}
		all.findings = append(all.findings, definition.Findings(report)...)
	}
	return all
}

func readKind(node shape.Node, kind Kind) *Kind {
	node.Only("idKey", "typeName", "schema", "text", "references", "assets", "serverOnly", "$comment")
	// A declaration replaces what is built in, but only adds to what the server itself reads.
	var kept Kind
	if kind.Interpreted {
		kept = kind
	}
	kind.IDKey = node.Key("idKey").TextOr(kind.IDKey)
	if name := node.Key("typeName"); name.Expect(jsondoc.String) {
		kind.TypeName = name.Value.Text
		if !typeNamePattern.MatchString(kind.TypeName) {
			name.Failf(`is %.80q; a type name is a letter followed by letters, digits or "_"`, kind.TypeName)
			kind.TypeName = ""
		}
	}
	if schema := node.Key("schema"); schema.Value.Is(jsondoc.Bool) || schema.Expect(jsondoc.Object) {
		kind.Schema = schema.Value
	}
	if text := node.Key("text"); text.Present() {
		kind.Text = slices.Concat(kept.Text, readPaths(text))
	}
	if references := node.Key("references"); references.Present() {
		kind.References = slices.DeleteFunc(shape.Each(references, 0, maxPaths, readReference),
			func(r Reference) bool { return r.Path.Steps == nil || r.Kinds == nil })
	}
	for _, path := range readPaths(node.Key("assets")) {
		kind.References = append(slices.Clip(kind.References), Reference{Path: path, Kinds: []string{KindOfAssets}, IsAsset: true})
	}
	switch serverOnly := node.Key("serverOnly"); {
	case serverOnly.Value.Is(jsondoc.Bool):
		kind.ServerOnly = serverOnly.Value.IsTrue()
	case serverOnly.Value.Is(jsondoc.Array):
		kind.ServerOnlyPaths = readPaths(serverOnly)
	case serverOnly.Present():
		serverOnly.Failf(`must be true, or a list of paths such as ["dropRate"], not %s`, serverOnly.Value.Kind)
	}
	return &kind
}

// maxPaths bounds the texts, and the references, of one kind.
const maxPaths = 256

func readPaths(node shape.Node) []Path {
	return slices.DeleteFunc(shape.Each(node, 0, maxPaths, readPath), func(p Path) bool { return p.Steps == nil })
}

func readPath(node shape.Node) Path {
	if !node.Expect(jsondoc.String) {
		return Path{}
	}
	path, err := parsePath(node.Value.Text)
	if err != nil {
		node.Failf(`%.80q is not a path like "classes[].index": %v`, node.Value.Text, err)
	}
	return path
}

func readReference(node shape.Node) Reference {
	node.Only("path", "kind", "by", "except", "when", "$comment")
	reference := Reference{
		Path:   readPath(node.Key("path").Required()),
		Kinds:  readKindNames(node.Key("kind").Required()),
		By:     node.Key("by").Text(1, shape.Unbounded),
		Except: readLiterals(node.Key("except")),
	}
	for _, sibling := range node.Key("when").Members() {
		reference.When = append(reference.When, Condition{sibling.Name(), readLiterals(sibling)})
	}
	return reference
}

// readKindNames reads one name, or a list of them.
func readKindNames(node shape.Node) (names []string) {
	const most = 32
	nodes := []shape.Node{node}
	if node.Value.Is(jsondoc.Array) {
		nodes = node.Items(1, most)
	}
	for _, item := range nodes {
		if name := item.Text(1, shape.Unbounded); name != "" {
			names = append(names, strings.ToLower(name))
		}
	}
	return names
}

// readLiterals reads one string, number or truth value, or a list of them.
func readLiterals(node shape.Node) []string {
	literal := func(node shape.Node) string {
		if !isLiteral(node.Value) {
			node.Failf("must be a string, a number, true or false, not %s", node.Value.Kind)
		}
		return node.Value.Text
	}
	if node.Present() && !node.Value.Is(jsondoc.Array) {
		return []string{literal(node)}
	}
	return shape.Each(node, 0, maxPaths, literal)
}

func isLiteral(v *jsondoc.Value) bool {
	return v.Is(jsondoc.String) || v.Is(jsondoc.Number) || v.Is(jsondoc.Bool)
}

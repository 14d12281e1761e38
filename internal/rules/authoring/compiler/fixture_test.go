package compiler_test

import (
	"fmt"
	"maps"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/lorekeep/lorekeep/internal/rules/authoring/compiler"
	"github.com/lorekeep/lorekeep/internal/rules/content/content"
)

// folder maps paths to the text of files.
type folder map[string]string

// game is the setting "tiny", shipped by a package of its own, which asks for
// packages written as "key" or "key@range".
func game(wanted ...string) folder {
	return folder{
		"_game/package.json":       `{"packageId": "_game", "version": "1"}`,
		"_game/settings/tiny.json": `{"settingId": "tiny", "packages": ` + requirements(wanted) + `}`,
	}
}

func requirements(wanted []string) string {
	var entries []string
	for _, text := range wanted {
		key, versions, _ := strings.Cut(text, "@")
		entries = append(entries, fmt.Sprintf(`{"packageId": %q, "versionRange": %q}`, key, versions))
	}
	return "[" + strings.Join(entries, ", ") + "]"
}

// entry is an envelope without its sourcePath, and the text of its file.
type entry struct{ envelope, file string }

func define(artifact, file string, more ...string) entry {
	kind, _, _ := strings.Cut(artifact, "/")
	return entry{strings.Join(append(more, fmt.Sprintf(`"kind": %q, "artifactPath": %q`, kind, artifact)), ", "), file}
}

// patch takes a target like "cards/a.json" or "cards/a.json#zap".
func patch(target, file string, more ...string) entry {
	artifact, key, _ := strings.Cut(target, "#")
	kind, _, _ := strings.Cut(artifact, "/")
	if key != "" {
		key = fmt.Sprintf(`, "definitionId": %q`, key)
	}
	envelope := fmt.Sprintf(`"operation": "patch", "target": {"kind": %q, "artifactPath": %q%s}`, kind, artifact, key)
	return entry{strings.Join(append(more, envelope), ", "), file}
}

// with adds a package like "a@2.0.0 b@^2 !c": its key and version, then its
// dependencies, and its conflicts after "!". Its files are named 0.json, 1.json…
func (f folder) with(notation string, entries ...entry) folder {
	words := strings.Fields(notation)
	key, version, hasVersion := strings.Cut(words[0], "@")
	if !hasVersion {
		version = "1.0.0"
	}
	var dependencies, conflicts, envelopes []string
	for _, word := range words[1:] {
		if conflict, ok := strings.CutPrefix(word, "!"); ok {
			conflicts = append(conflicts, conflict)
		} else {
			dependencies = append(dependencies, word)
		}
	}
	if entries == nil {
		entries = []entry{define("notes/"+key+".json", "{}")}
	}
	for i, e := range entries {
		f[fmt.Sprintf("%s/%d.json", words[0], i)] = e.file
		envelopes = append(envelopes, fmt.Sprintf(`{"sourcePath": "%d.json", %s}`, i, e.envelope))
	}
	f[words[0]+"/package.json"] = fmt.Sprintf(
		"{\"packageId\": %q, \"version\": %q, \"dependencies\": %s, \"conflicts\": %s, \"content\": [\n%s]}",
		key, version, requirements(dependencies), requirements(conflicts), strings.Join(envelopes, ",\n"))
	return f
}

// single is a game of the one package "p".
func single(entries ...entry) folder { return game("p").with("p", entries...) }

func graph(wanted string, packages ...string) folder {
	f := game(strings.Split(wanted, ",")...)
	for _, notation := range packages {
		f.with(notation)
	}
	return f
}

// removed is the text with which plus takes a file away.
const removed = "\x00"

func (f folder) plus(files folder) folder {
	maps.Copy(f, files)
	return f
}

// edit replaces text in one file.
func (f folder) edit(name, old, replacement string) folder {
	if !strings.Contains(f[name], old) {
		panic(fmt.Sprintf("%s lacks %s", name, old))
	}
	f[name] = strings.Replace(f[name], old, replacement, 1)
	return f
}

func (f folder) bytes() map[string][]byte {
	files := map[string][]byte{}
	for name, text := range f {
		if text != removed {
			files[name] = []byte(text)
		}
	}
	return files
}

func (f folder) compileWith(t require.TestingT, options compiler.Options) compiler.Result {
	fsys, err := compiler.NewFiles(f.bytes())
	require.NoError(t, err)
	return compiler.Compile(fsys, options)
}

func (f folder) compile(t require.TestingT) compiler.Result {
	return f.compileWith(t, compiler.Options{})
}

// snapshot requires a compilation without any diagnostic.
func (f folder) snapshot(t testing.TB) *content.Snapshot {
	t.Helper()
	result := f.compile(t)
	require.Empty(t, result.Diagnostics)
	return result.Snapshot
}

// codes lists a result's diagnostics, a warning's code in lower case.
func codes(result compiler.Result) string {
	var listed []string
	for _, d := range result.Diagnostics {
		if d.Severity == "WARNING" {
			d.Code = strings.ToLower(d.Code)
		}
		listed = append(listed, d.Code)
	}
	return strings.Join(listed, " ")
}

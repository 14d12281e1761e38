package compiler_test

import (
	"fmt"
	"io"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/lorekeep/lorekeep/internal/rules/authoring/compiler"
	"github.com/lorekeep/lorekeep/internal/rules/content/content"
	"github.com/lorekeep/lorekeep/internal/rules/content/contenttest"
	"github.com/lorekeep/lorekeep/internal/rules/typedschema/outline"
)

// changingFile is a file that an author keeps editing. Its text and its envelope are each one of several.
type changingFile struct {
	path             string
	envelopes, texts []string
}

func patchOf(kind, more string) string {
	return fmt.Sprintf(`"operation": "patch", "target": {"kind": %q%s}`, kind, more)
}

var changingFiles = []changingFile{
	{"first.json", []string{`"kind": "notes"`, ""}, []string{`{"a": {}}`, `{"b": {"x": 1}}`}},
	{"kinds.json", []string{`"kind": "kinds"`}, []string{
		`{"pets": {"references": [{"path": "likes", "kind": "tools"}]}}`,
		`{"pets": {"text": ["name"], "schema": {"properties": {"lives": {"maximum": 9}}}}}`,
		`{"pets": {"schema": {"properties": {"lives": {"maximum": 7}}}}}`,
		`{"pets": {}}`,
	}},
	{"tools.json", []string{`"kind": "tools"`, `"kind": "tools", "artifactPath": "tools/all.json"`}, []string{
		`{"$comment": "x", "saw": {"z": 1, "parts": [{"key": "blade"}, {"key": "grip"}], "a": {"y": 1, "b": 2}}, "awl": {"cost": 1}}`,
		"// The same.\n" + `{"awl": {"cost": 1}, "saw": {"a": {"b": 2, "y": 1}, "parts": [{"key": "blade"}, {"key": "grip"}], "z": 1}}`,
		`{"saw": {"parts": [{"key": "blade", "n": 1}, {"key": "grip", "n": 2}], "a": {}}}`,
	}},
	{"pets.yaml", []string{`"kind": "pets"`, `"kind": "strays"`}, []string{
		"cat: &cat {lives: 9, likes: awl, traits: {z: 1, a: 2}}\nkit: *cat\n", "\n\ncat: {lives: 8, likes: saw}\n", "cat: [\n",
	}},
	{"cards.json", []string{`"kind": "cards"`, `"kind": "decks"`, `"kind": "cards", "definitionId": "one"`}, []string{
		`{"zap": {"z": 1, "cost": 1}}`, `{"zap": {"cost": 2}, "fizz": {}}`,
	}},
	{"birds.csv", []string{`"kind": "pets", "artifactPath": "pets/birds.json"`, `"kind": "birds", "columns": {"lives": "text"}`}, []string{
		"id,song,song@fr,lives\nowl,Hoot,Hou,1\n", "id;lives;name\nowl;1,5;Owl\njay;2;Jay\n",
	}},
	{"mod.json", []string{
		patchOf("tools", ""), "", patchOf("tools", "") + `, "patchStrategy": "replace"`, patchOf("tools", "") + `, "patchStrategy": "mergeByKey"`,
	}, []string{
		`{"saw": {"parts": [{"key": "blade", "$remove": true}]}}`,
		`{"saw": {"a": {"b": null, "c": 3}}}`, `{"saw": {"z": 2}, "axe": {}}`, `{"saw": {"parts": [{"key": "grip", "n": 5}]}}`,
	}},
	{"mod.csv", []string{patchOf("tools", ""), ""}, []string{"id,parts[1].n\nsaw,7\n", "id,a.y\nsaw,8\n"}},
	{"cat.json", []string{"", patchOf("pets", `, "definitionId": "cat"`)}, []string{`{"traits": {"a": null}}`, `{"lives": 12}`}},
}

// edition chooses an envelope and a text for each of the changingFiles.
type edition [][2]int

func (e edition) compile(t *testing.T, previous compiler.Result, isEdit bool) (result compiler.Result, opened []string) {
	files := []compiler.File{compiler.FileOf("settings/game.json", []byte(`{"settingId": "game", "packages": [{"packageId": "p"}]}`))}
	var envelopes []string
	for i, changing := range changingFiles {
		if envelope := changing.envelopes[e[i][0]]; envelope != "" {
			envelopes = append(envelopes, fmt.Sprintf(`{"sourcePath": %q, %s}`, changing.path, envelope))
			file := compiler.FileOf(changing.path, []byte(changing.texts[e[i][1]]))
			files = append(files, compiler.File{SourceFile: file.SourceFile, Open: func() (io.ReadCloser, error) {
				opened = append(opened, file.Path)
				return file.Open()
			}})
		}
	}
	manifest := `{"packageId": "p", "version": "1.0.0", "content": [` + strings.Join(envelopes, ",\n") + `]}`
	fsys, err := compiler.NewFileList(append(files, compiler.FileOf("package.json", []byte(manifest))))
	require.NoError(t, err)
	recompile := compiler.Recompile
	if isEdit {
		recompile = compiler.RecompileEdit
	}
	result = recompile(previous, fsys, compiler.Options{})
	return result, opened
}

// everythingIn describes a snapshot: its bundle, its stored form and each definition.
func everythingIn(snapshot *content.Snapshot) string {
	if snapshot == nil {
		return ""
	}
	text := append(snapshot.Bundle(), content.Encode(snapshot, func(string, func() []byte) {})...)
	for _, kind := range snapshot.Kinds() {
		for _, d := range snapshot.Definitions(kind) {
			text = fmt.Appendln(text, d.Key, d.Hash, d.Artifact, d.PackageIndex, d.Body, snapshot.Provenance(d))
		}
	}
	return string(text)
}

func TestRecompilingEqualsCompilingFromNothing(t *testing.T) {
	t.Parallel()
	const steps = 250
	random, chosen := rand.New(rand.NewPCG(17, 1)), make(edition, len(changingFiles))
	var previous compiler.Result
	var previousText string
	succeeded, reused := 0, 0
	for step := range steps {
		next := slices.Clone(chosen)
		for range 1 + random.IntN(2) {
			i := random.IntN(len(next))
			next[i] = [2]int{random.IntN(len(changingFiles[i].envelopes)), random.IntN(len(changingFiles[i].texts))}
		}
		fresh, all := next.compile(t, compiler.Result{}, false)
		again, opened := next.compile(t, previous, step%4 > 0)
		require.Equal(t, fresh.Diagnostics, again.Diagnostics, "step %d", step)
		require.Equal(t, fresh.Sources, again.Sources, "step %d", step)
		require.Equal(t, everythingIn(fresh.Snapshot), everythingIn(again.Snapshot), "step %d", step)
		require.Equal(t, previousText, everythingIn(previous.Snapshot), "step %d changed the revision before it", step)
		reused += len(all) - len(opened)
		if again.Snapshot != nil {
			require.Equal(t, everythingIn(fresh.Snapshot), everythingIn(contenttest.Stored(t, again.Snapshot)), "step %d", step)
			chosen, previous, previousText = next, again, everythingIn(again.Snapshot)
			succeeded++
		}
	}
	require.Greater(t, succeeded, steps/3)
	require.Less(t, succeeded, steps)
	require.Greater(t, reused, steps)
}

// Each step changes, adds or removes a few definitions of one file, and moves those that follow. Some bodies draw a diagnostic,
// and removing the first definition breaks references in definitions that have not changed.
func TestRecompilingAnEditedFileEqualsCompilingFromNothing(t *testing.T) {
	t.Parallel()
	bodies := []string{
		`"z": 1, "cost": 1`, `"z": 22, "cost": 3`, "\n\"z\": 3, \"next\": \"d0\"", `"z": 4.5, "cost": 2`, `"z": 5 /* é */, "next": "d0"`,
		`"z": 6, "cost": 4`, `"z": "many", "cost": 1`, `"z": 1, "cost": 10`, `"z": 1, "next": "nobody"`, `"z": 1, "z": 2`, "", "",
	}
	for _, form := range []struct{ envelope, kind, file, entry string }{
		{"", `, "schema": {"additionalProperties": {"maximum": 9.5}}`, "{%s}", `"d%d": {%s}`},
		{"", "", "{%s}", `"d%d": {%s}`},
		{`, "idKey": "id"`, "", "[%s]", `{"id": "d%d", %s}`},
	} {
		compile := func(previous compiler.Result, chosen []int) compiler.Result {
			var entries []string
			for i, body := range chosen {
				if bodies[body] != "" {
					entries = append(entries, fmt.Sprintf(form.entry, i, bodies[body]))
				}
			}
			fsys, err := compiler.NewFileList([]compiler.File{
				compiler.FileOf("settings/game.json", []byte(`{"settingId": "game", "packages": [{"packageId": "p"}]}`)),
				compiler.FileOf("package.json", fmt.Appendf(nil, `{"packageId": "p", "version": "1.0.0", "content": [
					{"kind": "kinds", "sourcePath": "kinds.json"}, {"kind": "pets", "sourcePath": "pets.json"%s}]}`, form.envelope)),
				compiler.FileOf("kinds.json", fmt.Appendf(nil, `{"pets": {"references": [{"path": "next", "kind": "pets"}]%s}}`, form.kind)),
				compiler.FileOf("pets.json", fmt.Appendf(nil, form.file, strings.Join(entries, ",\n"))),
			})
			require.NoError(t, err)
			return compiler.RecompileEdit(previous, fsys, compiler.Options{})
		}
		random, chosen := rand.New(rand.NewPCG(19, 1)), make([]int, 12)
		previous := compile(compiler.Result{}, chosen)
		shared, diagnosed := 0, 0
		for step := range 150 {
			next, before := slices.Clone(chosen), everythingIn(previous.Snapshot)
			for range 1 + random.IntN(2) {
				next[random.IntN(len(next))] = random.IntN(len(bodies))
			}
			fresh, again := compile(compiler.Result{}, next), compile(previous, next)
			require.Equal(t, fresh.Diagnostics, again.Diagnostics, "step %d", step)
			require.Equal(t, everythingIn(fresh.Snapshot), everythingIn(again.Snapshot), "step %d", step)
			require.Equal(t, before, everythingIn(previous.Snapshot), "step %d changed the revision before it", step)
			if fresh.Snapshot != nil {
				require.Equal(t, outline.Of(fresh.Snapshot, fresh.Snapshot.Kind("pets")), outline.Of(again.Snapshot, again.Snapshot.Kind("pets")))
			}
			diagnosed += len(again.Diagnostics)
			if again.Snapshot == nil {
				continue
			}
			for _, d := range again.Snapshot.Definitions("pets") {
				if d == previous.Snapshot.Definition("pets", d.Key) {
					shared++
				}
			}
			chosen, previous = next, again
		}
		require.Greater(t, shared, 150)
		require.Greater(t, diagnosed, 20)
	}
}

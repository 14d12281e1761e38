package diff_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/lorekeep/lorekeep/internal/rules/authoring/compiler"
	"github.com/lorekeep/lorekeep/internal/rules/content/content"
	"github.com/lorekeep/lorekeep/internal/rules/content/contenttest"
	"github.com/lorekeep/lorekeep/internal/rules/content/diff"
)

// stored compiles a base and a mod that patches it, and reads the result back as the server would.
func stored(t *testing.T, modVersion, base, patch string) *content.Snapshot {
	t.Helper()
	files, err := compiler.NewFiles(map[string][]byte{
		"base/package.json": []byte(
			`{"packageId": "base", "version": "1", "content": [{"kind": "foes", "sourcePath": "foes.json", "artifactPath": "foes/a.json"}]}`),
		"base/settings/s.json": []byte(`{"settingId": "s", "packages": [{"packageId": "mod"}]}`),
		"base/foes.json":       []byte(base),
		"mod/package.json": []byte(`{"packageId": "mod", "version": "` + modVersion + `", "dependencies": [{"packageId": "base"}],
			"content": [{"operation": "patch", "sourcePath": "patch.json", "target": {"kind": "foes", "artifactPath": "foes/a.json"}}]}`),
		"mod/patch.json": []byte(patch),
	})
	require.NoError(t, err)
	result := compiler.Compile(files, compiler.Options{})
	require.Empty(t, result.Diagnostics)
	return contenttest.Stored(t, result.Snapshot)
}

func lines(d *diff.Diff) (lines []string) {
	for _, definition := range d.Definitions {
		for _, field := range definition.Fields() {
			lines = append(lines,
				fmt.Sprintf("%s%s %s %s>%s %s", definition.Key, field.Pointer, field.Change, field.Before, field.After, field.Origin.Package.Key))
		}
	}
	return lines
}

func TestFieldsAndWhoIsResponsible(t *testing.T) {
	before := stored(t, "1",
		`{"bat": {}, "cat": {}, "eel": {"hp": 1, "mp": 1, "old": 1, "o": {"x": 1}, "l": [1, 2, 3], "m": [1, 2]}, "same": {}}`,
		`{"eel": {"hp": 2}}`)
	after := stored(t, "2", `{"cat": {}, "eel": {"hp": 1, "mp": 1.0, "o": {"x": 1}, "l": [0, 1, 2, 3], "m": [1, 2]}, "same": {}}`,
		`{"eel": {"hp": 3, "o": {"x": null}, "m": [2]}, "cat": null, "rat": {"hp": 1}}`)
	d := diff.Between(before, after)
	require.Equal(t, []string{
		"bat REMOVED {}>null base",
		"cat REMOVED {}>null mod",
		"eel/hp CHANGED 2>3 mod",
		"eel/l/0 ADDED null>0 base",
		"eel/m/0 REMOVED 1>null mod",
		"eel/mp CHANGED 1>1.0 base",
		"eel/o/x REMOVED 1>null mod",
		"eel/old REMOVED 1>null base",
		`rat ADDED null>{"hp":1} mod`,
	}, lines(d))
	require.Equal(t, []int{1, 2, 1}, []int{d.AddedCount, d.RemovedCount, d.ChangedCount})
	require.Equal(t, []diff.Package{{Key: "mod", Change: diff.Changed, Before: new("1"), After: new("2")}}, d.Packages)
	require.Equal(t, []diff.Artifact{{Kind: "foes", Path: "foes/a.json", Change: diff.Changed,
		Before: &before.Manifest.Artifacts[0].Hash, After: &after.Manifest.Artifacts[0].Hash}}, d.Artifacts)
}

func TestAgainstNothingAndItself(t *testing.T) {
	snapshot := stored(t, "1", `{"eel": {}}`, `{}`)
	require.Equal(t, []string{"eel ADDED null>{} base"}, lines(diff.Between(nil, snapshot)))
	require.Equal(t, &diff.Diff{Before: snapshot, After: snapshot}, diff.Between(snapshot, snapshot))
}

func TestOrderOfKeysIsAChangeWhereItIsKept(t *testing.T) {
	before := contenttest.Snapshot(t, `{"rulesets": {"r": {"words": {"a": 1, "b": 2}}}}`)
	after := contenttest.Snapshot(t, `{"rulesets": {"r": {"words": {"b": 2, "a": 1}, "v": 2}}}`)
	require.Equal(t, []string{"r/v ADDED null>2 ", `r/words CHANGED {"a":1,"b":2}>{"b":2,"a":1} `}, lines(diff.Between(before, after)))
}

func TestItemsOfArraysAreMatched(t *testing.T) {
	for _, c := range []struct {
		before, after string
		want          []string
	}{
		{
			`[{"item":"ale"},{"key":"vip","item":"ale"},{"item":"box","price":50}]`,
			`[{"item":"wood"},{"item":"ale"},{"key":"vip","item":"ale"},{"item":"box","price":5}]`,
			[]string{`/0 ADDED null>{"item":"wood"}`, "/3/price CHANGED 50>5"},
		},
		{
			`[{"id":1},{"id":2,"n":1}]`, `[{"id":2},{"id":3}]`,
			[]string{`/0 REMOVED {"id":1}>null`, "/0/n REMOVED 1>null", `/1 ADDED null>{"id":3}`},
		},
		{`[{"id":1},{"id":2}]`, `[{"id":2},{"id":1}]`, []string{` CHANGED [{"id":1},{"id":2}]>[{"id":2},{"id":1}]`}},
		{`[{"name":"Bit","n":1}]`, `[{"name":"Bite","n":1}]`, []string{`/0/name CHANGED "Bit">"Bite"`}},
		{`["a","b","c","d"]`, `["new","a","b","c","D"]`, []string{`/0 ADDED null>"new"`, `/4 CHANGED "d">"D"`}},
		{`[1,2]`, `[2,3]`, []string{"/0 CHANGED 1>2", "/1 CHANGED 2>3"}},
		{`[1]`, `[]`, []string{"/0 REMOVED 1>null"}},
	} {
		before, after := contenttest.Snapshot(t, `{"k": {"a": {"l": `+c.before+`}}}`), contenttest.Snapshot(t, `{"k": {"a": {"l": `+c.after+`}}}`)
		for i := range c.want {
			c.want[i] = "a/l" + c.want[i] + " "
		}
		require.Equal(t, c.want, lines(diff.Between(before, after)))
	}
}

package edit_test

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/lorekeep/lorekeep/internal/rules/authoring/compiler"
	"github.com/lorekeep/lorekeep/internal/rules/authoring/edit"
)

// files holds texts by path.
type files map[string]string

func open(t testing.TB, f files) *edit.Sources {
	t.Helper()
	var list []compiler.File
	for name, text := range f {
		list = append(list, compiler.FileOf(name, []byte(text)))
	}
	fsys, err := compiler.NewFileList(list)
	require.NoError(t, err)
	sources, err := edit.Open(fsys, compiler.Options{})
	require.NoError(t, err)
	return sources
}

func (f files) with(e *edit.Edited) files {
	written := maps.Clone(f)
	for _, file := range e.Files {
		if written[file.Path] = string(file.Data); file.Data == nil {
			delete(written, file.Path)
		}
	}
	return written
}

// changedIn lists, for each file that differs, the lines from its first difference to its last.
func (f files) changedIn(other files) (changed string) {
	all := maps.Clone(f)
	maps.Copy(all, other)
	for _, name := range slices.Sorted(maps.Keys(all)) {
		if f[name] == other[name] {
			continue
		}
		old, now := slices.Collect(strings.Lines(f[name])), slices.Collect(strings.Lines(other[name]))
		for len(old) > 0 && len(now) > 0 && old[0] == now[0] {
			old, now = old[1:], now[1:]
		}
		for len(old) > 0 && len(now) > 0 && old[len(old)-1] == now[len(now)-1] {
			old, now = old[:len(old)-1], now[:len(now)-1]
		}
		changed += name + ":\n"
		for i, line := range slices.Concat(old, now) {
			changed += map[bool]string{true: "-", false: "+"}[i < len(old)] + strings.TrimSuffix(line, "\n") + "\n"
		}
	}
	return changed
}

// stored returns a change as it comes back from a database.
func stored(t *testing.T, c edit.Change) (read edit.Change) {
	data, err := json.Marshal(c)
	require.NoError(t, err)
	require.NoError(t, json.Unmarshal(data, &read))
	return read
}

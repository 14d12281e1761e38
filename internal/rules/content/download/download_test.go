package download_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/lorekeep/lorekeep/internal/rules/authoring/compiler"
	"github.com/lorekeep/lorekeep/internal/rules/content/content"
	"github.com/lorekeep/lorekeep/internal/rules/content/contenttest"
	"github.com/lorekeep/lorekeep/internal/rules/content/download"
	"github.com/lorekeep/lorekeep/internal/rules/content/projection"
	"github.com/lorekeep/lorekeep/internal/rules/language/locale"
	"github.com/lorekeep/lorekeep/model"
)

type file struct {
	Version     string
	Definitions map[string]map[string]json.RawMessage
	Removed     map[string][]string
}

func read(t *testing.T, d, since *download.Download) (f file) {
	var text bytes.Buffer
	require.NoError(t, d.Write(&text, since))
	require.NoError(t, json.Unmarshal(text.Bytes(), &f), text.String())
	return f
}

// randomGame draws from so few values that two games have much in common.
func randomGame(t *testing.T, random *rand.Rand) *content.Snapshot {
	some := func(format func(string) string, names ...string) string {
		var members []string
		for _, name := range names {
			if random.IntN(4) > 0 {
				members = append(members, fmt.Sprintf("%q: %s", name, format(name)))
			}
		}
		return strings.Join(members, ",")
	}
	oneOf := func(choices ...string) string { return choices[random.IntN(len(choices))] }
	definition := func(string) string {
		return fmt.Sprintf(`{"name": %q, "cost": %d}`, oneOf("Fire", "Fire", "Ice"), random.IntN(5)/4)
	}
	kinds := func(string) string { return "{" + some(definition, "a", "b", "c") + "}" }
	language := func(code string) string {
		return fmt.Sprintf(`{"_meta": {"locale": %q}, "strings": {%s}, "overrides": {"spells": {%s}}}`, code,
			some(func(source string) string { return `"` + source + code + oneOf("", "", "!") + `"` }, "Fire", "Ice"),
			some(func(string) string { return `{"/name": "Own ` + code + `"}` }, "a"))
	}
	text := fmt.Sprintf(`{"kinds": {"spells": {"serverOnly": %s}}, "translations": {%s}, %s}`,
		oneOf("false", "false", "true", `["cost"]`, `["name"]`), some(language, "fr", "pt", "pt-BR"), some(kinds, "spells", "tools"))
	result := compiler.Compile(contenttest.Package(t, text), compiler.Options{})
	require.NotNil(t, result.Snapshot, "%v", result.Diagnostics)
	return result.Snapshot
}

func TestAnOldDownloadPlusItsChangesIsTheNewOne(t *testing.T) {
	random, compared := rand.New(rand.NewPCG(17, 1)), 0
	views := []func(*content.Snapshot) *content.Snapshot{projection.Of, (*content.Snapshot).Whole}
	before := randomGame(t, random)
	for range 60 {
		after := randomGame(t, random)
		for _, language := range []model.Locale{"en", "fr", "pt", "pt-BR"} {
			view, kinds := views[random.IntN(2)], [][]string{nil, {"spells"}}[random.IntN(2)]
			held := read(t, download.Of(view(before), locale.Prefer(language), "en", kinds), nil)
			wanted := download.Of(view(after), locale.Prefer(language), "en", kinds)
			version, ok := download.ParseVersion(held.Version)
			require.True(t, ok)
			if !wanted.Follows(version) {
				continue
			}
			since := download.Restore(version, view(before))
			require.NotNil(t, since)
			apply(t, held, read(t, wanted, since))
			require.Equal(t, read(t, wanted, nil).Definitions, held.Definitions)
			compared++
		}
		before = after
	}
	require.Greater(t, compared, 150)
}

// apply also fails for a change that changes nothing.
func apply(t *testing.T, held, changes file) {
	for kind, definitions := range changes.Definitions {
		if held.Definitions[kind] == nil {
			held.Definitions[kind] = map[string]json.RawMessage{}
		}
		for key, body := range definitions {
			require.NotEqual(t, held.Definitions[kind][key], body)
			held.Definitions[kind][key] = body
		}
	}
	for kind, keys := range changes.Removed {
		for _, key := range keys {
			require.Contains(t, held.Definitions[kind], key)
			delete(held.Definitions[kind], key)
		}
	}
	maps.DeleteFunc(held.Definitions, func(_ string, definitions map[string]json.RawMessage) bool { return len(definitions) == 0 })
}

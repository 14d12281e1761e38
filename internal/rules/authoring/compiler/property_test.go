package compiler_test

import (
	"fmt"
	"io/fs"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"unicode/utf16"

	"github.com/stretchr/testify/require"

	"github.com/lorekeep/lorekeep/internal/rules/authoring/compiler"
	"github.com/lorekeep/lorekeep/internal/rules/content/contenttest"
	"github.com/lorekeep/lorekeep/internal/rules/json/jsondoc"
	"github.com/lorekeep/lorekeep/model"
)

func layered() folder {
	return game("top", "side").
		with("base", zap, define("boards/a.json", `{"b1": {"w": 1.50, "é": ["😀", "<'>"]}, "b2": {"o": {"x": 1, "y": 2}}}`)).
		with("side base", patch("boards/a.json", `{"b2": {"o": {"y": null}}, "b3": {}}`),
			define("spells/a.json", `[{"id": "x"}]`, `"idKey": "id"`)).
		with("top base", patch("cards/a.json#zap", `{"hp": 6, "tags": ["a"]}`, expecting(zapHash))).
		with("top@0.9 base")
}

// scrambler writes the same JSON as another person, editor or system might.
type scrambler struct{ *rand.Rand }

func (s scrambler) pick(choices ...string) string { return choices[s.IntN(len(choices))] }
func (s scrambler) gap() string {
	return s.pick("", "", " ", "\t", "\n", "\r\n", "/* c */", " // c\r\n")
}

func (s scrambler) text(text string) string {
	return string([]jsondoc.Form{jsondoc.Compact, jsondoc.Canonical}[s.IntN(2)].AppendString(nil, text))
}

func (s scrambler) value(v *jsondoc.Value) string {
	var parts []string
	for _, item := range v.Items {
		parts = append(parts, s.gap()+s.value(item)+s.gap())
	}
	for _, i := range s.Perm(len(v.Members)) {
		member := v.Members[i]
		if member.Key == "sourcePath" {
			member.Value.Text = strings.ReplaceAll(member.Value.Text, "/", s.pick("/", `\`))
		}
		parts = append(parts, s.gap()+s.text(member.Key)+s.gap()+":"+s.gap()+s.value(member.Value))
	}
	inner := strings.Join(parts, ",")
	if len(parts) > 0 {
		inner += s.pick("", ",")
	}
	switch v.Kind {
	case jsondoc.Array:
		return "[" + inner + "]"
	case jsondoc.Object:
		return "{" + inner + "}"
	case jsondoc.String:
		return s.text(v.Text)
	}
	return v.String()
}

func (s scrambler) file(v *jsondoc.Value) string {
	text := s.pick("", "\uFEFF") + s.value(v)
	if s.IntN(5) > 0 {
		return text
	}
	var wide []byte
	for _, unit := range utf16.Encode([]rune("\uFEFF" + strings.TrimPrefix(text, "\uFEFF"))) {
		wide = append(wide, byte(unit), byte(unit>>8))
	}
	return string(wide)
}

// shuffledFS lists each folder in a random order.
type shuffledFS struct {
	fs.FS
	random *rand.Rand
}

func (s shuffledFS) ReadDir(name string) ([]fs.DirEntry, error) {
	entries, err := fs.ReadDir(s.FS, name)
	s.random.Shuffle(len(entries), func(i, j int) { entries[i], entries[j] = entries[j], entries[i] })
	return entries, err
}

func requireStableRevision(t *testing.T, original folder, rounds uint64) {
	want := original.snapshot(t).Bundle()
	for seed := range rounds {
		s := scrambler{rand.New(rand.NewPCG(seed, 1))}
		scrambled, renamed := folder{}, map[string]string{}
		for _, name := range slices.Sorted(maps.Keys(original)) {
			dir, rest, _ := strings.Cut(name, "/")
			if renamed[dir] == "" {
				renamed[dir] = fmt.Sprint(s.Uint64())
			}
			scrambled[renamed[dir]+"/"+rest] = s.file(contenttest.JSON(t, original[name]))
		}
		files, err := compiler.NewFiles(scrambled.bytes())
		require.NoError(t, err)
		result := compiler.Compile(shuffledFS{files, s.Rand}, compiler.Options{})
		require.Empty(t, result.Diagnostics, "seed %d", seed)
		require.Equal(t, string(want), string(result.Snapshot.Bundle()), "seed %d", seed)
	}
}

func TestRevisionIgnoresFileOrderAndFormatting(t *testing.T) {
	t.Run("patched packages", func(t *testing.T) { requireStableRevision(t, layered(), 100) })
	t.Run("HeroScript", func(t *testing.T) { requireStableRevision(t, readFolder(t, "corpus/heroscript/configs"), 5) })
}

func FuzzCompile(f *testing.F) {
	seed := layered().with("side base", define("kinds/a.json",
		`{"boards": {"schema": {"properties": {"w": {"minimum": 1}}}, "references": [{"path": "**.card", "kind": "cards"}]}}`))
	names := slices.Sorted(maps.Keys(seed))
	for i, name := range names {
		f.Add(uint8(i), seed[name])
	}
	f.Fuzz(func(t *testing.T, which uint8, text string) {
		result := maps.Clone(seed).plus(folder{names[int(which)%len(names)]: text}).compile(t)
		require.Equal(t, model.HasErrors(result.Diagnostics), result.Snapshot == nil)
		if result.Snapshot != nil {
			requireRoundTrip(t, result.Snapshot)
		}
	})
}

// BenchmarkCompile shows that ten times the definitions cost ten times as much.
func BenchmarkCompile(b *testing.B) {
	for _, count := range []int{10_000, 100_000} {
		var spells, changes strings.Builder
		for i := range count {
			fmt.Fprintf(&spells, `"s%d": {"name": "Spell %[1]d", "level": %d, "tags": ["a", "b"], "next": "s%d"},`, i, i%10, (i+1)%count)
			if i%10 == 0 {
				fmt.Fprintf(&changes, `"s%d": {"level": 1},`, i)
			}
		}
		files, err := compiler.NewFiles(single(
			define("kinds/a.json",
				`{"spells": {"schema": {"properties": {"level": {"maximum": 9}}}, "references": [{"path": "next", "kind": "spells"}]}}`),
			define("spells/a.json", "{"+spells.String()+"}"), patch("spells/a.json", "{"+changes.String()+"}")).bytes())
		require.NoError(b, err)
		b.Run(fmt.Sprint(count), func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				require.Empty(b, compiler.Compile(files, compiler.Options{}).Diagnostics)
			}
		})
	}
}

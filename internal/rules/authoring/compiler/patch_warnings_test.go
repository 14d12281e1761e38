package compiler_test

import (
	"testing"

	"github.com/stretchr/testify/require"
)

var wolves = define("mobs/a.json", `{
	"dire_wolf": {"name": "Dire wolf", "hp": 5, "maxSpeed": 3, "drops": ["pelt"], "stats": {"armor": 1},
		"moves": [{"id": "bite", "power": 1}, {"id": "howl", "power": 0}]},
	"bat1": {"name": "Bat", "hp": 1, "flySpeed": 2, "names": []}}`)

// requireWarning compiles a game that must have no error. For a code of "" it must have no warning either.
func requireWarning(t *testing.T, f folder, code, message, about string) {
	t.Helper()
	result := f.compile(t)
	require.Equal(t, code, codes(result), about)
	if code != "" {
		require.Contains(t, result.Diagnostics[0].String(), message, about)
	}
}

func TestPatchesThatMiss(t *testing.T) {
	for _, c := range []struct{ patch, code, message string }{
		{`{"direwolf": {"hp": 9}}`, "patch_near_miss", `mod/0.json:1:14: warning PATCH_NEAR_MISS: mobs/direwolf: there is no such definition`},
		{`{"dire_wlof": {"hp": 9}}`, "patch_near_miss", `did you mean "dire_wolf"?`},
		{`{"Dire_Wolf": null}`, "patch_removes_nothing", `did you mean "dire_wolf"?`},
		{`{"dragon": null}`, "patch_removes_nothing", "no such definition to remove"},
		{`{"dire_wolf": {"maxspeed": 9}}`, "patch_near_miss", `did you mean "maxSpeed"?`},
		{`{"dire_wolf": {"fly_speed": 9}}`, "patch_near_miss", `did you mean "flySpeed"?`},
		{`{"dire_wolf": {"stats": {"armour": 9}}}`, "patch_near_miss", "mobs/dire_wolf/stats/armour: there is no such field"},
		{`{"dire_wolf": {"mana": null}}`, "patch_removes_nothing", "no such field to remove"},
		{patch: `{"fire_wolf": {"name": "Fire wolf", "burns": true}, "bat2": {"hp": 2}}`},
		{patch: `{"dire_wolf": {"mp": 1, "minSpeed": 1, "names": []}}`},
		{patch: `{"dire_wolf": {"maxSpeed": null, "max_speed": 3}}`},
	} {
		requireWarning(t, game("mod").with("p", wolves).with("mod p", patch("mobs/a.json", c.patch)), c.code, c.message, c.patch)
	}
}

func TestPatchesOfTwoPackages(t *testing.T) {
	const undone, restored = "b undoes the change that a made", "a removed this"
	wolf := func(fields string, more ...string) entry { return patch("mobs/a.json#dire_wolf", fields, more...) }
	all := func(file string, more ...string) entry { return patch("mobs/a.json", file, more...) }
	moves := func(item string) entry { return wolf(`{"moves": [`+item+`]}`, `"patchStrategy": "mergeByKey"`) }
	for _, c := range []struct {
		first, second       entry
		later, code, wanted string
	}{
		{wolf(`{"drops": ["pelt", "fang"]}`), wolf(`{"drops": ["pelt", "meat"]}`), "b p", "patch_overwrites", undone},
		{wolf(`{"hp": 6}`), wolf(`{"hp": 7}`), "b p", "patch_overwrites", undone},
		{wolf(`{"stats": {"armor": 2}}`), all(`{"dire_wolf": null}`), "b p", "patch_overwrites", undone},
		{wolf(`{"hp": 6}`), wolf(`{"name": "Wolf"}`, `"patchStrategy": "replace"`), "b p", "patch_overwrites", undone},
		{wolf(`{"hp": 6}`), all(`{}`, `"patchStrategy": "replace"`), "b p", "patch_overwrites", undone},
		{wolf(`{"hp": 6}`), wolf(`{"hp": 7}`), "b a", "", ""},
		{wolf(`{"hp": 6}`), wolf(`{"hp": 6, "drops": []}`), "b p", "", ""},
		{all(`{"dire_wolf": null}`), all(`{"dire_wolf": {"hp": 9}}`), "b p", "patch_restores_removed", restored},
		{all(`{"dire_wolf": null}`), all(`{"dire_wolf": {"hp": 9}}`), "b a", "patch_restores_removed", restored},
		{all(`{}`, `"patchStrategy": "replace"`), all(`{"dire_wolf": {"hp": 9}}`), "b p", "patch_restores_removed", restored},
		{wolf(`{"hp": null}`), wolf(`{"hp": 9}`), "b p", "patch_restores_removed", restored},
		{moves(`{"id": "bite", "power": 2}`), moves(`{"id": "howl", "power": 3}`), "b p", "", ""},
		{moves(`{"id": "bite", "power": 2}`), moves(`{"id": "bite", "power": 3}`), "b p", "patch_overwrites", undone},
		{moves(`{"id": "bite", "$remove": true}`), moves(`{"id": "bite", "power": 3}`), "b p", "patch_restores_removed", restored},
		{wolf(`{}`), moves(`{"id": "Bite", "power": 3}`), "b p", "patch_near_miss", `did you mean "bite"?`},
		{wolf(`{"hp": null}`), wolf(`{"hp": 9}`), "b a", "", ""},
		{all(`{"dire_wolf": null}`), all(`{"dire_wolf": null}`), "b p", "", ""},
	} {
		f := game("a", "b").with("p", wolves).with("a p", c.first).with(c.later, c.second)
		requireWarning(t, f, c.code, c.wanted, c.first.file+c.second.file)
	}
}

func TestOddValues(t *testing.T) {
	for file, want := range map[string]string{
		`{"a": {"hp": 1}, "b": {"hp": ""}}`:                      `0.json:1:30: warning VALUE_TYPE_ODD: mobs/b hp: is ""`,
		`{"a": {"hp": "12"}, "b": {"hp": 1}}`:                    `mobs/a hp: is "12", but the field is a number in 1 of its 2 places`,
		`{"a": {"s": {"on": true}}, "b": {"s": {"on": "TRUE"}}}`: `mobs/b s.on: is "TRUE"`,
		`{"a": {"tags": ["x"]}, "b": {"tags": "-"}}`:             "write an array or null",
		`{"a": {"l": ["x", "y", "z", 4]}}`:                       "is 4, but the field is a string",
		`{"a": {"hp": 1}, "b": {"hp": "1d6"}}`:                   "",
		`{"a": {"hp": 1}, "b": {"hp": null}, "c": {"hp": 1.5}}`:  "",
	} {
		code := ""
		if want != "" {
			code = "value_type_odd"
		}
		requireWarning(t, single(define("mobs/a.json", file)), code, want, file)
	}
	single(define("mobs/a.json", `{"a": {"hp": 1}, "b": {"hp": ""}}`),
		define("kinds/a.json", `{"mobs": {"schema": {"properties": {"hp": {"type": ["integer", "string"]}}}}}`)).snapshot(t)
}

package sheet_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/lorekeep/lorekeep/internal/rules/json/jsondoc"
	"github.com/lorekeep/lorekeep/internal/rules/ruleset/sheet"
)

// generator draws from few ids, so that steps and sheets often meet.
type generator struct{ *rand.Rand }

func (g generator) pick(words string) string {
	choices := strings.Split(words, "|")
	return choices[g.IntN(len(choices))]
}

func (g generator) step() string {
	const targets = "c|sun|moon|trade|b"
	switch g.IntN(6) {
	case 0, 1:
		return renameField(g.pick("a|b|rank|job"), g.pick(targets+"|rank"))
	case 2:
		return g.pick(
			`{"rename": "skill", "from": "row", "to": "sail"}|{"rename": "save", "from": "row", "to": "hold"}|{"rename": "ability", ` +
				`"from": "row", "to": "wits"}`)
	case 3:
		return g.pick(routeMana + `|{"routeLive": "track", "from": "hurt", "cases": ["dread", "doubt"], "else": "doubt"}`)
	}
	return fmt.Sprintf(`{"route": %q, "by": %q, "else": %q, "cases": [{"words": ["witch"], "to": %q}, {"words": ["guard"], "to": %q}]%s}`,
		g.pick("rank|a|c"), g.pick("trade|trade|job"), g.pick(targets), g.pick(targets), g.pick(targets),
		g.pick(`|, "default": 1|, "default": "witch"`))
}

func (g generator) migrations() string {
	return fmt.Sprintf(`[{"from": 2, "steps": [%s, %s]}, {"from": 1, "steps": [%s, %s]}]`, g.step(), g.step(), g.step(), g.step())
}

func (g generator) object(keys, values string) string {
	var members []string
	for key := range strings.SplitSeq(keys, "|") {
		if g.IntN(2) == 0 {
			members = append(members, fmt.Sprintf("%q: %s", key, g.pick(values)))
		}
	}
	return "{" + strings.Join(members, ",") + "}"
}

func (g generator) character(t *testing.T) sheet.Character {
	build := fmt.Sprintf(`{"fields": %s, "abilities": %s, "skills": %s, "saves": %s, "bonuses": %s, "mine": [null]}`,
		g.object("a|b|c|rank|job|trade|sun|moon|sworn", `0|3|""|false|true|"witch"|"Guard"|"witch guard"`),
		g.object("row|wits", "0|2"), g.object("row|sail", `""|"x"`), g.object("row|hold", `""|"y"`), g.object("row|sail|hold", "0|1"))
	live := fmt.Sprintf(`{"pools": %s, "tracks": %s}`, g.object("mana|m_sun|m_any", `{"value": 0}|{"value": 4}`),
		g.object("hurt|dread", "0|2"))
	return character(t, 1+g.IntN(2), build, live)
}

func TestStepsKeepEveryValueAndRunningThemAgainChangesNothing(t *testing.T) {
	g := generator{rand.New(rand.NewPCG(4, 56))}
	written := map[string]int{}
	for range 600 {
		migrations := g.migrations()
		layout, report := tryLayout(t, plainResolution, fenSheet(migrations))
		for i := 0; i < 20 && report.Errors() == 0; i++ {
			stored := g.character(t)
			once, effects := layout.Migrate(stored)
			requireKept(t, stored.Document.Get("build"), once.Document.Get("build"), migrations)
			// A step that reads what a later one writes, which is warned of, finds more on a second run.
			if len(report.Problems) > 0 {
				continue
			}
			rewound := sheet.Character{Document: once.Document.Shallow(), Live: once.Live}
			rewound.Document.Set("v", stored.Document.Get("v"))
			twice, _ := layout.Migrate(rewound)
			require.Equal(t, once.Document.String(), twice.Document.String(), migrations)
			require.Equal(t, once.Live.String(), twice.Live.String(), migrations)
			for _, effect := range effects {
				written[effect.Step.Kind()+" "+string(effect.Outcome)]++
			}
		}
	}
	for _, kind := range []string{"rename", "route", "routeLive"} {
		require.Greater(t, written[kind+" WRITTEN"], 50, "the generator hardly exercises %s", kind)
		require.Greater(t, written[kind+" TARGET_TAKEN"], 50, "the generator hardly exercises %s", kind)
	}
}

// requireKept requires every member of before to be in after, at the same position and with the same value.
func requireKept(t *testing.T, before, after *jsondoc.Value, migrations string) {
	if !before.Is(jsondoc.Object) {
		require.Equal(t, before.String(), after.String(), migrations)
		return
	}
	require.GreaterOrEqual(t, len(after.Members), len(before.Members), migrations)
	for i, member := range before.Members {
		require.Equal(t, member.Key, after.Members[i].Key, migrations)
		requireKept(t, member.Value, after.Members[i].Value, migrations)
	}
}

package sheet_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/lorekeep/lorekeep/internal/rules/ruleset/sheet"
	"github.com/lorekeep/lorekeep/model"
)

func TestASurveyCountsAllAndKeepsFewExamplesOfEachKind(t *testing.T) {
	layout := layoutOf(t, fenSheet(steps(routeRank+","+routeMana)))
	survey := sheet.NewSurvey(layout)
	of := func(player string) model.SaveRef { return model.SaveRef{Player: model.Player{Key: player}} }
	for range 100 {
		survey.Add(layout, character(t, 1, `{"fields": {"trade": "witch"}}`, `{}`), of("witch"))
	}
	survey.Add(layout, character(t, 1, `{"fields": {"trade": "Cook", "rank": 4}}`, `{}`), of("cook"))
	survey.Add(layout, character(t, 1, `{"fields": {"trade": "guard", "r_guard": 2}}`, `{}`), of("guard"))
	survey.Add(layout, character(t, 4, `{}`, `{"pools": {"mana": {"value": 1}}}`), of("newer"))
	survey.Add(layout, character(t, 1, `{"notes": "`+strings.Repeat("a", sheet.MaxBytes-30)+`"}`, `{}`), of("full"))

	require.Equal(t, []int{104, 103, 1, 103, 1}, []int{survey.Sheets, survey.Outdated, survey.Newer, survey.Changed, survey.TooLarge})
	route, live := survey.Steps[0], survey.Steps[1]
	require.Equal(t, []int{103, 2, 1}, []int{route.Touched, route.FellToElse, route.TargetTaken})
	require.Equal(t, []int{1, 1}, []int{live.Touched, live.FellToElse})

	var players []string
	for _, example := range route.Examples {
		players = append(players, example.Of.Player.Key)
	}
	require.Equal(t, []string{"witch", "witch", "witch", "cook", "guard", "full"}, players)
	require.Equal(t, "Cook", *route.Examples[3].Text)
	require.Equal(t, "4", route.Examples[3].Value.String())
}

package sheet_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/lorekeep/lorekeep/internal/rules/json/jsondoc"
	"github.com/lorekeep/lorekeep/internal/rules/ruleset/sheet"
)

func TestWhatIsNotASheet(t *testing.T) {
	build := func(members string) string { return `{"v": 1, "build": {` + members + `}}` }
	for document, path := range map[string]string{
		`[]`:                                  "",
		`{"build": {}}`:                       "v",
		`{"v": 0, "build": {}}`:               "v",
		`{"v": 1.5, "build": {}}`:             "v",
		`{"v": 1}`:                            "build",
		build(`"fields": null`):               "build.fields",
		build(`"fields": {"a": null}`):        "build.fields.a",
		build(`"fields": {"a": 1e999}`):       "build.fields.a",
		build(`"abilities": {"wits": "2"}`):   "build.abilities.wits",
		build(`"skills": {"sail": 1}`):        "build.skills.sail",
		build(`"lists": {"l": [{"a": [1]}]}`): "build.lists.l.0.a",
		build(`"lists": {"l": [` + strings.Repeat("{},", 500) + `{}]}`): "build.lists.l",
	} {
		found := sheet.CheckDocument(parse(t, document))
		require.Len(t, found, 1, document)
		require.Equal(t, path, found[0].Path(), document)
	}
}

func TestWhatIsNotLiveState(t *testing.T) {
	for live, path := range map[string]string{
		`{"pools": {"air": 3}}`:                "pools.air",
		`{"pools": {"air": {"temp": 1}}}`:      "pools.air.value",
		`{"tracks": {"heat": 1000001}}`:        "tracks.heat",
		`{"wounds": {"harm": {"marks": [1]}}}`: "wounds.harm.marks.0",
		`{"conditions": {}}`:                   "conditions",
		`{"states": {"stance": true}}`:         "states.stance",
	} {
		found := sheet.CheckLive(parse(t, live))
		require.Len(t, found, 1, live)
		require.Equal(t, path, found[0].Path(), live)
	}
}

func TestTheSizeLimitCountsBytesWithoutWhitespace(t *testing.T) {
	sized := func(size int) *jsondoc.Value {
		return parse(t, `{ "v": 1, "build": {}, "x": "`+strings.Repeat("a", size-len(`{"v":1,"build":{},"x":""}`))+`" }`)
	}
	require.Empty(t, sheet.CheckDocument(sized(sheet.MaxBytes)))
	require.Equal(t, sheet.CodeTooLarge, sheet.CheckDocument(sized(sheet.MaxBytes + 1))[0].Code)
}

func FuzzCharacter(f *testing.F) {
	layouts := []*sheet.Layout{layoutOf(f, fenSheet(steps(routeRank+","+routeMana))), richLayout(f, sumOf(`{"skillMod": "dive"}`))}
	f.Add(`{"v":1,"build":{"fields":{"rank":4,"trade":"witch","n":1e308},"lists":{"gear":[{"bulk":1}]}}}`,
		`{"pools":{"mana":{"value":1}},"tracks":{"heat":2}}`)
	f.Fuzz(func(t *testing.T, documentText, liveText string) {
		document, documentErr := jsondoc.Parse([]byte(documentText), 0)
		live, liveErr := jsondoc.Parse([]byte(liveText), 0)
		if documentErr != nil || liveErr != nil || len(sheet.CheckDocument(document))+len(sheet.CheckLive(live)) > 0 {
			return
		}
		for _, layout := range layouts {
			requireUsable(t, layout, sheet.Character{Document: document, Live: live})
		}
	})
}

func FuzzLayout(f *testing.F) {
	f.Add(fenSheet(steps(routeRank + "," + routeMana)))
	f.Add(richSheet(originTable))
	f.Fuzz(func(t *testing.T, section string) {
		if value, err := jsondoc.Parse([]byte(section), jsondoc.DefaultMaxDepth-1); err == nil {
			requireUsableIfAccepted(t, value.String())
		}
	})
}

func requireUsableIfAccepted(t *testing.T, section string) {
	if layout, report := tryLayout(t, richResolution, section); report.Errors() == 0 {
		requireUsable(t, layout, character(t, 1, `{"fields": {"rank": 1}, "lists": {"gear": [{}]}}`, `{"pools": {"mana": {"value": 1}}}`))
	}
}

// Whatever stands in the place of any one value, a layout is refused or usable.
func TestNoDamageToALayoutPanics(t *testing.T) {
	for _, section := range []string{
		fenSheet(steps(routeRank + "," + routeMana)), richSheet(sumOf(`{"listSum": {"list": "gear", "column": "bulk"}}`)),
	} {
		root := parse(t, section)
		root.Walk(func(_ string, value *jsondoc.Value) {
			original := *value
			for _, damage := range []string{`""`, `"gone"`, `{}`, `[]`} {
				*value = *parse(t, damage)
				requireUsableIfAccepted(t, root.String())
			}
			*value = original
		})
	}
}

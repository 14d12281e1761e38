package sheet_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/lorekeep/lorekeep/internal/rules/json/jsondoc"
	"github.com/lorekeep/lorekeep/internal/rules/json/shape"
	"github.com/lorekeep/lorekeep/internal/rules/ruleset/sheet"
	"github.com/lorekeep/lorekeep/internal/testkit/corpus"
)

const plainResolution = `{"abilityModifier": {"op": "identity"}, "proficiencyTiers": [{"id": "none"}]}`

func parse(t require.TestingT, text string) *jsondoc.Value {
	value, err := jsondoc.Parse([]byte(text), 0)
	require.NoError(t, err, text)
	return value
}

// tryLayout reads a sheet section, giving every element a label so that tests can leave those out.
func tryLayout(t require.TestingT, resolution, section string) (*sheet.Layout, *shape.Report) {
	root := parse(t, `{"resolution": `+resolution+`, "sheet": `+section+`}`)
	root.Walk(func(_ string, value *jsondoc.Value) {
		if id := value.Get("id"); id != nil && value.Get("label") == nil {
			value.Set("label", id)
		}
	})
	node, report := shape.Read(root, "RULESET_INVALID")
	return sheet.Read(node), report
}

func layoutOf(t require.TestingT, section string) *sheet.Layout {
	layout, report := tryLayout(t, plainResolution, section)
	require.Zero(t, report.Errors(), problems(report))
	return layout
}

func problems(report *shape.Report) string {
	var lines []string
	for _, problem := range report.Problems {
		lines = append(lines, problem.Diagnostic().Message)
	}
	return strings.Join(lines, "\n")
}

func publishedLayout(t *testing.T, name string) *sheet.Layout {
	t.Helper()
	root := parse(t, string(corpus.Read(t, "corpus/marinara/"+name+".json")))
	root.Walk(func(_ string, value *jsondoc.Value) { value.Delete("$comment") })
	node, report := shape.Read(root, "RULESET_INVALID")
	layout := sheet.Read(node)
	require.Empty(t, report.Problems)
	return layout
}

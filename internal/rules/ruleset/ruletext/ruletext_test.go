package ruletext_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/lorekeep/lorekeep/internal/rules/json/jsondoc"
	"github.com/lorekeep/lorekeep/internal/rules/json/shape"
	"github.com/lorekeep/lorekeep/internal/rules/ruleset/ruletext"
)

func TestBasicTypes(t *testing.T) {
	for name, c := range map[string]struct {
		read      func(shape.Node) string
		good, bad []string
	}{
		"slug": {func(n shape.Node) string {
			return ruletext.Slug(n, 8)
		}, []string{"5e-2014"}, []string{"", "a_b", "a--b", "A", "a\n", "abcdefghi"}},
		"sid": {ruletext.SID, []string{"low_magic2"}, []string{"", "low-magic", "2a", strings.Repeat("a", 41)}},
		"dice": {
			ruletext.Dice, []string{"1d2", "999d9999-9999", "2d10+1"}, []string{"d6", "0d6", "1d1", "1D6", "1d6 + 1", "1000d6", "1d6+10000"},
		},
		"label": {func(n shape.Node) string {
			return ruletext.Label(n).Source
		}, []string{"Gr{a}u", strings.Repeat("🎲", 40)}, []string{"", "a]", "{{a", "a\u2028", "a\tb", strings.Repeat("🎲", 41)}},
	} {
		errors := func(text string) int {
			node, report := shape.Read(jsondoc.NewString(text), "INVALID")
			require.Equal(t, text, c.read(node))
			return report.Errors()
		}
		for _, text := range c.good {
			require.Zero(t, errors(text), "%s %q", name, text)
		}
		for _, text := range c.bad {
			require.NotZero(t, errors(text), "%s %q", name, text)
		}
	}
}

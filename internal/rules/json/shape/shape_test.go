package shape_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/lorekeep/lorekeep/internal/rules/json/jsondoc"
	"github.com/lorekeep/lorekeep/internal/rules/json/shape"
)

func TestOnePassFindsEveryFault(t *testing.T) {
	file, _ := jsondoc.Read("f.json", []byte(`{"lable":"x","rows":[3.0,2.5,9],"mode":"fast","box":1,"name":"😀😀"}`), jsondoc.Options{})
	root, report := shape.Read(file.Root, "BAD")

	root.Only("label", "rows", "mode", "box", "name")
	root.Key("label").Required()
	rows := shape.Each(root.Key("rows"), 1, 2, func(n shape.Node) int { return n.IntOr(1, 1, 6) })
	mode := shape.Word(root.Key("mode"), "slow", "slow", "steady")
	root.Key("box").Key("w").Required()
	root.Key("box").Key("h").Required()
	root.Key("name").Text(1, 3)

	require.Equal(t, []int{3, 1, 1}, rows)
	require.Equal(t, "slow", mode)
	var messages []string
	for _, problem := range report.Problems {
		messages = append(messages, problem.In(file).Message)
	}
	require.Equal(t, []string{
		`lable: is not a known key; did you mean "label"?`,
		"label: is required",
		"rows: has 3 items; the most allowed is 2",
		"rows.1: is 2.5; it must be a whole number",
		"rows.2: is 9; it must be from 1 to 6",
		`mode: is "fast"; it must be one of slow, steady`,
		"box: must be an object, not a number",
		"name: has 4 characters; the most allowed is 3",
	}, messages)
	require.Equal(t, 26, report.Problems[3].In(file).Column)
}

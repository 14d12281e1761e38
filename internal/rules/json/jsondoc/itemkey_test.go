package jsondoc_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/lorekeep/lorekeep/internal/rules/json/jsondoc"
)

func document(t *testing.T, text string) *jsondoc.Value {
	t.Helper()
	value, err := jsondoc.Parse([]byte(text), 0)
	require.NoError(t, err)
	return value
}

func TestItemKeys(t *testing.T) {
	for array, want := range map[string]string{
		`[{"name":"A","id":1},{"name":"B","id":2}]`:   "[id=1 id=2]",
		`[{"name":"A","id":1},{"name":"B","id":1}]`:   "[name=A name=B]",
		`[{"item":"ale"},{"key":"vip","item":"ale"}]`: "[item=ale key=vip]",
		`[{"item":{"id":1},"name":"A"}]`:              "[name=A]",
		`[{"item":"ale"},{"item":"ale"}]`:             "",
		`[{"id":1},{"id":null}]`:                      "",
		`["a","b"]`:                                   "",
		`{"id":1}`:                                    "",
	} {
		if index := jsondoc.IndexItems(document(t, array)); want == "" {
			require.Nil(t, index, array)
		} else {
			require.Equal(t, want, fmt.Sprint(index.Keys), array)
		}
	}
	index := jsondoc.IndexItems(document(t, `[{"key":"vip","item":"ale"},{"item":"ale"},{"key":"bulk","item":"rope"}]`))
	require.Equal(t, 1, index.Find(jsondoc.ItemKey{Field: "key", Text: "ale"}))
	require.Equal(t, 2, index.Find(jsondoc.ItemKey{Field: "item", Text: "rope"}))
	require.Equal(t, -1, index.Find(jsondoc.ItemKey{Field: "key", Text: "rope"}))
}

func TestMatchItemsUsesFieldsThatIdentifyBothArrays(t *testing.T) {
	positions, ok := jsondoc.MatchItems(
		document(t, `[{"item":"ale","name":"A"},{"item":"rum","name":"B"}]`),
		document(t, `[{"item":"ale","name":"C"},{"item":"ale","name":"A"}]`))
	require.True(t, ok)
	require.Equal(t, []int{1, -1}, positions)
}

func TestKeyedPointers(t *testing.T) {
	root := document(t, `{"items":[{"key":"a/b=c","item":"ale"},{"item":"ale","lore":["x"]}],"rest":[{"id":1},{}]}`)
	pointers := jsondoc.KeyedPointers{}
	for byPosition, byKey := range map[string]string{
		"/items/0/name": "/items/key=a~1b=c/name", "/items/1/lore/0": "/items/item=ale/lore/0",
		"/items/2/name": "/items/2/name", "/items/item=rum/name": "/items/item=rum/name", "/rest/0": "/rest/0", "": "",
	} {
		require.Equal(t, byKey, pointers.ByKey(root, byPosition))
		require.Equal(t, byPosition, pointers.ByPosition(root, byKey))
	}
	require.Equal(t, "/rest/0", pointers.ByPosition(root, "/rest/id=1"))
}

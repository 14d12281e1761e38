package content_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/lorekeep/lorekeep/internal/rules/authoring/interpreted"
	"github.com/lorekeep/lorekeep/internal/rules/content/content"
	"github.com/lorekeep/lorekeep/internal/rules/content/contenttest"
	"github.com/lorekeep/lorekeep/internal/rules/json/jsondoc"
)

const sample = `{"Id": "top", "a": [{"id": "x", "a": {"id": "y"}}, 5], "m": {"k/1": {"id": "z"}}, "grid": [[1], [2]]}`

func TestPathSelects(t *testing.T) {
	for text, want := range map[string][]string{
		"id":            {"/Id"},
		"A[].id":        {"/a/0/id"},
		"a.id":          nil,
		"m{}":           {"/m/k~11"},
		"m{}.id":        {"/m/k~11/id"},
		"grid[][]":      {"/grid/0/0", "/grid/1/0"},
		"**.id":         {"/Id", "/a/0/id", "/a/0/a/id", "/m/k~11/id"},
		"**.a.**.**.id": {"/a/0/id", "/a/0/a/id"},
	} {
		path, err := content.ParsePath(text)
		require.NoError(t, err)
		root := contenttest.JSON(t, sample)
		var got []string
		path.Visit(root, func(match content.Match) {
			require.Same(t, root.At(match.Pointer), match.Value)
			got = append(got, match.Pointer)
		})
		require.Equal(t, want, got, text)
	}
}

func TestMalformedPaths(t *testing.T) {
	for _, text := range []string{"", "a.", "a..b", "a[0]", "a[", "**", "a.*", "a.[]", "a[]b"} {
		_, err := content.ParsePath(text)
		require.Error(t, err, text)
	}
}

func FuzzPath(f *testing.F) {
	f.Add("**.a[].m{}")
	root := contenttest.JSON(f, sample)
	f.Fuzz(func(t *testing.T, text string) {
		path, err := content.ParsePath(text)
		if err != nil {
			return
		}
		seen := map[string]bool{}
		path.Visit(root, func(match content.Match) {
			require.False(t, seen[match.Pointer])
			seen[match.Pointer] = true
		})
	})
}

func TestTexts(t *testing.T) {
	snapshot := contenttest.Snapshot(t, `{"kinds": {"Spells": {"text": ["desc", "desc[]", "tips{}"]}}}`)
	body := contenttest.JSON(t, `{"Name": "n", "desc": ["a", "b"], "school": {"name": "s", "index": "i"}, "tips": {"x": "t"}, "title": 3}`)
	texts := func(kind string) (found []string) {
		snapshot.Kind(kind).VisitTexts(body, func(pointer string, text *jsondoc.Value) { found = append(found, pointer+"="+text.Text) })
		return found
	}
	require.Equal(t, []string{"/Name=n", "/desc/0=a", "/desc/1=b", "/school/name=s"}, texts("undeclared"))
	require.Equal(t, []string{"/desc/0=a", "/desc/1=b", "/tips/x=t"}, texts("spells"))
	require.Empty(t, texts("translations"))
}

func TestLinks(t *testing.T) {
	snapshot := contenttest.Snapshot(t, `{"kinds": {"quests": {"references": [
		{"path": "steps[].targets[]", "kind": "Npcs", "when": {"type": ["talk", "follow"]}, "except": ["$self"]},
		{"path": "rewards{}", "kind": "items"}]}}}`)
	body := contenttest.JSON(t, `{"rewards": {"rope": 2}, "steps": [
		{"Type": "Talk", "targets": ["ana", "$self", " ", null, 7]}, {"type": "kill", "targets": ["eel"]}, {"targets": ["eel"]}]}`)
	var links []string
	snapshot.Kind("quests").VisitLinks(body, func(link content.Link) {
		links = append(links, link.Pointer+" "+link.Reference.Kinds[0]+"/"+link.Target)
	})
	require.Equal(t, []string{"/rewards/rope items/rope", "/steps/0/targets/0 npcs/ana", "/steps/0/targets/4 npcs/7"}, links)
}

func TestDeclarationOverridesKeyByKey(t *testing.T) {
	cards := contenttest.Snapshot(t, `{"kinds": {"cards": {"typeName": "Move"}}}`).Kind("Cards")
	require.Equal(t, "Move", cards.TypeName)
	require.Equal(t, "cardId", cards.IDKey)
	require.NotEmpty(t, cards.References)
	require.Empty(t, interpreted.BuiltIn().Kind("cards").TypeName)
}

func TestFaultyDeclarations(t *testing.T) {
	snapshot := contenttest.Snapshot(t, `{"kinds": {"items": {}, "A": {}, "a": {},
		"b": {"typeName": "1x", "txt": [], "references": [{"path": "a[", "kind": "c"}, {"path": "a"}]}}}`)
	var found []string
	for _, finding := range content.CheckDeclarations(snapshot) {
		found = append(found, finding.Definition.Key+finding.Pointer+" "+finding.Code)
	}
	require.Equal(t, []string{"a KIND_INVALID", "b/txt KIND_INVALID", "b/typeName KIND_INVALID",
		"b/references/0/path KIND_INVALID", "b/references/1/kind KIND_INVALID"}, found)
	require.Empty(t, snapshot.Kind("b").References)
}

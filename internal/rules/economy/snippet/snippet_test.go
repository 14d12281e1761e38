package snippet_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/lorekeep/lorekeep/internal/rules/content/contenttest"
	"github.com/lorekeep/lorekeep/internal/rules/economy/richtext"
	"github.com/lorekeep/lorekeep/internal/rules/economy/snippet"
	"github.com/lorekeep/lorekeep/internal/rules/language/locale"
	"github.com/lorekeep/lorekeep/internal/rules/language/translation"
)

func TestReplaceThenTranslateThenFill(t *testing.T) {
	snapshot := contenttest.Snapshot(t,
		`{"snippets": {"z": {"admin.closed": "Earlier", "content": {"shop": {"admin": {"reset": "Restocked {shop}"}}}}}}`,
		`{"snippets": {"a": {"admin": {"closed": "Bye, {player}"}}}, "translations": {"pt": {"_meta": {"locale": "pt"},
			"strings": {"Bye, {player}": "{player}, adeus", "Unknown shop: {shop}": "<Loja> {shop}?"}}}}`)
	require.Empty(t, snippet.Check(snapshot))
	book := snippet.Of(snapshot, translation.Of(snapshot).Translator(locale.Prefer("pt"), "en"))
	values := richtext.Values{"player": richtext.Literal("<red>{shop}"), "shop": richtext.Literal("quay")}
	for key, want := range map[string]string{
		"admin.closed": "<red>{shop}, adeus", "admin.reset": "Restocked quay", "unknown_shop_error": "<Loja> quay?",
		"admin.opened": "Opened quay for <red>{shop}.", "admin.info_item_unnamed": "<unnamed>",
	} {
		found, _ := book.Get(key)
		require.Equal(t, want, found.Fill(values).Plain())
	}
	require.Len(t, snippet.Defaults(snapshot), len(book.All())-2)
}

func TestCheck(t *testing.T) {
	var got []string
	for _, finding := range snippet.Check(contenttest.Snapshot(t,
		`{"snippets": {"s": {"admin.opend": "x", "admin.reset": "{shp}", "help": 1}}}`)) {
		got = append(got, finding.Diagnostic().String())
	}
	require.Equal(t, []string{
		`warning SNIPPET_UNKNOWN_KEY: admin.opend: no snippet is named "admin.opend", so this text is never shown; did you mean "admin.opened"?`,
		`warning SNIPPET_UNKNOWN_TOKEN: admin.reset: has no token {shp}, which will be shown as written; did you mean "shop"?`,
		`error SNIPPET_INVALID: help: must be a string, not a number`,
	}, got)
}

package interpreted_test

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/lorekeep/lorekeep/internal/rules/authoring/editorschema"
	"github.com/lorekeep/lorekeep/internal/rules/authoring/interpreted"
	"github.com/lorekeep/lorekeep/internal/rules/content/content"
	"github.com/lorekeep/lorekeep/internal/rules/content/contenttest"
)

func TestEachEntryKeepsItsTextsWhenDeclaredAndOffersItsSchema(t *testing.T) {
	require.Len(t, interpreted.BuiltIn(), len(content.GameplayKinds())+len(interpreted.Kinds), "a name is listed twice")
	for _, kind := range interpreted.Kinds {
		require.Equal(t, strings.ToLower(kind.Name), kind.Name)
		snapshot := contenttest.Snapshot(t, `{"kinds": {"`+kind.Name+`": {"text": ["flavor"]}}}`)
		if findings := content.CheckDeclarations(snapshot); kind.Name == "kinds" || kind.Name == "translations" {
			require.Equal(t, "KIND_RESERVED", findings[0].Code)
		} else {
			require.Empty(t, findings)
			require.Len(t, snapshot.Kind(kind.Name).Text, len(kind.Texts)+1, kind.Name)
		}
		require.Equal(t, kind.EditorSchema != nil, json.Valid(editorschema.File(kind.Name+".schema.json")), kind.Name)
	}
}

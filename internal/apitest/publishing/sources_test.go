package publishing

import (
	"net/http"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/lorekeep/lorekeep/internal/edge/app"
	"github.com/lorekeep/lorekeep/internal/testkit"
)

func TestTablesAndYAMLArePublishedAsTheyAre(t *testing.T) {
	testkit.Each(t, func(t *testing.T, s *testkit.Server) {
		dir := t.TempDir()
		for name, text := range map[string]string{
			"package.json": `{"packageId": "p", "version": "1", "content": [{"kind": "kinds", "sourcePath": "kinds.yml"},
				{"kind": "foes", "sourcePath": "foes.csv"}, {"kind": "items", "sourcePath": "items/**/*.yml", "each": "file"}]}`,
			"settings/s.json":      `{"settingId": "s", "packages": [{"packageId": "p"}]}`,
			"kinds.yml":            "foes: {references: [{path: drop, kind: items, by: code}]}\nitems: {typeName: Loot, schema: {required: [code]}}",
			"foes.csv":             "id;cry;cry@fr;drop\nwolf;Awoo;Ahou;P1\n",
			"items/hides/pelt.yml": "code: P1\nname: Pelt\n",
		} {
			writePackageFile(t, dir, name, text)
		}
		succeeded(t, s.Run("publish", dir))
		require.Regexp(t, `(?m)^/name +"Pelt" +p 1 +items/hides/pelt.yml +definition$`, succeeded(t, s.Run("explain", "items/pelt")))
		s.Admin.At("/content/s/graphql").WithHeader("Accept-Language", "fr").Query(`{ foes { nodes { cry drop { __typename name } } } }`, nil).
			Is("/foes/nodes", `[{"cry":"Ahou","drop":{"__typename":"Loot","name":"Pelt"}}]`)

		schema := func(name string) testkit.Response { return s.Admin.At("/schemas/s/"+name).Send(http.MethodGet, nil) }
		require.Contains(t, schema("").Body, `"foes.schema.json","kinds/foes"`)
		schema("items.schema.json").Is("/additionalProperties", `{"$ref":"kinds/items"}`)
		schema("kinds/items").Is("/required", `["code"]`)
		schema("kinds/foes").Is("/properties/cry", `{"type":["string"]}`)
		require.Equal(t, http.StatusNotFound, schema("kinds/none").Status)
		require.Equal(t, http.StatusUnauthorized, s.Anyone.At("/schemas/s/kinds/foes").Send(http.MethodGet, nil).Status)
	}, func(c *app.Config) { c.Access.Private = true })
}

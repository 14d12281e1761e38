package reads

import (
	"net/http"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/lorekeep/lorekeep/examples"
	"github.com/lorekeep/lorekeep/internal/edge/app"
	"github.com/lorekeep/lorekeep/internal/testkit"
)

const restContent = `{
	"tools": {"c": {"tags": ["Sharp"]}, "a": {"name": "Awl", "weight": 1.50}, "b": {}},
	"paths": {"x/y z": {}},
	"translations": {"fr": {"_meta": {"locale": "fr"}, "strings": {"Awl": "Alêne"}}}
}`

func restGet(c testkit.Client, path string) testkit.Response {
	return c.At("/api/v1/content/"+path).Send(http.MethodGet, nil)
}

func TestRESTDefinitions(t *testing.T) {
	testkit.Each(t, func(t *testing.T, s *testkit.Server) {
		hash := s.Publish(restContent)
		first := restGet(s.Anyone, "tools?configName=game&limit=2")
		require.Equal(t, `{"kind":"tools","revision":"`+hash+`","items":[{"definitionId":"a","definition":{"name":"Awl","weight":1.50}},`+
			`{"definitionId":"b","definition":{}}],"returned":2,"nextCursor":"b"}`+"\n", first.Body)
		last := restGet(s.Anyone, "tools?configName=game&limit=2&after=b")
		require.Equal(t, []string{"c"}, last.Texts("/items", "/definitionId"))
		last.Is("/nextCursor", "null")
		restGet(s.Anyone, "tools?configName=game&limit=3").Is("/nextCursor", "null")
		require.Equal(t, []string{"c"}, restGet(s.Anyone, "Tools?configName=game&tag=sharp").Texts("/items", "/definitionId"))
		restGet(s.Anyone, "nothing?configName=game").Is("/items", "[]")
		restGet(s.Anyone, "paths/x%2Fy%20z?configName=game").
			Is("", `{"kind": "paths", "definitionId": "x/y z", "revision": "`+hash+`", "definition": {}}`)
		restGet(s.Anyone.WithHeader("Accept-Language", "fr-CA"), "tools/a?configName=game").Is("/definition/name", `"Alêne"`)

		cached := s.Anyone.WithHeader("If-None-Match", first.Header.Get("ETag"))
		require.Equal(t, http.StatusNotModified, restGet(cached, "tools?configName=game&limit=2").Status)
		s.Publish(`{"tools": {}}`)
		restGet(cached, "tools?configName=game&limit=2").Is("/returned", "0")
		restGet(s.Anyone, "tools?configName=game&revision="+hash).Is("/returned", "3")
	})
}

func TestRESTSettingsAndRevisionsHideWhatWasNeverLive(t *testing.T) {
	testkit.Each(t, func(t *testing.T, s *testkit.Server) {
		live, playable := s.Publish(restContent), s.PublishFolder("live", examples.Tidewrack)
		staged := s.PublishEdition("staging", 1, "")
		restGet(s.Anyone, "settings").Is("/items", `[{"settingId": "tidewrack", "displayName": "Tidewrack", "currentRevision": "`+playable+`",
			"description": "Salvage divers work the wrecks of a drowned coast.",
			"launch": {"runDefinitionId": "first_dive", "playerEntityId": "player", "modeId": "expedition"}}]`)

		public := restGet(s.Anyone, "revisions?configName=game")
		require.Equal(t, live, public.Text("/currentRevision"))
		require.Equal(t, slices.Sorted(slices.Values([]string{live, playable})), public.Texts("/revisions", "/revision"))
		require.Len(t, restGet(s.Admin, "revisions?configName=game").List("/revisions"), 3)
		restGet(s.Anyone, "revisions/"+live).Is("", s.Anyone.Query(`{ setting(key: "game") { revision { bundle { manifest } } } }`, nil).
			Text("/setting/revision/bundle/manifest"))

		for _, path := range []string{"revisions/" + staged, "tools?configName=game&revision=" + staged,
			"tools/awl?configName=game&channel=staging"} {
			require.Equal(t, http.StatusNotFound, restGet(s.Anyone, path).Status, path)
			require.Equal(t, http.StatusNotFound, restGet(s.Player("ana"), path).Status, path)
			allowed := restGet(s.Admin, path)
			require.Equal(t, http.StatusOK, allowed.Status, path)
			require.Contains(t, allowed.Header.Get("Cache-Control"), "private")
		}
		require.Equal(t, http.StatusNotFound, restGet(s.Admin, "tools?configName=tidewrack&revision="+live).Status, "another setting's revision")
	})
}

func TestRESTProblems(t *testing.T) {
	testkit.Each(t, func(t *testing.T, s *testkit.Server) {
		s.Publish(restContent)
		for path, want := range map[string]string{
			"tools?configName=game&limit=0":      "400 INVALID_REQUEST",
			"tools?configName=game&limit=501":    "400 INVALID_REQUEST",
			"tools?configName=game&locale=a+b":   "400 INVALID_REQUEST",
			"tools?configName=game&revision=%00": "400 INVALID_REQUEST",
			"revisions/%FF":                      "400 INVALID_REQUEST",
			"tools?configName=game&revision=x":   "404 RESOURCE_NOT_FOUND",
			"tools/A?configName=game":            "404 RESOURCE_NOT_FOUND",
			"tools":                              "404 RESOURCE_NOT_FOUND",
			"":                                   "404 RESOURCE_NOT_FOUND",
			"revisions":                          "503 DEPENDENCY_UNAVAILABLE",
		} {
			problem := restGet(s.Anyone, path)
			require.Equal(t, want, problem.Text("/status")+" "+problem.Text("/code"), path)
			require.Equal(t, problem.Int("/status"), problem.Status)
			require.Equal(t, "application/problem+json", problem.Header.Get("Content-Type"))
		}
		require.Equal(t, http.StatusMethodNotAllowed, s.Admin.At("/api/v1/content/tools").Send(http.MethodPost, nil).Status)
		restGet(s.With("lk_wrong"), "settings").Is("/code", `"UNAUTHORIZED"`)
		s.Restart(func(c *app.Config) { c.Access.Private = true })
		restGet(s.Anyone, "settings").Is("/code", `"UNAUTHORIZED"`)
	})
}

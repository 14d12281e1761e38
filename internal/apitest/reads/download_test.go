package reads

import (
	"net/http"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/lorekeep/lorekeep/internal/testkit"
)

func spellbook(french string) string {
	return `{"kinds": {"spells": {"serverOnly": ["cost"]}}, "spells": {"light": {"name": "Light", "cost": 1}, "dark": {"name": "Dark"}},
		"notes": {"long": {"text": "` + strings.Repeat("word ", 4000) + `"}},
		"translations": {"fr": {"_meta": {"locale": "fr"}, "strings": {"Light": "` + french + `"}}}}`
}

func TestADownloadHasOnlyWhatChangedInItsLanguage(t *testing.T) {
	testkit.Each(t, func(t *testing.T, s *testkit.Server) {
		const route = "/content/game/download?kinds=Spells&"
		first := s.Publish(spellbook("Lumiere"))
		french, english := fetchFile(s.Anyone, route+"locale=fr"), fetchFile(s.Anyone, route)
		french.Is("/definitions", `{"spells": {"dark": {"name": "Dark"}, "light": {"name": "Lumiere"}}}`)
		require.Equal(t, http.StatusNotModified, fetchFile(s.Anyone.WithHeader("If-None-Match", english.Header.Get("ETag")), route).Status)
		require.Equal(t, english.Body, fetchFile(s.Anyone.WithHeader("Accept-Encoding", "identity"), route).Body)
		require.Contains(t, fetchFile(s.Anyone, route+"revision="+first).Header.Get("Cache-Control"), "immutable")

		s.Publish(spellbook("Lumière"))
		changes := fetchFile(s.Anyone, route+"locale=fr&since="+french.Text("/version"))
		changes.Is("/definitions", `{"spells": {"light": {"name": "Lumière"}}}`)
		require.Equal(t, french.Text("/version"), changes.Text("/since"))
		fetchFile(s.Anyone, route+"since="+english.Text("/version")).Is("/definitions", `{}`)
		for _, unusable := range []string{"nonsense", french.Text("/version"), fetchFile(s.Admin, route).Text("/version")} {
			whole := fetchFile(s.Anyone, route+"since="+unusable)
			whole.Is("/since", "null")
			whole.Is("/definitions", english.At("/definitions").String())
		}
		require.Equal(t, http.StatusBadRequest, fetchFile(s.Anyone, route+"locale=not+a+language").Status)
		require.Equal(t, http.StatusNotFound, fetchFile(s.Anyone, route+"channel=staging").Status)
	})
}

func TestExportWritesTheDownloadThatPlayersGet(t *testing.T) {
	testkit.Each(t, func(t *testing.T, s *testkit.Server) {
		s.Publish(spellbook("Lumière"))
		folder := t.TempDir()
		require.NoError(t, os.CopyFS(folder, testkit.Package(t, spellbook("Lumière"))))
		for client, flags := range map[*testkit.Client][]string{&s.Anyone: nil, &s.Admin: {"--server-only"}} {
			want := testkit.Result{Stdout: fetchFile(*client, "/content/game/download?locale=fr").Body}
			command := append([]string{"export", "--download", "--locale", "fr"}, flags...)
			require.Equal(t, want, s.Run(command...))
			require.Equal(t, want, testkit.Run(t, append(command, folder)...))
		}
		require.Contains(t, s.Run("export", "--locale", "fr").Stderr, "need --download")
	})
}

func TestEveryLargeAnswerIsCompressed(t *testing.T) {
	testkit.Each(t, func(t *testing.T, s *testkit.Server) {
		s.Publish(spellbook("Lumière"))
		// The server's time keeps this answer out of the response cache.
		const uncached = "/graphql?query=%7Bserver%7Btime%7Dsetting(key:%22game%22)%7Brevision%7Bdefinitions%7Bnodes%7Bbody%7D%7D%7D%7D%7D"
		for _, path := range []string{"/content/game/download", "/api/v1/content/notes?configName=game", uncached} {
			packed := fetchFile(s.Anyone.WithHeader("Accept-Encoding", "gzip"), path)
			require.Equal(t, "gzip", packed.Header.Get("Content-Encoding"), path)
			require.Contains(t, strings.Join(packed.Header.Values("Vary"), ","), "Accept-Encoding", path)
			plain := fetchFile(s.Anyone.WithHeader("Accept-Encoding", "identity"), path).Body
			require.Less(t, len(packed.Body), len(plain)/10, path)
			require.Equal(t, plain, fetchFile(s.Anyone, path).Body, path)
		}
	})
}

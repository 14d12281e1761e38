package publishing

import (
	"fmt"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/fstest"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/lorekeep/lorekeep/internal/edge/app"
	"github.com/lorekeep/lorekeep/internal/rules/json/jsondoc"
	"github.com/lorekeep/lorekeep/internal/testkit"
	"github.com/lorekeep/lorekeep/model"
)

const (
	toolsAndPets = `{"tools": {"awl": {"cost": 1}}, "pets": {"cat": {"lives": 9}}}`
	publishNamed = `mutation($input: RevisionPublishInput!) { revisionPublish(input: $input) {
		settingKey missingFiles changed userErrors { code message }
	} }`
	sourcesQuery = `query($channel: String) { setting(key: "game", channel: $channel) {
		release { id sources { roots files { path sha256 bytes } } }
	} }`
)

func blobAt(c testkit.Client, setting string, data []byte) testkit.Client {
	return c.At("/blobs/" + setting + "/" + jsondoc.HashBytes(data))
}

func named(folder fstest.MapFS) (files []testkit.Vars) {
	for name, file := range folder {
		files = append(files, testkit.Vars{"path": name, "sha256": jsondoc.HashBytes(file.Data)})
	}
	return files
}

func missingOf(payload testkit.JSON) []string {
	return slices.Sorted(slices.Values(payload.Texts("/missingFiles", "")))
}

// uploadCounter runs commands through a proxy, and tells which blobs each one uploaded.
func uploadCounter(t *testing.T, s *testkit.Server) func(args ...string) []string {
	target, err := url.Parse(s.URL)
	require.NoError(t, err)
	var mu sync.Mutex
	var uploaded []string
	forward := httputil.NewSingleHostReverseProxy(target)
	proxy := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Method == http.MethodPut {
			mu.Lock()
			uploaded = append(uploaded, path.Base(r.URL.Path))
			mu.Unlock()
		}
		forward.ServeHTTP(w, r)
	}))
	t.Cleanup(proxy.Close)
	return func(args ...string) (hashes []string) {
		result := s.Run(append(args, "--url", proxy.URL)...)
		require.Zero(t, result.Status, result.Stderr)
		mu.Lock()
		defer mu.Unlock()
		hashes, uploaded = uploaded, nil
		return hashes
	}
}

func TestTheCommandsUploadOnlyWhatTheServerLacks(t *testing.T) {
	testkit.Each(t, func(t *testing.T, s *testkit.Server) {
		dir, uploads := t.TempDir(), uploadCounter(t, s)
		require.NoError(t, os.CopyFS(dir, testkit.Package(t, toolsAndPets)))
		require.NoError(t, os.WriteFile(filepath.Join(dir, "private.json"), []byte(`{"secret": 1}`), 0o600))
		require.Len(t, uploads("publish", dir), 4)
		require.Empty(t, uploads("publish", dir))
		require.Contains(t, s.Run("publish", dir).Stderr, "FILE_UNLISTED", "a warning that only the command can know of")

		changed := []byte(`{"awl": {"cost": 2}}`)
		require.NoError(t, os.WriteFile(filepath.Join(dir, "tools.json"), changed, 0o600))
		require.Equal(t, []string{jsondoc.HashBytes(changed)}, uploads("diff", dir))
		require.Empty(t, uploads("publish", dir))
		s.Restart()
		s.Anyone.Query(`{ setting(key: "game") { revision { definition(kind: "tools", key: "awl") { body } } } }`, nil).
			Is("/setting/revision/definition/body", `{"cost":2}`)
	})
}

func TestTheServerSaysWhichFilesItNeeds(t *testing.T) {
	testkit.Each(t, func(t *testing.T, s *testkit.Server) {
		folder := testkit.Package(t, toolsAndPets)
		manifests := fstest.MapFS{"package.json": folder["package.json"], "settings/game.json": folder["settings/game.json"]}
		rest := fstest.MapFS{"tools.json": folder["tools.json"], "pets.json": folder["pets.json"]}
		unhashed := testkit.Vars{"path": "art/cover.psd"}

		first := s.Admin.Try(publishNamed, testkit.Vars{"input": testkit.Vars{"storedFiles": append(named(folder), unhashed)}})
		require.Equal(t, "FILES_MISSING", first.Refusal())
		first.Is("/settingKey", "null")
		require.Equal(t, []string{"package.json", "settings/game.json"}, missingOf(first))

		input := testkit.Vars{"input": testkit.Vars{"files": testkit.Upload(t, manifests), "storedFiles": append(named(rest), unhashed)}}
		second := s.Admin.Try(publishNamed, input)
		second.Is("/settingKey", `"game"`)
		require.Equal(t, []string{"pets.json", "tools.json"}, missingOf(second))

		for _, file := range rest {
			require.Equal(t, http.StatusNoContent, blobAt(s.Admin, "other", file.Data).Send(http.MethodPut, file.Data).Status)
		}
		require.Len(t, missingOf(s.Admin.Try(publishNamed, input)), 2, "another setting's blobs do not count")
		require.Equal(t, "FORBIDDEN", s.As(model.RoleAuthor, "other").Do(publishNamed, input).Code())
		for _, file := range rest {
			require.Equal(t, http.StatusNoContent, blobAt(s.Admin, "game", file.Data).Send(http.MethodPut, file.Data).Status)
		}
		s.Admin.Mutate(publishNamed, input).Is("/changed", "true")

		malformed := testkit.Vars{"input": testkit.Vars{"storedFiles": []testkit.Vars{{"path": "package.json", "sha256": "abc"}}}}
		require.Equal(t, "INVALID_INPUT", s.Admin.Try(publishNamed, malformed).Refusal())
	})
}

func TestOnlyASettingsAuthorsReachItsBlobs(t *testing.T) {
	testkit.Each(t, func(t *testing.T, s *testkit.Server) {
		s.Publish(toolsAndPets)
		tools := testkit.Package(t, toolsAndPets)["tools.json"].Data
		require.Equal(t, string(tools), blobAt(s.As(model.RoleAuthor, "game"), "game", tools).Send(http.MethodGet, nil).Body)
		for status, callers := range map[int][]testkit.Client{
			http.StatusUnauthorized: {s.Anyone},
			http.StatusForbidden:    {s.Player("ana"), s.As(model.RoleReader), s.As(model.RoleBackend), s.As(model.RoleAuthor, "other")},
		} {
			for _, caller := range callers {
				require.Equal(t, status, blobAt(caller, "game", tools).Send(http.MethodGet, nil).Status)
				require.Equal(t, status, blobAt(caller, "game", tools).Send(http.MethodPut, tools).Status)
			}
		}
		s.As(model.RoleAuthor, "other").Query(sourcesQuery, nil).Is("/setting/release/sources", "null")
		require.Equal(t, "FORBIDDEN", s.As(model.RoleReader).Do(sourcesQuery, nil).Code())

		require.Equal(t, http.StatusNotFound, blobAt(s.Admin, "other", tools).Send(http.MethodGet, nil).Status)
		require.Contains(t, blobAt(s.Admin, "game", []byte("a")).Send(http.MethodPut, []byte("b")).Message(), "were not stored")
		require.Equal(t, http.StatusNotFound, blobAt(s.Admin, "game", []byte("a")).Send(http.MethodGet, nil).Status)
		large := make([]byte, 5000)
		require.Contains(t, blobAt(s.Admin, "game", large).Send(http.MethodPut, large).Message(), "--max-upload-bytes")
	}, func(c *app.Config) { c.Server.Limits.UploadBytes = 4096 })
}

func TestAReleaseKeepsItsSources(t *testing.T) {
	testkit.Each(t, func(t *testing.T, s *testkit.Server) {
		release := func(channel string) testkit.JSON {
			return s.Admin.Query(sourcesQuery, testkit.Vars{"channel": channel}).At("/setting/release")
		}
		requireSources := func(channel string, folder fstest.MapFS) {
			t.Helper()
			files := release(channel).List("/sources/files")
			require.Len(t, files, len(folder))
			for _, file := range files {
				want, err := fs.ReadFile(folder, file.Text("/path"))
				require.NoError(t, err)
				require.Equal(t, len(want), file.Int("/bytes"))
				require.Equal(t, string(want), s.Admin.At("/blobs/game/"+file.Text("/sha256")).Send(http.MethodGet, nil).Body)
			}
		}
		plain, commented := testkit.Package(t, toolsAndPets), testkit.Package(t, toolsAndPets)
		commented["pets.json"].Data = append([]byte("// Balanced in May.\n"), plain["pets.json"].Data...)
		hash := s.PublishFolder("staging", plain)
		requireSources("staging", plain)
		id := release("staging").Text("/id")

		require.Equal(t, hash, s.PublishFolder("staging", commented))
		require.Equal(t, id, release("staging").Text("/id"))
		requireSources("staging", commented)

		require.Zero(t, s.Run("release", hash).Status)
		requireSources("live", commented)
		s.Publish(`{"tools": {"saw": {}}}`)
		require.Zero(t, s.Run("rollback").Status)
		requireSources("live", commented)
	})
}

func TestADamagedBlobIsReportedAndPublishingAgainMendsIt(t *testing.T) {
	testkit.Each(t, func(t *testing.T, s *testkit.Server) {
		const body = `{ setting(key: "game") { revision { definition(kind: "pets", key: "cat") { body } } } }`
		dir, folder := t.TempDir(), testkit.Package(t, toolsAndPets)
		require.NoError(t, os.CopyFS(dir, folder))
		require.Zero(t, s.Run("publish", dir).Status)
		source, chunk := folder["tools.json"].Data, []byte(`{"cat":{"lives":9}}`)
		for _, data := range [][]byte{source, chunk} {
			s.Scalar(fmt.Sprintf(`UPDATE blob_chunks SET data = (SELECT data FROM blob_chunks WHERE blob_id = 1)
				WHERE blob_id = (SELECT id FROM blobs WHERE hash = '%s') RETURNING number`, jsondoc.HashBytes(data)))
		}
		s.Restart()
		require.Contains(t, s.Anyone.Do(body, nil).Message(), "is damaged")
		verified := s.Run("verify")
		require.Equal(t, 1, verified.Status)
		require.Equal(t, 2, strings.Count(verified.Stdout, "is damaged"))
		require.Equal(t, http.StatusInternalServerError, blobAt(s.Admin, "game", source).Send(http.MethodGet, nil).Status)

		require.Zero(t, s.Run("publish", dir).Status)
		s.Anyone.Query(body, nil).Is("/setting/revision/definition/body", `{"lives":9}`)
		require.Zero(t, s.Run("verify").Status)
	})
}

func TestPruningFreesTheBlobsThatNothingUses(t *testing.T) {
	testkit.Each(t, func(t *testing.T, s *testkit.Server) {
		prune := func(flags ...string) int {
			result := s.Run(append([]string{"prune", "--json", "--older-than-days", "0", "--keep-rollbacks", "0"}, flags...)...)
			require.Zero(t, result.Status, result.Stderr)
			return testkit.ParseJSON(t, result.Stdout).Int("/blobCount")
		}
		s.Publish(toolsAndPets)
		ofOneRevision := s.Scalar("SELECT count(*) FROM blobs")
		s.Publish(strings.Replace(toolsAndPets, "1", "2", 1))
		blobAt(s.Admin, "unreleased", []byte("new")).Send(http.MethodPut, []byte("new"))
		s.Clock.Advance(time.Second)

		const fileChunkIndexAndSources = 4
		require.Equal(t, fileChunkIndexAndSources, prune("--dry-run"))
		require.Equal(t, fileChunkIndexAndSources, prune())
		s.Clock.Advance(25 * time.Hour)
		require.Equal(t, 1, prune(), "an upload waits a day for its publication")
		require.Equal(t, ofOneRevision, s.Scalar("SELECT count(*) FROM blob_chunks"))
		s.Restart()
		require.Zero(t, s.Run("verify").Status)
		s.Anyone.Query(`{ setting(key: "game") { revision { definitions { totalCount } } } }`, nil).
			Is("/setting/revision/definitions/totalCount", "2")
	})
}

package guards

import (
	"cmp"
	"context"
	"fmt"
	"runtime"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/lorekeep/lorekeep/db"
	"github.com/lorekeep/lorekeep/db/dbtest"
	"github.com/lorekeep/lorekeep/internal/edge/app"
	"github.com/lorekeep/lorekeep/internal/rules/content/content"
	"github.com/lorekeep/lorekeep/internal/service/access"
	"github.com/lorekeep/lorekeep/internal/testkit"
	"github.com/lorekeep/lorekeep/model"
)

// The tests that measure the heap do not run in parallel.

func liveHeap() int64 {
	var stats runtime.MemStats
	runtime.GC()
	runtime.GC()
	runtime.ReadMemStats(&stats)
	return int64(stats.HeapAlloc)
}

func revisionCache(bytes int64) testkit.Option {
	return func(c *app.Config) { c.Publishing.CacheBytes, c.Server.Limits.ResponseCache = bytes, 0 }
}

// beasts writes the members of an object of definitions.
func beasts(count, edition int) string {
	definitions := make([]string, count)
	for i := range definitions {
		definitions[i] = fmt.Sprintf(`"b%d": {"name": "Beast", "description": "It lives in cave %[1]d of the hills.", "hp": %d}`, i, edition)
	}
	return strings.Join(definitions, ",")
}

func TestRevisionsShareWhatTheyHaveInCommon(t *testing.T) {
	const kinds, revisions = 50, 20
	s := testkit.Start(t, dbtest.SQLite(t), revisionCache(1<<30))
	game := func(edition int) string {
		files := []string{`"changing": {` + beasts(100, edition) + `}`}
		for kind := 1; kind < kinds; kind++ {
			files = append(files, fmt.Sprintf(`"kind%d": {%s}`, kind, beasts(100, -kind)))
		}
		return "{" + strings.Join(files, ",") + "}"
	}
	const storedBytes = "SELECT sum(length(data)) FROM blob_chunks"
	folder := testkit.Package(t, game(0))
	s.PublishFolder(model.LiveChannel, folder)
	storedOne := s.Scalar(storedBytes)
	for edition := 1; edition < revisions; edition++ {
		folder["changing.json"].Data = []byte("{" + beasts(100, edition) + "}")
		s.PublishFolder(model.LiveChannel, folder)
	}
	require.Less(t, s.Scalar(storedBytes)-storedOne, revisions*storedOne/4)

	s.Restart()
	one, heapOfOne := s.Publishing.MemoryBytes(), liveHeap()
	require.Len(t, s.Anyone.Query(`{ setting(key: "game") { revisions { nodes { kinds { key } } } } }`, nil).
		List("/setting/revisions/nodes"), revisions)
	require.Less(t, liveHeap()-heapOfOne, one)
	require.Less(t, s.Publishing.MemoryBytes(), 2*one)
}

func TestLoadingEarlierRevisionsIsChargedAndCancelled(t *testing.T) {
	t.Parallel()
	const everyRevision = `query($first: Int!) { setting(key: "game") { revisions(first: $first) { nodes { kinds { key } } } } }`
	s := testkit.Start(t, dbtest.SQLite(t), func(c *app.Config) { c.Server.Limits.QueryWork = 60_000 })
	var oldest string
	for edition := 30; edition > 0; edition-- {
		oldest = cmp.Or(oldest, s.Publish(`{"beasts": {`+beasts(200, edition)+`}}`))
	}
	s.Restart()
	one := s.Publishing.MemoryBytes()

	ctx, cancel := context.WithCancel(access.AsServer(t.Context()))
	revision, err := s.Publishing.Revision(ctx, model.World{Setting: testkit.Setting, Channel: model.LiveChannel}, oldest)
	require.NoError(t, err)
	cancel()
	_, err = s.Publishing.Snapshot(ctx, revision)
	require.ErrorIs(t, err, context.Canceled)
	require.Equal(t, one, s.Publishing.MemoryBytes())

	refused := s.Anyone.Do(everyRevision, testkit.Vars{"first": 30})
	require.Equal(t, "LIMIT_EXCEEDED", refused.Code())
	require.Contains(t, refused.Message(), "--max-query-work")
	require.Less(t, s.Publishing.MemoryBytes(), 8*one)
	require.Len(t, s.Anyone.Query(everyRevision, testkit.Vars{"first": 5}).List("/setting/revisions/nodes"), 5)
}

func TestWhatIsDerivedFromARevisionCountsTowardsTheCache(t *testing.T) {
	const limit = 8 << 20
	languages := strings.Fields("de fr es it pt nl sv da fi pl cs hu")
	var translations []string
	for _, language := range languages {
		translations = append(translations, fmt.Sprintf(`%[1]q: {"_meta": {"locale": %[1]q}, "strings": {"Beast": "Beast %[1]s"}}`, language))
	}
	s := testkit.Start(t, dbtest.SQLite(t), revisionCache(limit))
	s.Publish(`{"beasts": {` + beasts(4000, 1) + `}, "translations": {` + strings.Join(translations, ",") + `}}`)
	s.Restart()
	without := liveHeap() - s.Publishing.MemoryBytes()
	for _, language := range languages {
		reader := s.Anyone.WithHeader("Accept-Language", language)
		reader.Query(`{ setting(key: "game") { revision { definitions(search: "hills", first: 1) { totalCount } } } }`, nil).
			Is("/setting/revision/definitions/totalCount", "4000")
		reader.At("/content/game/graphql").Query(`{ beasts(search: "hills", orderBy: {name: ASC}, first: 1) { nodes { name } } }`, nil).
			Is("/beasts/nodes/0/name", `"Beast `+language+`"`)
	}
	require.Less(t, liveHeap()-without, int64(limit*3/2))
}

func TestCurrentReleasesStayInMemoryAndNothingIsDecodedUnderALock(t *testing.T) {
	testkit.Each(t, func(t *testing.T, s *testkit.Server) {
		ctx := access.AsServer(t.Context())
		earlier := s.Publish(`{"beasts": {` + beasts(50, 0) + `}}`)
		channels := []string{model.LiveChannel, "staging", "beta"}
		for i, channel := range channels {
			s.PublishFolder(channel, testkit.Package(t, `{"beasts": {`+beasts(50, i+1)+`}}`))
		}
		s.Restart()
		// inTransaction also counts how often the transaction had to run.
		inTransaction := func(hash string) (snapshot *content.Snapshot, runs int) {
			require.NoError(t, s.Database.Write(ctx, func(tx *db.Session) (err error) {
				runs++
				snapshot, err = s.Publishing.SnapshotIn(tx, testkit.Setting, hash)
				return err
			}))
			return snapshot, runs
		}
		snapshot, runs := inTransaction(earlier)
		require.Equal(t, earlier, snapshot.Manifest.Revision)
		require.Equal(t, 2, runs, "the transaction ends before the revision is decoded")
		for _, release := range s.Publishing.Channels(ctx).All() {
			_, runs := inTransaction(release.Revision.Hash)
			require.Equal(t, 1, runs, release.Channel)
		}
	}, revisionCache(1))
}

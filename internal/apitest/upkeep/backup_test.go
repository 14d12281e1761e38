package upkeep

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/lorekeep/lorekeep/db"
	"github.com/lorekeep/lorekeep/db/dbtest"
	"github.com/lorekeep/lorekeep/internal/edge/app"
	"github.com/lorekeep/lorekeep/internal/testkit"
)

func TestABackupOfARunningServerMovesItToTheOtherDatabase(t *testing.T) {
	t.Parallel()
	dbtest.Each(t, func(t *testing.T, source db.Config) {
		target := dbtest.SQLite(t)
		if source.URL == "" {
			target = dbtest.Postgres(t)
		}
		s, file := populated(t, source), filepath.Join(t.TempDir(), "game.backup")
		token := s.Player("bob").Credential
		succeeds(t, on(t, source, "backup", file))
		info, err := os.Stat(file)
		require.NoError(t, err)
		require.Equal(t, os.FileMode(0o600), info.Mode())
		fails(t, on(t, source, "backup", file), 1, "overwrites nothing")

		succeeds(t, on(t, target, "restore", file))
		fails(t, on(t, target, "restore", file), 1, "is not empty")
		moved := testkit.Start(t, target)
		require.Equal(t, readEverything(t, s), readEverything(t, moved))
		moved.With(token).Query(`{ setting(key: "game") { player { displayName } } }`, nil).Is("/setting/player/displayName", `"Dear bob"`)
		requireUsable(t, moved)
	})
}

// requireUsable goes on from where populated left off.
func requireUsable(t *testing.T, s *testkit.Server) {
	change(s, "webhookUpdate", "", testkit.Vars{"setting": "game", "key": "up", "enabled": false})
	buy := func(retryKey string) int {
		return change(s, "shopBuy", "trade { number }", as(ada, retryKey, testkit.Vars{"shop": "store", "item": "rope", "quantity": 2})).
			Int("/trade/number")
	}
	requireRetriesChangeNothing(t, s)
	require.Equal(t, 3, buy("buy"), "a retry gets its first answer")
	require.Equal(t, 5, buy("more"))
	s.Publish(game(3))
	change(s, "runStart", "", as(ada, "another run", testkit.Vars{}))
	succeeds(t, s.Run("verify"))
}

// requireRetriesChangeNothing repeats a request of each kind that populated made. A build
// that digests an input differently would refuse the retry, or carry it out again.
func requireRetriesChangeNothing(t *testing.T, s *testkit.Server) {
	before := readEverything(t, s)
	change(s, "walletGrant", "", as(ada, "grant "+ada, testkit.Vars{"currency": "points", "amount": "100.50", "reason": "for " + ada}))
	change(s, "factGrant", "", as(ada, "fact", testkit.Vars{"fact": "met " + ada, "value": 3}))
	change(s, "shopSell", "", as(ada, "sell", testkit.Vars{"shop": "store", "item": "rope", "quantity": 1}))
	regret(s)
	populateSaves(s)
	require.Equal(t, before, readEverything(t, s))
}

func TestAMistypedFolderIsRefusedAndNothingIsLeftBehind(t *testing.T) {
	t.Parallel()
	folder := t.TempDir()
	nowhere := db.Config{DataDir: filepath.Join(folder, "typo")}
	for _, command := range [][]string{
		{"backup", filepath.Join(folder, "x")}, {"migrate", "status"}, {"migrate", "force", "1"}, {"key", "recover"},
	} {
		fails(t, on(t, nowhere, command...), 1, "found no database")
	}
	fails(t, on(t, nowhere, "restore", "doc.go"), 1, "not a Lorekeep backup")
	left, err := os.ReadDir(folder)
	require.NoError(t, err)
	require.Empty(t, left)
}

func TestMigrateCommands(t *testing.T) {
	t.Parallel()
	dbtest.EachNew(t, func(t *testing.T, database db.Config) {
		require.Contains(t, succeeds(t, on(t, database, "migrate", "up")), "It was at 0.")
		require.Contains(t, succeeds(t, on(t, database, "migrate", "status")), "is up to date")
		fails(t, on(t, database, "migrate", "force", "latest"), 2, "VERSION is a number")
		succeeds(t, on(t, database, "migrate", "force", "4"))
		status := testkit.ParseJSON(t, succeeds(t, on(t, database, "migrate", "status", "--json")))
		require.Equal(t, []int{4, db.LatestVersion()}, []int{status.Int("/version"), status.Int("/latest")})
	})
}

func TestKeyRecover(t *testing.T) {
	t.Parallel()
	dbtest.Each(t, func(t *testing.T, database db.Config) {
		s := testkit.Start(t, database)
		if database.URL == "" {
			fails(t, on(t, database, "key", "recover"), 1, "stop it first")
			s.Stop()
		}
		key := succeeds(t, on(t, database, "key", "recover"))
		if database.URL == "" {
			saved, err := app.ReadAdminKey(database.DataDir)
			require.NoError(t, err)
			require.Equal(t, key, saved)
			s.Restart()
		}
		seen := s.With(key).Query(`{ auditLog(first: 1) { nodes { action } } apiKeys { totalCount } }`, nil)
		seen.Is("/auditLog/nodes/0/action", `"keyRecover"`)
		seen.Is("/apiKeys/totalCount", "2")
	})
}

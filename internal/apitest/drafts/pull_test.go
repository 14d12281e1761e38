package drafts

import (
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/lorekeep/lorekeep/internal/rules/authoring/edit"
	"github.com/lorekeep/lorekeep/internal/testkit"
)

// publishCost publishes a draft that changes the fireball's cost.
func publishCost(t *testing.T, s *testkit.Server, channel, value string) {
	d := start(t, s, "costs")
	d.edit(cost("fireball", value))
	d.must("draftPublish", `channel: "`+channel+`"`, "")
}

func TestPullingKeepsLocalWorkAndTheLayout(t *testing.T) {
	testkit.Each(t, func(t *testing.T, s *testkit.Server) {
		f := publishGame(t, s)
		d := start(t, s, "balance")
		d.edit(cost("fireball", "4") + `{kind: "decks", key: "red", pointer: "/name", value: "no"}`)
		d.must("draftPublish", "", "")
		f.replace("cards.csv", "Bolt,1", "Bolt,2")
		fails(t, s.Run("publish", f.path), "EDITS_NOT_PULLED", "cards/fireball /cost", `by admin`, `"balance"`,
			"lorekeep pull", "--discard-edits")
		dryRun := s.Run("publish", f.path, "--dry-run")
		require.Zero(t, dryRun.Status)
		require.Contains(t, dryRun.Stdout+dryRun.Stderr, "EDITS_NOT_PULLED")

		require.Contains(t, succeeds(t, s.Run("pull", f.path)), "Pulled 2 edits")
		require.Equal(t, "id,name,cost\r\nbolt,Bolt,2\r\nfireball,Fireball,4\r\n", f.read("cards.csv"))
		require.Equal(t, "# The decks.\nred:\n  name: \"no\" # warm\n  top: fireball\n  size: 40\n", f.read("decks.yaml"))
		require.Contains(t, succeeds(t, s.Run("pull", f.path)), "Nothing to pull")
		f.replace("cards.csv", "Fireball,4", "Fireball,5")
		published := s.Run("publish", f.path)
		require.Zero(t, published.Status)
		require.NotContains(t, published.Stderr, edit.LockName)

		fresh := folder{t, filepath.Join(t.TempDir(), "new")}
		require.Contains(t, succeeds(t, s.Run("pull", fresh.path)), "Wrote the sources")
		for name := range files {
			require.Equal(t, f.read(name), fresh.read(name))
		}
		fresh.replace("cards.csv", "Fireball,5", "Fireball,6")
		succeeds(t, s.Run("publish", fresh.path))
		fails(t, s.Run("pull", t.TempDir(), "--channel", "nowhere"), "has no release on channel")
	})
}

func TestAConflictWritesNothingUntilTheEditIsDiscarded(t *testing.T) {
	testkit.Each(t, func(t *testing.T, s *testkit.Server) {
		f := publishGame(t, s)
		d := start(t, s, "balance")
		d.edit(cost("fireball", "4") + `{kind: "decks", key: "red", pointer: "/size", value: 50}`)
		d.must("draftPublish", "", "")
		f.replace("cards.csv", "Fireball,3", "Fireball,9")
		fails(t, s.Run("pull", f.path), "cards/fireball /cost is now 9")
		require.Equal(t, files["decks.yaml"], f.read("decks.yaml"))
		require.NoFileExists(t, filepath.Join(f.path, edit.LockName))

		f.replace("decks.yaml", "40", "50")
		succeeds(t, s.Run("publish", f.path, "--discard-edits"))
		f.replace("decks.yaml", "50", "51")
		fails(t, s.Run("publish", f.path), "decks/red /size")
		f.replace("decks.yaml", "51", "50")
		require.Contains(t, succeeds(t, s.Run("pull", f.path)), "Pulled 1 edit ")
		require.Contains(t, f.read("cards.csv"), "Fireball,9")
	})
}

func TestOnlyARollbackUndoesAnEditUnasked(t *testing.T) {
	testkit.Each(t, func(t *testing.T, s *testkit.Server) {
		f := publishGame(t, s)
		f.replace("cards.csv", "Bolt,1", "Bolt,2")
		succeeds(t, s.Run("publish", f.path, "--channel", "staging"))
		publishCost(t, s, "live", "4")
		fails(t, s.Run("release", "staging"), "EDITS_NOT_PULLED", "cards/fireball /cost", "--discard-edits")
		fails(t, s.Run("release", "staging", "--at", s.Clock.Now().Add(time.Hour).Format(time.RFC3339)), "EDITS_NOT_PULLED")

		succeeds(t, s.Run("rollback"))
		require.Contains(t, succeeds(t, s.Run("pull", f.path)), "Nothing to pull")
		publishCost(t, s, "live", "5")
		succeeds(t, s.Run("pull", f.path))
		f.replace("cards.csv", "Fireball,5", "Fireball,6")
		succeeds(t, s.Run("publish", f.path, "--channel", "staging"))
		succeeds(t, s.Run("release", "staging"))
		released(s, "live", "cards", "fireball").Is("/cost", "6")

		publishCost(t, s, "live", "7")
		succeeds(t, s.Run("release", "staging", "--discard-edits"))
		released(s, "live", "cards", "fireball").Is("/cost", "6")
	})
}

func TestAnEditIsProtectedWhereItIsPromotedTo(t *testing.T) {
	testkit.Each(t, func(t *testing.T, s *testkit.Server) {
		f := publishGame(t, s)
		publishCost(t, s, "staging", "4")
		key := strings.TrimSpace(succeeds(t, s.Run("key", "create", "--role", "author", "--channel", "staging")))
		fails(t, s.Run("release", "staging", "--key", key), "may change only the channels staging")
		succeeds(t, s.Run("diff", f.path, "--key", key))
		succeeds(t, s.Run("release", "staging"))
		fails(t, s.Run("publish", f.path), "EDITS_NOT_PULLED")
		succeeds(t, s.Run("pull", f.path, "--channel", "staging"))
		require.Contains(t, succeeds(t, s.Run("pull", f.path)), "Nothing to pull")
	})
}

func TestADraftThatIsPublishedAgainMustBePulledAgain(t *testing.T) {
	testkit.Each(t, func(t *testing.T, s *testkit.Server) {
		f := publishGame(t, s)
		d := start(t, s, "costs")
		d.edit(cost("fireball", "9"))
		d.must("draftPublish", "", "")
		succeeds(t, s.Run("pull", f.path))
		for range 2 {
			f.replace("cards.csv", "Fireball,9", "Fireball,1")
			succeeds(t, s.Run("publish", f.path))
			conflict := d.try("draftPublish", "", "conflicts { id }").Text("/conflicts/0/id")
			d.must("draftPublish", `keepDraft: ["`+conflict+`"]`, "")
			fails(t, s.Run("publish", f.path), "EDITS_NOT_PULLED", "cards/fireball /cost")
			require.Contains(t, succeeds(t, s.Run("pull", f.path)), "Pulled 1 edit ")
		}
	})
}

package publishing

import (
	"fmt"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/lorekeep/lorekeep/internal/testkit"
)

func folderOf(t *testing.T, definitions string) string {
	dir := t.TempDir()
	require.NoError(t, os.CopyFS(dir, testkit.Package(t, definitions)))
	return dir
}

func TestAMoveNamesTheReleasesThatItHolds(t *testing.T) {
	testkit.Each(t, func(t *testing.T, s *testkit.Server) {
		first := s.PublishEdition("live", 1, "")
		s.PublishEdition("live", 2, "")
		id := planRelease(s, first, time.Hour, "note", "the fair ends")
		hotfix := folderOf(t, `{"tools": {"awl": {"edition": 3}}}`)

		dryRun := s.Run("publish", hotfix, "--dry-run").Stderr
		require.Regexp(t, `SCHEDULED_RELEASE_HELD: the release `+id+` .*"the fair ends"\) would be held`, dryRun)
		plannedRelease(s, id).Is("/state", `"PENDING"`)
		require.Regexp(t, id+` .* is now held`, s.Run("publish", hotfix).Stderr)
		require.NotContains(t, s.Run("rollback").Stderr, "HELD", "a release is held once")

		id = planRelease(s, first, time.Hour)
		s.Admin.Mutate(`mutation { releaseRollback(input: {setting: "game"}) { heldReleases { id state } userErrors { code } } }`, nil).
			Is("/heldReleases", fmt.Sprintf(`[{"id": %q, "state": "HELD"}]`, id))
	})
}

func TestAReleaseWarnsOfLostTranslationsAndOfItemsThatPlayersHold(t *testing.T) {
	content := func(items string) string {
		return `{"items": {` + items + `}, "translations": {"fr": {"_meta": {"locale": "fr"}, "strings": {"Swrod": "Épée", "Bow": "Arc"}}}}`
	}
	testkit.Each(t, func(t *testing.T, s *testkit.Server) {
		s.Publish(content(`"sword": {"name": "Swrod"}, "bow": {"name": "Bow"}, "rope": {}`))
		s.Admin.Mutate(`mutation { inventoryGrant(input: {setting: "game", player: "ann", item: "bow", quantity: 2, idempotencyKey: "a"}) {
			userErrors { code } } }`, nil)
		next := folderOf(t, content(`"sword": {"name": "Sword"}, "axe": {"name": "Axe"}`))
		require.Zero(t, s.Run("publish", next, "--channel", "staging").Status)

		for _, args := range [][]string{{"diff", next}, {"diff", "live", "staging"}, {"publish", next}} {
			result := s.Run(args...)
			require.Zero(t, result.Status, result.Stderr)
			require.Contains(t, result.Stderr,
				`TRANSLATION_LOST: readers of fr lose the translation of "Sword" at /items/sword/name (it was "Swrod");`)
			require.Contains(t, result.Stderr, `HELD_ITEM_REMOVED: the item "bow" is removed, but 1 player holds it on channel "live"`)
			require.Equal(t, 1, strings.Count(result.Stderr, "HELD_ITEM_REMOVED"), "nobody holds the rope")
		}
	})
}

func TestAPromotionOrARollbackUsesTheReleaseThatItNames(t *testing.T) {
	testkit.Each(t, func(t *testing.T, s *testkit.Server) {
		live := func() testkit.JSON {
			return s.Admin.Query(`{ setting(key: "game") { release { id } displayName } }`, nil).At("/setting")
		}
		first := s.PublishEdition("live", 1, "Spring")
		spring := live().Text("/release/id")
		s.PublishEdition("live", 1, "Summer")
		s.PublishEdition("staging", 2, "Autumn")
		s.PublishEdition("dev", 2, "TEST")

		const change = `~ setting displayName: "Summer" -> "Autumn"`
		require.Contains(t, s.Run("diff", "live", "staging").Stdout, change)
		require.Contains(t, s.Run("release", "staging").Stdout, change)
		live().Is("/displayName", `"Autumn"`)
		require.Contains(t, s.Run("releases").Stdout, spring)
		require.Zero(t, s.Run("rollback", "--release", spring).Status)
		live().Is("/displayName", `"Spring"`)

		require.Zero(t, s.Run("release", "staging", "--at", s.Clock.Now().Add(time.Hour).Format(time.RFC3339)).Status)
		s.Clock.Advance(time.Hour)
		releaseWhatIsDue(t, s)
		live().Is("/displayName", `"Autumn"`)

		require.Contains(t, s.Run("rollback", "--channel", "dev", "--release", spring).Stderr, "NOT_FOUND")
		for code, input := range map[string]testkit.Vars{
			"VERSION_CONFLICT": moveInput("fromChannel", "staging", "revision", first),
			"INVALID_INPUT":    moveInput(),
			"NOT_FOUND":        moveInput("fromChannel", "nowhere"),
		} {
			const promote = `mutation($input: RevisionReleaseInput!) { revisionRelease(input: $input) { userErrors { code } } }`
			require.Equal(t, code, s.Admin.Try(promote, input).Refusal())
		}
	})
}

func TestAMoveIsRefusedIfEitherChannelWasRenamedSinceItWasSeen(t *testing.T) {
	testkit.Each(t, func(_ *testing.T, s *testkit.Server) {
		release := func(channel string, edition int, name string) string {
			s.PublishEdition(channel, edition, name)
			return s.Admin.Query(`query($channel: String) { setting(key: "game", channel: $channel) { release { id } } }`,
				testkit.Vars{"channel": channel}).Text("/setting/release/id")
		}
		promote := func(source, expected string) testkit.JSON {
			return s.Admin.Try(`mutation($input: RevisionReleaseInput!) { revisionRelease(input: $input) { changed userErrors { code field } } }`,
				moveInput("fromChannel", "staging", "release", source, "expectedRelease", expected))
		}
		spring, summer := release("live", 1, "Spring"), release("live", 1, "Summer")
		autumn, winter := release("staging", 2, "Autumn"), release("staging", 2, "Winter")

		promote(autumn, summer).Is("/userErrors", `[{"code": "VERSION_CONFLICT", "field": ["release"]}]`)
		promote(winter, spring).Is("/userErrors", `[{"code": "VERSION_CONFLICT", "field": ["expectedRelease"]}]`)
		promote(winter, summer).Is("/changed", "true")
	})
}

func TestAPlanThatIsSentAgainUnderItsKeyIsMadeOnce(t *testing.T) {
	testkit.Each(t, func(t *testing.T, s *testkit.Server) {
		first := s.PublishEdition("live", 1, "Spring")
		s.PublishEdition("staging", 2, "Autumn")
		at := s.Clock.Now().Add(time.Hour).Format(time.RFC3339)
		plan := func(note string) testkit.JSON {
			return s.Admin.Try(`mutation($input: ReleaseScheduleInput!) { releaseSchedule(input: $input) {
				scheduledRelease { id state source { channel } } userErrors { code } } }`,
				moveInput("fromChannel", "staging", "expectedRevision", first, "at", at, "note", note, "idempotencyKey", "once"))
		}
		planned := plan("Harvest")
		planned.Is("/scheduledRelease/source/channel", `"staging"`)
		require.Equal(t, planned.Text("/scheduledRelease/id"), plan("Harvest").Text("/scheduledRelease/id"))
		require.Equal(t, "IDEMPOTENCY_CONFLICT", plan("Frost").Refusal())

		s.Clock.Advance(time.Hour)
		releaseWhatIsDue(t, s)
		plan("Harvest").Is("/scheduledRelease/state", `"RELEASED"`)
	})
}

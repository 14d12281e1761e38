package publishing

import (
	"context"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/lorekeep/lorekeep/db"
	"github.com/lorekeep/lorekeep/internal/testkit"
	"github.com/lorekeep/lorekeep/model"
)

const (
	planMutation = `mutation($input: ReleaseScheduleInput!) {
		releaseSchedule(input: $input) { scheduledRelease { id } userErrors { code field } } }`
	cancelPlanMutation = `mutation($id: ID!) { scheduledReleaseCancel(input: {id: $id}) { scheduledRelease { state } userErrors { code } } }`
	planQuery          = `query($id: ID!) { node(id: $id) { ... on ScheduledRelease { state reason release { actor note } } } }`
)

func planInput(s *testkit.Server, revision string, in time.Duration, more ...string) testkit.Vars {
	return moveInput(append(more, "revision", revision, "at", s.Clock.Now().Add(in).Format(time.RFC3339))...)
}

func planRelease(s *testkit.Server, revision string, in time.Duration, more ...string) string {
	return s.Admin.Mutate(planMutation, planInput(s, revision, in, more...)).Text("/scheduledRelease/id")
}

func plannedRelease(s *testkit.Server, id string) testkit.JSON {
	return s.Admin.Query(planQuery, testkit.Vars{"id": id}).At("/node")
}

func releaseWhatIsDue(t *testing.T, s *testkit.Server) {
	t.Helper()
	_, err := s.Publishing.ReleaseDue(t.Context())
	assert.NoError(t, err)
}

func TestAScheduledReleaseHappensOnceAtItsTime(t *testing.T) {
	testkit.Each(t, func(t *testing.T, s *testkit.Server) {
		first, second := s.PublishEdition("live", 1, ""), s.PublishEdition("staging", 2, "")
		id := planRelease(s, second, time.Hour, "note", "spring")
		servers := []*testkit.Server{s, s}
		if s.Database.Shared() {
			servers = append(servers, s.Peer(), s.Peer())
		}
		s.Clock.Advance(time.Hour - time.Second)
		releaseWhatIsDue(t, s)
		require.Equal(t, []string{first}, liveHistory(s))
		s.Anyone.Query(`query($hash: String) { setting(key: "game") { revision(hash: $hash) { hash } } }`, testkit.Vars{"hash": second}).
			Is("/setting/revision", "null")

		s.Clock.Advance(time.Second)
		var all sync.WaitGroup
		for _, server := range servers {
			all.Go(func() { releaseWhatIsDue(t, server) })
		}
		all.Wait()
		require.Equal(t, []string{second, first}, liveHistory(s))
		plan := plannedRelease(s, id)
		plan.Is("/state", `"RELEASED"`)
		plan.Is("/release/note", `"spring"`)
		require.Contains(t, plan.Text("/release/actor"), "admin")
		require.Equal(t, "ALREADY_RELEASED", s.Admin.Try(cancelPlanMutation, testkit.Vars{"id": id}).Refusal())
	})
}

func TestASeriesThatFellDueDuringDowntimeHappensInOrder(t *testing.T) {
	testkit.Each(t, func(t *testing.T, s *testkit.Server) {
		plain, event, after := s.PublishEdition("live", 1, ""), s.PublishEdition("staging", 2, ""), s.PublishEdition("staging", 3, "")
		start := planRelease(s, event, time.Hour)
		unaware := planRelease(s, plain, 3*time.Hour)
		planRelease(s, after, 2*time.Hour, "follows", start)
		s.Stop()
		s.Clock.Advance(24 * time.Hour)
		s.Restart()

		releases := s.Anyone.Subscribe(`subscription { released(setting: "game") { revision { hash } } }`, nil)
		for hash := ""; hash != after; {
			hash = releases.Next().Text("/released/revision/hash")
		}
		require.Equal(t, []string{after, event, plain}, liveHistory(s))
		plannedRelease(s, unaware).Is("/state", `"HELD"`)
	})
}

func TestAScheduledReleaseCannotUndoAHotfix(t *testing.T) {
	testkit.Each(t, func(t *testing.T, s *testkit.Server) {
		s.PublishEdition("live", 1, "")
		planned := s.PublishEdition("staging", 2, "")
		held, cancelled := planRelease(s, planned, time.Hour), planRelease(s, planned, time.Hour, "channel", "beta")
		s.PublishEdition("live", 1, "")
		s.PublishEdition("staging", 4, "")
		plannedRelease(s, held).Is("/state", `"PENDING"`)

		hotfix := s.PublishEdition("live", 3, "")
		s.Admin.Mutate(cancelPlanMutation, testkit.Vars{"id": cancelled}).Is("/scheduledRelease/state", `"CANCELLED"`)
		s.Clock.Advance(2 * time.Hour)
		releaseWhatIsDue(t, s)
		require.Equal(t, hotfix, releasedOnLive(s))
		s.Admin.Query(`{ setting(key: "game", channel: "beta") { key } }`, nil).Is("/setting", "null")
		listed := s.Admin.Query(`{ setting(key: "game") { scheduledReleases(states: [HELD]) { nodes { id reason revision { hash } } } } }`, nil).
			At("/setting/scheduledReleases")
		require.Equal(t, []string{held}, listed.Texts("/nodes", "/id"))
		require.Contains(t, listed.Text("/nodes/0/reason"), hotfix)
	})
}

func TestAScheduledReleaseThatIsRefusedIsHeld(t *testing.T) {
	testkit.Each(t, func(t *testing.T, s *testkit.Server) {
		first := s.PublishEdition("live", 1, "")
		id := planRelease(s, s.PublishEdition("staging", 2, ""), time.Hour)
		s.Publishing.OnRelease(func(context.Context, *db.Session, *model.Release, *model.Release) error {
			return model.Refusef("NO", "not today")
		})
		s.Clock.Advance(time.Hour)
		releaseWhatIsDue(t, s)
		plannedRelease(s, id).Is("", `{"state": "HELD", "reason": "not today", "release": null}`)
		require.Equal(t, []string{first}, liveHistory(s))
	})
}

func TestPlansThatAreRefused(t *testing.T) {
	testkit.Each(t, func(t *testing.T, s *testkit.Server) {
		hash := s.PublishEdition("live", 1, "")
		id := planRelease(s, hash, time.Hour)
		for want, input := range map[string]testkit.Vars{
			`{"code": "INVALID_INPUT", "field": ["at"]}`:                  planInput(s, hash, 0),
			`{"code": "INVALID_INPUT", "field": ["follows"]}`:             planInput(s, hash, time.Minute, "follows", id),
			`{"code": "NOT_FOUND", "field": ["revision"]}`:                planInput(s, "f00", time.Hour),
			`{"code": "VERSION_CONFLICT", "field": ["expectedRevision"]}`: planInput(s, hash, time.Hour, "expectedRevision", "f00"),
		} {
			s.Admin.Try(planMutation, input).Is("/userErrors/0", want)
		}
		stranger := s.As(model.RoleAuthor, "other")
		require.Equal(t, "NOT_FOUND", stranger.Try(cancelPlanMutation, testkit.Vars{"id": id}).Refusal())
		stranger.Query(planQuery, testkit.Vars{"id": id}).Is("/node", "null")
		s.Anyone.Query(`query($id: ID!) { node(id: $id) { id } }`, testkit.Vars{"id": id}).Is("/node", "null")
	})
}

func TestPendingReleasesAndNotesAreBounded(t *testing.T) {
	testkit.Each(t, func(t *testing.T, s *testkit.Server) {
		hash := s.PublishEdition("live", 1, "")
		longest := strings.Repeat("é", 2000)
		tooLong := `{"code": "INVALID_INPUT", "field": ["note"]}`
		s.Admin.Try(planMutation, planInput(s, hash, time.Hour, "note", longest+"!")).Is("/userErrors/0", tooLong)
		require.Equal(t, "INVALID_INPUT", s.Admin.Try(promoteMutation,
			moveInput("revision", hash, "channel", "beta", "note", longest+"!")).Refusal())

		first := planRelease(s, hash, time.Hour, "note", longest)
		for range 99 {
			planRelease(s, hash, time.Hour)
		}
		require.Equal(t, "TOO_MANY_SCHEDULED", s.Admin.Try(planMutation, planInput(s, hash, time.Hour)).Refusal())
		planRelease(s, hash, time.Hour, "channel", "beta")
		s.Admin.Mutate(cancelPlanMutation, testkit.Vars{"id": first})
		planRelease(s, hash, time.Hour)
	})
}

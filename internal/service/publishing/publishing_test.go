package publishing_test

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/lorekeep/lorekeep/db"
	"github.com/lorekeep/lorekeep/db/dbtest"
	"github.com/lorekeep/lorekeep/internal/rules/authoring/compiler"
	"github.com/lorekeep/lorekeep/internal/rules/content/content"
	"github.com/lorekeep/lorekeep/internal/rules/content/contenttest"
	"github.com/lorekeep/lorekeep/internal/service/access"
	"github.com/lorekeep/lorekeep/internal/service/blobs"
	"github.com/lorekeep/lorekeep/internal/service/platform/events"
	"github.com/lorekeep/lorekeep/internal/service/publishing"
	"github.com/lorekeep/lorekeep/model"
)

var live = model.World{Setting: contenttest.Setting, Channel: model.LiveChannel}

// fixture is the service alone, on a real database, with an admin as its caller.
type fixture struct {
	*publishing.Service
	t        *testing.T
	ctx      context.Context
	database *db.DB
	now      time.Time
}

func onEachDatabase(t *testing.T, test func(t *testing.T, f *fixture)) {
	t.Parallel()
	dbtest.Each(t, func(t *testing.T, config db.Config) {
		f := &fixture{t: t, ctx: access.AsServer(t.Context()), database: dbtest.Open(t, config), now: model.SystemClock()}
		f.restart()
		test(t, f)
	})
}

// restart replaces the service with one that has nothing in memory, and no hooks.
func (f *fixture) restart() {
	bus := events.New(f.database, slog.Default(), events.DefaultPollInterval)
	config := publishing.Config{Limits: compiler.DefaultLimits, CacheBytes: publishing.DefaultCacheBytes}
	now := func() time.Time { return f.now }
	service, err := publishing.New(f.ctx, f.database, bus, blobs.New(f.database, now, slog.Default()), now, slog.Default(), config)
	require.NoError(f.t, err)
	f.Service = service
}

func (f *fixture) tryPublish(channel string, edition int) (publishing.Outcome, error) {
	files := contenttest.Package(f.t, fmt.Sprintf(`{"tools": {"awl": {"edition": %d}}}`, edition))
	return f.Publish(f.ctx, publishing.Publication{Files: files, Channel: channel})
}

// publish returns the revision's hash.
func (f *fixture) publish(channel string, edition int) string {
	outcome, err := f.tryPublish(channel, edition)
	require.NoError(f.t, err)
	return outcome.Release.Revision.Hash
}

func (f *fixture) liveHash() string { return f.Current(f.ctx, live).Revision.Hash }

func TestHooksRunInOrderAndOnlyWhenTheChannelChanges(t *testing.T) {
	onEachDatabase(t, func(t *testing.T, f *fixture) {
		first := f.publish(model.LiveChannel, 1)
		var calls []string
		for _, name := range []string{"a", "b"} {
			f.OnRelease(func(_ context.Context, _ *db.Session, previous, next *model.Release) error {
				calls = append(calls, name+previous.Revision.Hash+next.Revision.Hash)
				return nil
			})
		}
		f.publish(model.LiveChannel, 1)
		require.Empty(t, calls)
		second := f.publish(model.LiveChannel, 2)
		require.Equal(t, []string{"a" + first + second, "b" + first + second}, calls)
	})
}

func TestAHookThatFailsLeavesNothingStored(t *testing.T) {
	onEachDatabase(t, func(t *testing.T, f *fixture) {
		first := f.publish(model.LiveChannel, 1)
		failure := errors.New("the hook failed")
		f.OnRelease(func(context.Context, *db.Session, *model.Release, *model.Release) error { return failure })
		_, err := f.tryPublish(model.LiveChannel, 2)
		require.ErrorIs(t, err, failure)
		require.Equal(t, first, f.liveHash())

		f.restart()
		require.Equal(t, first, f.liveHash())
		revisions, err := db.Query(f.ctx, f.database, func(s *db.Session) (int, error) { return s.Revisions().Count() })
		require.NoError(t, err)
		require.Equal(t, 1, revisions)
	})
}

func TestEachRollbackGoesOneReleaseFurtherBack(t *testing.T) {
	onEachDatabase(t, func(t *testing.T, f *fixture) {
		first, second := f.publish(model.LiveChannel, 1), f.publish(model.LiveChannel, 2)
		f.publish(model.LiveChannel, 3)
		for _, want := range []string{second, first} {
			_, err := f.Rollback(f.ctx, publishing.Move{World: live}, publishing.Source{})
			require.NoError(t, err)
			require.Equal(t, want, f.liveHash())
		}
		_, err := f.Rollback(f.ctx, publishing.Move{World: live}, publishing.Source{})
		var refusal *model.Refusal
		require.ErrorAs(t, err, &refusal)
		require.Equal(t, publishing.CodeNoEarlierRelease, refusal.Code)
	})
}

func TestAPinnedContextKeepsSeeingOneRelease(t *testing.T) {
	onEachDatabase(t, func(t *testing.T, f *fixture) {
		first := f.publish(model.LiveChannel, 1)
		pinned := f.Pin(f.ctx)
		require.Equal(t, first, f.Current(pinned, live).Revision.Hash)
		second := f.publish(model.LiveChannel, 2)
		require.Equal(t, first, f.Current(pinned, live).Revision.Hash)
		require.Equal(t, second, f.liveHash())
	})
}

func TestAScheduledReleaseWaitsForItsTimeAndSurvivesARestart(t *testing.T) {
	onEachDatabase(t, func(t *testing.T, f *fixture) {
		first, staged := f.publish(model.LiveChannel, 1), f.publish("staging", 2)
		_, _, err := f.Schedule(f.ctx,
			publishing.Plan{Move: publishing.Move{World: live}, Source: publishing.Source{Revision: &staged}, At: f.now.Add(time.Second)})
		require.NoError(t, err)
		wait, err := f.ReleaseDue(f.ctx)
		require.NoError(t, err)
		require.Equal(t, time.Second, wait)
		require.Equal(t, first, f.liveHash())

		f.now = f.now.Add(wait)
		f.restart()
		_, err = f.ReleaseDue(f.ctx)
		require.NoError(t, err)
		require.Equal(t, staged, f.liveHash())
	})
}

func TestThePagesOfADryRunShareOneCompilation(t *testing.T) {
	onEachDatabase(t, func(t *testing.T, f *fixture) {
		dryRun := func(edition int) *content.Snapshot {
			var upload publishing.Upload
			for path, file := range contenttest.Package(t, fmt.Sprintf(`{"tools": {"awl": {"edition": %d}}}`, edition)) {
				upload.Given = append(upload.Given, compiler.FileOf(path, file.Data))
			}
			outcome, err := f.PublishUpload(f.ctx, upload, publishing.Publication{Channel: model.LiveChannel, DryRun: true})
			require.NoError(t, err)
			return outcome.Compiled
		}
		first := dryRun(1)
		require.Same(t, first, dryRun(1))
		require.NotEqual(t, first.Manifest.Revision, dryRun(2).Manifest.Revision)
	})
}

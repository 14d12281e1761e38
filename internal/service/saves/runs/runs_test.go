package runs_test

import (
	"context"
	"fmt"
	"log/slog"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/lorekeep/lorekeep/db"
	"github.com/lorekeep/lorekeep/db/dbtest"
	"github.com/lorekeep/lorekeep/internal/rules/authoring/compiler"
	"github.com/lorekeep/lorekeep/internal/rules/content/contenttest"
	"github.com/lorekeep/lorekeep/internal/rules/ruleset/adoption"
	"github.com/lorekeep/lorekeep/internal/service/access"
	"github.com/lorekeep/lorekeep/internal/service/blobs"
	"github.com/lorekeep/lorekeep/internal/service/economy/ledger"
	"github.com/lorekeep/lorekeep/internal/service/platform/events"
	"github.com/lorekeep/lorekeep/internal/service/publishing"
	"github.com/lorekeep/lorekeep/internal/service/rulesets/library"
	"github.com/lorekeep/lorekeep/internal/service/saves/runs"
	"github.com/lorekeep/lorekeep/model"
)

const maxRuns = 2

var ana = model.Player{World: model.World{Setting: contenttest.Setting, Channel: model.LiveChannel}, Key: "ana"}

// fixture is the service and the two that it needs, on a real database. Its ctx has ana as the caller.
type fixture struct {
	*runs.Service
	t       *testing.T
	ctx     context.Context
	content *publishing.Service
}

func onEachDatabase(t *testing.T, test func(t *testing.T, f fixture)) {
	t.Parallel()
	dbtest.Each(t, func(t *testing.T, config db.Config) {
		ctx, database := access.With(t.Context(), access.Caller{Player: &ana}), dbtest.Open(t, config)
		bus := events.New(database, slog.Default(), events.DefaultPollInterval)
		content, err := publishing.New(ctx, database, bus, blobs.New(database, model.SystemClock, slog.Default()),
			model.SystemClock, slog.Default(),
			publishing.Config{Limits: compiler.DefaultLimits, CacheBytes: publishing.DefaultCacheBytes})
		require.NoError(t, err)
		rulesets, err := library.New(ctx, database, bus, model.SystemClock, library.Config{CacheBytes: library.DefaultCacheBytes})
		require.NoError(t, err)
		books := ledger.New(database, bus, content, model.SystemClock, ledger.DefaultMaxFacts)
		test(t, fixture{runs.New(database, content, rulesets, books, model.SystemClock, maxRuns), t, ctx, content})
	})
}

// publish releases content with the one mode "story", and returns the revision's hash.
func (f fixture) publish(channel string, edition int, allowHotReload bool) string {
	files := contenttest.Package(f.t, fmt.Sprintf(
		`{"tools": {"awl": {"edition": %d}}, "modes": {"story": {"modeId": "story", "allowHotReload": %t}}}`, edition, allowHotReload))
	outcome, err := f.content.Publish(access.AsServer(f.ctx), publishing.Publication{Files: files, Channel: channel})
	require.NoError(f.t, err, "%v", outcome.Diagnostics)
	return outcome.Release.Revision.Hash
}

func (f fixture) start(retryKey string) runs.Outcome {
	outcome, err := f.Start(f.ctx, ana, runs.Choice{Mode: new("story")}, retryKey)
	require.NoError(f.t, err)
	return outcome
}

func (f fixture) requireRefusal(code string, err error) {
	f.t.Helper()
	var refusal model.UserError
	require.ErrorAs(f.t, err, &refusal)
	require.Equal(f.t, code, refusal.Reason().Code)
}

func TestARetryGetsTheFirstRunEvenAfterAReleaseAndAtTheLimit(t *testing.T) {
	onEachDatabase(t, func(t *testing.T, f fixture) {
		first := f.publish(model.LiveChannel, 1, false)
		started := f.start("a")
		require.False(t, started.Replayed)
		second := f.publish(model.LiveChannel, 2, false)
		require.Equal(t, second, f.start("b").Run.Revision)

		_, err := f.Start(f.ctx, ana, runs.Choice{}, "c")
		require.EqualError(t, err, "the number of one player's runs is over the limit of 2; raise it with --max-runs")
		_, err = f.Start(f.ctx, ana, runs.Choice{}, "a")
		f.requireRefusal(model.CodeIdempotencyConflict, err)

		retried := f.start("a")
		require.True(t, retried.Replayed)
		require.Equal(t, started.Run.ID(), retried.Run.ID())
		require.Equal(t, first, retried.Run.Revision)
	})
}

func TestTheRunsOwnRevisionDecidesWhetherItMayAdoptAnother(t *testing.T) {
	onEachDatabase(t, func(t *testing.T, f fixture) {
		strict := f.publish(model.LiveChannel, 1, false)
		pinned := f.start("a").Run
		lenient := f.publish(model.LiveChannel, 2, true)
		movable := f.start("b").Run

		_, err := f.Adopt(f.ctx, runs.Adoption{Run: pinned.ID(), Revision: lenient, ExpectedEditVersion: 1}, "c")
		f.requireRefusal(adoption.CodePinned, err)
		_, err = f.Adopt(f.ctx, runs.Adoption{Run: movable.ID(), Revision: strict, ExpectedEditVersion: 2}, "d")
		f.requireRefusal(model.CodeVersionConflict, err)
		_, err = f.Adopt(f.ctx, runs.Adoption{Run: movable.ID(), Revision: strict, ExpectedEditVersion: 1}, "d")
		require.NoError(t, err)

		stored, err := f.Require(f.ctx, movable.ID())
		require.NoError(t, err)
		require.Equal(t, strict, stored.Revision)
		require.Equal(t, 2, stored.EditVersion)
	})
}

func TestEvenAnAdminCannotStartARunOnAnotherChannelsRevision(t *testing.T) {
	onEachDatabase(t, func(_ *testing.T, f fixture) {
		f.publish(model.LiveChannel, 1, false)
		staged := f.publish("staging", 2, false)
		_, err := f.Start(access.AsServer(f.ctx), ana, runs.Choice{Revision: &staged}, "a")
		f.requireRefusal(model.CodeNotFound, err)
	})
}

func TestOnlyItsPlayerDeletesARunAndItsIDIsNotUsedAgain(t *testing.T) {
	onEachDatabase(t, func(t *testing.T, f fixture) {
		f.publish(model.LiveChannel, 1, false)
		id := f.start("a").Run.ID()
		asBen := access.With(f.ctx, access.Caller{Player: &model.Player{World: ana.World, Key: "ben"}})
		f.requireRefusal(model.CodeNotFound, f.Delete(asBen, id, false))

		require.NoError(t, f.Delete(f.ctx, id, false))
		f.requireRefusal(model.CodeNotFound, f.Delete(f.ctx, id, false))
		require.NotEqual(t, id, f.start("b").Run.ID())
	})
}

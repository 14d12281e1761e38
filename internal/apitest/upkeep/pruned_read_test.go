package upkeep

import (
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/lorekeep/lorekeep/internal/service/access"
	"github.com/lorekeep/lorekeep/internal/testkit"
	"github.com/lorekeep/lorekeep/model"
)

func TestARevisionThatIsPrunedBetweenFindingAndReadingIsNoFaultOfTheServer(t *testing.T) {
	testkit.Each(t, func(t *testing.T, s *testkit.Server) {
		old := s.Publish(game(1))
		s.Publish(game(2))
		s.Restart()
		ctx := access.AsServer(t.Context())
		found, err := s.Publishing.Revision(ctx, model.World{Setting: testkit.Setting, Channel: model.LiveChannel}, old)
		require.NoError(t, err)
		s.Clock.Advance(time.Second)
		prune(t, s, "--older-than-days", "0", "--keep-rollbacks", "0")

		_, err = s.Publishing.Snapshot(ctx, found)
		require.Equal(t, model.Unavailable, model.CodeOf(err))
		require.ErrorContains(t, err, "pruned")
	})
}

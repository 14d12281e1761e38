package access_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/lorekeep/lorekeep/internal/service/access"
	"github.com/lorekeep/lorekeep/model"
)

// The query of a GET may hold any bytes. Keys reach the database as JSON, where a stray byte would name another player.
func TestAKeyMustBePlainText(t *testing.T) {
	caller, world := access.From(access.AsServer(t.Context())), model.World{Setting: "game", Channel: model.LiveChannel}
	player, err := caller.Subject(world, new("ann\ufffd"))
	require.NoError(t, err)
	for _, key := range []string{"", "ann\x00", "ann\xff"} {
		_, err := caller.Subject(world, &key)
		require.Equal(t, model.BadUserInput, model.CodeOf(err), "%q", key)
		_, err = caller.RetryKey(player, key)
		require.Equal(t, model.BadUserInput, model.CodeOf(err), "%q", key)
	}
}

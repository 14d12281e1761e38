package model_test

import (
	"strconv"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/lorekeep/lorekeep/model"
)

func FuzzSaveID(f *testing.F) {
	f.Add("game", "live", "ana", "7")
	f.Add("game", "live", "ana", "+07")
	f.Add("game", "", "a\x00", "-1")
	f.Fuzz(func(t *testing.T, setting, channel, player, number string) {
		id := model.NewID(model.TypeRun, setting, channel, player, number)
		for _, text := range []string{id, player} {
			if ref, ok := model.ParseSaveID(model.TypeRun, text); ok {
				require.Equal(t, text, (&model.Run{SaveRef: ref}).ID())
				require.NotContains(t, ref.Player.Setting+ref.Player.Channel+ref.Player.Key, "\x00")
			}
		}
		_, asSheet := model.ParseSaveID(model.TypeSheet, id)
		require.False(t, asSheet)

		ours := model.SaveRef{
			Player: model.Player{World: model.World{Setting: "game", Channel: "live"}, Key: strconv.QuoteToASCII(player)},
			Number: int64(len(number)),
		}
		ref, ok := model.ParseSaveID(model.TypeRun, (&model.Run{SaveRef: ours}).ID())
		require.True(t, ok)
		require.Equal(t, ours, ref)
	})
}

package model_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/lorekeep/lorekeep/model"
)

func FuzzID(f *testing.F) {
	f.Add("a\x00b", "")
	f.Add("_w", "é/")
	f.Fuzz(func(t *testing.T, first, second string) {
		model.ParseID(first)
		typeName, parts := model.ParseID(model.NewID("Thing", first, second))
		require.Equal(t, "Thing", typeName)
		require.Equal(t, []string{first, second}, parts)
	})
}

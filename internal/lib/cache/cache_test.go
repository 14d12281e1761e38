package cache

import (
	"errors"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestASizedCacheStaysWithinItsBytes(t *testing.T) {
	c := Sized(1000, func(_ int, value []byte) int { return len(value) })
	for key := range 100 {
		c.Set(key, make([]byte, 100))
	}
	c.store.(otterStore).CleanUp()
	kept := 0
	for key := range 100 {
		if _, ok := c.Get(key); ok {
			kept++
		}
	}
	require.Equal(t, 10, kept)
}

func TestAValueIsKeptAndAFailureIsNot(t *testing.T) {
	c, failure := Counted[string, int](10), errors.New("no")
	_, err := c.Load("k", func() (int, error) { return 0, failure })
	require.ErrorIs(t, err, failure)
	require.Equal(t, 1, c.Make("k", func() int { return 1 }))
	require.Equal(t, 1, c.Make("k", func() int { return 2 }))
	require.Equal(t, 1, c.SetIfAbsent("k", 3))
	c.Clear()
	require.Equal(t, 4, c.SetIfAbsent("k", 4))
}

package cli

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestProgressBar(t *testing.T) {
	drawn := func(terminal, succeeded bool) string {
		var out strings.Builder
		bar := &ProgressBar{out: &out, terminal: terminal}
		for _, received := range []int64{100, 200, 1000} {
			bar.Draw("fen 1.0.0", received, 2000)
		}
		bar.Finish(succeeded)
		return out.String()
	}
	require.Equal(t, `fen 1.0.0 [#-------------------]   5% of 2.0 kB
fen 1.0.0 [##########----------]  50% of 2.0 kB
fen 1.0.0 [####################] 100% of 2.0 kB
`, drawn(false, true))
	require.Equal(t, 3, strings.Count(drawn(true, false), "\r"))
	require.True(t, strings.HasSuffix(drawn(true, false), " 50% of 2.0 kB\x1b[K\n"))
}

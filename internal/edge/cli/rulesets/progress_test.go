package rulesets

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/lorekeep/lorekeep/internal/edge/cli/client/generated"
	"github.com/lorekeep/lorekeep/model"
)

func TestProgressBar(t *testing.T) {
	drawn := func(terminal, succeeded bool) string {
		var out strings.Builder
		bar := &progressBar{out: &out, terminal: terminal}
		for _, received := range []int64{100, 200, 1000} {
			bar.draw(generated.Download{Package: model.PackageRef{Key: "fen", Version: "1.0.0"}, ReceivedBytes: received, TotalBytes: 2000})
		}
		bar.finish(succeeded)
		return out.String()
	}
	require.Equal(t, `fen 1.0.0 [#-------------------]   5% of 2.0 kB
fen 1.0.0 [##########----------]  50% of 2.0 kB
fen 1.0.0 [####################] 100% of 2.0 kB
`, drawn(false, true))
	require.Equal(t, 3, strings.Count(drawn(true, false), "\r"))
	require.True(t, strings.HasSuffix(drawn(true, false), " 50% of 2.0 kB\x1b[K\n"))
}

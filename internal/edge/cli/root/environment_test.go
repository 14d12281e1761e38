package root

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestAVariableOfOneCommandDoesNotReachAFlagThatAnotherGained(t *testing.T) {
	exported := map[string]string{
		"LOREKEEP_CHANNEL": "staging", "LOREKEEP_LOCALE": "fr", "LOREKEEP_FROM": "dev", "LOREKEEP_FORMAT": "discord",
		"LOREKEEP_URL": "http://127.0.0.1:1",
	}
	lookup := func(name string) (string, bool) { return exported[name], exported[name] != "" }
	for command, flags := range map[string][]string{
		"key create": {"channel", "locale"}, "diff": {"from", "format"}, "translations status": {"from"},
	} {
		cmd, _, err := Command().Find(strings.Fields(command))
		require.NoError(t, err)
		require.NoError(t, readEnvironment(cmd.Flags(), lookup))
		require.True(t, cmd.Flags().Changed("url"), command)
		for _, flag := range flags {
			require.False(t, cmd.Flags().Changed(flag), "%s --%s", command, flag)
		}
	}
}

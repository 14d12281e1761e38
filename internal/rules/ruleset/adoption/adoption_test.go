package adoption_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/lorekeep/lorekeep/internal/rules/content/contenttest"
	"github.com/lorekeep/lorekeep/internal/rules/ruleset/adoption"
)

func TestAModeNeedsBothPoliciesOrItsOwnSwitch(t *testing.T) {
	snapshot := contenttest.Snapshot(t, `{
		"capability-policies": {"tools": {"allowHotReloadActivation": true}, "plain": {}},
		"content-binding-policies": {"loose": {"activeRuns": "versioned"}, "fixed": {}},
		"modes": {
			"both": {"capabilityPolicyId": "tools", "contentBindingPolicyId": "loose"},
			"switch": {"allowHotReload": true},
			"only capability": {"capabilityPolicyId": "tools", "contentBindingPolicyId": "fixed"},
			"only binding": {"capabilityPolicyId": "plain", "contentBindingPolicyId": "loose"},
			"text": {"allowHotReload": "true"},
		}}`)
	for mode, want := range map[string]bool{
		"both": true, "switch": true, "only capability": false, "only binding": false, "text": false, "": false,
	} {
		require.Equal(t, want, adoption.Allowed(snapshot, mode), mode)
	}
}

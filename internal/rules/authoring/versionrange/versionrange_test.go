package versionrange_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/lorekeep/lorekeep/internal/rules/authoring/versionrange"
)

func parse(t *testing.T, text string) versionrange.Version {
	t.Helper()
	v, err := versionrange.Parse(text)
	require.NoError(t, err, text)
	return v
}

func TestVersions(t *testing.T) {
	require.Equal(t, parse(t, "1.4.0"), parse(t, " 01.4 "))
	for _, text := range []string{"v1.4.0", "1.4.0+7", "", "1.", "1.2.3.4", "1-", "-1", "2147483648", "١"} {
		_, err := versionrange.Parse(text)
		require.Error(t, err, text)
	}
}

func TestOrder(t *testing.T) {
	ascending := strings.Fields("0.9 1.0.0-Z 1.0.0-rc.10 1.0.0-rc.9 1 1.2 1.10 2147483647")
	for i, a := range ascending {
		for _, b := range ascending[i+1:] {
			require.Equal(t, -1, versionrange.Compare(parse(t, a), parse(t, b)), "%s < %s", a, b)
			require.Equal(t, 1, versionrange.Compare(parse(t, b), parse(t, a)), "%s > %s", b, a)
		}
	}
}

func TestRanges(t *testing.T) {
	available := strings.Fields("0.0.3 0.0.4 0.3.1 0.3.9 0.4.0 1.0.0 1.0.7 1.1.0 2.0.0-beta 2.0.0")
	for text, want := range map[string]string{
		"^0.3.1":     "0.3.1 0.3.9",
		"~1":         "1.0.0 1.0.7",
		"1.0.0-next": "1.0.0 1.0.7",
		"^0.0.3":     "0.0.3",
		"^1.0.7":     "1.0.7 1.1.0 2.0.0-beta",
		"1.X":        "1.0.0 1.0.7 1.1.0",
		"1":          "1.0.0",
		">1 <=1.1":   "1.0.7 1.1.0",
		"=2":         "2.0.0",
		" ":          strings.Join(available, " "),
	} {
		r, err := versionrange.ParseRange(text)
		require.NoError(t, err, text)
		got := slices.DeleteFunc(slices.Clone(available), func(v string) bool { return !r.Contains(parse(t, v)) })
		require.Equal(t, want, strings.Join(got, " "), text)
	}
	for _, text := range []string{"1 || 2", ">=1,<2", "1 - 2", ">= 1.0", "!=1", "^", "^1.x", "x.1", "1.2.3.x", "=>1", "1x"} {
		_, err := versionrange.ParseRange(text)
		require.Error(t, err, text)
	}
}

func FuzzParseRange(f *testing.F) {
	for _, seed := range []string{"^1.2", "1.x", ">=1 <2", "1.0.0-rc.1"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		r, rangeErr := versionrange.ParseRange(text)
		if v, err := versionrange.Parse(text); err == nil && rangeErr == nil {
			require.True(t, r.Contains(v), "a version is in the range of its own text")
		}
	})
}

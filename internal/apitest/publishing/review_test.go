package publishing

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/lorekeep/lorekeep/internal/testkit"
)

// tablePackage returns a new package with one table of gear.
func tablePackage(t *testing.T, table string) string {
	t.Helper()
	dir := filepath.Join(t.TempDir(), "a,b")
	require.NoError(t, os.Mkdir(dir, 0o700))
	require.NoError(t, os.WriteFile(filepath.Join(dir, "gear.csv"), []byte(table), 0o600))
	succeeded(t, testkit.Run(t, "init", dir))
	return dir
}

const (
	oldGear = "id,name,price\naxe,Axe,10\nbow,Bow,0.3\ncap,Cap,60\ndart,Dart,1\n"
	newGear = "id,name,price\naxe,Axe,51\nbow,Bow,1.5\ncap,Cap,6\n\"x|`\n::error::@all\",<b>50%,1\n"
)

func TestFoldersAreComparedAsTheServerComparesThem(t *testing.T) {
	before, after := tablePackage(t, oldGear), tablePackage(t, newGear)
	local := succeeded(t, testkit.Run(t, "diff", "--from", before, after, "--json"))
	require.Contains(t, local, `"changedCount": 3`)
	testkit.Each(t, func(t *testing.T, s *testkit.Server) {
		succeeded(t, s.Run("publish", before))
		onServer := testkit.ParseJSON(t, succeeded(t, s.Run("diff", after, "--json")))
		for _, part := range []string{"/from", "/to", "/definitions", "/packages", "/breakingChanges"} {
			require.Equal(t, onServer.At(part).Value.String(), testkit.ParseJSON(t, local).At(part).Value.String(), part)
		}
	})
}

func TestReviewFormatsMarkLargeChangesAndKeepTextAsText(t *testing.T) {
	t.Parallel()
	before, after := tablePackage(t, oldGear), tablePackage(t, newGear)
	comment := succeeded(t, testkit.Run(t, "diff", "--from", before, after, "--format", "markdown"))
	require.Contains(t, comment, strings.ReplaceAll(`| 'gear/axe' | '/price' | '10' | '51' | ⚠️ **×5.1** |
| 'gear/cap' | '/price' | '60' | '6' | ⚠️ **÷10** |
| 'gear/bow' | '/price' | '0.3' | '1.5' | +400% |`, "'", "`"))
	require.Contains(t, comment, "| <code>gear&#47;x&#124;&#96; &#58;&#58;error&#58;&#58;&#64;all</code> |  | added |  |")

	file := strings.ReplaceAll(filepath.ToSlash(after), ",", "%2C") + "/gear.csv"
	lines := strings.Split(succeeded(t, testkit.Run(t, "diff", "--from", before, after, "--format", "github")), "\n")
	require.Equal(t, "::warning file="+file+",line=2,col=9,title=A change of more than 5 times::"+
		`row 2, column C ("price"): gear/axe /price is changed: 10 -> 51 (×5.1)`, lines[0])
	require.Equal(t, "::notice file="+file+",title=gear/dart::gear/dart is removed", lines[3])
	require.Contains(t, lines[4], "title=gear/x|`%0A%3A%3Aerror%3A%3A@all::row 5, column A (\"id\"): gear/x|`%0A::error::@all is added")
	require.Equal(t, []string{"1 added, 1 removed, 3 changed", ""}, lines[5:])

	require.NoError(t, os.WriteFile(filepath.Join(after, "gear.csv"), []byte("id,name,price\naxe,Axe,1O\n"), 0o600))
	for format, want := range map[string]string{"github": "::error file=" + file + ",line=2,col=9,", "markdown": "does not compile"} {
		broken := testkit.Run(t, "diff", "--from", before, after, "--format", format)
		require.Equal(t, 1, broken.Status)
		require.Contains(t, broken.Stdout, want)
		require.Empty(t, broken.Stderr, "a line of the file could be read as a command")
	}
}

func TestStatusFailsOnRegressionsAlone(t *testing.T) {
	t.Parallel()
	const header = "id,name,name@fr\n"
	before := tablePackage(t, header+"axe,Axe {n},Hache {n}\nbow,Bow,\ncap,Cap {n},Bonnet\n")
	for table, want := range map[string]string{
		header + "axe,Axe {n},Hache {n}\nbow,Bow,\ncap,Cap {n},Bonnet\ndart,Dart,\n": "",
		header + "axe,Big axe,\ncap,Cap {n},Bonnet\n":                                "No longer translated in fr:\n  \"Big axe\"",
		header + "axe,Axe {n},Hache\n":                                               "Newly wrong tokens in fr",
		"id,name\naxe,Axe {n}\n":                                                     "No longer translated in fr",
	} {
		result := testkit.Run(t, "translations", "status", tablePackage(t, table), "--check", "--from", before)
		require.Equal(t, want == "", result.Status == 0, table)
		require.Contains(t, result.Stdout, want)
	}
}

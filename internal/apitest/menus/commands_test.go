package menus_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/lorekeep/lorekeep/internal/testkit"
)

func TestShopCommands(t *testing.T) {
	testkit.Each(t, func(t *testing.T, s *testkit.Server) {
		s.Publish(`{"items": {"rope": {}}}`)
		require.Equal(t, "No shop definitions are currently loaded.\n", succeed(t, s, "list"))
		s.Publish(quay(`"name": "The <b>Quay", "title": "<gold>Quay"`, `"snippets": {"ours": {"admin.reset": "<green>{shop} is full again"}},
			"translations": {"pt": {"_meta": {"locale": "pt"}, "strings": {
				"<green>{shop} is full again": "Reposto: {shop}", "<red>Unknown shop: {shop}": "Loja desconhecida: {shop}"}}}`))

		for _, step := range []struct {
			line, want string
			status     int
		}{
			{"list", "Loaded shops (1):\n- quay | The <b>Quay | items=2 | pools=0", 0},
			{"info quay", "=== Shop quay ===\nName: The <b>Quay\nTitle: <gold>Quay\nCurrency: VAULT | rows=2\n" +
				"Items: 2 direct | pools=0 | access criteria=0\nReset policy: never\n" +
				"[0] Rope | buy=10.00 sell=4.00 | playerLimit=0 globalLimit=0 | item criteria=0\n" +
				"[1] <unnamed> | buy=3.00 sell=— | playerLimit=0 globalLimit=0 | item criteria=0", 0},
			{"stock quay 0 get", "quay[0] stock: 10/10.", 0},
			{"stock quay deal set 4", "quay[0] stock set to 4/10.", 0},
			{"stock quay 0 add 2", "quay[0] stock set to 6/10.", 0},
			{"stock quay 0 remove 6", "quay[0] stock set to 0/10.", 0},
			{"stock quay 0 remove 1", "Stock must stay between 0 and 10.", 1},
			{"stock quay 0 set 11", "Stock must stay between 0 and 10.", 1},
			{"stock quay 1 get", "quay[1] uses unlimited stock.", 0},
			{"stock quay 1 set 1", "quay[1] uses unlimited stock.", 1},
			{"stock quay 2 get", "Unknown direct item index 2 in quay.", 1},
			{"reset quay", "quay is full again", 0},
			{"stock quay 0 get", "quay[0] stock: 10/10.", 0},
			{"reset quay --locale pt-BR", "Reposto: quay", 0},
			{"reset pier --locale pt", "Loja desconhecida: pier", 1},
			{"info <red>", "Unknown shop: <red>", 1},
			{"open pier ann", "Unknown shop: pier", 1},
			{"history", "No transactions recorded.", 0},
			{"history --json", "[]", 0},
			{"history --shop pier", "Unknown shop: pier", 1},
			{"help", "Shop commands: lorekeep shop open SHOP PLAYER to open a shop, lorekeep shop admin for operator tools.", 0},
		} {
			result := s.Run(strings.Fields("shop " + step.line)...)
			want := testkit.Result{Stdout: step.want + "\n"}
			if step.status != 0 {
				want = testkit.Result{Stderr: step.want + "\n", Status: step.status}
			}
			require.Equal(t, want, result, step.line)
		}

		for _, line := range []string{"stock quay 0", "stock quay 0 set", "stock quay 0 add 1.5", "stock quay 0 get --player ann",
			"history --limit 0", "history --from 2030-01-31", "list --locale !"} {
			require.Equal(t, 2, s.Run(strings.Fields("shop "+line)...).Status, line)
		}
		require.Contains(t, s.Run("shop", "list", "--channel", "beta").Stderr, `has no release on channel "beta"`)
		require.Equal(t, 9, testkit.ParseJSON(t, succeed(t, s, "stock", "quay", "deal", "remove", "1", "--json")).Int("/state/stock"))
		require.Equal(t, []string{"deal", "gem"}, testkit.ParseJSON(t, succeed(t, s, "info", "quay", "--json")).Texts("/items", "/key"))

		fund(s, "ann", "100")
		ann := s.Player("ann")
		for _, amount := range []string{"1", "2", "3"} {
			click(ann, drawQuay(ann), testkit.Vars{"slot": 1, "amount": amount})
		}
		latest := testkit.ParseJSON(t, succeed(t, s, "history", "ann", "--limit", "2", "--item", "gem", "--json"))
		require.Equal(t, []string{"3", "2"}, latest.Texts("", "/quantity"))
	})
}

func TestImportKeepsEditedFiles(t *testing.T) {
	into := filepath.Join(t.TempDir(), "My Shops")
	command := []string{"shop", "import", "testdata", "--into", into}
	first := testkit.Run(t, append(command, "--json")...)
	require.Equal(t, []string{"IMPORT_ENTRY_SKIPPED"}, testkit.ParseJSON(t, first.Stdout).Texts("/diagnostics", "/code"))
	testkit.ParseJSON(t, testkit.Run(t, "compile", into, "--json").Stdout).Is("/diagnostics", `[]`)
	require.Zero(t, testkit.Run(t, command...).Status, "the same import again changes nothing")

	file := filepath.Join(into, "shop-definitions", "weapons.json")
	require.NoError(t, os.WriteFile(file, []byte(`{}`), 0o644))
	refused := testkit.Run(t, command...)
	require.Equal(t, 1, refused.Status)
	require.Contains(t, refused.Stderr, "replace it with --force")
	kept, err := os.ReadFile(file)
	require.NoError(t, err)
	require.Equal(t, `{}`, string(kept))
	require.Zero(t, testkit.Run(t, append(command, "--force")...).Status)

	require.Contains(t, testkit.Run(t, "shop", "import", "testdata", "--into", filepath.Dir(into)).Stderr, "is a folder of packages")
	require.Equal(t, 2, testkit.Run(t, "shop", "import", "testdata").Status)
}

func TestTheShellCompletesShopsAndItems(t *testing.T) {
	testkit.Each(t, func(t *testing.T, s *testkit.Server) {
		s.Publish(`{"items": {"rope": {}, "lamp": {}, "lens": {}}, "shop-definitions": {
			"quay": {"items": [{"item": "rope"}, {"item": "lamp"}]}, "pier": {"items": [{"item": "lens"}, {"item": "lamp"}]}}}`)
		for line, want := range map[string]string{
			"info ": "pier quay", "reset q": "quay", "stock quay ": "rope lamp", "stock pier le": "lens", "stock quay rope r": "remove",
			"stock nowhere ": "", "open quay ": "", "history --shop p": "pier", "history --item l": "lamp lens",
			"history --shop quay --item l": "lamp", "info --channel other ": "",
		} {
			words := strings.Fields(s.Run(append([]string{"__complete", "shop"}, strings.Split(line, " ")...)...).Stdout)
			require.Equal(t, want, strings.Join(words[:len(words)-1], " "), line)
		}
	})
}

package languages

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/lorekeep/lorekeep/internal/testkit"
)

func gameOfTables(t *testing.T) string {
	root := t.TempDir()
	write(t, root, "package.json", `{"packageId": "game", "version": "1", "content": [{"kind": "beasts", "sourcePath": "beasts.csv"},
		{"kind": "translations", "sourcePath": "languages/*.yml", "each": "file"}]}`)
	write(t, root, "settings/s.json", `{"settingId": "s", "packages": [{"packageId": "game"}]}`)
	write(t, root, "beasts.csv", "id;name;name@fr;hp\r\nwolf;Wolf;Loup;12\r\nbear;Bear;;30\r\n")
	write(t, root, "languages/fr.yml", "_meta: {locale: fr}\nstrings:\n  Bear: Ourse # or Ours?\n")
	return root
}

func TestImportIntoYAMLAndTables(t *testing.T) {
	t.Parallel()
	root := gameOfTables(t)
	exported := succeed(t, "translations", "export", root, "--locale", "fr").Stdout
	edited := strings.NewReplacer(`msgstr "Loup"`, `msgstr "Louve"`, `msgstr "Ourse"`, `msgstr "no"`).Replace(exported)
	succeed(t, "translations", "import", write(t, t.TempDir(), "fr.po", edited), root)
	require.Equal(t, "id;name;name@fr;hp\r\nwolf;Wolf;Louve;12\r\nbear;Bear;;30\r\n", read(t, root, "beasts.csv"))
	require.Equal(t, "_meta: {locale: fr}\nstrings:\n  Bear: \"no\" # or Ours?\n", read(t, root, "languages/fr.yml"))
}

func TestTableExportAndImport(t *testing.T) {
	t.Parallel()
	root, outside := gameOfTables(t), t.TempDir()
	book := filepath.Join(outside, "beasts.xlsx")
	succeed(t, "table", "export", "beasts", root, "--output", book)
	require.Contains(t, testkit.Run(t, "table", "export", "beasts", root, "--output", book).Stderr, "may hold edits")
	download := succeed(t, "table", "export", "beasts", root).Stdout
	table := write(t, outside, "beasts.csv", strings.Replace(download, ",12,", ",15,", 1))

	require.Equal(t, "beasts/wolf /hp: 12 → 15\nWould write "+root+"/beasts.csv\n",
		succeed(t, "table", "import", "beasts", table, root, "--dry-run").Stdout)
	succeed(t, "table", "import", "beasts", table, root)
	require.Equal(t, "id;name;name@fr;hp\r\nwolf;Wolf;Loup;15\r\nbear;Bear;;30\r\n", read(t, root, "beasts.csv"))
	require.Equal(t, "Nothing changed.\n", succeed(t, "table", "import", "beasts", book, root).Stdout)

	late := write(t, outside, "late.csv", strings.Replace(download, ",12,", ",1,", 1))
	require.Contains(t, testkit.Run(t, "table", "import", "beasts", late, root).Stderr, "EDIT_CONFLICT")
	require.Contains(t, read(t, root, "beasts.csv"), ";15")
}

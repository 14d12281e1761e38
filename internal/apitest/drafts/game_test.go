package drafts

import (
	"bytes"
	"io/fs"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/lorekeep/lorekeep/internal/testkit"
)

// files is a game in JSON, YAML and CSV.
var files = map[string]string{
	"package.json": `{"packageId": "base", "version": "1.0.0", "content": [
  {"kind": "kinds", "sourcePath": "kinds.json"},
  {"kind": "cards", "sourcePath": "cards.csv", "idKey": "id"},
  {"kind": "decks", "sourcePath": "decks.yaml"},
  {"kind": "items", "sourcePath": "items.json"},
  {"kind": "shop-definitions", "sourcePath": "shops.json"}
]}`,
	"settings/game.json": `{"settingId": "game", "packages": [{"packageId": "base"}]}`,
	"kinds.json": `{
  "cards": {"schema": {"type": "object", "properties": {"cost": {"type": "integer", "minimum": 0}}}},
  "decks": {"references": [{"path": "top", "kind": "cards"}]}
}`,
	"cards.csv":  "id,name,cost\r\nbolt,Bolt,1\r\nfireball,Fireball,3\r\n",
	"decks.yaml": "# The decks.\nred:\n  name: Red # warm\n  top: fireball\n  size: 40\n",
	"items.json": "{\n  \"rope\": {\"name\": \"Rope\", \"weight\": 2}\n}\n",
	"shops.json": `{"store": {"currency": "POINTS", "items": [{"item": "rope", "priceMode": "FIXED", "fixedBuyPrice": 2}]}}`,
}

// folder is an author's copy of the game.
type folder struct {
	t    *testing.T
	path string
}

// publishGame writes the game into a new folder, and publishes that on the live channel.
func publishGame(t *testing.T, s *testkit.Server) folder {
	f := folder{t, t.TempDir()}
	for name, text := range files {
		require.NoError(t, os.MkdirAll(filepath.Dir(filepath.Join(f.path, name)), 0o700))
		require.NoError(t, os.WriteFile(filepath.Join(f.path, name), []byte(text), 0o600))
	}
	succeeds(t, s.Run("publish", f.path))
	return f
}

func (f folder) read(name string) string {
	data, err := fs.ReadFile(os.DirFS(f.path), name)
	require.NoError(f.t, err)
	return string(data)
}

func (f folder) replace(name, old, replacement string) {
	require.Contains(f.t, f.read(name), old)
	data := bytes.Replace([]byte(f.read(name)), []byte(old), []byte(replacement), 1)
	require.NoError(f.t, os.WriteFile(filepath.Join(f.path, name), data, 0o600))
}

func succeeds(t *testing.T, result testkit.Result) string {
	t.Helper()
	require.Zero(t, result.Status, result.Stderr)
	return result.Stdout
}

func fails(t *testing.T, result testkit.Result, parts ...string) {
	t.Helper()
	require.NotZero(t, result.Status, result.Stdout)
	for _, part := range parts {
		require.Contains(t, result.Stderr, part)
	}
}

// draft is a draft as one caller works on it.
type draft struct {
	testkit.Client
	id string
}

func start(t *testing.T, s *testkit.Server, key string) draft {
	created := s.Admin.Mutate(testkit.Operation(t, "drafts", "DraftCreate"), testkit.Vars{"setting": "game", "key": key})
	return draft{s.Admin, created.Text("/draft/id")}
}

func (d draft) by(client testkit.Client) draft { return draft{client, d.id} }

// try runs a mutation of the draft, whose input is written in GraphQL.
func (d draft) try(field, input, selection string) testkit.JSON {
	return d.Try(`mutation { `+field+`(input: {draft: "`+d.id+`", `+input+`}) { `+selection+`
		userErrors { code message field ... on EditConflict { current actor } } } }`, nil)
}

// must is try for a mutation that must not be refused.
func (d draft) must(field, input, selection string) testkit.JSON {
	payload := d.try(field, input, selection)
	payload.Is("/userErrors", "[]")
	return payload
}

func (d draft) edit(changes string) testkit.JSON {
	return d.must("draftEdit", "changes: ["+changes+"]", "addedCount draft { editVersion valid }")
}

func (d draft) read(selection string) testkit.JSON {
	return d.Query(`{ draft(id: "`+d.id+`") { `+selection+` } }`, nil).At("/draft")
}

// cost is the change of a card's cost. Its value may be followed by more fields.
func cost(card, value string) string {
	return `{kind: "cards", key: "` + card + `", pointer: "/cost", value: ` + value + `}`
}

func released(s *testkit.Server, channel, kind, key string) testkit.JSON {
	return s.Admin.Query(`{ setting(key: "game", channel: "`+channel+`") {
		revision { definition(kind: "`+kind+`", key: "`+key+`") { body } } } }`, nil).At("/setting/revision/definition/body")
}

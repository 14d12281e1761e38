package drafts

import (
	"encoding/base64"
	"fmt"
	"net/http"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/lorekeep/lorekeep/internal/rules/json/jsondoc"
	"github.com/lorekeep/lorekeep/internal/testkit"
	"github.com/lorekeep/lorekeep/model"
)

func TestADraftIsEditedReadAndPublished(t *testing.T) {
	testkit.Each(t, func(t *testing.T, s *testkit.Server) {
		publishGame(t, s)
		d := start(t, s, "balance")
		edited := s.Admin.Mutate(testkit.Operation(t, "drafts", "DraftEdit"), testkit.Vars{"draft": d.id, "changes": []testkit.Vars{
			{"kind": "cards", "key": "fireball", "pointer": "/cost", "value": 4, "expected": 3},
			{"kind": "cards", "key": "bolt", "pointer": "", "remove": true},
			{"kind": "items", "key": "sand", "pointer": "", "value": testkit.Vars{"name": "Sand"}, "expected": nil},
			{"kind": "shop-definitions", "key": "store", "pointer": "/items/0/fixedBuyPrice", "value": 7},
		}})
		edited.Is("/draft/diff", `{"addedCount": 1, "removedCount": 1, "changedCount": 2}`)
		s.Restart()
		seen := d.by(s.As(model.RoleReader)).read(`revision { hash typedSchema definition(kind: "cards", key: "fireball") { body typedEndpoint } }
			shop(key: "store") { menu { ticket } items { nodes { state { listBuyPrice } } } }`)
		seen.Is("/revision/definition/body/cost", "4")
		require.Contains(t, seen.Text("/shop/items/nodes/0/state/listBuyPrice"), "7")
		typed := seen.Text("/revision/definition/typedEndpoint")
		s.Admin.At(typed).Query(`{ cards { nodes { cost } } }`, nil).Is("/cards/nodes", `[{"cost": 4}]`)
		require.Equal(t, http.StatusNotFound, s.Player("ada").At(typed).Do(`{ cards { nodes { cost } } }`, nil).Status)
		click := s.Player("ada").Do(`mutation($ticket: String!) { menuClick(input: {ticket: $ticket, slot: 0, idempotencyKey: "k"}) {
			userErrors { code } } }`, testkit.Vars{"ticket": seen.Text("/shop/menu/ticket")})
		require.NotEmpty(t, click.Code(), click.Body)
		released(s, "live", "cards", "fireball").Is("/cost", "3")

		require.Equal(t, "VERSION_CONFLICT", d.try("draftPublish", "expectedEditVersion: 1", "").Refusal())
		for _, channel := range []string{"preview", "live"} {
			published := s.Admin.Mutate(testkit.Operation(t, "drafts", "DraftPublish"), testkit.Vars{"draft": d.id, "channel": channel})
			require.Equal(t, seen.Text("/revision/hash"), published.Text("/release/revision/hash"))
		}
		require.Equal(t, "DRAFT_CLOSED", d.try("draftEdit", "changes: ["+cost("fireball", "5")+"]", "").Refusal())
		start(t, s, "balance")
		again := s.Admin.Try(testkit.Operation(t, "drafts", "DraftCreate"), testkit.Vars{"setting": "game", "key": "balance"})
		require.Equal(t, "DRAFT_EXISTS", again.Refusal())
	})
}

func TestAWrongValueStaysInTheDraftAndCannotBePublished(t *testing.T) {
	testkit.Each(t, func(t *testing.T, s *testkit.Server) {
		publishGame(t, s)
		d := start(t, s, "typos")
		d.edit(cost("bolt", "-1")+cost("fireball", `"three"`)).Is("/draft/valid", "false")
		seen := d.read(`revision { hash } diff { changedCount } review { publishable }
			table(kind: "Cards") { rows changedCells { key pointer before } problems { key pointer } schema }
			definition(kind: "cards", key: "fireball") { referrers { kind key pointer } origin(pointer: "/cost") { file } }`)
		seen.Is("/revision", "null")
		seen.Is("/review/publishable", "false")
		seen.Is("/table/rows/bolt/cost", "-1")
		seen.Is("/table/rows/fireball/cost", `"three"`)
		seen.Is("/table/problems", `[{"key": "bolt", "pointer": "/cost"}, {"key": "fireball", "pointer": "/cost"}]`)
		seen.Is("/table/changedCells", `[{"key": "bolt", "pointer": "/cost", "before": 1}, {"key": "fireball", "pointer": "/cost", "before": 3}]`)
		seen.Is("/definition", `{"referrers": [{"kind": "decks", "key": "red", "pointer": "/top"}], "origin": {"file": "cards.csv"}}`)
		require.Equal(t, "COMPILE_FAILED", d.try("draftPublish", "", "").Refusal())
		d.must("draftUndo", "editVersion: 2", "draft { valid changeCount }").Is("/draft", `{"valid": true, "changeCount": 0}`)
	})
}

func TestACellThatDoesNotFitItsColumnLeavesTheTableWhole(t *testing.T) {
	testkit.Each(t, func(t *testing.T, s *testkit.Server) {
		f := publishGame(t, s)
		f.replace("package.json", `"idKey": "id"`, `"idKey": "id", "columns": {"cost": "integer"}`)
		succeeds(t, s.Run("publish", f.path))
		d := start(t, s, "typo")
		d.edit(cost("fireball", `"three"`)).Is("/draft/valid", "false")
		seen := d.read(`diff { changedCount removedCount } table(kind: "cards") { rows problems { key pointer diagnostic { code } } }`)
		seen.Is("/diff", `{"changedCount": 1, "removedCount": 0}`)
		seen.Is("/table/rows/fireball/cost", `"three"`)
		require.Contains(t, seen.Text("/table/problems"), `{"key":"fireball","pointer":"/cost","diagnostic":{"code":"CELL_INVALID"}}`)
		d.edit(cost("fireball", `4, expected: "three"`)).Is("/draft/valid", "true")
	})
}

func TestAPasteOfAThousandCellsIsOneRequest(t *testing.T) {
	testkit.Each(t, func(t *testing.T, s *testkit.Server) {
		f := publishGame(t, s)
		var rows strings.Builder
		var changes []testkit.Vars
		for i := range 1000 {
			fmt.Fprintf(&rows, "c%d,Card,1\r\n", i)
			changes = append(changes, testkit.Vars{"kind": "cards", "key": fmt.Sprint("c", i), "pointer": "/cost", "value": 2, "expected": 1})
		}
		f.replace("cards.csv", "bolt,", rows.String()+"bolt,")
		succeeds(t, s.Run("publish", f.path))
		d := start(t, s, "paste")
		s.Admin.Mutate(testkit.Operation(t, "drafts", "DraftEdit"), testkit.Vars{"draft": d.id, "changes": changes}).
			Is("/draft/diff/changedCount", "1000")
		d.must("draftUndo", "editVersion: 2", "draft { changeCount }").Is("/draft/changeCount", "0")
	})
}

func TestNobodysChangeIsOverwritten(t *testing.T) {
	testkit.Each(t, func(t *testing.T, s *testkit.Server) {
		publishGame(t, s)
		d := start(t, s, "shared")
		events := s.Admin.Subscribe(`subscription { draftChanged(draft: "`+d.id+`") { editVersion } }`, nil)
		events.Next().Is("/draftChanged/editVersion", "1")
		editor := d.by(s.As(model.RoleEditor))
		editor.edit(cost("fireball", "4, expected: 3"))
		events.Next().Is("/draftChanged/editVersion", "2")
		editor.edit(cost("fireball", "4, expected: 3")).Is("/addedCount", "0")

		refused := d.try("draftEdit", "changes: ["+cost("bolt", "2")+cost("fireball", "9, expected: 3")+"]", "")
		refused.Is("/userErrors/0/current", "4")
		refused.Is("/userErrors/0/field", `["changes", "1"]`)
		require.Equal(t, d.read("changes { nodes { actor } }").Text("/changes/nodes/0/actor"), refused.Text("/userErrors/0/actor"))
		d.read("changeCount").Is("/changeCount", "1")

		d.edit(cost("fireball", "9, expected: 4"))
		events.Next().Is("/draftChanged/editVersion", "3")
		require.Equal(t, "EDIT_CONFLICT", editor.try("draftUndo", "editVersion: 2", "").Refusal())
		d.must("draftDiscard", "", "")
		events.Next().Is("/draftChanged", "null")
	})
}

func TestSimultaneousEditsAllCount(t *testing.T) {
	testkit.Each(t, func(t *testing.T, s *testkit.Server) {
		publishGame(t, s)
		d, editors := start(t, s, "busy"), []testkit.Client{s.Admin, s.Admin}
		if s.Database.Shared() {
			editors[1] = s.Peer().Admin
		}
		var group sync.WaitGroup
		for i := range 6 {
			group.Go(func() {
				d.by(editors[i%2]).edit(fmt.Sprintf(`{kind: "items", key: "rope", pointer: "/n%d", value: %[1]d}`, i))
			})
		}
		group.Wait()
		d.read(`table(kind: "items") { rows }`).
			Is("/table/rows/rope", `{"name": "Rope", "weight": 2, "n0": 0, "n1": 1, "n2": 2, "n3": 3, "n4": 4, "n5": 5}`)
	})
}

func TestConflictsWithTheChannelAreSettledOneByOne(t *testing.T) {
	testkit.Each(t, func(t *testing.T, s *testkit.Server) {
		f := publishGame(t, s)
		d := start(t, s, "late")
		d.edit(cost("bolt", "5") + cost("fireball", "6") + `{kind: "decks", key: "red", pointer: "/size", value: 1}`)
		d.edit(cost("bolt", "7") + `{kind: "decks", key: "red", pointer: "/size", value: 40}
			{kind: "items", key: "rope", value: {name: "Cord", weight: 2}}`)
		f.replace("cards.csv", "1\r\nfireball,Fireball,3", "2\r\nfireball,Fireball,4")
		f.replace("decks.yaml", "40", "60")
		f.replace("items.json", "2", "3")
		succeeds(t, s.Run("publish", f.path))

		refused := d.try("draftPublish", "", "conflicts { id current change { key before after } }")
		require.Equal(t, "EDIT_CONFLICT", refused.Refusal())
		require.Equal(t, []string{"2", "4"}, refused.Texts("/conflicts", "/current"))
		refused.Is("/conflicts/0/change", `{"key": "bolt", "before": 1, "after": 7}`)
		choices := func(ids []string) string { return fmt.Sprintf("keepDraft: [%q], keepChannel: [%q]", ids[0], ids[1]) }
		stale := choices(refused.Texts("/conflicts", "/id"))

		f.replace("cards.csv", "Bolt,2", "Bolt,3")
		succeeds(t, s.Run("publish", f.path))
		require.Equal(t, []string{"3"}, d.try("draftPublish", stale, "conflicts { current }").Texts("/conflicts", "/current"))

		seen := d.read("behind review { conflicts { id } }")
		seen.Is("/behind", "true")
		fresh := choices(seen.Texts("/review/conflicts", "/id"))
		d.read("review("+fresh+") { publishable changedFiles }").
			Is("/review", `{"publishable": true, "changedFiles": ["cards.csv", "items.json"]}`)
		d.must("draftRebase", fresh, "draft { behind changeCount }").Is("/draft", `{"behind": false, "changeCount": 2}`)
		d.must("draftPublish", "", "")
		released(s, "live", "cards", "bolt").Is("/cost", "7")
		released(s, "live", "cards", "fireball").Is("/cost", "4")
		released(s, "live", "decks", "red").Is("/size", "60")
		released(s, "live", "items", "rope").Is("", `{"name": "Cord", "weight": 3}`)
	})
}

func TestATableGoesOutAndComesBack(t *testing.T) {
	testkit.Each(t, func(t *testing.T, s *testkit.Server) {
		publishGame(t, s)
		d := start(t, s, "sheet")
		table, err := base64.StdEncoding.DecodeString(d.read(`table(kind: "cards") { download(format: CSV) { base64 } }`).
			Text("/table/download/base64"))
		require.NoError(t, err)
		d.edit(cost("bolt", "2"))
		changed := base64.StdEncoding.EncodeToString([]byte(strings.Replace(string(table), "Fireball", "Flame", 1)))
		input := `kind: "cards", file: {path: "cards.csv", base64: "` + changed + `"}`
		d.must("draftTableImport", input+", dryRun: true", "changes { key pointer after } draft { changeCount }").
			Is("", `{"changes": [{"key": "fireball", "pointer": "/name", "after": "Flame"}], "draft": {"changeCount": 1}, "userErrors": []}`)
		d.must("draftTableImport", input, "")
		rows := d.read(`table(kind: "cards") { rows }`).At("/table/rows")
		rows.Is("/bolt/cost", "2")
		rows.Is("/fireball/name", `"Flame"`)
	})
}

func TestATranslatorHandsInALanguage(t *testing.T) {
	testkit.Each(t, func(t *testing.T, s *testkit.Server) {
		f := publishGame(t, s)
		secret := strings.TrimSpace(succeeds(t, s.Run("key", "create", "marie", "--role", "translator", "--locale", "fr")))
		d := start(t, s, "french").by(s.With(secret))
		const texts = `translationCoverage(locale: "fr") { missingCount
			texts(first: 100, status: MISSING) { nodes { source places { kind key pointer } } } }`
		missing := d.read(texts).List("/translationCoverage/texts/nodes")
		require.Greater(t, len(missing), 4, "the shop has built-in texts")
		var po, typed strings.Builder
		for i, text := range missing {
			source := text.Text("/source")
			if i%2 == 0 {
				fmt.Fprintf(&po, "msgid %q\nmsgstr %q\n\n", source, "fr "+source)
			} else {
				fmt.Fprintf(&typed, `{kind: %q, key: %q, pointer: %q, locale: "fr", value: %q}`,
					text.Text("/places/0/kind"), text.Text("/places/0/key"), text.Text("/places/0/pointer"), "fr "+source)
			}
		}
		d.must("draftTranslationImport", `locale: "fr", file: {path: "fr.po", text: `+strconv.Quote(po.String())+`}`, "")
		d.edit(typed.String())
		d.read(texts).Is("/translationCoverage/missingCount", "0")
		for _, change := range []string{cost("bolt", "2"), `{kind: "translations", key: "base.fr", pointer: "/_meta/locale", value: "de"}`} {
			refused := d.Do(`mutation { draftEdit(input: {draft: "`+d.id+`", changes: [`+change+`]}) { addedCount } }`, nil)
			require.Equal(t, "FORBIDDEN", refused.Code())
		}
		hash := d.by(s.Admin).must("draftPublish", "", "release { revision { hash } }").Text("/release/revision/hash")
		succeeds(t, s.Run("pull", f.path))
		require.Contains(t, succeeds(t, s.Run("publish", f.path)), "already has this content\nRevision "+hash)
	})
}

func TestADraftKeepsItsSourcesAndUploadsFromBeingPruned(t *testing.T) {
	testkit.Each(t, func(t *testing.T, s *testkit.Server) {
		f := publishGame(t, s)
		d, upload := start(t, s, "upload"), []byte("id,name,cost\r\nbolt,Bolt,8\r\nfireball,Fireball,3\r\n")
		hash := jsondoc.HashBytes(upload)
		input := `files: [{path: "cards.csv", sha256: "` + hash + `"}]`
		require.Equal(t, "FILES_MISSING", d.try("draftEdit", input, "").Refusal())
		require.Equal(t, http.StatusNoContent, s.As(model.RoleEditor).At("/blobs/game/"+hash).Send(http.MethodPut, upload).Status)
		d.must("draftEdit", input, "")
		d.edit(cost("fireball", "9"))
		f.replace("decks.yaml", "40", "60")
		succeeds(t, s.Run("publish", f.path))
		s.Clock.Advance(100 * 24 * time.Hour)
		pruned := s.Admin.Mutate(`mutation { storagePrune(input: {olderThanDays: 0, keepRollbacks: 0}) {
			revisions { hash } userErrors { code } } }`, nil)
		require.Len(t, pruned.List("/revisions"), 1)
		s.Restart()
		d.read(`definition(kind: "decks", key: "red") { body }`).Is("/definition/body/size", "40")
		d.must("draftPublish", "", "")
		d.must("draftDiscard", "", "")
		s.Admin.Mutate(`mutation { storagePrune(input: {olderThanDays: 0, keepRollbacks: 0}) { userErrors { code } } }`, nil)
		succeeds(t, s.Run("pull", f.path))
		assert.Equal(t, "id,name,cost\r\nbolt,Bolt,8\r\nfireball,Fireball,9\r\n", f.read("cards.csv"))
	})
}

func TestDraftsAreBounded(t *testing.T) {
	testkit.Each(t, func(t *testing.T, s *testkit.Server) {
		publishGame(t, s)
		for i := range 100 {
			start(t, s, strconv.Itoa(i))
		}
		refused := s.Admin.Try(testkit.Operation(t, "drafts", "DraftCreate"), testkit.Vars{"setting": "game", "key": "one more"})
		require.Equal(t, "TOO_MANY_DRAFTS", refused.Refusal())
	})
}

func TestAKeyCannotCloseADraftOfAnotherChannel(t *testing.T) {
	testkit.Each(t, func(t *testing.T, s *testkit.Server) {
		publishGame(t, s)
		d := start(t, s, "costs")
		d.edit(cost("fireball", "4"))
		limited := d.by(s.With(strings.TrimSpace(succeeds(t, s.Run("key", "create", "--role", "author", "--channel", "staging")))))
		refused := limited.Do(`mutation { draftPublish(input: {draft: "`+d.id+`", channel: "staging"}) { userErrors { code } } }`, nil)
		require.Equal(t, "FORBIDDEN", refused.Code())
		d.edit(cost("fireball", "5"))
		d.must("draftPublish", "", "")
		limited.must("draftPublish", `channel: "staging"`, "")
		released(s, "staging", "cards", "fireball").Is("/cost", "5")
	})
}

func TestATextInAnUndeclaredColumnOfNumbersIsMarked(t *testing.T) {
	testkit.Each(t, func(t *testing.T, s *testkit.Server) {
		f := publishGame(t, s)
		f.replace("cards.csv", "name,cost", "name,price")
		succeeds(t, s.Run("publish", f.path))
		d := start(t, s, "typo")
		d.edit(`{kind: "cards", key: "fireball", pointer: "/price", value: "lots"}`)
		seen := d.read(`table(kind: "cards") { rows problems { key pointer diagnostic { code } } } review { diagnostics { code } }`)
		seen.Is("/table/problems", `[{"key": "fireball", "pointer": "/price", "diagnostic": {"code": "COLUMN_MIXED"}}]`)
		seen.Is("/table/rows/bolt/price", "1")
		require.Contains(t, seen.Texts("/review/diagnostics", "/code"), "COLUMN_MIXED")
		d.edit(`{kind: "cards", key: "fireball", pointer: "/price", value: 4}`)
		d.read(`table(kind: "cards") { problems { key } }`).Is("/table/problems", "[]")
	})
}

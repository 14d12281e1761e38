package guards

import (
	"crypto/rand"
	"net/http"
	"net/http/httptest"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/lorekeep/lorekeep/internal/testkit"
	"github.com/lorekeep/lorekeep/model"
)

type caller struct {
	is   callers
	name string
	testkit.Client
}

// stage is a server with one of each kind of caller, and a maker for each $name of the rules.
type stage struct {
	*testkit.Server
	callers  []caller
	owner    testkit.Client
	fixtures map[string]func() string
}

func newStage(t *testing.T, s *testkit.Server) *stage {
	other := testkit.Package(t, newEdition())
	other["settings/game.json"].Data = []byte(`{"settingId": "other", "packages": [{"packageId": "base"}]}`)
	s.PublishFolder(model.LiveChannel, other)
	revision, staged := s.Publish(newEdition()), s.PublishFolder("staging", testkit.Package(t, newEdition()))
	change(s.Admin, `rulesetImport(input: {file: `+ferryFile+`})`, "")
	fundAda(s)

	st := &stage{Server: s, owner: s.Player("ada")}
	buyRope(st.owner)
	st.callers = []caller{
		{anonymous, "anyone", s.Anyone},
		{ada, "the player", st.owner},
		{bob, "another player", s.Player("bob")},
		{adaOnStaging, "a token of another channel", s.PlayerIn(model.World{Setting: "game", Channel: "staging"}, "ada")},
		{adaInOtherSetting, "a token of another setting", s.PlayerIn(model.World{Setting: "other", Channel: model.LiveChannel}, "ada")},
	}
	limited := func(limits string) testkit.Client {
		return s.With(change(s.Admin, `apiKeyCreate(input: {name: "limited", `+limits+`})`, "secret").Text("/secret"))
	}
	st.callers = append(st.callers,
		caller{liveAdmin, "ADMIN of the channel", limited(`role: ADMIN, channels: ["live"]`)},
		caller{stagingAdmin, "ADMIN of another channel", limited(`role: ADMIN, channels: ["staging"]`)},
		caller{frenchTranslator, "TRANSLATOR into French", limited(`role: TRANSLATOR, locales: ["fr"]`)})
	for i, role := range []model.Role{
		model.RoleReader, model.RoleTranslator, model.RoleEditor, model.RoleAuthor, model.RoleOperator, model.RoleBackend, model.RoleAdmin,
	} {
		st.callers = append(st.callers,
			caller{reader << i, string(role), s.As(role)},
			caller{gameReader << i, string(role) + " of the setting", s.As(role, "game")},
			caller{otherReader << i, string(role) + " of another setting", s.As(role, "other")})
	}
	st.fixtures = st.makers(t, revision, staged)
	return st
}

var fixtureName = regexp.MustCompile(`\$\w+`)

func (st *stage) fill(t *testing.T, text string) string {
	return fixtureName.ReplaceAllStringFunc(text, func(name string) string {
		require.Contains(t, st.fixtures, name)
		return st.fixtures[name]()
	})
}

func (st *stage) makers(t *testing.T, revision, staged string) map[string]func() string {
	receiver := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) {}))
	t.Cleanup(receiver.Close)
	fixed := func(text string) func() string { return func() string { return text } }
	// made and found return the value at the end of a path of fields.
	made := func(by testkit.Client, mutation, path string) func() string {
		return func() string { return change(by, st.fill(t, mutation), selecting(path)).Text(pointerTo(path)) }
	}
	found := func(path string) func() string {
		return func() string { return st.Admin.Query("{"+selecting(path)+"}", nil).Text(pointerTo(path)) }
	}
	var days time.Duration
	const (
		newKey = `apiKeyCreate(input: {name: "spare", role: READER})`
		buy    = `shopBuy(input: {` + game + `shop: "store", item: "rope", quantity: 1` + retry + `})`
		visit  = `marketVisit(input: {run: "$ferryRun", place: "quay"` + retry + `})`
		fill   = `bagChange(input: {sheet: "$inRun", changes: [{coin: "obol", quantity: 9}, {item: "kit/oar", quantity: 1}]` + retry + `})`
		gift   = `transactionApply(input: {` + game + `steps: [{player: "ada", fact: "met", add: 1}]` + retry + `})`
	)
	return map[string]func() string{
		"$unique":   func() string { return strings.ToLower("k" + rand.Text()) },
		"$receiver": fixed(receiver.URL),
		"$ferry":    fixed(ferryFile),
		"$revision": fixed(revision),
		"$staged":   fixed(staged),
		"$later": func() string {
			days += 24 * time.Hour
			return st.Clock.Now().Add(days).Format(time.RFC3339)
		},
		"$edition": func() string {
			var files []string
			for path, file := range testkit.Package(t, newEdition()) {
				files = append(files, fileInput(path, file.Data))
			}
			return "[" + strings.Join(files, ",") + "]"
		},
		"$stagedID":   found(`setting(key:"game",channel:"staging") revision id`),
		"$player":     found(`setting(key:"game") player(key:"ada") id`),
		"$storefront": found(`setting(key:"game") shop(key:"store",player:"ada") id`),
		"$scheduled":  made(st.Admin, `releaseSchedule(input: {`+game+`revision: "$revision", at: "$later"})`, "scheduledRelease id"),
		"$holding":    made(st.Admin, `inventoryGrant(input: {`+forAda+`item: "sand", quantity: 1`+retry+`})`, "entry id"),
		"$fact":       made(st.Admin, `factSet(input: {`+forAda+`fact: "rank", value: 1})`, "fact id"),
		"$promotion":  made(st.Admin, `shopPromotionStart(input: {`+inStore+`key: "$unique", discountPercent: "1"})`, "promotion key"),
		"$webhook":    made(st.Admin, `webhookCreate(input: {`+game+`key: "$unique", events: [WEBHOOK_TESTED], `+anywhere+`})`, "webhook key"),
		"$delivery":   made(st.Admin, `webhookTest(input: {`+game+`key: "$webhook"})`, "delivery id"),
		"$endpoint":   made(st.Admin, `currencyEndpointSet(input: {`+game+anywhere+`})`, "currencyEndpoint host"),
		"$override":   made(st.Admin, `shopPriceOverride(input: {`+inStore+`item: "rope", buyPrice: "9", until: "$later"})`, "state id"),
		"$keyID":      made(st.Admin, newKey, "apiKey id"),
		"$keyPrefix":  made(st.Admin, newKey, "apiKey prefix"),
		"$wallet":     made(st.owner, buy, "wallet id"),
		"$tradeID":    made(st.owner, buy, "trade id"),
		"$tradeKey":   made(st.owner, buy, "trade key"),
		"$giftID":     made(st.Admin, gift, "transaction id"),
		"$giftKey":    made(st.Admin, gift, "transaction key"),
		"$ticket":     made(st.owner, `menuOpen(input: {`+game+`shop: "store"})`, "menu ticket"),
		"$run":        made(st.owner, `runStart(input: {`+game+retry+`})`, "run id"),
		"$sheet":      made(st.owner, `sheetCreate(input: {`+game+`ruleset: "ferry", document: {v: 1, build: {}}`+retry+`})`, "sheet id"),
		"$checkpoint": made(st.owner, `sheetCheckpointCreate(input: {sheet: "$sheet"`+retry+`})`, "checkpoint id"),

		"$ferryRun": made(st.owner, `runStart(input: {`+game+`ruleset: "ferry"`+retry+`})`, "run id"),
		"$dayID":    made(st.owner, visit, "day id"),
		"$visited":  made(st.owner, visit, "day run id"),
		"$inRun":    made(st.owner, `sheetCreate(input: {`+game+`run: "$visited", document: {v: 1, build: {}}`+retry+`})`, "sheet id"),
		"$bagID":    made(st.owner, fill, "bag id"),
		"$shopper":  made(st.owner, fill, "bag sheet id"),
		"$draft": func() string {
			// Earlier ones are discarded, since a setting has room for only so many.
			for _, id := range st.Admin.Query(`{ setting(key: "game") { drafts { nodes { id } } } }`, nil).Texts("/setting/drafts/nodes", "/id") {
				change(st.Admin, `draftDiscard(input: {draft: "`+id+`"})`, "")
			}
			return made(st.Admin, `draftCreate(input: {`+game+`key: "$unique"})`, "draft id")()
		},
		"$editedDraft": made(st.Admin, `draftEdit(input: {draft: "$draft", changes: [{`+ropeName+`}]})`, "draft id"),
	}
}

func selecting(path string) string {
	return strings.ReplaceAll(path, " ", "{") + strings.Repeat("}", strings.Count(path, " "))
}

func pointerTo(path string) (pointer string) {
	for field := range strings.FieldsSeq(path) {
		name, _, _ := strings.Cut(field, "(")
		pointer += "/" + name
	}
	return pointer
}

// state differs after any change by a key, which is audited, and after any change to what is ada's.
// Of her many runs and sheets it reads only the newest, since an operation names those that were just made for it.
func (st *stage) state() string {
	return st.Admin.Query(`{ auditLog { totalCount } setting(key: "game") { drafts { nodes { editVersion } } player(key: "ada") {
		displayName ledger { totalCount } bags: ledger(kind: BAG) { totalCount } facts { nodes { value } } openMenu { ticket }
		runs(first: 2) { totalCount nodes { editVersion marketDay { number } } }
		sheets(first: 2) { totalCount nodes { editVersion checkpoints { totalCount } } }
	} } }`, nil).String()
}

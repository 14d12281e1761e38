package guards

import (
	"crypto/rand"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/vektah/gqlparser/v2/ast"

	"github.com/lorekeep/lorekeep/db/dbtest"
	"github.com/lorekeep/lorekeep/graph"
	"github.com/lorekeep/lorekeep/internal/rules/json/jsondoc"
	"github.com/lorekeep/lorekeep/internal/service/access"
	"github.com/lorekeep/lorekeep/internal/testkit"
	"github.com/lorekeep/lorekeep/model"
)

// markers are the words that occur only in hidden content. Each says where it is.
var markers = []string{
	"zzkind", "zzkey", "zzbody", "zzfield", "zzvalue", "zzlore", "zzmaterial", "zzschema", "zzstring", "zzoverride",
	"zzpromotion", "zztable", "zztag", "zzfact", "zzlabel", "zzedition", "zzasset",
}

// hiddenGame has its edition in both hidden and public values, so that a diff has both.
func hiddenGame(t *testing.T, edition int) fstest.MapFS {
	files := testkit.Package(t, fmt.Sprintf(`{
	"kinds": {
		"zzkinds": {"serverOnly": true}, "plots": {"serverOnly": true, "assets": ["map"]},
		"items": {"serverOnly": ["lore", "material", "zzfield", "drops[].weight"], "assets": ["icon"],
			"references": [{"path": "plot", "kind": "plots"}, {"path": "goesWith", "kind": "items"}],
			"schema": {"required": ["name"], "properties": {"name": {"type": "string"}, "icon": {"type": "string"},
				"zzfield": {"$ref": "#/$defs/level"}}, "$defs": {"level": {"description": "zzschema"}}}},
		"shop-promotions": {"serverOnly": true}, "economy-loot-tables": {"serverOnly": true},
		"shop-definitions": {"serverOnly": ["name", "items[].criteria"]}, "rulesets": {"serverOnly": ["edition"]}},
	"zzkinds": {"zzkey": {"name": "zzbody %[1]d"}},
	"plots": {"twist": {"name": "The twist", "text": "zzbody", "map": "art/zzasset.txt"}},
	"items": {
		"rope": {"name": "Rope", "lore": ["zzlore"], "material": "ZZMATERIAL", "zzfield": "zzvalue %[1]d", "icon": "art/rope.txt",
			"drops": [{"weight": "zzvalue"}], "plot": "twist", "goesWith": "box"},
		"box": {"name": "Box", "edition": %[1]d, "material": "ZZMATERIAL"}},
	"economy-loot-tables": {"chest": {"name": "zztable", "pity": {"tag": "zztag", "after": 1}, "entries": [{"item": "rope", "tag": "zztag"}]}},
	"shop-definitions": {"store": {"name": "zzlabel", "items": [
		{"item": "box", "priceMode": "FIXED", "fixedBuyPrice": 1, "fixedSellPrice": 0.01, "grants": [{"roll": "chest"}]},
		{"item": "rope", "priceMode": "FIXED", "fixedBuyPrice": 9, "fixedSellPrice": 0.01,
			"criteria": [{"fact": "zzfact", "operator": "==", "value": 0}]}]}},
	"shop-promotions": {
		"zzpromotion": {"targetShop": "store", "displayName": "zzpromotion", "discountPercent": 50, "startsAt": "2040-01-01T00:00:00Z"},
		"today": {"targetShop": "store", "displayName": "Today", "discountPercent": 10}},
	"shop-categories": {"gear": {"shop": "store", "icon": "rope", "items": ["rope"]}},
	"modes": {"calm": {}},
	"rulesets": {"ferry": {"schemaVersion": 1, "id": "ferry", "version": 1, "name": "Last Ferry", "edition": "zzedition",
		"coverage": {"summary": "One die."}, "gm": {"checkGuidance": "Roll."}, "sheet": {"version": 1},
		"resolution": {"kind": "dice-highest", "abilityModifier": {"op": "identity"},
			"proficiencyTiers": [{"id": "anyone", "label": "Anyone"}], "difficultyLadder": [{"label": "Likely", "dc": 3}]}}},
	"translations": {"fr": {"_meta": {"locale": "fr"},
		"strings": {"Rope": "Corde", "Today": "Ce jour", "The twist": "zzstring", "zzlore": "zzstring"},
		"overrides": {"items": {"rope": {"/lore": ["zzoverride"]}, "box": {"/name": "Boîte"}}, "plots": {"twist": {"/text": "zzoverride"}}}}}
	}`, edition))
	return withAssets(files, map[string]string{"art/rope.txt": "a rope", "art/zzasset.txt": "zzasset"})
}

func withAssets(files fstest.MapFS, assets map[string]string) fstest.MapFS {
	manifest := files["package.json"]
	manifest.Data = []byte(strings.Replace(string(manifest.Data), `"content": [`,
		`"content": [{"operation": "asset", "sourcePath": "art/**"},`, 1))
	for path, text := range assets {
		files[path] = &fstest.MapFile{Data: []byte(text)}
	}
	return files
}

// search sends each request with a key first, which warms the caches, and then as a caller who must find no marker.
type search struct {
	t *testing.T
	// seenByKey holds the markers that the key found.
	seenByKey map[string]bool
	key       testkit.Client
	// hashes are those of hidden definitions, artifacts and assets.
	hashes []string
}

func (s search) check(what string, as testkit.Client, send func(testkit.Client) testkit.Response) testkit.Response {
	s.t.Helper()
	full, response := strings.ToLower(send(s.key).Body), send(as)
	for _, marker := range slices.Concat(markers, s.hashes) {
		s.seenByKey[marker] = s.seenByKey[marker] || strings.Contains(full, marker)
		if strings.Contains(strings.ToLower(response.Body), marker) {
			s.t.Errorf("%s shows %q to a caller without a key: %.600s", what, marker, response.Body)
		}
	}
	return response
}

func TestNoRouteShowsServerOnlyContentWithoutAKey(t *testing.T) {
	t.Parallel()
	// What is hidden does not depend on the database, and the search is long.
	s := testkit.Start(t, dbtest.SQLite(t))
	old := s.PublishFolder(model.LiveChannel, hiddenGame(t, 1))
	s.PublishFolder(model.LiveChannel, hiddenGame(t, 2))
	fundAda(s)
	player, hiddenAsset := s.Player("ada"), jsondoc.HashBytes([]byte("zzasset"))
	whole := s.Admin.Query(`{ setting(key: "game") { revision { definition(kind: "items", key: "rope") { hash id }
			hidden: definition(kind: "zzkinds", key: "zzkey") { id } bundle { artifacts { kind hash } } } } }`, nil).At("/setting/revision")
	found := search{t, map[string]bool{}, s.Admin, []string{hiddenAsset, whole.Text("/definition/hash")}}
	for _, artifact := range whole.List("/bundle/artifacts") {
		if kind := artifact.Text("/kind"); kind != "modes" && kind != "shop-categories" {
			found.hashes = append(found.hashes, artifact.Text("/hash"))
		}
	}
	values := map[string]func() string{
		"$old": func() string { return old }, "$unique": rand.Text,
		"$hiddenID": func() string { return whole.Text("/hidden/id") },
		"$ticket": func() string {
			return change(player, `menuOpen(input: {`+game+`shop: "store"})`, "menu { ticket }").Text("/menu/ticket")
		},
		"$run": func() string {
			return change(player, `runStart(input: {`+game+`ruleset: "ferry", `+retryKey()+`})`, "run { id }").Text("/run/id")
		},
	}
	values["$run"]()
	values["$ticket"]()
	change(player, `sheetCreate(input: {`+game+`ruleset: "ferry", document: {v: 1, build: {}}, `+retryKey()+`})`, "")
	trade := change(player, `shopBuy(input: {`+game+`shop: "store", item: "box", `+retryKey()+`})`, "trade { key }").Text("/trade/key")
	values["$trade"] = func() string { return trade }
	version := s.Admin.At("/content/game/download?locale=fr&revision="+old).Send(http.MethodGet, nil).Text("/version")

	watcher := s.Admin.Subscribe(`subscription { shopChanged(setting: "game", shop: "store") { promotionKeys } }`, nil)
	watcher.Next().Is("/shopChanged/promotionKeys", `["today", "zzpromotion"]`)

	for caller, client := range map[*access.Caller]testkit.Client{{}: s.Anyone, {Player: &model.Player{}}: player} {
		client = client.WithHeader("Accept-Language", "fr")
		(&crawl{search: found, caller: *caller, client: client, values: values, reached: map[string]bool{}}).run()
		found.checkTypedSchema(client)
		for _, path := range []string{
			"/api/v1/content/revisions?configName=game", "/api/v1/content/revisions/" + old, "/api/v1/content/items?configName=game",
			"/api/v1/content/items/rope?configName=game", "/api/v1/content/plots?configName=game", "/api/v1/content/kinds?configName=game",
			"/api/v1/content/translations?configName=game", "/schemas/game/", "/schemas/game/kinds/items", "/content/game/download",
			"/content/game/download?locale=en", "/content/game/download?since=" + version, "/content/game/download?kinds=plots",
		} {
			response := found.check(path, client, func(c testkit.Client) testkit.Response { return c.At(path).Send(http.MethodGet, nil) })
			assert.Equal(t, http.StatusOK, response.Status, path)
		}
		for _, path := range []string{"/files/" + hiddenAsset, "/blobs/game/" + hiddenAsset} {
			assert.GreaterOrEqual(t, client.At(path).Send(http.MethodGet, nil).Status, http.StatusBadRequest, path)
		}
	}
	for marker, seen := range found.seenByKey {
		assert.True(t, seen, "not even a key found %q, so the test proves nothing about it", marker)
	}
}

func (s search) checkTypedSchema(client testkit.Client) {
	for _, query := range []string{
		`{ __schema { types { name description fields { name description } inputFields { name } enumValues { name } } } }`,
		`{ items { nodes { _hash _json icon_asset { url } } } kinds { nodes { _json } } translations { nodes { _json } } }`,
	} {
		s.check(query, client, func(c testkit.Client) testkit.Response { return c.At("/content/game/graphql").Do(query, nil) }).Data()
	}
	typed := client.At("/content/game/graphql")
	typed.Query(`{ items(search: "zzlore") { totalCount } }`, nil).Is("/items/totalCount", "0")
	require.NotEmpty(s.t, typed.Do(`{ items(where: {zzfield: {eq: "a guess"}}) { totalCount } }`, nil).Message())
}

// crawl asks for every field of the API that a caller may select. It reaches each type by the first path that gives a value.
type crawl struct {
	search
	caller access.Caller
	client testkit.Client
	values map[string]func() string
	// reached holds the types that some path has given a value of.
	reached map[string]bool
	queue   []route
}

// route is a way to a type: the start of an operation, in which some braces are still open.
type route struct {
	to    *ast.Definition
	start string
	// depth is the number of fields in start, each of which has the alias "x".
	depth int
}

func (c *crawl) run() {
	schema, _ := graph.Schema()
	c.queue = []route{{schema.Query, "query {", 0}, {schema.Mutation, "mutation {", 0}, {schema.Subscription, "subscription {", 0}}
	// empty holds, for each type, a field that should give one but gave nothing.
	empty := map[string]string{}
	for ; len(c.queue) > 0; c.queue = c.queue[1:] {
		from := c.queue[0]
		for _, field := range c.fieldsOf(from.to) {
			if result := schema.Types[field.Type.Name()]; !c.follow(from, field, result) && result.Kind == ast.Object {
				empty[result.Name] = from.to.Name + "." + field.Name
			}
		}
	}
	for _, name := range slices.Sorted(maps.Keys(empty)) {
		if !c.reached[name] && c.caller.Player != nil && !isEmptyInTheGame(name) {
			c.t.Errorf("%s gave no %s, so that type's fields were not searched for hidden content. Give hiddenGame such a value. "+
				"Or, if the type reads no snapshot by itself, add %[2]q to emptyInTheGame in server_only_table_test.go.", empty[name], name)
		}
	}
}

func (c *crawl) fieldsOf(object *ast.Definition) ast.FieldList {
	_, rules := graph.Schema()
	return slices.DeleteFunc(slices.Clone(object.Fields), func(field *ast.FieldDefinition) bool {
		return strings.HasPrefix(field.Name, "__") || !rules[field].Allows(c.caller)
	})
}

func needsArguments(field *ast.FieldDefinition) bool {
	return slices.ContainsFunc(field.Arguments, func(a *ast.ArgumentDefinition) bool { return a.Type.NonNull && a.DefaultValue == nil })
}

// plainFields selects all of a type's values that need neither arguments nor a selection.
func (c *crawl) plainFields(object *ast.Definition) string {
	schema, _ := graph.Schema()
	selection := "{ __typename"
	for _, field := range c.fieldsOf(object) {
		if schema.Types[field.Type.Name()].IsLeafType() && !needsArguments(field) {
			selection += " " + field.Name
		}
	}
	return selection + " }"
}

// follow asks for one field, and reports whether it gave a value or is listed as giving no content.
func (c *crawl) follow(from route, field *ast.FieldDefinition, result *ast.Definition) (covered bool) {
	name := from.to.Name + "." + field.Name
	variants, listed := searchedArguments[name]
	switch {
	case listed && variants == nil, result.IsLeafType() && !needsArguments(field) && from.depth > 0:
		return true
	case !listed && needsArguments(field):
		c.t.Errorf("%s is not searched for hidden content. Add this line to searchedArguments in server_only_table_test.go:\n"+
			"\t%[1]q: {`(its: \"arguments\")`},\nor, if it cannot return content:\n\t%[1]q: nil,", name)
		return true
	case !listed:
		variants = []string{""}
	}
	for _, arguments := range variants {
		next := route{result, from.start + " x: " + field.Name + arguments, from.depth + 1}
		selection := ""
		if !result.IsLeafType() {
			selection = c.plainFields(result)
		}
		if !hasValue(c.ask(name, next.start+selection+strings.Repeat("}", next.depth)), next.depth) {
			continue
		}
		covered = true
		if result.Kind == ast.Object && !c.reached[result.Name] {
			next.start += " {"
			c.reached[result.Name], c.queue = true, append(c.queue, next)
		}
	}
	return covered
}

func (c *crawl) ask(field, operation string) *jsondoc.Value {
	response := c.check(field, c.client, func(client testkit.Client) testkit.Response {
		filled := fixtureName.ReplaceAllStringFunc(operation, func(name string) string { return c.values[name]() })
		if !strings.HasPrefix(filled, "subscription") {
			return client.Do(filled, nil)
		}
		if client.Credential == c.key.Credential && !strings.Contains(filled, "shop:") {
			// A key would have to name the player.
			return testkit.Response{}
		}
		events := client.Subscribe(filled, nil)
		defer events.Close()
		first, _ := events.Receive()
		return first
	})
	assert.Empty(c.t, response.Message(), "%s", operation)
	return response.Value.Get("data")
}

// hasValue reports whether anything is found at the end of so many fields called "x".
func hasValue(v *jsondoc.Value, depth int) bool {
	if v.Is(jsondoc.Array) {
		return slices.ContainsFunc(v.Items, func(item *jsondoc.Value) bool { return hasValue(item, depth) })
	}
	return v != nil && !v.Is(jsondoc.Null) && (depth == 0 || hasValue(v.Get("x"), depth-1))
}

func TestAShopRunsOnWhatIsHidden(t *testing.T) {
	testkit.Each(t, func(t *testing.T, s *testkit.Server) {
		s.PublishFolder(model.LiveChannel, hiddenGame(t, 1))
		fundAda(s)
		player := s.Player("ada").WithHeader("Accept-Language", "fr")
		change(player, `shopBuy(input: {`+game+`shop: "store", item: "box", `+retryKey()+`})`,
			"trade { total granted { name { plain } } picks { tag } }").
			Is("/trade", `{"total": "0.90", "granted": [{"name": {"plain": "Corde"}}], "picks": []}`)

		const shop = `{ setting(key: "game") { shop(key: "store") { promotions { key displayName { plain } }
			item(key: "box") { name { plain } grants { name { plain } lootTable { key } } } } } }`
		player.Query(shop, nil).Is("/setting/shop", `{"promotions": [{"key": "today", "displayName": {"plain": "Ce jour"}}],
			"item": {"name": {"plain": "Boîte"}, "grants": [{"name": {"plain": "chest"}, "lootTable": null}]}}`)
		s.Clock.Set(s.Clock.Now().AddDate(10, 0, 0))
		require.Equal(t, []string{"today", "zzpromotion"}, s.Anyone.Query(shop, nil).Texts("/setting/shop/promotions", "/key"))
	})
}

func TestAReleaseWarnsOfWhatItUncoversOrHidesTooLate(t *testing.T) {
	testkit.Each(t, func(t *testing.T, s *testkit.Server) {
		publish := func(declaration string, failOnBreaking bool) testkit.JSON {
			files := testkit.Package(t, `{"kinds": {"beasts": {`+declaration+`}}, "beasts": {"rat": {"name": "Rat", "dropRate": 1}}}`)
			return s.Admin.Try(testkit.PublishMutation,
				testkit.Vars{"input": testkit.Vars{"files": testkit.Upload(t, files), "failOnBreaking": failOnBreaking}})
		}
		publish(``, false)
		const hide = `"serverOnly": ["dropRate"]`
		require.Contains(t, publish(hide, true).Text("/userErrors/0/message"), "For players and the public")
		require.Equal(t, []string{"SERVER_ONLY_WAS_PUBLIC"}, publish(hide, false).Texts("/diagnostics", "/code"))
		require.Equal(t, []string{"SERVER_ONLY_UNUSED", "SERVER_ONLY_UNCOVERED"},
			publish(`"serverOnly": ["dropRates"]`, false).Texts("/diagnostics", "/code"))
		require.Equal(t, "KIND_INVALID", publish(`"serverOnly": "dropRate"`, false).Text("/diagnostics/0/code"))
		publish(`"serverOnly": true`, false)
		require.Contains(t, change(s.Admin, `releaseRollback(input: {setting: "game"})`, "warnings { code }").String(), "SERVER_ONLY_UNCOVERED")
	})
}

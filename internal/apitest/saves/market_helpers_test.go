package saves

import (
	"crypto/rand"
	"encoding/json"
	"fmt"
	"maps"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/lorekeep/lorekeep/internal/testkit"
	"github.com/lorekeep/lorekeep/internal/testkit/corpus"
)

// shopper is one sheet of a run. Its calls return the payload, refused or not.
type shopper struct {
	saver
	t          *testing.T
	run, sheet string
}

// withGravewatch puts the sample ruleset into the library, and returns a player of a game that has no ruleset of its own.
func withGravewatch(t *testing.T, s *testkit.Server, translations ...string) saver {
	s.ImportRuleset(corpus.Read(t, "corpus/marinara/gravewatch.json"), translations...)
	s.Publish(`{` + fenModes + `}`)
	return saver{s.Player("ann")}
}

// newShopper starts a run with one sheet.
func (c saver) newShopper(t *testing.T, run testkit.Vars) shopper {
	return shopper{saver: c, t: t, run: c.start(run).Text("/run/id")}.another(`{}`)
}

func (c saver) newWarden(t *testing.T, layers ...string) shopper {
	return c.newShopper(t, testkit.Vars{"ruleset": "gravewatch", "layers": layers})
}

// another adds a sheet with that build to the run.
func (c shopper) another(build string) shopper {
	input := testkit.Vars{"run": c.run, "document": json.RawMessage(`{"v": 1, "build": ` + build + `}`), "live": nil}
	input["player"] = c.read(c.run, "Run", `player { key }`).Text("/player/key")
	c.sheet = c.create(input).Text("/sheet/id")
	return c
}

// as makes the same sheet's calls as another caller.
func (c shopper) as(client testkit.Client) shopper {
	c.saver = saver{client}
	return c
}

// call sends one of the operations that the API must serve. Later variables replace earlier ones.
func (c shopper) call(operation string, variables ...testkit.Vars) testkit.JSON {
	all := testkit.Vars{"retryKey": rand.Text()}
	for _, some := range variables {
		maps.Copy(all, some)
	}
	return c.Try(testkit.Operation(c.t, "markets", operation), all)
}

func (c shopper) visit(place string, more ...testkit.Vars) testkit.JSON {
	return c.call("Visit", append([]testkit.Vars{{"run": c.run, "place": place}}, more...)...)
}

func (c shopper) buy(item string, quantity int, more ...testkit.Vars) testkit.JSON {
	return c.call("MarketBuy", append([]testkit.Vars{{"sheet": c.sheet, "item": "kit/" + item, "quantity": quantity}}, more...)...)
}

func (c shopper) sell(item string, quantity int) testkit.JSON {
	return c.call("MarketSell", testkit.Vars{"sheet": c.sheet, "item": "kit/" + item, "quantity": quantity})
}

func (c shopper) loot(table, key string) testkit.JSON {
	return c.call("BagLoot", testkit.Vars{"sheet": c.sheet, "table": table, "retryKey": key})
}

// change takes a text such as "2 crown, -1 kit/grave-spade".
func (c shopper) change(text string) testkit.JSON {
	var changes []testkit.Vars
	for part := range strings.SplitSeq(text, ", ") {
		var quantity int
		var key string
		_, err := fmt.Sscan(part, &quantity, &key)
		require.NoError(c.t, err)
		field := "coin"
		if strings.Contains(key, "/") {
			field = "item"
		}
		changes = append(changes, testkit.Vars{field: key, "quantity": quantity})
	}
	return c.call("BagChange", testkit.Vars{"sheet": c.sheet, "changes": changes})
}

// holding fills the bag, and visits a place.
func (c shopper) holding(contents, place string) shopper {
	require.Empty(c.t, c.change(contents).Refusal())
	require.Empty(c.t, c.visit(place).Refusal())
	return c
}

const bagFields = `id coins { key quantity } items { nodes { reference quantity } }`

// bag reads the bag as change writes it.
func (c shopper) bag() string {
	return contentsOf(c.read(c.sheet, "Sheet", `bag { `+bagFields+` }`).At("/bag"))
}

func contentsOf(bag testkit.JSON) string {
	var parts []string
	for _, coins := range bag.List("/coins") {
		parts = append(parts, coins.Text("/quantity")+" "+coins.Text("/key"))
	}
	for _, items := range bag.List("/items/nodes") {
		parts = append(parts, items.Text("/quantity")+" "+items.Text("/reference"))
	}
	return strings.Join(parts, ", ")
}

func (c shopper) quote(arguments string) testkit.JSON {
	selection := `marketQuote(` + arguments + `) { total { text worth } changes { coin item quantity } refusal { code message } }`
	return c.read(c.sheet, "Sheet", selection).At("/marketQuote")
}

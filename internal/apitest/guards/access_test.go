package guards

import (
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/vektah/gqlparser/v2/ast"

	"github.com/lorekeep/lorekeep/graph"
	"github.com/lorekeep/lorekeep/internal/edge/app"
	"github.com/lorekeep/lorekeep/internal/testkit"
	"github.com/lorekeep/lorekeep/model"
)

var rootField = regexp.MustCompile(`^(\w*) ?\{ ?(\w+)`)

// root returns the kind of the operation, which is empty for a query, and its field.
func (r rule) root() (kind, field string) {
	match := rootField.FindStringSubmatch(r.operation)
	return match[1], match[2]
}

func TestEveryRootFieldHasARule(t *testing.T) {
	ruled := map[string]bool{"__schema": true, "__type": true}
	for _, r := range rules {
		kind, field := r.root()
		ruled[kind+field] = true
	}
	schema, _ := graph.Schema()
	for kind, root := range map[string]*ast.Definition{"": schema.Query, "mutation": schema.Mutation, "subscription": schema.Subscription} {
		for _, field := range root.Fields {
			assert.True(t, ruled[kind+field.Name], "say who may use %s.%s, in access_table_test.go", root.Name, field.Name)
		}
	}
}

func TestEveryRootFieldAsEveryCaller(t *testing.T) {
	testkit.Each(t, func(t *testing.T, s *testkit.Server) {
		st := newStage(t, s)
		for _, r := range rules {
			operation := st.fill(t, r.operation)
			st.tryDenied(t, r, operation)
			st.tryAllowed(t, r, operation)
		}
	}, func(c *app.Config) { c.Outbound.AllowPrivate = true })
}

func TestAPrivateServerHidesASettingFromTheCredentialsOfAnother(t *testing.T) {
	testkit.Each(t, func(t *testing.T, s *testkit.Server) {
		st := newStage(t, s)
		s.Restart(func(c *app.Config) { c.Access.Private = true })
		strangers := []caller{
			{otherAdmin, "another setting's admin", s.As(model.RoleAdmin, "other")},
			{otherReader, "another setting's player", s.PlayerIn(model.World{Setting: "other", Channel: model.LiveChannel}, "ada")},
		}
		for _, c := range strangers {
			for _, r := range rules {
				if r.allowed&anonymous != 0 && strings.Contains(r.operation, `"game"`) {
					response := st.send(c, r, st.fill(t, r.operation))
					hidden := denied(c, response) || strings.Contains(response.Message(), "has no shop")
					assert.True(t, hidden, "%s is not denied %s: %s", c.name, r.operation, response.Body)
				}
			}
			c.Query(`{ settings { nodes { key } } }`, nil).Is("/settings/nodes", `[{"key": "other"}]`)
			require.Equal(t, 404, c.At("/content/game/graphql").Do(`{ _revision }`, nil).Status)
			c.At("/content/other/graphql").Query(`{ _revision }`, nil)
			game := s.Admin.Query(`{ setting(key: "game") { id revision { id } shop(key: "store") { id state { id } } } }`, nil)
			for _, object := range []string{"", "/revision", "/shop", "/shop/state"} {
				id := game.Text("/setting" + object + "/id")
				c.Query(`query($id: ID!) { node(id: $id) { id } }`, testkit.Vars{"id": id}).Is("/node", "null")
			}
		}
	})
}

// tryDenied checks that those whom a rule leaves out learn nothing and change nothing.
func (st *stage) tryDenied(t *testing.T, r rule, operation string) {
	kind, _ := r.root()
	var before string
	if kind == "mutation" {
		before = st.state()
	}
	for _, c := range st.callers {
		if r.allowed&c.is == 0 {
			response := st.send(c, r, operation)
			assert.True(t, denied(c, response), "%s is not denied %s: %s", c.name, r.operation, response.Body)
			assert.False(t, r.served(response), "%s is served %s: %s", c.name, r.operation, response.Body)
		}
	}
	if kind == "mutation" {
		require.Equal(t, before, st.state(), "after those who were denied %s", r.operation)
	}
}

// tryAllowed checks that those whom a rule names are served. They share the fixtures, unless a mutation has used those up.
func (st *stage) tryAllowed(t *testing.T, r rule, operation string) {
	kind, _ := r.root()
	usedUp := false
	for _, c := range st.callers {
		if r.allowed&c.is == 0 {
			continue
		}
		if usedUp {
			operation = st.fill(t, r.operation)
		}
		response := st.send(c, r, operation)
		assert.True(t, r.served(response), "%s is not served %s: %s", c.name, r.operation, response.Body)
		usedUp = kind == "mutation"
	}
}

// send returns a subscription's first event.
func (st *stage) send(c caller, r rule, operation string) testkit.Response {
	kind, field := r.root()
	if kind != "subscription" {
		return c.Do(operation, nil)
	}
	events := c.Subscribe(operation, nil)
	defer events.Close()
	switch field {
	case "tradeMade":
		buyRope(st.owner)
	case "menuChanged":
		st.fixtures["$ticket"]()
	}
	first, _ := events.Receive()
	return first
}

// nothing matches how the API hides what a caller may not know of.
var nothing = regexp.MustCompile(`:null\b|"nodes":\[\]|"actor":""|NOT_FOUND"`)

func (r rule) served(response testkit.Response) bool {
	switch {
	case response.Code() != "" || response.Body == "":
		return false
	case r.answer != "":
		return strings.Contains(response.Body, r.answer)
	}
	return !nothing.MatchString(response.Body) && !strings.Contains(response.Body, `"userErrors":[{`)
}

func denied(c caller, response testkit.Response) bool {
	switch response.Code() {
	case "":
		return nothing.MatchString(response.Body)
	case "BAD_USER_INPUT":
		// A market words its refusals for players, as sentences.
		message := response.Message()
		return strings.HasPrefix(message, "nothing was verified") || strings.HasPrefix(message, "there is no such") ||
			message == "There is no such sheet."
	case "UNAUTHENTICATED":
		return c.is == anonymous
	}
	return response.Code() == "FORBIDDEN"
}

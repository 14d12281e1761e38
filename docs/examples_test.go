// Package docs_test keeps the manual true: it runs each page's examples, follows
// its links, and writes the reference.
package docs_test

import (
	"cmp"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/lorekeep/lorekeep/db"

	"github.com/stretchr/testify/require"
	"github.com/vektah/gqlparser/v2"
	"github.com/vektah/gqlparser/v2/ast"

	"github.com/lorekeep/lorekeep/graph"
	"github.com/lorekeep/lorekeep/internal/edge/app"
	"github.com/lorekeep/lorekeep/internal/edge/cli/root"
	"github.com/lorekeep/lorekeep/internal/rules/json/jsondoc"
	"github.com/lorekeep/lorekeep/internal/testkit"
	"github.com/lorekeep/lorekeep/internal/testkit/corpus"
)

// A fence of `sh` or `graphql` is run, in order, against the demo. One marked
// `elsewhere` needs something that only a reader has, so it is only checked.
var fencePattern = regexp.MustCompile("(?ms)^```(sh|graphql)( elsewhere)?\n(.*?)^```$")

func pages(t *testing.T) []string {
	found, err := filepath.Glob(filepath.Join(corpus.ModuleRoot(t), "docs", "*.md"))
	require.NoError(t, err)
	return append(found, filepath.Join(corpus.ModuleRoot(t), "README.md"))
}

func read(t *testing.T, path string) string {
	text, err := os.ReadFile(path)
	require.NoError(t, err)
	return string(text)
}

func TestExamplesRun(t *testing.T) {
	root := corpus.ModuleRoot(t)
	for _, page := range pages(t) {
		fences := fencePattern.FindAllStringSubmatch(read(t, page), -1)
		if len(fences) == 0 {
			continue
		}
		t.Run(filepath.Base(page), func(t *testing.T) {
			t.Chdir(t.TempDir())
			demo := testkit.Start(t, db.Config{DataDir: app.DefaultDataDir}, func(c *app.Config) { c.Demo = true })
			r := reader{t, demo, demo.Admin, map[string]*jsondoc.Value{}}
			if filepath.Base(page) == "README.md" {
				// This page's reader has no key yet.
				r.client = demo.Anyone
			}
			r.prepare(root, filepath.Base(page))
			for _, fence := range fences {
				if text, run := fence[3], fence[2] == ""; fence[1] == "graphql" {
					r.operation(text, run)
				} else {
					r.commands(text, run)
				}
			}
		})
	}
}

// prepare gives a page the files and releases that it takes for granted.
func (r reader) prepare(root, page string) {
	require.NoError(r.t, os.CopyFS(".", os.DirFS(filepath.Join(root, "docs", "testdata"))))
	require.NoError(r.t, os.CopyFS("examples", os.DirFS(filepath.Join(root, "examples"))))
	switch page {
	case "releases.md":
		require.NoError(r.t, os.CopyFS("my-game", os.DirFS("examples/tidewrack")))
		const wrecks = "my-game/storms/content/wrecks.json"
		edit := func() {
			require.NoError(r.t, os.WriteFile(wrecks, []byte(strings.Replace(read(r.t, wrecks), `"name": "`, `"name": "Old `, 1)), 0o600))
		}
		edit()
		r.commands("lorekeep publish my-game", true)
		edit()
	case "migrations.md":
		r.commands("lorekeep publish examples/tidewrack --channel staging\nlorekeep ruleset pack examples/ferry -o ruleset.json", true)
	case "typewriter.md":
		require.NoError(r.t, os.CopyFS("plugins/Typewriter/pages", os.DirFS(filepath.Join(root, "internal/rules/economy/typewriter/testdata"))))
	}
}

// reader follows one page.
type reader struct {
	t      *testing.T
	server *testkit.Server
	client testkit.Client
	// seen holds, for each field name, its value in the latest answer that had one.
	seen map[string]*jsondoc.Value
}

var wordPattern = regexp.MustCompile(`"[^"]*"|'[^']*'|\S+`)

func (r reader) commands(text string, run bool) {
	for line := range strings.Lines(strings.ReplaceAll(text, "\\\n", " ")) {
		line = strings.Replace(line, "go run ./cmd/lorekeep", "lorekeep", 1)
		words := wordPattern.FindAllString(line, -1)
		if len(words) == 0 || words[0] != "lorekeep" {
			continue
		}
		var args []string
		for _, word := range words[1:] {
			if slices.Contains([]string{"#", ">", "|", "&", "&&"}, word) {
				break
			}
			args = append(args, strings.Trim(word, `"'`))
		}
		command, rest, err := root.Command().Find(args)
		if args[0] != "completion" {
			require.NoError(r.t, err, line)
			require.False(r.t, command.HasSubCommands(), line)
			require.NoError(r.t, command.ParseFlags(rest), line)
			require.NoError(r.t, command.ValidateArgs(command.Flags().Args()), line)
		}
		if runsForever := args[0] == "serve" || slices.Contains(args, "--watch"); run && !runsForever {
			result := r.server.Run(args...)
			require.Zero(r.t, result.Status, "%s\n%s%s", line, result.Stdout, result.Stderr)
		}
	}
}

// answeredBy names the field of an earlier answer from which a variable comes, where the names differ.
var answeredBy = map[string]string{"run": "id", "sheet": "id", "revision": "hash", "from": "hash"}

func (r reader) operation(text string, run bool) {
	schema, _ := graph.Schema()
	document, problems := gqlparser.LoadQueryWithRules(schema, text, nil)
	require.Empty(r.t, problems, text)
	if !run {
		return
	}
	operation := document.Operations[0]

	vars := testkit.Vars{"retryKey": "manual", "click": "LEFT_CLICK", "slot": 0}
	for _, variable := range operation.VariableDefinitions {
		if name := variable.Variable; vars[name] == nil && variable.Type.NonNull {
			vars[name] = r.seen[cmp.Or(answeredBy[name], name)]
		}
	}
	var answer testkit.JSON
	if operation.Operation == ast.Subscription {
		subscription := r.client.Subscribe(text, vars)
		defer subscription.Close()
		answer = subscription.Next()
	} else {
		answer = r.client.Query(text, vars)
	}
	r.remember(text, answer)
}

func (r reader) remember(text string, answer testkit.JSON) {
	fresh := map[string]bool{}
	answer.Value.Walk(func(pointer string, value *jsondoc.Value) {
		name := pointer[strings.LastIndex(pointer, "/")+1:]
		require.False(r.t, name == "userErrors" && len(value.Items) > 0, "%s\nwas refused: %s", text, value)
		require.False(r.t, strings.Count(pointer, "/") == 1 && value.Is(jsondoc.Null), "%s\nfound nothing", text)
		if !fresh[name] && !value.Is(jsondoc.Null) {
			r.seen[name], fresh[name] = value, true
		}
	})
}

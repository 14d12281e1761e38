// Package docs_test keeps the manual true: it runs each page's examples, follows
// its links, and writes the reference.
package docs_test

import (
	"cmp"
	"net/http"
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

// A page's fences are followed in order, against a server of its own. Those of
// `sh` and `graphql` are run. A mark after the language changes what is done:
//
//	elsewhere   It needs something that only a reader has, so it is only checked.
//	at=ROUTE    The operation goes to that route, without a key.
//	answer      The latest operation or curl command must have answered this.
//	file=PATH   The reader saves it as that file.
//	now=PATH    That file must now hold exactly this.
var fencePattern = regexp.MustCompile("(?ms)^```(\\w*)(?: (\\w+)(?:=(\\S+))?)?\n(.*?)^```$")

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
		if !slices.ContainsFunc(fences, func(fence []string) bool { return fence[1] == "sh" || fence[1] == "graphql" }) {
			continue
		}
		t.Run(filepath.Base(page), func(t *testing.T) {
			t.Chdir(t.TempDir())
			// The tutorial starts from an empty server, and the other pages from the demo.
			demo := filepath.Base(page) != "tutorial.md"
			server := testkit.Start(t, db.Config{DataDir: app.DefaultDataDir}, func(c *app.Config) { c.Demo = demo })
			r := &reader{t: t, server: server, client: server.Admin, seen: map[string]*jsondoc.Value{}}
			if filepath.Base(page) == "README.md" {
				// This page's reader has no key yet.
				r.client = server.Anyone
			}
			r.prepare(root, filepath.Base(page))
			for _, fence := range fences {
				r.follow(fence[1], fence[2], fence[3], fence[4])
			}
		})
	}
}

func (r *reader) follow(language, mark, path, text string) {
	switch {
	case mark == "file":
		require.NoError(r.t, os.MkdirAll(filepath.Dir(path), 0o700))
		require.NoError(r.t, os.WriteFile(path, []byte(text), 0o600))
	case mark == "now":
		require.Equal(r.t, text, read(r.t, path))
	case mark == "answer":
		require.JSONEq(r.t, text, `{"data": `+r.latest+`}`)
	case mark == "at":
		r.remember(text, r.server.Anyone.At(path).Query(text, nil))
	case mark != "" && mark != "elsewhere":
		r.t.Fatalf("the mark %q means nothing, on this fence:\n%s", mark, text)
	case language == "graphql":
		r.operation(text, mark == "")
	case language == "sh":
		r.commands(text, mark == "")
	}
}

// prepare gives a page the files and releases that it takes for granted.
func (r *reader) prepare(root, page string) {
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
	// latest is the data of the latest answer.
	latest string
}

var (
	wordPattern = regexp.MustCompile(`"[^"]*"|'[^']*'|\S+`)
	curlPattern = regexp.MustCompile(`^curl http://127\.0\.0\.1:4400(/\S+) -H 'Content-Type: application/json' +-d '(.*)'`)
)

func (r *reader) commands(text string, run bool) {
	for line := range strings.Lines(strings.ReplaceAll(text, "\\\n", " ")) {
		if curl := curlPattern.FindStringSubmatch(line); curl != nil && run {
			r.remember(line, r.server.Anyone.At(curl[1]).Send(http.MethodPost, []byte(curl[2])).Data())
			continue
		}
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
var answeredBy = map[string]string{"run": "id", "sheet": "id", "draft": "id", "revision": "hash", "from": "hash"}

func (r *reader) operation(text string, run bool) {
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

func (r *reader) remember(text string, answer testkit.JSON) {
	r.latest = answer.String()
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

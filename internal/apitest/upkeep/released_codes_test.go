package upkeep

import (
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/lorekeep/lorekeep/internal/testkit/corpus"
)

const releasedCodes = "testdata/released/codes.txt"

var (
	codeLiteral = regexp.MustCompile(`^"[A-Z][A-Z_]+"$`)
	// codeHolder matches the names of the constants, fields, parameters and tables that hold codes.
	codeHolder = regexp.MustCompile(`^[cC]ode|Codes?$`)
)

// impossibleCodes were warnings of faults that can no longer occur. They must never be given another meaning.
var impossibleCodes = []string{"SHOP_PENDING_PROFIT"}

func TestReleasedErrorAndDiagnosticCodesRemain(t *testing.T) {
	requireReleasedLines(t, releasedCodes, append(codesIn(productSource(t, corpus.ModuleRoot(t))), impossibleCodes...))
}

func TestACodeCountsOnlyWhileTheSourceUsesIt(t *testing.T) {
	file, err := parser.ParseFile(token.NewFileSet(), "", `package p
		const codeUsed, CodeUnused, color = "USED", "UNUSED", "RED"
		const Typed ErrorCode = "TYPED"
		var statusCodes = map[int]string{404: "IN_TABLE"}
		func warn(message, code string) {}
		func f() {
			warn("MESSAGE", "ARGUMENT") // "COMMENT"
			print(codeUsed, color, Typed, statusCodes, Problem{Code: "FIELD", Kind: "KIND"})
		}`, 0)
	require.NoError(t, err)
	require.Equal(t, []string{"ARGUMENT", "FIELD", "IN_TABLE", "TYPED", "USED"}, codesIn([]*ast.File{file}))
}

// productSource parses the hand-written Go files of the product, without its tests.
func productSource(t *testing.T, root string) (files []*ast.File) {
	for _, folder := range []string{"db", "graph", "internal", "model", "resolvers"} {
		require.NoError(t, filepath.WalkDir(filepath.Join(root, folder), func(path string, entry fs.DirEntry, err error) error {
			switch {
			case err != nil:
				return err
			case slices.Contains([]string{"generated", "testdata", "testkit"}, entry.Name()):
				return fs.SkipDir
			case !strings.HasSuffix(path, ".go") || strings.HasSuffix(path, "_test.go"):
				return nil
			}
			file, err := parser.ParseFile(token.NewFileSet(), path, nil, parser.SkipObjectResolution)
			files = append(files, file)
			return err
		}))
	}
	return files
}

// codesIn returns, sorted, the codes that the files use. A code is an upper-case string that is given to a
// constant, field, parameter or table whose name or type matches codeHolder. A constant that nothing uses does not count.
func codesIn(files []*ast.File) []string {
	finder := codeFinder{uses: map[string]int{}, codeParameters: map[string][]int{}}
	for _, visit := range []func(ast.Node){finder.index, finder.collect} {
		for _, file := range files {
			for node := range ast.Preorder(file) {
				visit(node)
			}
		}
	}
	slices.Sort(finder.codes)
	return slices.Compact(finder.codes)
}

type codeFinder struct {
	// uses counts how often each name is written, apart from its declarations.
	uses map[string]int
	// codeParameters holds, by the name of a function, the indexes of its parameters that take a code.
	codeParameters map[string][]int
	codes          []string
}

func (f *codeFinder) index(node ast.Node) {
	switch node := node.(type) {
	case *ast.Ident:
		f.uses[node.Name]++
	case *ast.ValueSpec:
		for _, name := range node.Names {
			f.uses[name.Name]--
		}
	case *ast.FuncDecl:
		var parameters []*ast.Ident
		for _, field := range node.Type.Params.List {
			parameters = append(parameters, field.Names...)
		}
		if i := slices.IndexFunc(parameters, func(name *ast.Ident) bool { return holdsCode(name) }); i >= 0 {
			f.codeParameters[node.Name.Name] = append(f.codeParameters[node.Name.Name], i)
		}
	}
}

func (f *codeFinder) collect(node ast.Node) {
	switch node := node.(type) {
	case *ast.ValueSpec:
		for i, value := range node.Values {
			if name := node.Names[i]; f.uses[name.Name] > 0 && (holdsCode(name) || holdsCode(node.Type)) {
				f.add(value)
			}
		}
	case *ast.KeyValueExpr:
		if holdsCode(node.Key) {
			f.add(node.Value)
		}
	case *ast.CallExpr:
		for _, i := range f.codeParameters[nameOf(node.Fun)] {
			if i < len(node.Args) {
				f.add(node.Args[i])
			}
		}
	}
}

func (f *codeFinder) add(value ast.Expr) {
	for node := range ast.Preorder(value) {
		if literal, ok := node.(*ast.BasicLit); ok && codeLiteral.MatchString(literal.Value) {
			f.codes = append(f.codes, strings.Trim(literal.Value, `"`))
		}
	}
}

func holdsCode(holder ast.Expr) bool { return codeHolder.MatchString(nameOf(holder)) }

// nameOf returns the last name of an expression such as "Refusef" or "model.Refusef", and "" for any other expression.
func nameOf(expression ast.Expr) string {
	switch expression := expression.(type) {
	case *ast.Ident:
		return expression.Name
	case *ast.SelectorExpr:
		return expression.Sel.Name
	}
	return ""
}

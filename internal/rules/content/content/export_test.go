package content

import "github.com/lorekeep/lorekeep/internal/rules/json/jsondoc"

var ParsePath = parsePath

func (p Path) Visit(root *jsondoc.Value, visit func(Match)) {
	visitPaths([]Path{p}, root, func(_ int, match Match) { visit(match) })
}

package content

import (
	"encoding/json"

	"github.com/lorekeep/lorekeep/internal/rules/json/jsondoc"
)

var ParsePath = parsePath

func (p Path) Visit(root *jsondoc.Value, visit func(Match)) {
	visitPaths([]Path{p}, root, func(_ int, match Match) { visit(match) })
}

// EncodeBundle writes a revision as the first release stored it.
func EncodeBundle(s *Snapshot) (bundle, origins []byte) {
	record := bundleOrigins{header: header{encodingVersion, s.packages, s.sources}}
	for _, artifact := range s.artifacts {
		record.Values = append(record.Values, artifact.origins.Values...)
		record.Definitions = append(record.Definitions, artifact.origins.Definitions...)
	}
	origins, _ = json.Marshal(record)
	return s.Bundle(), origins
}

package content

import (
	"encoding/json"
)

var ParsePath = parsePath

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

package typedschema_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

// BenchmarkExecute reads 100 of 2,000 translated definitions, about 20 KB.
func BenchmarkExecute(b *testing.B) {
	var spells, texts []string
	for i := range 2000 {
		description := fmt.Sprintf("Spell number %d calls the tide in through the nearest window, and leaves salt on every stair.", i)
		spells = append(spells,
			fmt.Sprintf(`"spell-%04d": {"name": "Spell %d", "description": %q, "level": %d, "tags": ["water", "loud"]}`, i, i, description, i%10))
		texts = append(texts,
			fmt.Sprintf(`"Spell %d": "Sortilège %d", %q: `+
				`"Le sortilège %[1]d fait entrer la marée par la fenêtre la plus proche, et laisse du sel sur chaque marche."`, i, i, description))
	}
	schema := schemaOf(b, `{"spells": {`+strings.Join(spells, ",")+`},
		"translations": {"fr": {"_meta": {"locale": "fr"}, "strings": {`+strings.Join(texts, ",")+`}}}}`)
	for name, arguments := range map[string]string{
		"page": ``, "filtered": `where: {level: {gte: 7}}`, "sorted": `orderBy: [{level: DESC}, {name: ASC}]`, "searched": `search: "maree 1"`,
	} {
		b.Run(name, func(b *testing.B) {
			request := prepare(b, schema, `{ spells(locale: "fr" `+arguments+`) { nodes { _key name description level tags } } }`, "")
			result := schema.Execute(request)
			require.Empty(b, result.Errors)
			b.SetBytes(int64(len(result.Data)))
			b.ReportAllocs()
			for b.Loop() {
				schema.Execute(request).Release()
			}
		})
	}
}

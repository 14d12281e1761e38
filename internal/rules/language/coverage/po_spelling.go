package coverage

import (
	"slices"
	"strings"
	"sync"

	"golang.org/x/text/unicode/norm"

	"github.com/lorekeep/lorekeep/internal/rules/language/po"
)

var plainSpacing = strings.NewReplacer("\u00a0", " ", "\r\n", "\n")

// plainSpelling removes the differences that a translator cannot see: how accents, spaces and line breaks are encoded.
func plainSpelling(text string) string { return plainSpacing.Replace(norm.NFC.String(text)) }

// withOurSpelling returns a file's entries. An entry whose source differs only invisibly from one displayed text gets
// that text as its source, unless the file has an entry for it already.
func (r *Report) withOurSpelling(file *po.File) []po.Entry {
	candidates := sync.OnceValue(func() map[string][]string {
		written := map[string]bool{}
		for _, entry := range file.Entries {
			written[entry.ID] = written[entry.ID] || entry.Context == ""
		}
		bySpelling := map[string][]string{}
		for source := range r.bySource {
			if spelling := plainSpelling(source); !written[source] {
				bySpelling[spelling] = append(bySpelling[spelling], source)
			}
		}
		return bySpelling
	})
	entries := slices.Clone(file.Entries)
	for i, entry := range entries {
		if entry.Context != "" || r.bySource[entry.ID] != nil {
			continue
		}
		if sources := candidates()[plainSpelling(entry.ID)]; len(sources) == 1 {
			entries[i].ID = sources[0]
		}
	}
	return entries
}

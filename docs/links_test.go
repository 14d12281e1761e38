package docs_test

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/lorekeep/lorekeep/internal/testkit/corpus"
)

var (
	linkPattern    = regexp.MustCompile(`\]\(([^)#:]*)(?:#([^)]*))?\)`)
	headingPattern = regexp.MustCompile(`(?m)^#+ (.*)$`)
	punctuation    = regexp.MustCompile(`[^\pL\pN _-]`)
)

// anchors names a page's headings as GitHub does.
func anchors(page string) (names []string) {
	for _, heading := range headingPattern.FindAllStringSubmatch(page, -1) {
		names = append(names, strings.ReplaceAll(punctuation.ReplaceAllString(strings.ToLower(heading[1]), ""), " ", "-"))
	}
	return names
}

func TestLinksLeadSomewhere(t *testing.T) {
	for _, page := range pages(t) {
		for _, link := range linkPattern.FindAllStringSubmatch(read(t, page), -1) {
			target := page
			if link[1] != "" {
				target = filepath.Join(filepath.Dir(page), link[1])
			}
			_, err := os.Stat(target)
			require.NoError(t, err, "%s links to %s", page, link[1])
			if link[2] != "" {
				require.Contains(t, anchors(read(t, target)), link[2], "%s links to a heading of %s", page, target)
			}
		}
	}
}

func TestTheReadmeListsEveryPage(t *testing.T) {
	readme := read(t, filepath.Join(corpus.ModuleRoot(t), "README.md"))
	for _, page := range pages(t) {
		if name := filepath.Base(page); name != "README.md" {
			require.True(t, strings.Contains(readme, "(docs/"+name+")"), "the README does not list docs/%s", name)
		}
	}
}

package coverage

import (
	"fmt"
	"slices"
	"strings"

	"github.com/lorekeep/lorekeep/internal/rules/language/po"
)

// CheckSubject says why a PO file seems to have been made for other texts than the report's, if it does.
func (r *Report) CheckSubject(file *po.File) error {
	name, project := r.inventory.name, file.Get("Project-Id-Version")
	if slices.Contains(strings.Fields(project), name) {
		return nil
	}
	// Crowdin writes the name of its own project there.
	isOurExport := file.Get(recordField) != "" || file.Get("X-Generator") == generator
	if project != "" && isOurExport && file.Get("X-Crowdin-Project") == "" {
		return fmt.Errorf("the PO file was exported from %.80q, not from %q", project, name)
	}
	known := 0
	for _, entry := range r.withOurSpelling(file) {
		if r.Text(entry.ID) != nil {
			known++
		}
	}
	if 2*known < len(file.Entries) {
		return fmt.Errorf("the PO file seems to be for something else: %q has %d of its %d texts", name, known, len(file.Entries))
	}
	return nil
}

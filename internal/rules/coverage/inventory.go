// Package coverage is the translator's side of translation: which texts there
// are, how far each language has come, and the exchange with PO files and with
// translated copies of the data.
package coverage

import (
	"cmp"
	"strings"
	"sync"

	"github.com/lorekeep/lorekeep/internal/rules/content"
	"github.com/lorekeep/lorekeep/internal/rules/locale"
	"github.com/lorekeep/lorekeep/internal/rules/translation"
	"github.com/lorekeep/lorekeep/model"
)

// Inventory is every text that a revision or a ruleset displays, with the
// translations that it has. It is safe for concurrent use.
type Inventory struct {
	name string
	// set is the translations of its own, and readable adds those that a ruleset borrows.
	set, readable *translation.Set
	// snapshot is nil for a ruleset on its own, which has no definitions.
	snapshot  *content.Snapshot
	displayed []translation.Displayed
	byValue   []valueText
	// reports holds a func() *Report for each reportKey.
	reports sync.Map
}

// valueText is a text that is looked up by its value alone, so that no override
// reaches it: a lone ruleset's, or a default that no definition writes.
type valueText struct {
	place  translation.Place
	source string
	// optional texts are offered to translators, but never count as missing.
	optional bool
}

// reportKey is all that a report depends on. Languages that have no file of
// their own share one, which bounds what readers can make an Inventory hold.
type reportKey struct {
	chain   string
	hasFile bool
}

// Report measures one language, which need not have a translation yet.
func (inv *Inventory) Report(l, source model.Locale) *Report {
	source = cmp.Or(source, model.DefaultLocale)
	key := reportKey{inv.readable.Translator(locale.Prefer(l), source).Key(), inv.set.File(l) != nil}
	if key.hasFile {
		key.chain = string(l) + ":" + key.chain
	}
	once, _ := inv.reports.LoadOrStore(key, sync.OnceValue(func() *Report { return measure(inv, l, source) }))
	report := *once.(func() *Report)()
	report.Locale = l
	return &report
}

// Reports measures every language that has a translation.
func (inv *Inventory) Reports(source model.Locale) []*Report {
	var reports []*Report
	for _, l := range inv.set.Besides(cmp.Or(source, model.DefaultLocale)) {
		reports = append(reports, inv.Report(l, source))
	}
	return reports
}

func isBlank(text string) bool { return strings.TrimSpace(text) == "" }

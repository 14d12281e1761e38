// Package coverage is the translator's side of translation: which texts there
// are, how much each language covers, and the exchange with PO files and with
// translated copies of the data.
package coverage

import (
	"cmp"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/lorekeep/lorekeep/internal/rules/content/content"
	"github.com/lorekeep/lorekeep/internal/rules/language/locale"
	"github.com/lorekeep/lorekeep/internal/rules/language/translation"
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
	// titled is what Titled last returned. A revision seldom has more than one title.
	titled atomic.Pointer[titledInventory]
}

type titledInventory struct {
	displayName, description string
	*Inventory
}

// Titled adds a setting's display name and description to a revision's texts.
// They are outside the revision, but readers get them in its translations.
func (inv *Inventory) Titled(displayName, description string) *Inventory {
	if last := inv.titled.Load(); last != nil && last.displayName == displayName && last.description == description {
		return last.Inventory
	}
	inSetting := func(pointer, source string) valueText {
		// A setting without a name of its own goes by its key, which needs no translation.
		return valueText{translation.Address{Kind: "settings", Key: inv.name, Pointer: pointer}, source, source == inv.name}
	}
	titled := &Inventory{
		name: inv.name, set: inv.set, readable: inv.readable, snapshot: inv.snapshot, displayed: inv.displayed,
		byValue: slices.Concat(inv.byValue, []valueText{inSetting("/displayName", displayName), inSetting("/description", description)}),
	}
	inv.titled.Store(&titledInventory{displayName, description, titled})
	return titled
}

// valueText is a text that is looked up by its value alone, so that no override
// reaches it: a lone ruleset's, or a default that no definition writes.
type valueText struct {
	address translation.Address
	source  string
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
	report := *inv.keptReport(key, func() *Report { return measure(inv, l, source) })
	report.Locale = l
	return &report
}

type revisionReportKey struct {
	*Inventory
	reportKey
}

var revisionReports = content.NewMemo(func(_ revisionReportKey, r *Report) int {
	const bytesPerText = 320
	return bytesPerText * len(r.bySource)
})

// keptReport keeps a revision's reports in the revision cache, and a lone ruleset's in its inventory.
func (inv *Inventory) keptReport(key reportKey, compute func() *Report) *Report {
	if inv.snapshot != nil {
		return revisionReports.Of(inv.snapshot, revisionReportKey{inv, key}, compute)
	}
	once, _ := inv.reports.LoadOrStore(key, sync.OnceValue(compute))
	return once.(func() *Report)()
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

package coverage

import (
	"cmp"
	"slices"
	"strings"

	"github.com/lorekeep/lorekeep/internal/rules/content/content"
	"github.com/lorekeep/lorekeep/internal/rules/json/jsondoc"
	"github.com/lorekeep/lorekeep/internal/rules/language/locale"
	"github.com/lorekeep/lorekeep/internal/rules/language/po"
	"github.com/lorekeep/lorekeep/internal/rules/language/translation"
	"github.com/lorekeep/lorekeep/model"
)

// Clash is a translation that was changed in a PO file and also, since that file was exported, where it is kept.
type Clash struct {
	// Source is the text that is translated. Address is set for an override.
	Source  string
	Address *translation.Address
	// Current is the translation as it is kept, or "" if it was deleted. Incoming is the file's.
	Current, Incoming string
	// Line is where the file has Incoming.
	Line int
}

// OnClash says which side of a Clash an import keeps.
type OnClash bool

// The sides of a clash.
const (
	KeepCurrent  OnClash = false
	TakeIncoming OnClash = true
)

// poImport is one run of ImportPO.
type poImport struct {
	*Changes
	path    string
	onClash OnClash
	// record is nil if it is not known what the file was exported from.
	record   exportRecord
	inEffect map[translation.Address]override
}

// ImportPO works out what a PO file changes, and changes nothing itself. Entries that are empty
// or fuzzy are no changes, and neither are those that still read as they were exported.
func (r *Report) ImportPO(path string, file *po.File, onClash OnClash) *Changes {
	run := poImport{Changes: r.newChanges(), path: path, onClash: onClash, inEffect: map[translation.Address]override{}}
	// Where the language is new, the file is the only copy of its translations, and all of them are wanted.
	if r.isStarted() {
		run.record = readExportRecord(file, r.Locale)
	}
	for _, o := range r.overrides {
		run.inEffect[o.target.Address] = o
	}
	for _, entry := range r.withOurSpelling(file) {
		switch {
		case entry.Plural:
			run.warnf(model.Diagnostic{File: path, Line: entry.Line, Column: 1}, CodePluralSkipped,
				"left out: %.60q has plural forms, which translations cannot hold", entry.ID)
		case isBlank(entry.Text):
		case entry.Fuzzy():
			run.Unconfirmed++
		case entry.Context != "":
			run.importOverride(entry)
		case !isBlank(entry.ID):
			run.importText(entry)
		}
	}
	run.warnOfNewRegion()
	return run.Changes
}

// isStarted reports whether readers of the language get any translation, or it has a file that is empty.
func (r *Report) isStarted() bool {
	if !r.inventory.readable.Translator(locale.Prefer(r.Locale), r.SourceLocale).IsSource() {
		return true
	}
	snapshot := r.inventory.snapshot
	return snapshot != nil && slices.ContainsFunc(snapshot.Definitions(translation.Kind), func(d *content.Definition) bool {
		return translation.ReadDefinition(d.Body).Locale == r.Locale
	})
}

func (i *poImport) at(entry po.Entry) model.Diagnostic {
	return model.Diagnostic{File: i.path, Line: entry.TextLine, Column: 1}
}

// takes reports whether an entry is to replace the current translation. If not, it counts the entry or names the clash.
func (i *poImport) takes(entry po.Entry, current string, address *translation.Address) bool {
	switch {
	case i.record == nil || entry.Text == current || i.record.had(entry, current):
		return true
	case i.record.had(entry, entry.Text):
		i.Unchanged++
		return false
	}
	i.Clashes = append(i.Clashes, Clash{Source: entry.ID, Address: address, Current: current, Incoming: entry.Text, Line: entry.TextLine})
	outcome := "left out"
	if i.onClash == TakeIncoming {
		outcome = "overwritten"
	}
	i.warnf(i.at(entry), CodeClash, "%s: the file translates %.60q as %.80q, but since its export that translation has become %.80q",
		outcome, entry.ID, entry.Text, current)
	return i.onClash == TakeIncoming
}

func (i *poImport) importText(entry po.Entry) {
	known, current := i.report.bySource[entry.ID], ""
	if known != nil && known.plain {
		current = known.Translation
	} else if held := i.report.inventory.set.File(i.report.Locale); held != nil {
		current = cmp.Or(held.Strings[entry.ID], held.Ruleset[entry.ID])
	}
	if !i.takes(entry, current, nil) {
		return
	}
	if known == nil {
		i.warnf(i.at(entry), CodeUnmatched, "no text reads %.60q any more; its translation is kept, as stale", entry.ID)
	}
	i.checkTokens(i.at(entry), entry.ID, entry.Text)
	i.setText(entry.ID, entry.Text)
}

func (i *poImport) importOverride(entry po.Entry) {
	written, _ := translation.ParseAddress(entry.Context)
	address := i.addresses.ByPosition(written)
	target, found := i.report.inventory.target(address)
	if !found {
		i.warnf(i.at(entry), CodeUnmatched,
			"left out: the context %.80q is not the place of a displayed text, such as /items/rope/name", entry.Context)
		return
	}
	current := override{target, i.inEffect[address].texts}
	separator := current.separator()
	if strings.Contains(entry.ID+entry.Text, paragraphSeparator) {
		separator = paragraphSeparator
	}
	if entry.ID != strings.Join(target.Texts(), separator) {
		i.warnf(i.at(entry), CodeUnmatched, "left out: the text at %.80q has changed since this file was exported", entry.Context)
		return
	}
	currentText := strings.Join(current.texts, separator)
	if !i.takes(entry, currentText, &address) {
		return
	}
	i.checkTokens(i.at(entry), entry.ID, entry.Text)
	switch {
	case entry.Text == currentText:
		i.Unchanged++
	case target.Value.Is(jsondoc.Array):
		i.setOverride(address, translation.Override{Texts: strings.Split(entry.Text, separator), IsArray: true})
	default:
		i.setOverride(address, translation.Override{Texts: []string{entry.Text}})
	}
}

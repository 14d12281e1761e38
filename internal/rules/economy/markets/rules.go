// Package markets holds the rules of a ruleset's coins, sellers and loot at play: what a bag may take, what
// things cost on a market day, and how they are paid for. It returns the changes to a bag, and the ledger makes them.
package markets

import (
	"strings"

	"github.com/lorekeep/lorekeep/internal/rules/economy/snippet"
	"github.com/lorekeep/lorekeep/internal/rules/ruleset/ruleset"
	"github.com/lorekeep/lorekeep/internal/rules/ruleset/rulesetview"
	"github.com/lorekeep/lorekeep/model"
)

// The codes of refusals that shops do not have.
const (
	CodeNoMarket    = "NO_MARKET"
	CodeCoinRemoved = "COIN_REMOVED"
)

// MaxAmount bounds every count in a bag and the worth of every trade.
const MaxAmount = ruleset.MaxWorth

// maxQuoted bounds how much of a caller's text a message repeats, in characters.
const maxQuoted = 130

// Rules is a ruleset under a run's layers, with texts in one reader's language.
type Rules struct {
	view     *rulesetview.View
	layered  *ruleset.Layered
	items    *ruleset.Items
	snippets snippet.Set
}

// New returns the rules that a view shows. Refusals are worded by the snippets.
func New(view *rulesetview.View, snippets snippet.Set) *Rules {
	return &Rules{view, view.Layered(), &view.Layered().Ruleset.Items, snippets}
}

// refuse words a refusal with the snippet "market.<key>". Tokens holds each token's name, followed by its value.
func (r *Rules) refuse(code, key string, tokens ...string) *model.Refusal {
	text, _ := r.snippets.Get("market." + key)
	if text.Template == text.Default {
		// A ruleset of the library brings its own translations, which the setting's snippets know nothing of.
		text.Template = r.view.Translate([]string{text.Default})[0].Text
	}
	var pairs []string
	for i := 0; i < len(tokens); i += 2 {
		value := []rune(tokens[i+1])
		pairs = append(pairs, "{"+tokens[i]+"}", string(value[:min(len(value), maxQuoted)]))
	}
	return &model.Refusal{Code: code, Message: strings.NewReplacer(pairs...).Replace(text.Template)}
}

// findItem returns the item with that reference, or nil.
func (r *Rules) findItem(reference string) *ruleset.Entry {
	catalogKey, entryKey, _ := strings.Cut(reference, "/")
	if catalog := r.layered.Ruleset.Catalog(catalogKey); catalog != nil {
		if entry := catalog.Entry(entryKey); entry != nil && entry.Item != nil {
			return entry
		}
	}
	return nil
}

func (r *Rules) unknownItem(reference string) *model.Refusal {
	return r.refuse(model.CodeNotFound, "unknown_item", "item", reference)
}

func (r *Rules) isRemoved(coin *ruleset.Coin) bool { return r.layered.Applied.Meets(coin.RemovedBy) }

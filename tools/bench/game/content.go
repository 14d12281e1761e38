// Package game is the benchmark's data, and the answers that every server must
// give about it. It uses none of Lorekeep's rules, so it can judge them.
package game

import (
	"fmt"
	"math/rand/v2"
	"strings"
)

// The names and sizes of the content.
const (
	// Key names the setting, the ruleset and its catalog.
	Key = "bench"
	// Layer hides the entries above hiddenAbove, and removes the crown, so that prices are restated.
	Layer = "lean"
	// Locale is the language that the texts are translated into.
	Locale = "de"
	// Entries is the size of the catalog, and the number of creatures.
	Entries = 2000

	hiddenAbove   = 6
	pennyPerCrown = 12
)

// Entry is an entry of the catalog as a view shows it.
type Entry struct {
	Key     string `json:"key"`
	Label   string `json:"label"`
	Summary string `json:"summary"`
	Price   Price  `json:"price"`
}

// Price is what an Entry costs.
type Price struct {
	Text string `json:"text"`
	Unit Unit   `json:"unit"`
}

// Unit is a coin.
type Unit struct {
	Key string `json:"key"`
}

// Creature is a plain definition.
type Creature struct {
	Key         string `json:"key"`
	Name        string `json:"name"`
	Description string `json:"description"`
	Threat      int    `json:"threat"`
	Habitat     string `json:"habitat"`
}

// Page is the start of a list.
type Page[T any] struct {
	TotalCount int `json:"totalCount"`
	Nodes      []T `json:"nodes"`
}

// First returns the first n of all.
func First[T any](all []T, n int) *Page[T] {
	return &Page[T]{len(all), all[:min(max(n, 0), len(all))]}
}

// Content is every list, already layered and translated: what a server that
// answers from memory holds.
type Content struct {
	// Views has the catalog by ViewKey.
	Views map[string][]*Entry `json:"views"`
	// Creatures has the creatures by locale.
	Creatures map[string][]*Creature `json:"creatures"`
}

// ViewKey names a view in Content.
func ViewKey(locale string, layers []string) string {
	return locale + "/" + strings.Join(layers, ",")
}

// NewContent returns the same Content every time.
func NewContent() Content {
	content := Content{map[string][]*Entry{}, map[string][]*Creature{}}
	for _, locale := range []string{"en", Locale} {
		for i := range Entries {
			content.Creatures[locale] = append(content.Creatures[locale], NewCreature(i, locale))
			plain, lean := ViewKey(locale, nil), ViewKey(locale, []string{Layer})
			entry := newSourceEntry(i)
			content.Views[plain] = append(content.Views[plain], entry.shown(locale, entry.crowns, "crown"))
			if entry.level <= hiddenAbove {
				content.Views[lean] = append(content.Views[lean], entry.shown(locale, entry.crowns*pennyPerCrown, "penny"))
			}
		}
	}
	return content
}

type sourceEntry struct {
	key, label, summary string
	level, crowns       int
}

func newSourceEntry(i int) sourceEntry {
	return sourceEntry{fmt.Sprintf("entry-%04d", i), words(1, i, 2), words(2, i, 12), i % 10, 2 + i%40}
}

var coinLabels = map[string]string{"crown": "crowns", "penny": "pennies"}

func (e sourceEntry) shown(locale string, amount int, coin string) *Entry {
	price := Price{fmt.Sprint(amount, " ", Translate(coinLabels[coin], locale)), Unit{coin}}
	return &Entry{e.key, Translate(e.label, locale), Translate(e.summary, locale), price}
}

// NewCreature returns creature number i.
func NewCreature(i int, locale string) *Creature {
	habitats := []string{"reef", "trench", "shallows", "wreck"}
	return &Creature{
		Key: fmt.Sprintf("creature-%06d", i), Name: Translate(words(3, i, 2), locale), Description: Translate(words(4, i, 13), locale),
		Threat: i % 6, Habitat: habitats[i%len(habitats)],
	}
}

// Translate stands in for a translator.
func Translate(text, locale string) string {
	if locale != Locale {
		return text
	}
	return strings.ToUpper(text) + "ß"
}

var syllables = strings.Fields("al bar cin dor el fen gal hol ir kel lum mor nar os pel run sol tor ul vey")

// words invents text number i of a series.
func words(series uint64, i, count int) string {
	random := rand.New(rand.NewPCG(series, uint64(i)))
	parts := make([]string, count)
	for n := range parts {
		for range 2 + random.IntN(2) {
			parts[n] += syllables[random.IntN(len(syllables))]
		}
	}
	return strings.Join(parts, " ")
}

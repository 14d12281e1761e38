package rulesets

import (
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/lorekeep/lorekeep/internal/edge/cli"
	"github.com/lorekeep/lorekeep/internal/rules/ruleset/rulesetview"
)

// printView shows the parts of a view that layers can change.
func printView(out io.Writer, view *rulesetview.View) error {
	fmt.Fprintf(out, "%s (%s, version %d, %s)\n\n", cli.Printable(view.Name()), view.Source.Key(), view.Source.Version(), view.Locale())
	for _, line := range summarizeView(view) {
		if line.text != "" {
			fmt.Fprintf(out, "%s: %s\n", cli.Printable(line.name), cli.Printable(line.text))
		}
	}
	for _, catalog := range view.Catalogs() {
		if err := printCatalog(out, catalog); err != nil {
			return err
		}
	}
	return nil
}

type summaryLine struct{ name, text string }

func summarizeView(view *rulesetview.View) []summaryLine {
	applied := view.AppliedLayers()
	off := slices.DeleteFunc(view.Layers(), func(layer *rulesetview.Layer) bool {
		return slices.ContainsFunc(applied, func(on *rulesetview.Layer) bool { return on.Key == layer.Key })
	})
	layer := func(l *rulesetview.Layer) string { return l.Label + " (" + l.Key + ")" }
	lines := []summaryLine{
		{"Layers on", cli.Join(applied, layer)},
		{"Layers off", cli.Join(off, layer)},
		{"Difficulty", cli.Join(view.DifficultyLadder(), describeStep)},
	}
	for _, field := range view.Sheet().Fields() {
		if enum, ok := field.(*rulesetview.EnumField); ok {
			lines = append(lines, summaryLine{enum.Label, cli.Join(enum.Options(false), func(o *rulesetview.Option) string { return o.Label })})
		}
	}
	for _, currency := range view.Currencies(false) {
		coins := cli.Join(currency.Units(false), func(c *rulesetview.Coin) string { return fmt.Sprintf("%s (%d)", c.Label(), c.Value()) })
		lines = append(lines, summaryLine{currency.Label, coins})
	}
	if market := view.Market(); market != nil {
		// Only an unknown place is an error.
		sellers, _ := market.Sellers(nil, false)
		lines = append(lines, summaryLine{"Sellers", cli.Join(sellers, func(s *rulesetview.Seller) string { return s.Label })})
	}
	return append(lines,
		summaryLine{"Loot tables", cli.Join(view.LootTables(), func(t *rulesetview.LootTable) string { return t.Label })},
		summaryLine{"Guidance", view.GM().CheckGuidance})
}

func describeStep(step *rulesetview.Step) string {
	var numbers []string
	for i, number := range []*int{step.DC, step.Successes, step.Target, step.Divide} {
		if number != nil {
			numbers = append(numbers, []string{"dc ", "successes ", "target ", "divide "}[i]+strconv.Itoa(*number))
		}
	}
	return step.Label + " (" + strings.Join(numbers, ", ") + ")"
}

func printCatalog(out io.Writer, catalog *rulesetview.Catalog) error {
	matches, err := catalog.Entries(rulesetview.Query{}, false)
	if err != nil {
		return err
	}
	var rows [][]string
	for _, found := range matches.Entries {
		entry := matches.Show(found)
		row := []string{"  " + entry.Key(), entry.Label()}
		if price := entry.Price(); price != nil {
			row = append(row, price.Text())
		}
		rows = append(rows, row)
	}
	fmt.Fprintln(out)
	return cli.PrintTable(out, []string{fmt.Sprintf("%s (%d)", cli.Printable(catalog.Label), len(rows))}, rows)
}

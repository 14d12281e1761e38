package app

import (
	"context"
	"fmt"
	"maps"
	"strings"

	"github.com/lorekeep/lorekeep/internal/rules/content/content"
	"github.com/lorekeep/lorekeep/internal/rules/language/translation"
	"github.com/lorekeep/lorekeep/internal/rules/ruleset/rulepack"
	"github.com/lorekeep/lorekeep/internal/rules/ruleset/ruleset"
	"github.com/lorekeep/lorekeep/internal/service/rulesets/library"
	"github.com/lorekeep/lorekeep/model"
)

const demoRuleset = "tidewrack"

// loadDemoLibrary imports the example's ruleset too, so that the library is not
// empty. That copy lacks the layer which the expansion adds.
func (a *App) loadDemoLibrary(ctx context.Context, revision *model.Revision) error {
	if len(a.Library.Index().Versions(demoRuleset)) > 0 {
		return nil
	}
	snapshot, err := a.Publishing.Snapshot(ctx, revision)
	if err != nil || ruleset.FromSnapshot(snapshot, demoRuleset) == nil {
		return err
	}
	header := rulepack.Header{Key: "ruleset-" + demoRuleset, Name: "Tidewrack", Version: "1.0.0", API: rulepack.Supported}
	file := rulepack.File{Path: header.FileName(), Data: rulepack.Write(header, demoRulesetFiles(snapshot))}
	if outcome, err := a.Library.Import(ctx, library.Upload{File: file}); err != nil {
		return fmt.Errorf("import the example's ruleset: %w %v", err, outcome.Diagnostics)
	}
	return nil
}

func demoRulesetFiles(snapshot *content.Snapshot) []rulepack.File {
	files := []rulepack.File{{Path: rulepack.RulesetPath, Data: snapshot.Definition(ruleset.KindRulesets, demoRuleset).Body.Indented()}}
	for _, definition := range snapshot.Definitions(ruleset.KindCatalogs) {
		if catalog, ok := strings.CutPrefix(definition.Key, demoRuleset+"."); ok {
			files = append(files, rulepack.File{Path: rulepack.CatalogPath(catalog), Data: definition.Body.Indented()})
		}
	}
	shown := map[string]bool{}
	if own, _ := ruleset.Load(files, nil); own != nil {
		own.Texts(func(_, text string) { shown[text] = true })
	}
	languages := translation.Of(snapshot)
	for _, l := range languages.Locales() {
		published, file := languages.File(l), translation.NewFile(l)
		maps.Copy(file.Ruleset, published.Strings)
		maps.Copy(file.Ruleset, published.Ruleset)
		maps.DeleteFunc(file.Ruleset, func(source, _ string) bool { return !shown[source] })
		files = append(files, rulepack.File{Path: rulepack.LocalePath(string(l)), Data: file.Encode()})
	}
	return files
}

package sheets

import (
	"cmp"
	"context"
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/lorekeep/lorekeep/internal/rules/json/jsondoc"
	"github.com/lorekeep/lorekeep/internal/rules/json/shape"
	"github.com/lorekeep/lorekeep/internal/rules/ruleset/rulesetview"
	"github.com/lorekeep/lorekeep/internal/rules/ruleset/sheet"
	"github.com/lorekeep/lorekeep/model"
)

// Ruleset returns what a sheet follows: its run's ruleset and layers, or else the
// current version of its own. The source is nil if that is no longer published.
func (s *Service) Ruleset(ctx context.Context, of *model.Sheet) (source *rulesetview.Source, layers []string, err error) {
	if of.Run == nil {
		source, err = s.runs.CurrentRuleset(ctx, of.Player.World, of.Ruleset)
		return source, nil, err
	}
	source, err = s.runs.Ruleset(ctx, of.Run)
	return source, of.Run.Layers, err
}

// Read migrates the documents of a sheet, or of one of its checkpoints.
func (s *Service) Read(ctx context.Context, of *model.Sheet, documents model.SheetDocuments) (*sheet.Reading, error) {
	source, layers, err := s.Ruleset(ctx, of)
	if err != nil {
		return nil, err
	}
	stored, err := Decode(documents)
	if err != nil {
		return nil, err
	}
	if source == nil {
		return sheet.NewReading(nil, stored), nil
	}
	return sheet.NewReading(source.Ruleset.Apply(layers).Layout(), stored), nil
}

// Decode parses a character's stored documents.
func Decode(documents model.SheetDocuments) (character sheet.Character, err error) {
	character.Document, err = jsondoc.Parse(documents.Document, 0)
	if err == nil {
		character.Live, err = jsondoc.Parse(documents.Live, 0)
	}
	if err != nil {
		return character, fmt.Errorf("decode a stored sheet: %w", err)
	}
	return character, nil
}

func encode(character sheet.Character) model.SheetDocuments {
	live := cmp.Or(character.Live, jsondoc.NewObject())
	return model.SheetDocuments{Document: jsondoc.Compact.Append(nil, character.Document), Live: jsondoc.Compact.Append(nil, live)}
}

// Check refuses documents that are not a character's, with the path of the first fault.
func Check(character sheet.Character) error {
	return cmp.Or(refuse("document", sheet.CheckDocument(character.Document)), refuse("live", sheet.CheckLive(character.Live)))
}

func refuse(field string, problems []shape.Problem) error {
	if len(problems) == 0 {
		return nil
	}
	path := append([]string{field}, jsondoc.Segments(problems[0].Pointer)...)
	refusal := model.Refusef(problems[0].Code, "%.300s: %s", strings.Join(path, "."), problems[0].Message).At(path...)
	if more := len(problems) - 1; more > 0 {
		refusal.Message += fmt.Sprintf(" (and %d more)", more)
	}
	return refusal
}

// maxNameLength bounds the name of a sheet or a checkpoint, in characters.
const maxNameLength = 200

func checkName(name *string) error {
	if name != nil && (utf8.RuneCountInString(*name) > maxNameLength || !model.IsPlainText(*name)) {
		return model.Refusef(model.CodeInvalidInput, "a name is one line of at most %d characters", maxNameLength).At("name")
	}
	return nil
}

package sheets

import (
	"context"
	"slices"

	"github.com/lorekeep/lorekeep/db"
	"github.com/lorekeep/lorekeep/internal/rules/ruleset/ruleset"
	"github.com/lorekeep/lorekeep/internal/rules/ruleset/sheet"
	"github.com/lorekeep/lorekeep/internal/service/access"
	"github.com/lorekeep/lorekeep/model"
)

// dryRunBatch is how many sheets a dry run holds at once: at most 16 MiB of documents.
const dryRunBatch = 128

// DryRun migrates every stored sheet of a ruleset's key to that ruleset, and
// stores nothing. A nil setting or channel means all that the caller's key reaches.
// Each batch is a query of its own, so a long run holds no connection and no lock.
func (s *Service) DryRun(ctx context.Context, candidate *ruleset.Ruleset, setting, channel *string) (*sheet.DryRun, error) {
	caller := access.From(ctx)
	scan := db.SheetScan{Ruleset: candidate.Key, Settings: caller.Key.Settings, Channel: channel}
	if setting != nil {
		if err := caller.CheckWorld(model.World{Setting: *setting}); err != nil {
			return nil, err
		}
		scan.Settings = []string{*setting}
	}
	if err := s.checkScope(ctx, setting, channel); err != nil {
		return nil, err
	}
	report := &sheet.DryRun{
		Survey:     sheet.NewSurvey(candidate.Layout),
		RulesetKey: candidate.Key, RulesetVersion: candidate.Version, Layout: candidate.Layout.Version,
	}
	for after := (model.SaveRef{}); ; {
		batch, err := db.Query(ctx, s.database, func(session *db.Session) ([]*model.Sheet, error) {
			return session.Sheets().Scan(scan, after, dryRunBatch)
		})
		if err != nil || len(batch) == 0 {
			return report, err
		}
		for _, stored := range batch {
			if err := survey(report, candidate, stored); err != nil {
				return nil, err
			}
			after = stored.SaveRef
		}
	}
}

// checkScope keeps a misspelled setting or channel from passing as one without sheets.
func (s *Service) checkScope(ctx context.Context, setting, channel *string) error {
	inScope := func(release *model.Release) bool {
		return (setting == nil || *setting == release.Setting) && (channel == nil || *channel == release.Channel)
	}
	if setting == nil && channel == nil || slices.ContainsFunc(s.content.Readable(ctx), inScope) {
		return nil
	}
	return model.Errorf(model.BadUserInput, "nothing has been released for that setting and channel, so it has no sheets; check the spelling")
}

func survey(report *sheet.DryRun, candidate *ruleset.Ruleset, stored *model.Sheet) error {
	character, err := Decode(stored.SheetDocuments)
	if err != nil {
		return err
	}
	layout := candidate.Layout
	if stored.Run != nil {
		layout = candidate.Apply(stored.Run.Layers).Layout()
		report.InRuns++
	}
	report.Add(layout, character, stored.SaveRef)
	return nil
}

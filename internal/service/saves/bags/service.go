// Package bags keeps what the sheets of a run carry, and the run's market day. The rules are in package markets, and
// the ledger makes every change to a bag. All the sheets of a run are one player's, so that player's lock also guards the day.
package bags

import (
	"cmp"
	"context"
	"maps"
	"reflect"

	"github.com/lorekeep/lorekeep/db"
	"github.com/lorekeep/lorekeep/internal/rules/economy/markets"
	"github.com/lorekeep/lorekeep/internal/rules/economy/shop"
	"github.com/lorekeep/lorekeep/internal/rules/economy/snippet"
	"github.com/lorekeep/lorekeep/internal/rules/language/locale"
	"github.com/lorekeep/lorekeep/internal/rules/language/translation"
	"github.com/lorekeep/lorekeep/internal/rules/ruleset/rulesetview"
	"github.com/lorekeep/lorekeep/internal/service/economy/ledger"
	"github.com/lorekeep/lorekeep/internal/service/platform/events"
	"github.com/lorekeep/lorekeep/internal/service/publishing"
	"github.com/lorekeep/lorekeep/internal/service/saves/runs"
	"github.com/lorekeep/lorekeep/internal/service/saves/saves"
	"github.com/lorekeep/lorekeep/internal/service/saves/sheets"
	"github.com/lorekeep/lorekeep/model"
)

// Service reads and changes bags and market days.
type Service struct {
	database *db.DB
	bus      *events.Bus
	content  *publishing.Service
	ledger   *ledger.Service
	runs     *runs.Service
	sheets   *sheets.Service
}

// New returns the service.
func New(
	database *db.DB, bus *events.Bus, content *publishing.Service, books *ledger.Service, ofRuns *runs.Service, ofSheets *sheets.Service,
) *Service {
	return &Service{database, bus, content, books, ofRuns, ofSheets}
}

// Reader gives the languages in which the caller reads a ruleset, or a setting's own texts if the ruleset is nil.
type Reader func(*rulesetview.Source) locale.Preference

// Rules returns what a run plays by, in a reader's language. It refuses a run that has no ruleset.
func (s *Service) Rules(ctx context.Context, run *model.Run, reader Reader) (*markets.Rules, error) {
	source, err := s.runs.Ruleset(ctx, run)
	if err != nil {
		return nil, err
	}
	if source == nil {
		return nil, s.refuse(ctx, run.Player.World, reader, markets.CodeNoMarket, "no_ruleset", "run")
	}
	revision, err := s.runs.Revision(ctx, run)
	if err != nil {
		return nil, err
	}
	snapshot, err := s.content.Snapshot(ctx, revision)
	if err != nil {
		return nil, err
	}
	preference := reader(source)
	snippets := snippet.Of(snapshot, translation.Of(snapshot).Translator(preference, revision.SourceLocale))
	return markets.New(source.View(run.Layers, preference), snippets), nil
}

// Of returns the bag of a sheet that the caller may know of, or nil if the sheet is in no run.
func (s *Service) Of(ctx context.Context, sheet *model.Sheet) (*model.Bag, error) {
	if sheet.Run == nil {
		return nil, nil
	}
	customers, err := db.Query(ctx, s.database, func(session *db.Session) (map[string]*shop.Customer, error) {
		return session.Holdings().InBags(sheet.Player, sheet.Number)
	})
	if err != nil {
		return nil, err
	}
	return &model.Bag{Sheet: sheet, Contents: customers[sheet.Player.Key].Holdings.InBag(sheet.Number)}, nil
}

// DayOf returns the market day of a run that the caller may know of, or nil before its first visit.
func (s *Service) DayOf(ctx context.Context, run *model.Run) (*model.MarketDay, error) {
	return db.Query(ctx, s.database, func(session *db.Session) (*model.MarketDay, error) { return session.MarketDays().Of(run) })
}

// requireInRun returns the sheet that the input field "sheet" names, and refuses one that has no bag.
func (s *Service) requireInRun(ctx context.Context, id string, reader Reader) (*model.Sheet, error) {
	sheet, err := s.sheets.Find(ctx, id)
	switch {
	case err != nil:
		return nil, err
	case sheet == nil:
		return nil, s.refuse(ctx, worldIn(model.TypeSheet, id), reader, model.CodeNotFound, "unknown_sheet", "sheet")
	case sheet.Run == nil:
		return nil, s.refuse(ctx, sheet.Player.World, reader, model.CodeInvalidInput, "no_run", "sheet")
	}
	return sheet, nil
}

// worldIn returns the world that the id of a run or a sheet names, which is the zero value for any other text.
func worldIn(typeName, id string) model.World {
	ref, _ := model.ParseSaveID(typeName, id)
	return ref.Player.World
}

// refuse words the refusal of an input field when there is no ruleset to do so. It takes the snippet "market.<key>" from
// the world's current release, or the default if the caller can read none.
func (s *Service) refuse(ctx context.Context, world model.World, reader Reader, code, key, field string) error {
	var snippets snippet.Set
	if release := s.content.Current(ctx, world); release != nil {
		snapshot, err := s.content.Snapshot(ctx, release.Revision)
		if err != nil {
			return err
		}
		snippets = snippet.Of(snapshot, translation.Of(snapshot).Translator(reader(nil), release.SourceLocale))
	}
	text, _ := snippets.Get("market." + key)
	return model.Refusef(code, "%s", text.Template).At(field)
}

var requiredSheet = saves.Required[model.Sheet]("sheet")

// WatchBag sends a sheet's bag at once, and after each change.
func (s *Service) WatchBag(ctx context.Context, id string) (<-chan *model.Bag, error) {
	sheet, err := s.requireInRun(ctx, id, func(*rulesetview.Source) (none locale.Preference) { return none })
	if err != nil {
		return nil, asBadInput(err)
	}
	var sent *model.Bag
	return events.Follow(ctx, s.bus, []events.Topic{ledger.PlayerTopic(sheet.Player)}, func(ctx context.Context) ([]*model.Bag, error) {
		bag, err := s.Of(ctx, sheet)
		if err != nil || sent != nil && maps.Equal(sent.Contents, bag.Contents) {
			return nil, err
		}
		// The sheet may have been edited since, or its run moved. A deleted sheet is shown as it was.
		current, err := s.sheets.Find(ctx, id)
		if err != nil {
			return nil, err
		}
		sheet = cmp.Or(current, sheet)
		bag.Sheet, sent = sheet, bag
		return []*model.Bag{bag}, nil
	})
}

// WatchDay sends a run's market day at once if it has one, and after each change.
func (s *Service) WatchDay(ctx context.Context, id string) (<-chan *model.MarketDay, error) {
	watched, err := s.runs.Require(ctx, id)
	if err != nil {
		return nil, asBadInput(err)
	}
	var sent *model.MarketDay
	topics := []events.Topic{ledger.PlayerTopic(watched.Player)}
	return events.Follow(ctx, s.bus, topics, func(ctx context.Context) ([]*model.MarketDay, error) {
		run, err := s.runs.Find(ctx, id)
		if run == nil {
			return nil, err
		}
		day, err := s.DayOf(ctx, run)
		if day == nil || reflect.DeepEqual(sent, day) {
			return nil, err
		}
		sent = day
		return []*model.MarketDay{day}, nil
	})
}

// asBadInput turns a refusal into an error of the request, for a subscription, which has no userErrors.
func asBadInput(err error) error {
	if model.IsRefusal(err) {
		return model.Errorf(model.BadUserInput, "%s", err)
	}
	return err
}

// Package sheets keeps players' characters and their checkpoints. A sheet is
// migrated each time it is read, and reading stores nothing: only an edit does.
package sheets

import (
	"context"
	"fmt"

	"github.com/lorekeep/lorekeep/db"
	"github.com/lorekeep/lorekeep/internal/service/access"
	"github.com/lorekeep/lorekeep/internal/service/economy/ledger"
	"github.com/lorekeep/lorekeep/internal/service/publishing"
	"github.com/lorekeep/lorekeep/internal/service/saves/runs"
	"github.com/lorekeep/lorekeep/internal/service/saves/saves"
	"github.com/lorekeep/lorekeep/model"
)

// Limits bounds the sheets of one player in one world, and the checkpoints of one sheet.
type Limits struct{ Sheets, Checkpoints int }

// DefaultLimits apply unless the operator says otherwise.
var DefaultLimits = Limits{Sheets: 500, Checkpoints: 50}

// Filter selects among one player's sheets.
type Filter = db.SheetFilter

// Service reads and edits sheets.
type Service struct {
	database *db.DB
	content  *publishing.Service
	runs     *runs.Service
	ledger   *ledger.Service
	now      model.Clock
	limits   Limits
}

// New returns the service.
func New(
	database *db.DB, content *publishing.Service, ofRuns *runs.Service, books *ledger.Service, now model.Clock, limits Limits,
) *Service {
	return &Service{database, content, ofRuns, books, now, limits}
}

// Find returns the sheet with that id, or nil unless the caller may know of it.
func (s *Service) Find(ctx context.Context, id string) (*model.Sheet, error) {
	return saves.Find(ctx, s.database, model.TypeSheet, id, findSheet)
}

func findSheet(session *db.Session, ref model.SaveRef) (*model.Sheet, error) {
	return session.Sheets().Find(ref)
}

var required = saves.Required[model.Sheet]("sheet")

// requireToChange returns the sheet that the input field "sheet" names. It fails if its run's authority does not let the caller change it.
func (s *Service) requireToChange(ctx context.Context, id string) (*model.Sheet, error) {
	found, err := required(s.Find(ctx, id))
	if err != nil {
		return nil, err
	}
	return found, saves.CheckAuthority(ctx, found.Run)
}

// List returns sheets, newest first, starting below the number before.
func (s *Service) List(ctx context.Context, filter Filter, before int64, limit int) ([]*model.Sheet, error) {
	return db.Query(ctx, s.database, func(session *db.Session) ([]*model.Sheet, error) { return session.Sheets().List(filter, before, limit) })
}

// Count counts what List pages through.
func (s *Service) Count(ctx context.Context, filter Filter) (int, error) {
	return db.Query(ctx, s.database, func(session *db.Session) (int, error) { return session.Sheets().Count(filter) })
}

func (s *Service) audit(ctx context.Context, tx *db.Session, action string, sheet model.SaveRef, did string) error {
	return access.Audit(ctx, tx, model.AuditEntry{
		At: s.now(), Action: action, World: sheet.Player.World, Player: sheet.Player.Key,
		Summary: fmt.Sprintf("%s sheet %d of player %q", did, sheet.Number, sheet.Player.Key),
	})
}

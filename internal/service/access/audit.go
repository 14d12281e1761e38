package access

import (
	"context"

	"github.com/lorekeep/lorekeep/db"
	"github.com/lorekeep/lorekeep/model"
)

// Audit records a privileged change in the transaction that makes it, under
// the caller's name. What players do for themselves is not privileged.
func Audit(ctx context.Context, tx *db.Session, entry model.AuditEntry) error {
	caller := From(ctx)
	if caller.Key == nil {
		return nil
	}
	entry.Actor = caller.Actor()
	tx.Audit().Append(entry)
	return nil
}

// AuditLog is the part of the log that one caller asked for and may read.
type AuditLog struct {
	database *db.DB
	settings []string
}

// AuditLog opens the log, whole or for one setting.
func (s *Service) AuditLog(ctx context.Context, setting *string) (AuditLog, error) {
	caller := From(ctx)
	if setting == nil {
		return AuditLog{s.database, caller.Key.Settings}, nil
	}
	return AuditLog{s.database, []string{*setting}}, caller.CheckWorld(model.World{Setting: *setting})
}

// List returns entries older than before, newest first.
func (l AuditLog) List(ctx context.Context, before int64, limit int) ([]*model.AuditEntry, error) {
	return db.Query(ctx, l.database, func(s *db.Session) ([]*model.AuditEntry, error) { return s.Audit().List(l.settings, before, limit) })
}

// Count counts the entries.
func (l AuditLog) Count(ctx context.Context) (int, error) {
	return db.Query(ctx, l.database, func(s *db.Session) (int, error) { return s.Audit().Count(l.settings) })
}

package db

import (
	"time"

	"gorm.io/gorm"

	"github.com/lorekeep/lorekeep/model"
)

type auditRecord struct {
	ID      int64
	At      time.Time
	Actor   string
	Action  string
	Setting string
	Channel string
	Player  *string
	Summary string
	Reason  string
}

func (auditRecord) TableName() string { return "audit_entries" }

func (r *auditRecord) entry() *model.AuditEntry {
	return &model.AuditEntry{
		Sequence: r.ID, At: r.At.UTC(), Actor: r.Actor, Action: r.Action,
		World: model.World{Setting: r.Setting, Channel: r.Channel}, Player: zeroIfNull(r.Player), Summary: r.Summary, Reason: r.Reason,
	}
}

// AuditStore holds the log of privileged changes.
type AuditStore struct{ *Session }

// Audit returns the audit log.
func (s *Session) Audit() AuditStore { return AuditStore{s} }

// Append adds entries.
func (s AuditStore) Append(entries ...model.AuditEntry) {
	queueInsert(s.Session, s.byColumns(), entries, func(e model.AuditEntry) auditRecord {
		return auditRecord{
			At: e.At, Actor: e.Actor, Action: e.Action, Setting: e.World.Setting, Channel: e.World.Channel,
			Player: nullIfZero(e.Player), Summary: e.Summary, Reason: e.Reason,
		}
	}, nil)
}

// List returns entries older than before, newest first. Nil settings means all entries.
func (s AuditStore) List(settings []string, before int64, limit int) ([]*model.AuditEntry, error) {
	return findAll(newestFirst(s.of(settings), "id", before, limit), (*auditRecord).entry)
}

// Count counts what List pages through.
func (s AuditStore) Count(settings []string) (int, error) { return count(s.of(settings)) }

func (s AuditStore) of(settings []string) *gorm.DB {
	query := s.gorm.Model(&auditRecord{})
	if settings != nil {
		query = query.Where("setting IN ?", settings)
	}
	return query
}

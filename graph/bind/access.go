package bind

import "github.com/lorekeep/lorekeep/model"

// Pages of keys and of the audit log.
type (
	APIKeyConnection     = Connection[*model.APIKey]
	APIKeyEdge           = Edge[*model.APIKey]
	AuditEntryConnection = Connection[*AuditEntry]
	AuditEntryEdge       = Edge[*AuditEntry]
)

// AuditEntry shows an entry's world as null where it has none.
type AuditEntry struct{ *model.AuditEntry }

// SettingKey is nil for a change to the whole installation.
func (e *AuditEntry) SettingKey() *string { return OrNull(e.World.Setting) }

// Channel is nil for a change to the whole installation.
func (e *AuditEntry) Channel() *string { return OrNull(e.World.Channel) }

// OrNull shows a zero value as null.
func OrNull[T comparable](value T) *T {
	var zero T
	if value == zero {
		return nil
	}
	return &value
}

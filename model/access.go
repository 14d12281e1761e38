package model

import "time"

// Role says what an API key may do.
type Role string

// The roles. Each may also read all content.
const (
	RoleReader     Role = "READER"
	RoleAuthor     Role = "AUTHOR"
	RoleEditor     Role = "EDITOR"
	RoleTranslator Role = "TRANSLATOR"
	RoleOperator   Role = "OPERATOR"
	RoleBackend    Role = "BACKEND"
	RoleAdmin      Role = "ADMIN"
)

// APIKey describes a credential. Its secret is stored only as a hash.
type APIKey struct {
	// Prefix is the start of the secret. It names the key and is safe to show.
	Prefix string
	Name   string
	Role   Role
	// Settings limits the key; nil means every setting.
	Settings []string
	// Channels limits what the key changes, and Locales what a translator's key translates into. Nil means all.
	Channels  []string
	Locales   []Locale
	CreatedAt time.Time
	RevokedAt *time.Time
}

// ID is the key's opaque id.
func (k *APIKey) ID() string { return NewID("ApiKey", k.Prefix) }

// AuditEntry records one privileged change.
type AuditEntry struct {
	Sequence int64
	At       time.Time
	// Actor is the key's name and prefix, or "server".
	Actor string
	// Action is the name of the mutation.
	Action string
	// World is empty for a change to the whole installation.
	World World
	// Player is the key of the player whom the summary names, if any, so that erasure finds it.
	Player string
	// Summary says what changed, in one line.
	Summary string
	// Reason is what the caller gave as one.
	Reason string
}

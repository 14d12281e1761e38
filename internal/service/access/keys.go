package access

import (
	"cmp"
	"context"
	"crypto/rand"
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/lorekeep/lorekeep/db"
	"github.com/lorekeep/lorekeep/model"
)

const (
	// CodeLastAdminKey refuses to lock everyone out.
	CodeLastAdminKey = "LAST_ADMIN_KEY"

	maxNameLength       = 80
	minSuppliedKeyBytes = 16
)

// NewKey says what key to make.
type NewKey struct {
	Name string
	Role model.Role
	// Settings limits the key; nil means every setting.
	Settings []string
	// Channels and Locales are as in model.APIKey.
	Channels []string
	Locales  []model.Locale
}

func (k NewKey) check() error {
	if strings.TrimSpace(k.Name) == "" || utf8.RuneCountInString(k.Name) > maxNameLength || strings.ContainsFunc(k.Name, unicode.IsControl) {
		return model.Refusef(model.CodeInvalidInput, "a key's name is one line of 1 to %d characters", maxNameLength).At("name")
	}
	if k.Locales != nil && k.Role != model.RoleTranslator {
		return model.Refusef(model.CodeInvalidInput, "only a TRANSLATOR key can be limited to languages").At("locales")
	}
	return cmp.Or(checkLimit(k.Settings, "setting"), checkLimit(k.Channels, "channel"), checkLimit(k.Locales, "locale"))
}

// checkLimit checks one of the lists that limit a key.
func checkLimit[T ~string](names []T, what string) error {
	if names != nil && len(names) == 0 {
		return model.Refusef(model.CodeInvalidInput, "list at least one %s, or leave the list out to allow all", what).At(what + "s")
	}
	for _, name := range names {
		if !model.IsIdentifier(string(name)) {
			return model.Refusef(model.CodeInvalidInput, "%.128q cannot be a %s's key", name, what).At(what + "s")
		}
	}
	return nil
}

func (s *Service) generate(wanted NewKey) (key *model.APIKey, secret string) {
	prefix := "lk_" + strings.ToLower(rand.Text()[:10])
	key = &model.APIKey{
		Prefix: prefix, Name: wanted.Name, Role: wanted.Role, Settings: wanted.Settings, Channels: wanted.Channels, Locales: wanted.Locales,
		CreatedAt: s.now(),
	}
	return key, prefix + "_" + strings.ToLower(rand.Text())
}

// CreateKey makes a key. This is the only time that its secret is known.
func (s *Service) CreateKey(ctx context.Context, wanted NewKey) (*model.APIKey, string, error) {
	if err := cmp.Or(From(ctx).CheckAllSettings(), wanted.check()); err != nil {
		return nil, "", err
	}
	key, secret := s.generate(wanted)
	err := s.change(ctx, func(tx *db.Session) error { return storeKey(ctx, tx, key, secret) })
	if err != nil {
		return nil, "", err
	}
	return key, secret, nil
}

func storeKey(ctx context.Context, tx *db.Session, key *model.APIKey, secret string) error {
	if err := tx.Keys().Create(key, hashSecret(secret)); err != nil {
		return err
	}
	return Audit(ctx, tx, model.AuditEntry{At: key.CreatedAt, Action: "apiKeyCreate",
		Summary: fmt.Sprintf("created %s key %s (%s)%s", key.Role, key.Name, key.Prefix, describeLimits(key))})
}

// describeLimits returns the end of a sentence about a key. It is empty for a key without limits.
func describeLimits(key *model.APIKey) string {
	limits := slices.Concat(describeLimit(key.Settings, "settings"), describeLimit(key.Channels, "channels"),
		describeLimit(key.Locales, "languages"))
	if len(limits) == 0 {
		return ""
	}
	return ", limited to " + strings.Join(limits, "; ")
}

func describeLimit[T ~string](names []T, what string) []string {
	if names == nil {
		return nil
	}
	texts := make([]string, len(names))
	for i, name := range names {
		texts[i] = string(name)
	}
	return []string{what + ": " + strings.Join(texts, ", ")}
}

// EnsureAdminKey makes the first admin key if there is none, from the supplied secret or
// at random. A random secret is passed to save before the commit, so that a key is
// never stored while its secret is lost.
func (s *Service) EnsureAdminKey(ctx context.Context, supplied string, save func(secret string) error) error {
	if supplied != "" && (len(supplied) < minSuppliedKeyBytes || strings.ContainsFunc(supplied, unicode.IsSpace)) {
		return model.Errorf(model.BadUserInput, "--admin-key needs at least %d characters, and no spaces", minSuppliedKeyBytes)
	}
	return s.change(ctx, func(tx *db.Session) error {
		keys, err := tx.Keys().ByHash()
		if err != nil || countAdmins(keys) > 0 {
			return err
		}
		key, secret := s.generate(NewKey{Name: "admin", Role: model.RoleAdmin})
		if supplied != "" {
			secret = supplied
		} else if err := save(secret); err != nil {
			return err
		}
		return storeKey(AsServer(ctx), tx, key, secret)
	})
}

func isFullAdmin(key *model.APIKey) bool {
	return key.Role == model.RoleAdmin && key.Settings == nil && key.Channels == nil && key.RevokedAt == nil
}

func countAdmins(keys map[string]*model.APIKey) (admins int) {
	for _, key := range keys {
		if isFullAdmin(key) {
			admins++
		}
	}
	return admins
}

// Keys lists every key, revoked ones too, oldest first.
func (s *Service) Keys(ctx context.Context) ([]*model.APIKey, error) {
	if err := From(ctx).CheckAllSettings(); err != nil {
		return nil, err
	}
	keys, err := db.Query(ctx, s.database, func(session *db.Session) (map[string]*model.APIKey, error) { return session.Keys().ByHash() })
	return slices.SortedFunc(maps.Values(keys), func(a, b *model.APIKey) int {
		return cmp.Or(a.CreatedAt.Compare(b.CreatedAt), cmp.Compare(a.Prefix, b.Prefix))
	}), err
}

// Key returns a key to its holder or to an admin of every setting, and nil to others.
func (s *Service) Key(ctx context.Context, prefix string) *model.APIKey {
	if own := From(ctx).Key; own == nil || own.Prefix != prefix && !isFullAdmin(own) {
		return nil
	}
	return s.ring.Load().byPrefix[prefix]
}

// RevokeKey ends a key, and the tokens that it minted.
func (s *Service) RevokeKey(ctx context.Context, prefix string) (revoked *model.APIKey, err error) {
	if err := From(ctx).CheckAllSettings(); err != nil {
		return nil, err
	}
	err = s.change(ctx, func(tx *db.Session) error {
		keys, err := tx.Keys().ByHash()
		if err != nil {
			return err
		}
		for _, key := range keys {
			if key.Prefix == prefix {
				revoked = key
			}
		}
		switch {
		case revoked == nil:
			return model.Refusef(model.CodeNotFound, "no key has that prefix").At("prefix")
		case revoked.RevokedAt != nil:
			return nil
		case isFullAdmin(revoked) && countAdmins(keys) == 1:
			return model.Refusef(CodeLastAdminKey, "this is the last admin key; create another first").At("prefix")
		}
		revoked.RevokedAt = new(s.now())
		if err := tx.Keys().Revoke(prefix, *revoked.RevokedAt); err != nil {
			return err
		}
		return Audit(ctx, tx, model.AuditEntry{At: *revoked.RevokedAt, Action: "apiKeyRevoke",
			Summary: fmt.Sprintf("revoked key %s (%s)", revoked.Name, prefix)})
	})
	if err != nil {
		return nil, err
	}
	return revoked, nil
}

package library

import (
	"bytes"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/lorekeep/lorekeep/db"
	"github.com/lorekeep/lorekeep/internal/rules/json/jsondoc"
	"github.com/lorekeep/lorekeep/internal/rules/language/translation"
	"github.com/lorekeep/lorekeep/internal/service/access"
	"github.com/lorekeep/lorekeep/model"
)

// CodeTooManyLanguages refuses a translation beyond the format's limit for one version.
const CodeTooManyLanguages = "RULESET_TOO_MANY_LANGUAGES"

// Change is a transaction on one ruleset. Either all of it is stored, or none.
type Change struct {
	tx      *db.Session
	store   db.LibraryStore
	index   *Index
	key     string
	current int
	summary []string
	locales map[int][]model.Locale
}

// Edit changes a ruleset that the library has. Action names the change in the audit log.
func (s *Service) Edit(ctx context.Context, action, key string, edit func(*Change) error) error {
	return s.change(ctx, action, key, func(c *Change) error {
		if _, err := c.Version(CurrentVersion); err != nil {
			return err
		}
		return edit(c)
	})
}

// SetCurrent chooses the version that readers get when they name none.
func (s *Service) SetCurrent(ctx context.Context, key string, version int) error {
	return s.Edit(ctx, "rulesetCurrentSet", key, func(c *Change) error {
		record, err := c.Version(version)
		if err != nil || record.Version != version {
			return c.notFound(version)
		}
		c.SetCurrent(record)
		return nil
	})
}

func (s *Service) change(ctx context.Context, action, key string, edit func(*Change) error) error {
	if err := access.From(ctx).CheckAllSettings(); err != nil {
		return err
	}
	return s.database.Write(ctx, func(tx *db.Session) error {
		if err := tx.Lock("library"); err != nil {
			return err
		}
		index, err := s.indexIn(tx)
		if err != nil {
			return err
		}
		c := &Change{tx: tx, store: tx.Library(), index: index, key: key, locales: map[int][]model.Locale{}}
		if current := index.Version(key, CurrentVersion); current != nil {
			c.current = current.Version
		}
		tx.AfterCommit(func() {
			// The change stands even if this read fails, and Run will try again.
			_ = s.Refresh(context.WithoutCancel(ctx))
			s.bus.Publish(stored)
		})
		if err := edit(c); err != nil || len(c.summary) == 0 {
			return err
		}
		if err := c.store.RecordChange(key, c.current); err != nil {
			return err
		}
		return access.Audit(ctx, tx, model.AuditEntry{At: s.now(), Action: action, Summary: key + ": " + strings.Join(c.summary, "; ")})
	})
}

// Session returns the transaction, for what must be stored together with the change.
func (c *Change) Session() *db.Session { return c.tx }

func (c *Change) note(format string, args ...any) {
	c.summary = append(c.summary, fmt.Sprintf(format, args...))
}

// Versions lists the ruleset's versions as they were when the change began, highest first.
func (c *Change) Versions() []*model.RulesetVersion { return c.index.Versions(c.key) }

// Version returns one of Versions, or a refusal.
func (c *Change) Version(version int) (*model.RulesetVersion, error) {
	if record := c.index.Version(c.key, version); record != nil {
		return record, nil
	}
	return nil, c.notFound(version)
}

func (c *Change) notFound(version int) error {
	if len(c.Versions()) == 0 {
		return model.Refusef(model.CodeNotFound, "the library has no ruleset %.80q", c.key).At("ruleset")
	}
	return model.Refusef(model.CodeNotFound, "the library has no version %d of %s", version, c.key).At("version")
}

// SetCurrent makes a version the current one.
func (c *Change) SetCurrent(version *model.RulesetVersion) {
	if c.current != version.Version {
		c.current = version.Version
		c.note("made version %d current", version.Version)
	}
}

// held returns the languages in which a version has a translation of its own at this point of the change.
func (c *Change) held(version *model.RulesetVersion) []model.Locale {
	if _, changed := c.locales[version.Version]; !changed {
		c.locales[version.Version] = model.LocalesOf(version.Translations)
	}
	return c.locales[version.Version]
}

// translation returns a copy of a version's own translation into exactly that language, which may be empty.
func (c *Change) translation(version *model.RulesetVersion, l model.Locale) (*translation.File, error) {
	data, err := c.store.Translation(version, l)
	if data == nil {
		return translation.NewFile(l), err
	}
	return parseStored(c.key, l, data)
}

// SetTranslation replaces a version's translation into the file's language, whole.
// A file that translates nothing changes nothing.
func (c *Change) SetTranslation(version *model.RulesetVersion, file *translation.File) error {
	return c.setTranslation(version, encode(file))
}

// encoded is a translation in the form in which it is stored.
type encoded struct {
	model.StoredTranslation
	file *translation.File
	data []byte
}

func encode(file *translation.File) encoded {
	data := file.Encode()
	return encoded{model.StoredTranslation{Locale: file.Locale, Hash: jsondoc.HashBytes(data)}, file, data}
}

func (t encoded) checkSize() error {
	if len(t.data) > translation.MaxFileBytes {
		return model.Refusef(model.CodeInvalidInput, "the translation into %s would have %d bytes; the most allowed is %d",
			t.Locale, len(t.data), translation.MaxFileBytes)
	}
	return nil
}

func (c *Change) setTranslation(version *model.RulesetVersion, t encoded) error {
	held := c.held(version)
	isNew := !slices.Contains(held, t.Locale)
	stored, err := c.store.Translation(version, t.Locale)
	switch {
	case err != nil, t.file.Empty(), bytes.Equal(stored, t.data):
		return err
	case isNew && len(held) >= translation.MaxLanguages:
		return model.Refusef(CodeTooManyLanguages, "version %d of %s has %d translations, which is the most allowed",
			version.Version, c.key, len(held))
	}
	if err := t.checkSize(); err != nil {
		return err
	}
	if isNew {
		c.locales[version.Version] = append(held, t.Locale)
	}
	c.note("translated version %d into %s", version.Version, t.Locale)
	return c.store.SetTranslation(version, t.StoredTranslation, t.data)
}

// RemoveTranslation deletes a version's translation into a language, if it has one.
func (c *Change) RemoveTranslation(version *model.RulesetVersion, l model.Locale) error {
	held := c.held(version)
	if !slices.Contains(held, l) {
		return nil
	}
	c.locales[version.Version] = slices.DeleteFunc(slices.Clone(held), func(other model.Locale) bool { return other == l })
	c.note("removed %s from version %d", l, version.Version)
	return c.store.RemoveTranslation(version, l)
}

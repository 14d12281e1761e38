package app

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

// AdminKeyPath is the file in which a server leaves its first key.
func AdminKeyPath(dataDir string) string { return filepath.Join(dataDir, "admin.key") }

// ReadAdminKey returns the key in a data folder, or "" if there is none.
func ReadAdminKey(dataDir string) (string, error) {
	text, err := readText(AdminKeyPath(dataDir))
	if errors.Is(err, os.ErrNotExist) {
		return "", nil
	}
	return strings.TrimSpace(string(text)), err
}

func (a *App) ensureAdminKey(ctx context.Context) error {
	err := a.Access.EnsureAdminKey(ctx, a.config.AdminKey, func(secret string) error {
		if err := WriteAdminKey(a.config.Database.DataDir, secret); err != nil {
			return fmt.Errorf("save the admin key; choose a writable --data-dir, or supply --admin-key: %w", err)
		}
		return nil
	})
	if err != nil || a.config.AdminKey == "" {
		return err
	}
	if _, err := a.Access.Authenticate(ctx, a.config.AdminKey); err != nil {
		a.config.Log.WarnContext(ctx, "--admin-key is ignored: it supplies only the first admin key, and this database has another")
	}
	return nil
}

// WriteAdminKey saves a key where the commands find it. It keeps an earlier file, which holds the only copy of another database's key.
func WriteAdminKey(dataDir, secret string) error {
	if err := os.MkdirAll(dataDir, 0o700); err != nil {
		return err
	}
	path := AdminKeyPath(dataDir)
	if _, err := os.Lstat(path); err == nil {
		earlier, err := os.CreateTemp(dataDir, "admin.key.earlier-*")
		if err != nil {
			return err
		}
		if err := errors.Join(earlier.Close(), os.Rename(path, earlier.Name())); err != nil {
			return err
		}
	}
	file, err := os.OpenFile(path, os.O_CREATE|os.O_EXCL|os.O_WRONLY, 0o600)
	if err != nil {
		return err
	}
	_, err = file.WriteString(secret + "\n")
	return errors.Join(err, file.Sync(), file.Close())
}

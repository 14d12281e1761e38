package access

import (
	"context"
	"fmt"

	"github.com/lorekeep/lorekeep/db"
	"github.com/lorekeep/lorekeep/model"
)

// RecoverAdminKey makes an admin key for whoever holds the database, and needs
// no credential. Servers on PostgreSQL accept it at once.
func RecoverAdminKey(ctx context.Context, database *db.DB, now model.Clock) (*model.APIKey, string, error) {
	key, secret := (&Service{now: now}).generate(NewKey{Name: "recovered", Role: model.RoleAdmin})
	return key, secret, database.Write(ctx, func(tx *db.Session) error {
		if err := tx.Keys().Create(key, hashSecret(secret)); err != nil {
			return err
		}
		return Audit(AsServer(ctx), tx, model.AuditEntry{At: key.CreatedAt, Action: "keyRecover",
			Summary: fmt.Sprintf("created ADMIN key %s for someone with access to the database", key.Prefix)})
	})
}

package admin

import (
	"context"
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/lorekeep/lorekeep/db"
	"github.com/lorekeep/lorekeep/internal/edge/app"
	"github.com/lorekeep/lorekeep/internal/edge/cli"
	"github.com/lorekeep/lorekeep/internal/edge/cli/client/generated"
	"github.com/lorekeep/lorekeep/internal/service/access"
	"github.com/lorekeep/lorekeep/model"
)

func keyRecoverCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use: "recover", Short: "Make an admin key straight in the database, when every other is lost", Args: cobra.NoArgs,
		Long: "Make an admin key straight in the database, and print its secret once. Other keys stay as they are.\n" +
			"On SQLite, stop the server first; the key is also saved as admin.key in --data-dir.",
	}
	database, asJSON := databaseFlags(cmd), cli.JSONFlag(cmd)
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		key, err := recoverKey(cmd.Context(), *database)
		if err != nil {
			return err
		}
		if *asJSON {
			err = cli.PrintJSON(cmd.OutOrStdout(), key)
		} else {
			fmt.Fprintf(cmd.ErrOrStderr(), "Created ADMIN key %s. End the lost ones with `lorekeep key revoke`. Its secret:\n", key.Prefix)
			fmt.Fprintln(cmd.OutOrStdout(), key.Secret)
		}
		if database.URL == "" {
			err = errors.Join(err, app.WriteAdminKey(database.DataDir, key.Secret))
		}
		return err
	}
	return cmd
}

func recoverKey(ctx context.Context, config db.Config) (newKey, error) {
	// Opening a database migrates it. That must not happen to one that was named by mistake, or that an older server still uses.
	schema, err := db.SchemaOf(ctx, config)
	if err != nil {
		return newKey{}, err
	}
	if schema.Version < db.LatestVersion() && !schema.Dirty {
		return newKey{}, model.Errorf(model.BadUserInput,
			"%s is at schema version %d of %d; check that it is the right database, then use its own build or run `lorekeep migrate up`",
			schema.Location, schema.Version, db.LatestVersion())
	}
	database, err := db.Open(ctx, config)
	if err != nil {
		return newKey{}, err
	}
	defer database.Close()
	key, secret, err := access.RecoverAdminKey(ctx, database, model.SystemClock)
	return newKey{generated.APIKey{Prefix: key.Prefix, Name: key.Name, Role: key.Role, CreatedAt: key.CreatedAt}, secret}, err
}

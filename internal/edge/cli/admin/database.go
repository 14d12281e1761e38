package admin

import (
	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/lorekeep/lorekeep/db"
	"github.com/lorekeep/lorekeep/internal/edge/app"
)

// databaseFlags gives a command that needs no server the flags that say where the database is.
func databaseFlags(cmd *cobra.Command) *db.Config {
	config := &db.Config{}
	addDatabaseFlags(cmd.Flags(), config, "the folder of the SQLite database")
	return config
}

func addDatabaseFlags(flags *pflag.FlagSet, config *db.Config, dataDirUsage string) {
	flags.StringVar(&config.DataDir, "data-dir", app.DefaultDataDir, dataDirUsage)
	flags.StringVar(&config.URL, "database-url", "", "a PostgreSQL URL, to use instead of SQLite")
	flags.BoolVar(&config.Pooler, "database-pooler", false, "--database-url is a pooler in transaction mode, such as PgBouncer")
}

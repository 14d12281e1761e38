package admin

import (
	"fmt"
	"strconv"

	"github.com/spf13/cobra"

	"github.com/lorekeep/lorekeep/db"
	"github.com/lorekeep/lorekeep/internal/edge/cli"
)

// schemaStatus is what the migrate commands print with --json.
type schemaStatus struct {
	Version int  `json:"version"`
	Latest  int  `json:"latest"`
	Dirty   bool `json:"dirty"`
	db.Distribution
}

// MigrateCommand returns `lorekeep migrate`.
func MigrateCommand() *cobra.Command {
	return cli.Group("migrate", "Show or change the database's schema version",
		migrateStatusCommand(), migrateUpCommand(), migrateForceCommand(), migrateDistributeCommand())
}

func migrateStatusCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "status", Short: "Show the schema version, and fail if this build cannot use it", Args: cobra.NoArgs}
	database, asJSON := databaseFlags(cmd), cli.JSONFlag(cmd)
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		schema, err := db.SchemaOf(cmd.Context(), *database)
		switch {
		case err != nil:
			return err
		case *asJSON:
			status := schemaStatus{schema.Version, db.LatestVersion(), schema.Dirty, schema.Distribution}
			if err := cli.PrintJSON(cmd.OutOrStdout(), status); err != nil {
				return err
			}
		case schema.Check() != nil:
		case schema.Version == db.LatestVersion():
			fmt.Fprintf(cmd.OutOrStdout(), "%s is up to date, at schema version %d.\n", schema.Location, schema.Version)
		default:
			fmt.Fprintf(cmd.OutOrStdout(), "%s is at schema version %d of %d. `lorekeep migrate up` or `lorekeep serve` migrates it.\n",
				schema.Location, schema.Version, db.LatestVersion())
		}
		if schema.Shards > 0 && !*asJSON {
			fmt.Fprintf(cmd.OutOrStdout(), "Its player state is distributed: %s.\n", schema.Distribution)
		}
		return schema.Check()
	}
	return cmd
}

func migrateUpCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "up", Short: "Migrate the database, as `serve` does when it starts", Args: cobra.NoArgs}
	database, asJSON := databaseFlags(cmd), cli.JSONFlag(cmd)
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		before, err := db.Migrate(cmd.Context(), *database)
		if err != nil {
			return err
		}
		return printMove(cmd, *asJSON, before, db.LatestVersion())
	}
	return cmd
}

func migrateForceCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use: "force VERSION", Short: "Record a schema version and clear the dirty mark, without running any migration", Args: cobra.ExactArgs(1),
		Long: "Record a schema version and clear the dirty mark, without running any migration.\n" +
			"Use it only when the tables really are those of VERSION.",
	}
	database, asJSON := databaseFlags(cmd), cli.JSONFlag(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		wanted, err := strconv.Atoi(args[0])
		if err != nil {
			return cli.Usagef("VERSION is a number from 0 to %d", db.LatestVersion())
		}
		// ForceVersion would create a database at a mistyped --data-dir, so check first that there is one.
		if _, err := db.SchemaOf(cmd.Context(), *database); err != nil {
			return err
		}
		before, err := db.ForceVersion(cmd.Context(), *database, wanted)
		if err != nil {
			return err
		}
		return printMove(cmd, *asJSON, before, wanted)
	}
	return cmd
}

func migrateDistributeCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use: "distribute", Short: "Spread player state over the workers of a Citus cluster", Args: cobra.NoArgs,
		Long: "Migrate the database, and spread player state over the workers of a Citus cluster, all or nothing.\n" +
			"Content and shared stock stay on the coordinator. Stop every server first. A second run changes nothing.",
		Example: "  lorekeep migrate distribute --database-url postgres://lorekeep@coordinator.example/lorekeep",
	}
	database, asJSON := databaseFlags(cmd), cli.JSONFlag(cmd)
	shards := cmd.Flags().Int("shards", db.DefaultShards, "how many parts to divide the players into; no more workers than this can be used")
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		before, now, err := db.Distribute(cmd.Context(), *database, *shards)
		switch {
		case err != nil:
			return err
		case *asJSON:
			return cli.PrintJSON(cmd.OutOrStdout(), schemaStatus{Version: db.LatestVersion(), Latest: db.LatestVersion(), Distribution: now})
		case before.Shards > 0:
			fmt.Fprintf(cmd.OutOrStdout(), "%s was distributed already: %s.\n", before.Location, now)
		default:
			fmt.Fprintf(cmd.OutOrStdout(), "%s is now distributed: %s.\n", before.Location, now)
		}
		return nil
	}
	return cmd
}

func printMove(cmd *cobra.Command, asJSON bool, before db.Schema, now int) error {
	if asJSON {
		return cli.PrintJSON(cmd.OutOrStdout(), schemaStatus{Version: now, Latest: db.LatestVersion(), Distribution: before.Distribution})
	}
	fmt.Fprintf(cmd.OutOrStdout(), "%s is at schema version %d. It was at %d.\n", before.Location, now, before.Version)
	return nil
}

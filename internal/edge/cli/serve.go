package cli

import (
	"context"
	"errors"
	"fmt"
	"io"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
	"golang.org/x/sync/errgroup"

	"github.com/lorekeep/lorekeep/internal/edge/app"
	"github.com/lorekeep/lorekeep/internal/rules/schedule"
	"github.com/lorekeep/lorekeep/internal/service/outbound"
)

func serveCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use: "serve", Short: "Run the server", Args: cobra.NoArgs,
		Long: "Run the server, on SQLite in --data-dir unless given a PostgreSQL URL. It migrates the database on start.",
	}
	config := app.DefaultConfig()
	serveFlags(cmd.Flags(), &config)
	newLog := telemetryFlags(cmd.Flags(), &config)
	watched := serveWatchFlags(cmd, &config.Publishing.Limits)
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		if config.PollInterval <= 0 || config.CurrencyTimeout <= 0 || config.Database.Connections < 2 {
			return usagef("--poll-interval and --currency-timeout must be above 0, and --database-connections at least 2")
		}
		if err := checkOperationFlags(&config); err != nil {
			return err
		}
		config.Version = version()
		config.Log = newLog(cmd.ErrOrStderr())
		running, err := app.Start(cmd.Context(), config)
		if err != nil {
			return err
		}
		keepPublishing, err := watched.start(cmd, running.Publishing, config.Database.DataDir)
		if err != nil {
			return errors.Join(err, running.Close())
		}
		greet(cmd.OutOrStdout(), running.URL, config)
		return errors.Join(serveUntilDone(cmd.Context(), running, keepPublishing), running.Close())
	}
	return cmd
}

// serveUntilDone runs work beside the server, until ctx ends or either fails.
func serveUntilDone(ctx context.Context, running *app.App, work func(context.Context) error) error {
	defer raiseHeapFloor()()
	group, ctx := errgroup.WithContext(ctx)
	group.Go(func() error { return work(ctx) })
	group.Go(func() error {
		select {
		case <-ctx.Done():
			return nil
		case err := <-running.Failed():
			return err
		}
	})
	return group.Wait()
}

func serveFlags(flags *pflag.FlagSet, c *app.Config) {
	flags.SortFlags = false
	flags.StringVar(&c.Listen, "listen", c.Listen, "the address to listen on; :4400 is every interface")
	flags.StringVar(&c.Database.DataDir, "data-dir", c.Database.DataDir, "the folder for admin.key and the SQLite database")
	flags.StringVar(&c.Database.URL, "database-url", "", "a PostgreSQL URL, to use instead of SQLite")
	flags.IntVar(&c.Database.Connections, "database-connections", c.Database.Connections, "the most connections to the database")
	flags.StringVar(&c.AdminKey, "admin-key", "", "the first admin key, instead of a generated one")
	flags.BoolVar(&c.Demo, "demo", false, "publish the example game")
	flags.BoolVar(&c.Access.Private, "private", false, "answer nobody who has no key or player token")
	flags.BoolVar(&c.Outbound.AllowPrivate, outbound.AllowFlag, false, "let webhooks, currency endpoints and the catalog be at private or loopback addresses")
	flags.Var(localeList{&c.Library.Locales}, "locales", "keep and fetch the library's translations only for these languages, such as ru,pt-BR (default: all)")
	flags.Func("time-zone", "the time `zone` of shops that name none, such as Europe/Lisbon (default UTC)", func(name string) (err error) {
		c.Trading.TimeZone, err = schedule.LoadZone(name)
		return err
	})
	flags.StringVar(&c.Catalog.URL, "catalog-url", "", "the https URL of a catalog's index, from which rulesets can be installed")
	flags.DurationVar(&c.Catalog.Timeout, "catalog-timeout", c.Catalog.Timeout, "the time to fetch a package file, and again to fetch its language packs")
	flags.DurationVar(&c.CurrencyTimeout, "currency-timeout", c.CurrencyTimeout, "how long a game has to answer about a PLACEHOLDER currency")
	flags.DurationVar(&c.PollInterval, "poll-interval", c.PollInterval, "how soon another server's change is seen if its notification is lost")
	networkFlags(flags, c)

	for _, limit := range c.Limits() {
		flags.Var(limit, limit.Flag, limit.Description)
	}
}

func greet(out io.Writer, url string, config app.Config) {
	fmt.Fprintf(out, "Lorekeep is listening on %s\n\n", url)
	fmt.Fprintf(out, "  Dashboard  %s\n", dashboardLink(url, config))
	fmt.Fprintf(out, "  GraphQL    %s/graphql\n", url)
	keyPath := app.AdminKeyPath(config.Database.DataDir)
	switch saved, _ := app.ReadAdminKey(config.Database.DataDir); {
	case config.AdminKey != "":
		fmt.Fprintln(out, "  Admin key  given by --admin-key")
	case saved != "":
		fmt.Fprintf(out, "  Admin key  %s\n", keyPath)
	default:
		fmt.Fprintln(out, "  Admin key  made when this database was first used")
	}
	if !config.Access.Private {
		fmt.Fprintf(out, "\nTry it:\n\n  curl %s/graphql -H 'Content-Type: application/json' -d '%s'\n\n", url,
			`{"query":"{ settings { nodes { key displayName revision { hash kinds { key definitionCount } } } } }"}`)
	}
}

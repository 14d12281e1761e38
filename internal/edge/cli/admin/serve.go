// Package admin holds the commands that run a server and look after its keys and its database.
package admin

import (
	"context"
	"errors"

	"github.com/spf13/cobra"
	"golang.org/x/sync/errgroup"

	"github.com/lorekeep/lorekeep/internal/edge/app"
	"github.com/lorekeep/lorekeep/internal/edge/cli"
	"github.com/lorekeep/lorekeep/internal/edge/cli/content"
)

// ServeCommand returns `lorekeep serve`.
func ServeCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use: "serve", Short: "Run the server", Args: cobra.NoArgs,
		Long: "Run the server, on SQLite in --data-dir unless given a PostgreSQL URL. It migrates the database on start.",
	}
	config := app.DefaultConfig()
	serveFlags(cmd.Flags(), &config)
	newLog := telemetryFlags(cmd.Flags(), &config)
	watched := content.ServeWatchFlags(cmd, &config.Publishing.Limits)
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		if err := checkServeFlags(&config); err != nil {
			return err
		}
		config.Version = cli.Version()
		config.Log = newLog(cmd.ErrOrStderr())
		running, err := app.Start(cmd.Context(), config)
		if err != nil {
			return err
		}
		keepPublishing, err := watched.Start(cmd, running.Publishing, config.Database.DataDir)
		if err != nil {
			return errors.Join(err, running.Close())
		}
		greet(cmd.Context(), cmd.OutOrStdout(), running, config)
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

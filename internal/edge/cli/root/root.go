// Package root is the lorekeep command: the tree of all commands, and how one is run.
package root

import (
	"context"
	"errors"
	"fmt"
	"io"
	"runtime"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/lorekeep/lorekeep/internal/edge/cli"
	"github.com/lorekeep/lorekeep/internal/edge/cli/admin"
	"github.com/lorekeep/lorekeep/internal/edge/cli/content"
	"github.com/lorekeep/lorekeep/internal/edge/cli/rulesets"
	"github.com/lorekeep/lorekeep/internal/edge/cli/shops"
	"github.com/lorekeep/lorekeep/internal/edge/cli/translations"
)

// The exit statuses.
const (
	exitDone = iota
	exitFailed
	exitUsage
)

// Process holds the arguments, streams and environment of one run.
type Process struct {
	Args           []string
	Stdin          io.Reader
	Stdout, Stderr io.Writer
	LookupEnv      func(string) (string, bool)
}

// Command returns the whole command tree.
func Command() *cobra.Command {
	root := cli.Group("lorekeep", "A GraphQL server for a game's content and economy",
		admin.ServeCommand(),
		content.InitCommand(), content.CompileCommand(), content.PublishCommand(), content.PullCommand(), content.DiffCommand(),
		content.ExplainCommand(), content.ExportCommand(), content.TableCommand(),
		content.ReleaseCommand(), content.RollbackCommand(), content.ReleasesCommand(),
		rulesets.Command(),
		translations.Command(),
		shops.Command(), shops.TradeCommand(), shops.TransactionCommand(), shops.EconomyCommand(),
		shops.WebhookCommand(), shops.CurrencyEndpointCommand(),
		rulesets.SheetCommand(),
		admin.KeyCommand(),
		content.SchemaCommand(),
		admin.VerifyCommand(),
		admin.BackupCommand(), admin.RestoreCommand(), admin.MigrateCommand(), admin.PruneCommand(), admin.PlayerCommand(),
		versionCommand(),
	)
	root.Long = root.Short + ".\n\nEach flag is also an environment variable: --database-url is LOREKEEP_DATABASE_URL."
	root.Version = cli.Version()
	root.SilenceUsage, root.SilenceErrors = true, true
	return root
}

// Run runs one command line, and returns its exit status.
func Run(ctx context.Context, process Process) int {
	root := Command()
	root.SetArgs(append([]string{}, process.Args...))
	root.SetIn(process.Stdin)
	root.SetOut(process.Stdout)
	root.SetErr(process.Stderr)
	// An error that comes while parsed is false is a mistake in the command line.
	parsed := false
	root.PersistentPreRunE = func(cmd *cobra.Command, args []string) error {
		if cmd.Name() == cobra.ShellCompRequestCmd {
			// The command that is being completed may ask a server, so it needs its variables too.
			completed, _, _ := root.Find(args)
			parsed = true
			return readEnvironment(completed.Flags(), process.LookupEnv)
		}
		err := errors.Join(readEnvironment(cmd.Flags(), process.LookupEnv), cmd.ValidateRequiredFlags(), cmd.ValidateFlagGroups())
		parsed = err == nil
		return err
	}

	cmd, err := root.ExecuteContextC(ctx)
	if err == nil {
		return exitDone
	}
	if _, misused := errors.AsType[cli.UsageError](err); misused || !parsed {
		fmt.Fprintf(process.Stderr, "lorekeep: %s\nSee `%s --help`.\n", cli.Printable(err.Error()), cmd.CommandPath())
		return exitUsage
	}
	if !errors.Is(err, cli.ErrReported) {
		fmt.Fprintf(process.Stderr, "lorekeep: %s\n", cli.Printable(cli.WithCode(err)))
	}
	return exitFailed
}

// EnvironmentName returns the variable that stands for a flag.
func EnvironmentName(flag string) string {
	return "LOREKEEP_" + strings.ToUpper(strings.ReplaceAll(flag, "-", "_"))
}

func readEnvironment(flags *pflag.FlagSet, lookup func(string) (string, bool)) (err error) {
	flags.VisitAll(func(flag *pflag.Flag) {
		name := EnvironmentName(flag.Name)
		value, _ := lookup(name)
		// A secret that was read from a file often ends with a line break.
		value = strings.TrimRight(value, "\r\n")
		if value != "" && !flag.Changed && cli.HasVariable(flag) {
			if problem := flags.Set(flag.Name, value); problem != nil {
				err = errors.Join(err, fmt.Errorf("%s: %w", name, problem))
			}
		}
	})
	return err
}

func versionCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "version", Short: "Print the version", Args: cobra.NoArgs}
	asJSON := cli.JSONFlag(cmd)
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		platform := runtime.GOOS + "/" + runtime.GOARCH
		if *asJSON {
			return cli.PrintJSON(cmd.OutOrStdout(), map[string]string{"version": cli.Version(), "go": runtime.Version(), "platform": platform})
		}
		fmt.Fprintf(cmd.OutOrStdout(), "lorekeep %s (%s, %s)\n", cli.Version(), runtime.Version(), platform)
		return nil
	}
	return cmd
}

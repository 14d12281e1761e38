// Package cli is the lorekeep command. Results go to standard output, and
// progress and errors to standard error. A command that needs a server is a
// client of its GraphQL API.
package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/lorekeep/lorekeep/model"
)

// The exit statuses.
const (
	exitDone = iota
	exitFailed
	exitUsage
)

// Process is what a command may know of the world around it.
type Process struct {
	Args           []string
	Stdin          io.Reader
	Stdout, Stderr io.Writer
	LookupEnv      func(string) (string, bool)
}

// errReported fails a command that has already said why.
var errReported = errors.New("failed")

// usageError is a mistake in the command line itself.
type usageError struct{ error }

func usagef(format string, args ...any) error { return usageError{fmt.Errorf(format, args...)} }

// Command returns the whole command tree.
func Command() *cobra.Command {
	root := group("lorekeep", "A GraphQL server for a game's content and economy",
		serveCommand(),
		initCommand(), compileCommand(), publishCommand(), diffCommand(), explainCommand(), exportCommand(),
		releaseCommand(), rollbackCommand(), releasesCommand(),
		rulesetCommand(),
		translationsCommand(),
		shopCommand(), tradeCommand(), webhookCommand(), currencyEndpointCommand(),
		sheetCommand(),
		keyCommand(),
		schemaCommand(),
		verifyCommand(),
		backupCommand(), restoreCommand(), migrateCommand(), pruneCommand(), playerCommand(),
		versionCommand(),
	)
	root.Long = root.Short + ".\n\nEach flag is also an environment variable: --database-url is LOREKEEP_DATABASE_URL."
	root.Version = version()
	root.SilenceUsage, root.SilenceErrors = true, true
	return root
}

// group is a command that only holds others.
func group(name, short string, commands ...*cobra.Command) *cobra.Command {
	command := &cobra.Command{Use: name, Short: short, Args: cobra.ArbitraryArgs, SuggestionsMinimumDistance: 2}
	command.RunE = func(cmd *cobra.Command, args []string) error {
		if len(args) == 0 {
			return usagef("name a command\n\n%s", strings.TrimSpace(cmd.UsageString()))
		}
		if near := cmd.SuggestionsFor(args[0]); len(near) > 0 {
			return usagef("unknown command %q; did you mean %q?", args[0], near[0])
		}
		return usagef("unknown command %q", args[0])
	}
	command.AddCommand(commands...)
	return command
}

// Run runs one command line, and returns its exit status.
func Run(ctx context.Context, process Process) int {
	root := Command()
	root.SetArgs(append([]string{}, process.Args...))
	root.SetIn(process.Stdin)
	root.SetOut(process.Stdout)
	root.SetErr(process.Stderr)
	// Whatever fails before this point is a fault of the command line.
	parsed := false
	root.PersistentPreRunE = func(cmd *cobra.Command, _ []string) error {
		err := errors.Join(readEnvironment(cmd.Flags(), process.LookupEnv), cmd.ValidateRequiredFlags(), cmd.ValidateFlagGroups())
		parsed = err == nil
		return err
	}

	cmd, err := root.ExecuteContextC(ctx)
	if err == nil {
		return exitDone
	}
	if _, misused := errors.AsType[usageError](err); misused || !parsed {
		fmt.Fprintf(process.Stderr, "lorekeep: %s\nSee `%s --help`.\n", printable(err.Error()), cmd.CommandPath())
		return exitUsage
	}
	if !errors.Is(err, errReported) {
		fmt.Fprintf(process.Stderr, "lorekeep: %s\n", printable(withCode(err)))
	}
	return exitFailed
}

func withCode(err error) string {
	if refusal, ok := errors.AsType[model.UserError](err); ok {
		return refusal.Reason().Code + ": " + err.Error()
	}
	if coded, ok := errors.AsType[*model.Error](err); ok {
		return string(coded.Code) + ": " + err.Error()
	}
	return err.Error()
}

// EnvironmentName returns the variable that stands for a flag.
func EnvironmentName(flag string) string {
	return "LOREKEEP_" + strings.ToUpper(strings.ReplaceAll(flag, "-", "_"))
}

func readEnvironment(flags *pflag.FlagSet, lookup func(string) (string, bool)) (err error) {
	flags.VisitAll(func(flag *pflag.Flag) {
		name := EnvironmentName(flag.Name)
		value, _ := lookup(name)
		// A secret that was read from a file often keeps its line's end.
		if value = strings.TrimRight(value, "\r\n"); value != "" && !flag.Changed {
			if problem := flags.Set(flag.Name, value); problem != nil {
				err = errors.Join(err, fmt.Errorf("%s: %w", name, problem))
			}
		}
	})
	return err
}

// Package cli holds what all commands share: errors, output, common flags and reading files. The package root joins
// the commands into one program, client calls a server, and each other package holds one subject's commands.
// Results go to standard output, and progress and errors to standard error.
package cli

import (
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/lorekeep/lorekeep/model"
)

// ErrReported makes a command fail without a message, because it has already printed the cause.
var ErrReported = errors.New("failed")

// UsageError is a mistake in the command line itself.
type UsageError struct{ error }

// Usagef returns a UsageError.
func Usagef(format string, args ...any) error { return UsageError{fmt.Errorf(format, args...)} }

// Group is a command that only holds others.
func Group(name, short string, commands ...*cobra.Command) *cobra.Command {
	command := &cobra.Command{Use: name, Short: short, Args: cobra.ArbitraryArgs, SuggestionsMinimumDistance: 2}
	command.RunE = func(cmd *cobra.Command, args []string) error {
		if len(args) == 0 {
			return Usagef("name a command\n\n%s", strings.TrimSpace(cmd.UsageString()))
		}
		if near := cmd.SuggestionsFor(args[0]); len(near) > 0 {
			return Usagef("unknown command %q; did you mean %q?", args[0], near[0])
		}
		return Usagef("unknown command %q", args[0])
	}
	command.AddCommand(commands...)
	return command
}

// WithCode returns an error's message, after its code if it has one.
func WithCode(err error) string {
	if refusal, ok := errors.AsType[model.UserError](err); ok {
		return refusal.Reason().Code + ": " + err.Error()
	}
	if coded, ok := errors.AsType[*model.Error](err); ok {
		return string(coded.Code) + ": " + err.Error()
	}
	return err.Error()
}

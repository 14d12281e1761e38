package cli

import (
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/lorekeep/lorekeep/model"
)

// ErrReported fails a command that has already said why.
var ErrReported = errors.New("failed")

// UsageError is a mistake in the command line itself.
type UsageError struct{ error }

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

func WithCode(err error) string {
	if refusal, ok := errors.AsType[model.UserError](err); ok {
		return refusal.Reason().Code + ": " + err.Error()
	}
	if coded, ok := errors.AsType[*model.Error](err); ok {
		return string(coded.Code) + ": " + err.Error()
	}
	return err.Error()
}

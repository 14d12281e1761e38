package cli

import (
	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

const withoutVariable = "withoutVariable"

// WithoutVariables keeps flags of a command from being read from the environment.
// Use it for a flag that is added to a released command while another command has a flag of that name:
// a script that exports the variable for the other command must not get a different result from this one.
func WithoutVariables(cmd *cobra.Command, names ...string) {
	for _, name := range names {
		flag := cmd.Flags().Lookup(name)
		flag.Annotations = map[string][]string{withoutVariable: nil}
		flag.Usage += " (not read from the environment)"
	}
}

// HasVariable reports whether an environment variable may stand for a flag.
func HasVariable(flag *pflag.Flag) bool {
	_, without := flag.Annotations[withoutVariable]
	return !without
}

package cli

import "github.com/spf13/cobra"

func shopCommand() *cobra.Command {
	return group("shop", "Run the shops, and import them from TypeWriter", shopImportCommand())
}

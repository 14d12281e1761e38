// Lorekeep is a GraphQL server for a game's content and economy.
package main

import (
	"context"
	"os"
	"os/signal"
	"syscall"

	"github.com/lorekeep/lorekeep/internal/edge/cli/root"
)

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	// The first signal starts a clean shutdown; a second one ends the process.
	context.AfterFunc(ctx, stop)
	os.Exit(root.Run(ctx, root.Process{Args: os.Args[1:], Stdin: os.Stdin, Stdout: os.Stdout, Stderr: os.Stderr, LookupEnv: os.LookupEnv}))
}

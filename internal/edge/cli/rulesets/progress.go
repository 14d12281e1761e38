package rulesets

import (
	"context"
	"io"
	"sync"
	"time"

	"github.com/lorekeep/lorekeep/internal/edge/cli"
	"github.com/lorekeep/lorekeep/internal/edge/cli/client"
	"github.com/lorekeep/lorekeep/internal/edge/cli/client/generated"
	"github.com/lorekeep/lorekeep/internal/service/platform/events"
)

const progressInterval = 100 * time.Millisecond

// showDownload draws what the server is fetching, until stop is told whether the work succeeded.
func showDownload(ctx context.Context, server *client.Client, out io.Writer) (stop func(succeeded bool)) {
	bar := cli.NewProgressBar(out)
	ctx, cancel := context.WithCancel(ctx)
	var polling sync.WaitGroup
	polling.Go(func() {
		for events.Sleep(ctx, progressInterval) {
			// A failed poll only leaves the bar as it is; the mutation reports what matters.
			data, _ := generated.RegistryDownload(ctx, server)
			if progress := data.CatalogIndex.Download; progress != nil && progress.TotalBytes > 0 {
				bar.Draw(progress.Package.Key+" "+progress.Package.Version, progress.ReceivedBytes, progress.TotalBytes)
			}
		}
	})
	return func(succeeded bool) {
		cancel()
		polling.Wait()
		bar.Finish(succeeded)
	}
}

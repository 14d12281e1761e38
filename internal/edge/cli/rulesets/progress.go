package rulesets

import (
	"context"
	"fmt"
	"io"
	"os"
	"strings"
	"sync"
	"time"

	"github.com/dustin/go-humanize"
	"github.com/mattn/go-isatty"

	"github.com/lorekeep/lorekeep/internal/edge/cli"
	"github.com/lorekeep/lorekeep/internal/edge/cli/client"
	"github.com/lorekeep/lorekeep/internal/edge/cli/client/generated"
	"github.com/lorekeep/lorekeep/internal/service/platform/events"
)

const (
	progressInterval = 100 * time.Millisecond
	progressWidth    = 20
)

// progressBar redraws one line on a terminal. Anywhere else it prints a line
// for each quarter, so that a log stays short.
type progressBar struct {
	out      io.Writer
	terminal bool
	shown    *generated.Download
}

// showDownload draws what the server is fetching, until stop is told whether the work succeeded.
func showDownload(ctx context.Context, server *client.Client, out io.Writer) (stop func(succeeded bool)) {
	file, isFile := out.(*os.File)
	bar := &progressBar{out: out, terminal: isFile && isatty.IsTerminal(file.Fd())}
	ctx, cancel := context.WithCancel(ctx)
	var polling sync.WaitGroup
	polling.Go(func() {
		for events.Sleep(ctx, progressInterval) {
			// A failed poll only leaves the bar as it is; the mutation reports what matters.
			data, _ := generated.RegistryDownload(ctx, server)
			if progress := data.CatalogIndex.Download; progress != nil && progress.TotalBytes > 0 {
				bar.draw(*progress)
			}
		}
	})
	return func(succeeded bool) {
		cancel()
		polling.Wait()
		bar.finish(succeeded)
	}
}

func receivedParts(p generated.Download, of int64) int {
	return int(min(p.ReceivedBytes, p.TotalBytes) * of / p.TotalBytes)
}

func (b *progressBar) draw(p generated.Download) {
	filled := receivedParts(p, progressWidth)
	line := fmt.Sprintf("%s %s [%s%s] %3d%% of %s", cli.Printable(p.Package.Key), cli.Printable(p.Package.Version),
		strings.Repeat("#", filled), strings.Repeat("-", progressWidth-filled), receivedParts(p, 100), humanize.Bytes(uint64(p.TotalBytes)))
	if b.terminal {
		fmt.Fprint(b.out, "\r"+line+"\x1b[K")
	} else if b.shown == nil || receivedParts(*b.shown, 4) != receivedParts(p, 4) {
		fmt.Fprintln(b.out, line)
	}
	b.shown = &p
}

func (b *progressBar) finish(succeeded bool) {
	if b.shown == nil {
		return
	}
	if succeeded {
		b.draw(generated.Download{Package: b.shown.Package, ReceivedBytes: b.shown.TotalBytes, TotalBytes: b.shown.TotalBytes})
	}
	if b.terminal {
		fmt.Fprintln(b.out)
	}
}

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
	"github.com/lorekeep/lorekeep/internal/service/platform/events"
	"github.com/lorekeep/lorekeep/model"
)

const (
	progressInterval = 100 * time.Millisecond
	progressWidth    = 20
)

type downloadProgress struct {
	Package                   model.PackageRef
	ReceivedBytes, TotalBytes uint64
}

// progressBar redraws one line on a terminal. Anywhere else it prints a line
// for each quarter, so that a log stays short.
type progressBar struct {
	out      io.Writer
	terminal bool
	shown    *downloadProgress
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
			data, _ := client.Call[struct {
				CatalogIndex struct{ Download *downloadProgress }
			}](ctx, server, `{ catalogIndex { download { package { key version } receivedBytes totalBytes } } }`, nil)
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

func (p downloadProgress) parts(of uint64) int {
	return int(min(p.ReceivedBytes, p.TotalBytes) * of / p.TotalBytes)
}

func (b *progressBar) draw(p downloadProgress) {
	filled := p.parts(progressWidth)
	line := fmt.Sprintf("%s %s [%s%s] %3d%% of %s", cli.Printable(p.Package.Key), cli.Printable(p.Package.Version),
		strings.Repeat("#", filled), strings.Repeat("-", progressWidth-filled), p.parts(100), humanize.Bytes(p.TotalBytes))
	if b.terminal {
		fmt.Fprint(b.out, "\r"+line+"\x1b[K")
	} else if b.shown == nil || b.shown.parts(4) != p.parts(4) {
		fmt.Fprintln(b.out, line)
	}
	b.shown = &p
}

func (b *progressBar) finish(succeeded bool) {
	if b.shown == nil {
		return
	}
	if succeeded {
		b.draw(downloadProgress{b.shown.Package, b.shown.TotalBytes, b.shown.TotalBytes})
	}
	if b.terminal {
		fmt.Fprintln(b.out)
	}
}

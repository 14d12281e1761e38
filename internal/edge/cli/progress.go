package cli

import (
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/dustin/go-humanize"
	"github.com/mattn/go-isatty"
)

const progressWidth = 20

// ProgressBar redraws one line on a terminal. Anywhere else it prints a line
// for each quarter, so that a log stays short. It is not safe for concurrent use.
type ProgressBar struct {
	out      io.Writer
	terminal bool
	// shown has no total until the first Draw.
	shown progress
}

type progress struct {
	label       string
	done, total int64
}

func (p progress) parts(of int64) int { return int(min(p.done, p.total) * of / p.total) }

// NewProgressBar returns a bar that shows nothing until it is drawn.
func NewProgressBar(out io.Writer) *ProgressBar {
	file, isFile := out.(*os.File)
	return &ProgressBar{out: out, terminal: isFile && isatty.IsTerminal(file.Fd())}
}

// Draw shows how many bytes are done. The total must not be 0.
func (b *ProgressBar) Draw(label string, done, total int64) {
	p, before := progress{label, done, total}, b.shown
	b.shown = p
	steps := int64(4)
	if b.terminal {
		steps = 100
	}
	if before.total > 0 && before.parts(steps) == p.parts(steps) {
		return
	}
	filled := p.parts(progressWidth)
	line := fmt.Sprintf("%s [%s%s] %3d%% of %s", Printable(label), strings.Repeat("#", filled), strings.Repeat("-", progressWidth-filled),
		p.parts(100), humanize.Bytes(uint64(total)))
	if b.terminal {
		fmt.Fprint(b.out, "\r"+line+"\x1b[K")
	} else {
		fmt.Fprintln(b.out, line)
	}
}

// Finish ends the bar, and fills it if the work succeeded.
func (b *ProgressBar) Finish(succeeded bool) {
	if b.shown.total == 0 {
		return
	}
	if succeeded {
		b.Draw(b.shown.label, b.shown.total, b.shown.total)
	}
	if b.terminal {
		fmt.Fprintln(b.out)
	}
}

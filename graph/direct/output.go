package direct

import (
	"fmt"
	"slices"
	"sync"

	"github.com/lorekeep/lorekeep/internal/rules/json/jsondoc"
)

const (
	// reportEvery is how many bytes are written, or units of work done, between calls of progress.
	reportEvery = 64 << 10
	// maxReserved bounds the guess at a list's size, which its first element may make too high.
	maxReserved = 1 << 20
	// maxReused keeps a rare large list from holding on to its memory.
	maxReused = 64 << 10
)

var buffers = sync.Pool{New: func() any { return new([]byte) }}

// Release lets a later value use the memory of json, which must not be read again.
func Release(json []byte) {
	if cap(json) <= maxReused {
		buffers.Put(new(json[:0]))
	}
}

// output collects JSON until progress says to stop.
type output struct {
	bytes    []byte
	progress func(bytes, work int) bool
	reported int
	// work has not been reported yet.
	work    int
	stopped bool
	// failed is set when a field had an error, which only the generated code can report.
	failed bool
}

func (o *output) mayContinue() bool {
	if len(o.bytes)-o.reported+o.work >= reportEvery {
		o.report()
	}
	return !o.stopped && !o.failed
}

func (o *output) report() {
	o.stopped = !o.progress(len(o.bytes)-o.reported, o.work)
	o.reported, o.work = len(o.bytes), 0
}

func (o *output) raw(text string) { o.bytes = append(o.bytes, text...) }

func (o *output) document(value *jsondoc.Value) { o.bytes = jsondoc.Compact.Append(o.bytes, value) }

// text escapes as gqlgen does.
func (o *output) text(text string) {
	out, start := o.bytes, 0
	out = append(out, '"')
	for i := range len(text) {
		if c := text[i]; c < ' ' || c == '"' || c == '\\' {
			out, start = appendEscape(append(out, text[start:i]...), c), i+1
		}
	}
	o.bytes = append(append(out, text[start:]...), '"')
}

func appendEscape(out []byte, c byte) []byte {
	switch c {
	case '\t':
		return append(out, `\t`...)
	case '\r':
		return append(out, `\r`...)
	case '\n':
		return append(out, `\n`...)
	case '"', '\\':
		return append(out, '\\', c)
	}
	return fmt.Appendf(out, `\u%04X`, c)
}

func writeEach[T any](o *output, items []*T, write writer[T]) {
	o.raw("[")
	start := len(o.bytes)
	for i, item := range items {
		if !o.mayContinue() {
			return
		}
		if i == 1 {
			// Reserve as if every element were a quarter larger than the first.
			o.bytes = slices.Grow(o.bytes, min((len(o.bytes)-start)*len(items)*5/4, maxReserved))
		}
		if i > 0 {
			o.raw(",")
		}
		write(o, item)
	}
	o.raw("]")
}

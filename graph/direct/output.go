package direct

import (
	"context"
	"fmt"
	"io"
	"slices"

	"github.com/lorekeep/lorekeep/graph/request"
	"github.com/lorekeep/lorekeep/internal/rules/json/jsondoc"
)

const (
	// countEvery is how many bytes may be written before they count against the response's size.
	countEvery = 64 << 10
	// maxReserved bounds the guess at a list's size, which its first element may make too high.
	maxReserved = 1 << 20
)

// output collects JSON, and stops once the response is over its limit.
type output struct {
	ctx     context.Context
	bytes   []byte
	counted int
	full    bool
	// failed is set when a field had an error, which only the generated code can report.
	failed bool
}

func (o *output) hasRoom() bool {
	if len(o.bytes)-o.counted >= countEvery {
		o.count()
	}
	return !o.full && !o.failed
}

func (o *output) count() {
	o.full = !request.Spend(o.ctx, len(o.bytes)-o.counted)
	o.counted = len(o.bytes)
}

func (o *output) finish() *output {
	if o.count(); o.full {
		o.bytes = nil
	}
	return o
}

// MarshalGQL writes nothing into a response that is over its limit, since that will be refused whole.
func (o *output) MarshalGQL(w io.Writer) {
	if request.Spend(o.ctx, 0) {
		_, _ = w.Write(o.bytes)
	}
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
		if !o.hasRoom() {
			return
		}
		if i == 1 {
			// A quarter more than if all were like the first.
			o.bytes = slices.Grow(o.bytes, min((len(o.bytes)-start)*len(items)*5/4, maxReserved))
		}
		if i > 0 {
			o.raw(",")
		}
		write(o, item)
	}
	o.raw("]")
}

package jsondoc

import (
	"math"
	"strings"

	"github.com/lorekeep/lorekeep/internal/lib/text"
	"github.com/lorekeep/lorekeep/model"
)

// entry is an object or array directly below a file's root.
type entry struct {
	// key is "" in an array.
	key   string
	value *Value
	// start and end are positions in the file's text. The value may have been parsed from an earlier version, and has the offsets of that.
	start, end int
}

// Reread is Read for a file that is read again whenever it is edited. Earlier is what Reread last returned for it with the same
// options, or nil. The objects and arrays below the root whose text has not changed are shared with earlier, and are not parsed again.
// If earlier is given, the Offset of a value is not a position in the text, and only the returned File's Locate understands it.
func Reread(earlier *File, path string, data []byte, options Options) (*File, []model.Diagnostic) {
	decoded, err := text.Decode(data)
	r := &rereader{}
	// Each version's offsets begin after those of the version before. When they run out, the whole file is parsed again.
	if earlier != nil && int(earlier.base)+len(earlier.text)+len(decoded) < math.MaxInt32-1 {
		r.earlier, r.earlierText, r.base = earlier.entries, earlier.text, earlier.base+int32(len(earlier.text))+1
		r.entries = make([]entry, 0, len(r.earlier))
	}
	file, diagnostics := read(path, decoded, err, options, r)
	file.base, file.entries = r.base, r.entries
	return file, diagnostics
}

// rereader follows the entries of an earlier version while a file is parsed.
type rereader struct {
	earlier, entries []entry
	earlierText      string
	base             int32
	// next is the earlier entry after the last one that was shared, and missed counts the entries that were parsed since then.
	next, missed int
}

// child reads a member's value or an item, and returns it with its key.
func (p *parser) child(key string) (string, *Value) {
	p.skipSpace()
	r, start := p.rereader, p.at
	if r == nil || len(p.trail) != 1 || p.peek() != '{' && p.peek() != '[' {
		return key, p.value()
	}
	found, isShared := r.find(key, p.text[start:])
	if isShared {
		p.at += found.end - found.start
	} else {
		found = entry{key: key, value: p.value()}
	}
	if !isShared && r.earlier != nil {
		found.key = strings.Clone(key)
		detach(found.value)
	}
	found.start, found.end = start, p.at
	r.entries = append(r.entries, found)
	return found.key, found.value
}

// find returns the earlier entry that rest starts with. It looks where that would be if the missed entries were
// changed, if they were inserted, and if one was removed.
func (r *rereader) find(key, rest string) (entry, bool) {
	for _, i := range [...]int{r.next + r.missed, r.next, r.next + r.missed + 1} {
		if i >= len(r.earlier) {
			continue
		}
		if e := r.earlier[i]; e.key == key && strings.HasPrefix(rest, r.earlierText[e.start:e.end]) {
			r.next, r.missed = i+1, 0
			return e, true
		}
	}
	r.missed++
	return entry{}, false
}

// detach copies a value's texts out of the file's, so that later versions that share the value do not keep this whole version in memory.
func detach(v *Value) {
	v.Text = strings.Clone(v.Text)
	for _, item := range v.Items {
		detach(item)
	}
	for i, member := range v.Members {
		v.Members[i].Key = strings.Clone(member.Key)
		detach(member.Value)
	}
}

// positionOf returns the position in the text of the value that has an Offset.
func (f *File) positionOf(offset int32) int {
	if offset >= f.base {
		return int(offset - f.base)
	}
	for _, e := range f.entries {
		if inside := int(offset - e.value.Offset); inside >= 0 && inside < e.end-e.start {
			return e.start + inside
		}
	}
	return 0
}

package jsondoc

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"slices"
	"strings"
	"unicode/utf16"
	"unicode/utf8"
)

// Form is a way of writing a document. None has whitespace, and all keep
// number tokens as they were written.
type Form uint8

const (
	// Compact keeps keys in written order and text as UTF-8.
	Compact Form = iota
	// Canonical is the form that is hashed: ASCII only, keys in ordinal order.
	Canonical
	// CanonicalOrdered is Canonical with keys in written order, for documents
	// whose key order has meaning.
	CanonicalOrdered
)

// Append appends v to out. An absent value is written as null.
func (f Form) Append(out []byte, v *Value) []byte {
	if v == nil {
		return append(out, "null"...)
	}
	switch v.Kind {
	case Null:
		return append(out, "null"...)
	case String:
		return f.AppendString(out, v.Text)
	case Array:
		out = append(out, '[')
		for i, item := range v.Items {
			if i > 0 {
				out = append(out, ',')
			}
			out = f.Append(out, item)
		}
		return append(out, ']')
	case Object:
		out = append(out, '{')
		for i, member := range f.ordered(v.Members) {
			if i > 0 {
				out = append(out, ',')
			}
			out = f.Append(append(f.AppendString(out, member.Key), ':'), member.Value)
		}
		return append(out, '}')
	default:
		return append(out, v.Text...)
	}
}

// Hash returns the SHA-256 of v in this form.
func (f Form) Hash(v *Value) string { return HashBytes(f.Append(nil, v)) }

// HashBytes returns a SHA-256 as 64 lower-case hex digits.
func HashBytes(data []byte) string {
	sum := sha256.Sum256(data)
	return hex.EncodeToString(sum[:])
}

func (f Form) ordered(members []Member) []Member {
	byKey := func(a, b Member) int { return CompareOrdinal(a.Key, b.Key) }
	if f != Canonical || slices.IsSortedFunc(members, byKey) {
		return members
	}
	sorted := slices.Clone(members)
	slices.SortFunc(sorted, byKey)
	return sorted
}

// AppendString appends text as a JSON string.
func (f Form) AppendString(out []byte, text string) []byte {
	const shortened, letters = "\b\t\n\f\r\\\"", `btnfr\"`
	out = append(out, '"')
	run := 0
	for i, r := range text {
		if !f.escapes(r) {
			continue
		}
		out = append(out, text[run:i]...)
		_, size := utf8.DecodeRuneInString(text[i:])
		run = i + size
		switch short := strings.IndexRune(shortened, r); {
		case short >= 0 && (r != '"' || f == Compact):
			out = append(out, '\\', letters[short])
		case r > 0xFFFF:
			high, low := utf16.EncodeRune(r)
			out = appendCodeUnit(appendCodeUnit(out, high), low)
		default:
			out = appendCodeUnit(out, r)
		}
	}
	return append(append(out, text[run:]...), '"')
}

func (f Form) escapes(r rune) bool {
	switch r {
	case '"', '\\', utf8.RuneError:
		return true
	case '&', '\'', '+', '<', '>', '`':
		return f != Compact
	}
	return r < ' ' || r > '~' && f != Compact
}

func appendCodeUnit(out []byte, unit rune) []byte {
	const digits = "0123456789ABCDEF"
	return append(out, '\\', 'u', digits[unit>>12], digits[unit>>8&15], digits[unit>>4&15], digits[unit&15])
}

// String returns the Compact form.
func (v *Value) String() string { return string(Compact.Append(nil, v)) }

// Indented returns v laid out for a file that people edit, with a final line break.
func (v *Value) Indented() []byte {
	var out bytes.Buffer
	// Indent fails only on invalid JSON, which Append never writes.
	_ = json.Indent(&out, Compact.Append(nil, v), "", "  ")
	return append(out.Bytes(), '\n')
}

// MarshalJSON implements json.Marshaler.
func (v *Value) MarshalJSON() ([]byte, error) { return Compact.Append(nil, v), nil }

// UnmarshalJSON implements json.Unmarshaler.
func (v *Value) UnmarshalJSON(data []byte) error {
	parsed, err := Parse(data, 0)
	if err == nil {
		*v = *parsed
	}
	return err
}

// CompareOrdinal orders strings by UTF-16 code unit, as the canonical form does.
func CompareOrdinal(a, b string) int {
	for i := range min(len(a), len(b)) {
		if a[i] != b[i] {
			return cmp.Compare(ordinalRank(a[i]), ordinalRank(b[i]))
		}
	}
	return cmp.Compare(len(a), len(b))
}

// ordinalRank moves the lead bytes of U+E000 to U+FFFF above those of
// characters that need surrogates: the one case where the two orders differ.
func ordinalRank(b byte) int {
	if b == 0xEE || b == 0xEF {
		return int(b) + 0x10
	}
	return int(b)
}

// UTF16Len returns the length of text in UTF-16 code units.
func UTF16Len(text string) int {
	length := 0
	for _, r := range text {
		length += utf16.RuneLen(r)
	}
	return length
}

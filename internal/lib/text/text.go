// Package text turns the bytes of a file into UTF-8. A byte order mark decides
// the encoding. Without one, the file is UTF-8 or in the encoding that it declares.
package text

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/ianaindex"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

var (
	errZeroBytes = errors.New("the file is UTF-16 without a byte order mark, UTF-32, or not text; save it as UTF-8")
	errBinary    = errors.New("the file is binary, not text")
	errDamaged   = errors.New("the file is damaged UTF-16; save it as UTF-8")
)

// NotUTF8Error names the first byte that is not UTF-8.
type NotUTF8Error struct {
	// Offset counts bytes from the start of the decoded text.
	Offset int
	Byte   byte
}

func (e *NotUTF8Error) Error() string {
	return fmt.Sprintf("byte 0x%02X is not UTF-8: the file looks like Windows-1252 or another legacy encoding; save it as UTF-8", e.Byte)
}

// Decode returns a file as UTF-8 without a byte order mark. With a
// *NotUTF8Error it still returns the text, so that the caller can show the line.
func Decode(saved []byte) ([]byte, error) { return decode(saved, encoding.Nop) }

// DecodeAs is Decode for a file that declares its encoding, such as "windows-1252".
func DecodeAs(saved []byte, declared string) ([]byte, error) {
	fallback, err := encodingNamed(declared)
	if err != nil {
		return nil, fmt.Errorf("%.40q is not a known encoding; save the file as UTF-8", declared)
	}
	decoded, err := decode(saved, fallback)
	if err == nil && bytes.ContainsRune(decoded, utf8.RuneError) {
		return nil, fmt.Errorf("the file is not in %s, which it declares; save it as UTF-8", declared)
	}
	return decoded, err
}

// codePageNames gives the web's names for code pages that gettext and Windows call otherwise.
var codePageNames = map[string]string{"cp874": "windows-874", "cp932": "shift_jis", "cp936": "gbk", "cp949": "euc-kr", "cp950": "big5"}

func encodingNamed(name string) (encoding.Encoding, error) {
	name = strings.ToLower(name)
	found, err := htmlindex.Get(cmp.Or(codePageNames[name], name))
	if err == nil {
		return found, nil
	}
	// The registry of IANA also has the code pages of DOS, such as cp850.
	if found, _ = ianaindex.IANA.Encoding(name); found != nil {
		return found, nil
	}
	return nil, err
}

func decode(saved []byte, fallback encoding.Encoding) ([]byte, error) {
	decoded, _, err := transform.Bytes(unicode.BOMOverride(fallback.NewDecoder()), saved)
	switch {
	case err != nil:
		return nil, err
	case bytes.IndexByte(decoded, 0) > 1 && (!utf8.Valid(decoded) || bytes.HasPrefix(saved, []byte("PK"))):
		return nil, errBinary
	case bytes.IndexByte(decoded[:min(len(decoded), 2)], 0) >= 0:
		return nil, errZeroBytes
	case fallback == encoding.Nop && bytes.Contains(decoded, []byte("\uFFFD")) && !bytes.Equal(EncodeLike(saved, decoded), saved):
		// The UTF-16 decoder does not fail: it puts U+FFFD where it cannot read a character.
		return nil, errDamaged
	}
	return decoded, CheckUTF8(decoded)
}

// CheckUTF8 returns a *NotUTF8Error unless data is UTF-8.
func CheckUTF8(data []byte) error {
	if utf8.Valid(data) {
		return nil
	}
	for offset := 0; ; {
		r, size := utf8.DecodeRune(data[offset:])
		if r == utf8.RuneError && size == 1 {
			return &NotUTF8Error{offset, data[offset]}
		}
		offset += size
	}
}

const (
	markUTF8    = "\xEF\xBB\xBF"
	markUTF16LE = "\xFF\xFE"
	markUTF16BE = "\xFE\xFF"
)

// EncodeLike reverses Decode: it returns UTF-8 text in the encoding of saved, with the same mark.
func EncodeLike(saved, decoded []byte) []byte {
	order := unicode.LittleEndian
	switch {
	case bytes.HasPrefix(saved, []byte(markUTF8)):
		return append([]byte(markUTF8), decoded...)
	case bytes.HasPrefix(saved, []byte(markUTF16BE)):
		order = unicode.BigEndian
	case !bytes.HasPrefix(saved, []byte(markUTF16LE)):
		return decoded
	}
	encoded, _ := unicode.UTF16(order, unicode.UseBOM).NewEncoder().Bytes(decoded) // UTF-16 has every character.
	return encoded
}

// EncodeAs reverses DecodeAs, or Decode if declared is "". It fails for a character that the encoding lacks.
func EncodeAs(saved, decoded []byte, declared string) ([]byte, error) {
	isMarked := func(mark string) bool { return bytes.HasPrefix(saved, []byte(mark)) }
	if declared == "" || isMarked(markUTF8) || isMarked(markUTF16LE) || isMarked(markUTF16BE) {
		return EncodeLike(saved, decoded), nil
	}
	named, err := htmlindex.Get(declared)
	if err != nil {
		return nil, err
	}
	encoded, err := named.NewEncoder().Bytes(decoded)
	if err != nil {
		return nil, fmt.Errorf("the file is in %s, which lacks a character of the new text; save the file as UTF-8", declared)
	}
	return encoded, nil
}

// LineEnd returns the line end that new lines of a text should have.
func LineEnd(text string) string {
	switch {
	case strings.Contains(text, "\r\n"):
		return "\r\n"
	case strings.Contains(text, "\r") && !strings.Contains(text, "\n"):
		return "\r"
	}
	return "\n"
}

// MarkStored adds the byte order mark to stored JSON that is UTF-16 without one,
// so that Decode reads it. The first release accepted such files and stored them
// as they came. JSON starts with an ASCII character, so its zero byte tells the order.
func MarkStored(stored []byte) []byte {
	switch bytes.IndexByte(stored[:min(len(stored), 2)], 0) {
	case 0:
		return append([]byte(markUTF16BE), stored...)
	case 1:
		return append([]byte(markUTF16LE), stored...)
	}
	return stored
}

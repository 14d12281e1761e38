package jsondoc

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"math"
	"strings"
	"unicode/utf16"
	"unicode/utf8"
)

// decodeText returns data as UTF-8 without a byte order mark. UTF-16 can be
// recognised for certain, so it is read; a one-byte code page cannot, so it is refused.
func decodeText(data []byte) (string, *fault) {
	hasPrefix := func(prefix string) bool { return bytes.HasPrefix(data, []byte(prefix)) }
	switch {
	case len(data) > math.MaxInt32/2:
		return "", &fault{code: CodeSyntax, message: "the file is over 1 GiB; split it"}
	case hasPrefix("\xFF\xFE\x00\x00"), hasPrefix("\x00\x00"), len(data) >= 4 && string(data[1:4]) == "\x00\x00\x00":
		return "", &fault{code: CodeEncoding, message: "the file is UTF-32 or not text; save it as UTF-8"}
	case hasPrefix("\xFF\xFE"), len(data) >= 2 && data[1] == 0:
		return decodeUTF16(data, binary.LittleEndian)
	case hasPrefix("\xFE\xFF"), len(data) >= 2 && data[0] == 0:
		return decodeUTF16(data, binary.BigEndian)
	}
	text := strings.TrimPrefix(string(data), "\uFEFF")
	if utf8.ValidString(text) {
		return text, nil
	}
	offset := 0
	for {
		r, size := utf8.DecodeRuneInString(text[offset:])
		if r == utf8.RuneError && size == 1 {
			return text, &fault{code: CodeEncoding, offset: int32(offset), message: fmt.Sprintf(
				"byte 0x%02X is not UTF-8: the file looks like Windows-1252 or another legacy encoding; save it as UTF-8", text[offset])}
		}
		offset += size
	}
}

func decodeUTF16(data []byte, order binary.ByteOrder) (string, *fault) {
	damaged := &fault{code: CodeEncoding, message: "the file is damaged UTF-16; save it as UTF-8"}
	if len(data)%2 != 0 {
		return "", damaged
	}
	var text strings.Builder
	for i := 0; i < len(data); i += 2 {
		r := rune(order.Uint16(data[i:]))
		if utf16.IsSurrogate(r) {
			if i += 2; i == len(data) {
				return "", damaged
			}
			if r = utf16.DecodeRune(r, rune(order.Uint16(data[i:]))); r == utf8.RuneError {
				return "", damaged
			}
		}
		text.WriteRune(r)
	}
	return strings.TrimPrefix(text.String(), "\uFEFF"), nil
}

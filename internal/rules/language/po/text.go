package po

import (
	"bytes"
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/unicode"
)

var charsetPattern = regexp.MustCompile(`(?i)Content-Type:[^\n"]*charset=([A-Za-z0-9_-]+)`)

// decode returns the file as UTF-8, or the line that stops it. A byte order
// mark decides first. Then comes UTF-8, which other encodings hardly ever spell
// by chance and an editor saves without minding the header; then the header.
func decode(data []byte) (text string, line int, err error) {
	if bytes.HasPrefix(data, []byte("\xFF\xFE")) || bytes.HasPrefix(data, []byte("\xFE\xFF")) {
		if data, err = unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewDecoder().Bytes(data); err != nil {
			return "", 0, errors.New("the file is damaged UTF-16; save it as UTF-8")
		}
	}
	if bytes.IndexByte(data, 0) >= 0 {
		return "", 0, errors.New("the file is not text in a known encoding; use the .po file, not the .mo, saved as UTF-8")
	}
	if utf8.Valid(data) {
		return strings.TrimPrefix(string(data), "\uFEFF"), 0, nil
	}
	if declared := charsetPattern.FindSubmatch(data); declared != nil {
		if text, ok := decodeAs(string(declared[1]), data); ok {
			return text, 0, nil
		}
	}
	for row := range bytes.Lines(data) {
		if line++; !utf8.Valid(row) {
			break
		}
	}
	return "", line, errors.New("this line is not UTF-8: the file looks like Windows-1252 or another legacy encoding; save it as UTF-8")
}

func decodeAs(charset string, data []byte) (string, bool) {
	encoding, err := htmlindex.Get(charset)
	if err != nil {
		return "", false
	}
	decoded, err := encoding.NewDecoder().Bytes(data)
	return string(decoded), err == nil && !bytes.ContainsRune(decoded, utf8.RuneError)
}

// unquote reads the strings of one line, which are written as in C.
func unquote(line string) (string, error) {
	var text []byte
	if line == "" {
		return "", errors.New("a string in straight quotes must follow the keyword")
	}
	for line != "" && line[0] != '#' {
		if line[0] != '"' {
			return "", fmt.Errorf(`found %.20q after the closing quote; write a quote inside a text as \"`, line)
		}
		for line = line[1:]; line != "" && line[0] != '"'; {
			b, length, err := nextByte(line)
			if err != nil {
				return "", err
			}
			text, line = append(text, b), line[length:]
		}
		if line == "" {
			return "", errors.New(`the string has no closing quote; write a line break inside a text as \n`)
		}
		line = strings.TrimSpace(line[1:])
	}
	return string(text), nil
}

var numericEscape = regexp.MustCompile(`^\\(?:([0-3][0-7]{2}|[0-7]{1,2})|x([0-9A-Fa-f]{1,2}))`)

// nextByte reads one byte of a string, and says how many it was written with.
func nextByte(rest string) (b byte, length int, err error) {
	if rest[0] != '\\' || len(rest) == 1 {
		return rest[0], 1, nil
	}
	if i := strings.IndexByte(escapeLetters, rest[1]); i >= 0 {
		return escaped[i], 2, nil
	}
	match := numericEscape.FindStringSubmatch(rest)
	if match == nil {
		return 0, 0, fmt.Errorf(`%.2q is not an escape; write a backslash as \\`, rest)
	}
	digits, base := match[1], 8
	if digits == "" {
		digits, base = match[2], 16
	}
	value, err := strconv.ParseUint(digits, base, 8)
	return byte(value), len(match[0]), err
}

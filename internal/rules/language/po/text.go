package po

import (
	"bytes"
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"github.com/lorekeep/lorekeep/internal/lib/text"
)

var charsetPattern = regexp.MustCompile(`(?i)Content-Type:(?:[^\n"]|"\s+")*?charset=([A-Za-z0-9_-]+)`)

// decode returns the file as UTF-8, or an error and its line. The header's
// charset applies only to a file that is not UTF-8, because a text editor saves
// UTF-8 without changing the header.
func decode(data []byte) (decoded []byte, line int, err error) {
	decoded, err = text.Decode(data)
	if at := bytes.IndexByte(decoded, 0); at >= 0 && bytes.Contains(decoded[:at], []byte("msgid")) {
		return nil, 1 + bytes.Count(decoded[:at], []byte("\n")), errors.New("this line has a NUL character, which is invisible; delete it")
	}
	if bytes.IndexByte(decoded, 0) >= 0 || decoded == nil && bytes.IndexByte(data, 0) > 1 {
		return nil, 0, errors.New("the file is not text in a known encoding; use the .po file, not the .mo, saved as UTF-8")
	}
	invalid, ok := errors.AsType[*text.NotUTF8Error](err)
	if !ok {
		return decoded, 0, err
	}
	line = 1 + bytes.Count(decoded[:invalid.Offset], []byte("\n"))
	declared := charsetPattern.FindSubmatch(data)
	if declared == nil || strings.EqualFold(string(declared[1]), "UTF-8") || string(declared[1]) == "CHARSET" {
		return nil, line, errors.New("this line is not UTF-8, and the header names no other charset; save the file as UTF-8")
	}
	decoded, err = text.DecodeAs(data, string(declared[1]))
	return decoded, line, err
}

// unquote reads the strings of one line, which are written as in C.
func unquote(line string) (string, error) {
	var unquoted []byte
	for line != "" && line[0] != '#' {
		if line[0] != '"' {
			return "", fmt.Errorf(`found %.20q after the closing quote; write a quote inside a text as \"`, line)
		}
		for line = line[1:]; line != "" && line[0] != '"'; {
			b, length, err := nextByte(line)
			if err != nil {
				return "", err
			}
			unquoted, line = append(unquoted, b), line[length:]
		}
		if line == "" {
			return "", errors.New(`the string has no closing quote; write a line break inside a text as \n`)
		}
		line = strings.TrimSpace(line[1:])
	}
	return string(unquoted), nil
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

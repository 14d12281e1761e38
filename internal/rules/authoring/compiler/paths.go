package compiler

import (
	"errors"
	"fmt"
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"
)

const maxPathBytes = 1024

var drivePattern = regexp.MustCompile(`^[A-Za-z]:`)

// safePath returns a path with forward slashes, or says why it could mean
// something else on another host. Letter case and doubled slashes are kept.
func safePath(written string) (string, error) {
	path := strings.ReplaceAll(written, `\`, "/")
	switch {
	case strings.TrimSpace(path) == "":
		return "", errors.New("it is blank")
	case len(path) > maxPathBytes:
		return "", fmt.Errorf("it is longer than %d bytes", maxPathBytes)
	case !utf8.ValidString(path) || strings.ContainsFunc(path, unicode.IsControl):
		return "", errors.New(`it has a control character; in JSON, write "/" or "\\" between folders`)
	case path[0] == '/' || drivePattern.MatchString(path):
		return "", errors.New("it is absolute; write it from the package's folder")
	}
	for segment := range strings.SplitSeq(path, "/") {
		if segment == "." || segment == ".." {
			return "", fmt.Errorf("it has the segment %q; write it from the package's folder, and stay inside it", segment)
		}
	}
	return path, nil
}

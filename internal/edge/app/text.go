package app

import (
	"errors"
	"os"

	"github.com/lorekeep/lorekeep/internal/lib/text"
)

// readText returns the file of a key or a certificate as UTF-8.
func readText(path string) ([]byte, error) {
	saved, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	decoded, err := text.Decode(saved)
	if _, ok := errors.AsType[*text.NotUTF8Error](err); ok {
		return decoded, nil // The comments around a PEM block may be in any encoding.
	}
	return decoded, err
}

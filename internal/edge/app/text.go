package app

import (
	"os"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// readText returns a file as UTF-8. Notepad and PowerShell may have added a byte order mark, or saved it as UTF-16.
func readText(path string) ([]byte, error) {
	saved, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	text, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), saved)
	return text, err
}

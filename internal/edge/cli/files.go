package cli

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/lorekeep/lorekeep/internal/rules/ruleset/rulepack"
	"github.com/lorekeep/lorekeep/model"
)

// Exists reports whether there is a file or folder at a path.
func Exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

// CreateFile writes a new file, and its folders. It fails if the file exists.
func CreateFile(name string, data []byte) error {
	if err := os.MkdirAll(filepath.Dir(name), 0o777); err != nil {
		return err
	}
	file, err := os.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return err
	}
	_, err = file.Write(data)
	return errors.Join(err, file.Close())
}

// CodeFileUnreadable refuses a file that a command line names.
const CodeFileUnreadable = "FILE_UNREADABLE"

// ReadFile reads a file of at most limit bytes. Its errors are refusals that name the file.
func ReadFile(path string, limit int64) ([]byte, error) {
	var data []byte
	file, err := os.Open(path)
	if err == nil {
		defer file.Close()
		data, err = io.ReadAll(io.LimitReader(file, limit+1))
	}
	if cause, ok := errors.AsType[*fs.PathError](err); ok {
		return nil, model.Refusef(CodeFileUnreadable, "cannot read %s: %v", path, cause.Err)
	}
	if int64(len(data)) > limit {
		return nil, model.Refusef(rulepack.CodeTooLarge, "%s has more than %d bytes, the most that the format allows", path, limit)
	}
	return data, err
}

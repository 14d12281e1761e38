package content

import (
	"errors"
	"os"
	"path/filepath"
	"slices"

	"github.com/lorekeep/lorekeep/internal/edge/cli"
	"github.com/lorekeep/lorekeep/internal/rules/authoring/edit"
	"github.com/lorekeep/lorekeep/model"
)

// Edit opens the compiled folders for changes.
func (b *Build) Edit() (*edit.Sources, error) {
	return edit.OpenCompiled(b.Folder, b.Options, b.Result)
}

// PathOf returns the path of one of the sources as the user would type it.
func (b *Build) PathOf(name string) string {
	return b.Located([]model.Diagnostic{{File: name}})[0].File
}

// Save writes edited sources into their folders. New files come first and deletions last, so that no manifest ever lists a missing file.
func (b *Build) Save(files []edit.File) error {
	step := func(file edit.File) int {
		if file.Original == nil {
			return -1
		} else if file.Data == nil {
			return 1
		}
		return 0
	}
	for _, file := range slices.SortedStableFunc(slices.Values(files), func(a, b edit.File) int { return step(a) - step(b) }) {
		file.Path = b.PathOf(file.Path)
		if err := SaveFile(file); err != nil {
			return err
		}
	}
	return nil
}

// SaveFile creates, deletes or replaces a file in one step. A new file never overwrites one that is there.
func SaveFile(file edit.File) error {
	if file.Original == nil {
		return cli.CreateFile(file.Path, file.Data)
	}
	if file.Data == nil {
		return os.Remove(file.Path)
	}
	info, err := os.Stat(file.Path)
	if err != nil {
		return err
	}
	temporary, err := os.CreateTemp(filepath.Dir(file.Path), ".lorekeep-*")
	if err != nil {
		return err
	}
	defer os.Remove(temporary.Name())
	_, err = temporary.Write(file.Data)
	if err := errors.Join(err, temporary.Chmod(info.Mode().Perm()), temporary.Close()); err != nil {
		return err
	}
	return os.Rename(temporary.Name(), file.Path)
}

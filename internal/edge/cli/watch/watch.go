// Package watch tells when the files below some folders have changed and the changes have stopped.
package watch

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/fsnotify/fsnotify"

	"github.com/lorekeep/lorekeep/internal/rules/authoring/compiler"
)

const (
	// quietPeriod is how long after the last change a save counts as finished.
	quietPeriod = 150 * time.Millisecond
	// maxDelay is the longest wait for a quiet period, so that a file that changes all the time does not hold back the others.
	maxDelay = 3 * time.Second
	// rootCheckInterval is how soon a root that was deleted or swapped is found again.
	rootCheckInterval = time.Second
)

// Watcher watches folders, not files, because many editors save by putting a
// new file in the old one's place.
type Watcher struct {
	events  *fsnotify.Watcher
	roots   []string
	seen    []fs.FileInfo
	ignored []string
}

// New starts watching the roots and all below them, except the ignored
// folders. A change from now on is reported by the next Wait.
func New(roots, ignored []string) (*Watcher, error) {
	events, err := fsnotify.NewWatcher()
	if err != nil {
		return nil, fmt.Errorf("watch for changes: %w", err)
	}
	w := &Watcher{events: events, roots: roots, seen: make([]fs.FileInfo, len(roots)), ignored: ignored}
	if err := w.scan(); err != nil {
		return nil, errors.Join(err, w.Close())
	}
	return w, nil
}

// Close stops watching.
func (w *Watcher) Close() error { return w.events.Close() }

// scan watches every folder that is there now. One that is gone drops out by itself.
func (w *Watcher) scan() error {
	for i, root := range w.roots {
		w.seen[i], _ = os.Stat(root)
		// The separator makes the walk enter a root that is a link.
		top := root + string(filepath.Separator)
		err := filepath.WalkDir(top, func(path string, entry fs.DirEntry, err error) error {
			switch {
			case err != nil || !entry.IsDir():
				// The compiler reports what is missing or unreadable, if it matters.
				return nil
			case path != top && w.ignores(path):
				return fs.SkipDir
			}
			if err := w.events.Add(path); err != nil && !errors.Is(err, fs.ErrNotExist) && !errors.Is(err, fs.ErrPermission) {
				return fmt.Errorf("watch %s (the system's limit on watched folders may be too low): %w", path, err)
			}
			return nil
		})
		if err != nil {
			return err
		}
	}
	return nil
}

func (w *Watcher) ignores(path string) bool {
	absolute, _ := filepath.Abs(path)
	return compiler.IsIgnoredFolder(filepath.Base(path)) || slices.ContainsFunc(w.ignored, func(ignored string) bool {
		ignored, _ = filepath.Abs(ignored)
		return ignored == absolute
	})
}

func (w *Watcher) rootsReplaced() bool {
	for i, root := range w.roots {
		if now, _ := os.Stat(root); (now != nil || w.seen[i] != nil) && !os.SameFile(now, w.seen[i]) {
			return true
		}
	}
	return false
}

// Wait returns once something has changed and the changes have stopped, or with ctx's error.
func (w *Watcher) Wait(ctx context.Context) error {
	var quiet, overdue <-chan time.Time
	changed := func() {
		quiet = time.After(quietPeriod)
		if overdue == nil {
			overdue = time.After(maxDelay)
		}
	}
	rootCheck := time.NewTicker(rootCheckInterval)
	defer rootCheck.Stop()
	for {
		select {
		case event := <-w.events.Events:
			if !w.ignores(event.Name) || slices.Contains(w.roots, event.Name) {
				changed()
			}
		case <-w.events.Errors:
			// Events were lost, so anything may have changed.
			changed()
		case <-rootCheck.C:
			if w.rootsReplaced() {
				changed()
			}
		case <-quiet:
			return w.scan()
		case <-overdue:
			return w.scan()
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}

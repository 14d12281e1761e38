package content

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/lorekeep/lorekeep/internal/edge/cli"
	"github.com/lorekeep/lorekeep/internal/edge/cli/watch"
	"github.com/lorekeep/lorekeep/internal/rules/authoring/compiler"
	"github.com/lorekeep/lorekeep/internal/service/access"
	"github.com/lorekeep/lorekeep/internal/service/publishing"
	"github.com/lorekeep/lorekeep/model"
)

// retryInterval is how soon a save is sent again when the server was unavailable.
const retryInterval = 2 * time.Second

// republisher publishes some folders whenever they change.
type republisher struct {
	folders *watch.Watcher
	source  *PackageSource
	roots   []string
	publish func(*Build) error
	log     io.Writer

	// last is the latest build, and lastErr what came of it.
	last    *Build
	lastErr error
}

// startWatching publishes once. Later saves are published by run.
func startWatching(
	cmd *cobra.Command, source *PackageSource, roots []string, dataDir string, publish func(*Build) error,
) (*republisher, error) {
	var folders []string
	for _, root := range roots {
		folders = append(folders, filepath.Clean(packageFolder(root)))
	}
	watcher, err := watch.New(folders, []string{dataDir})
	if err != nil {
		return nil, err
	}
	r := &republisher{folders: watcher, source: source, roots: roots, publish: publish, log: cmd.ErrOrStderr()}
	if err := r.attempt(); err != nil {
		return nil, errors.Join(err, watcher.Close())
	}
	fmt.Fprintf(r.log, "Watching %s for changes.\n", cli.Printable(strings.Join(folders, ", ")))
	return r, nil
}

// run returns nil when ctx ends, and an error for a failure that saving again cannot correct.
func (r *republisher) run(ctx context.Context) error {
	defer r.folders.Close()
	for {
		if err := r.wait(ctx); err != nil || ctx.Err() != nil {
			return err
		}
		if err := r.attempt(); err != nil && ctx.Err() == nil {
			return err
		}
	}
}

func (r *republisher) mustRetry() bool { return model.CodeOf(r.lastErr) == model.Unavailable }

func (r *republisher) wait(ctx context.Context) error {
	if r.mustRetry() {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, retryInterval)
		defer cancel()
	}
	if err := r.folders.Wait(ctx); ctx.Err() == nil {
		return err
	}
	return nil
}

func (r *republisher) attempt() error {
	b, err := r.source.Compile(r.roots)
	if err != nil {
		return err
	}
	// Publishing unchanged files again would undo a rollback made meanwhile.
	unchanged := r.last != nil && slices.Equal(b.Sources.Files, r.last.Sources.Files) && slices.Equal(b.Diagnostics, r.last.Diagnostics)
	if unchanged && !r.mustRetry() {
		return nil
	}
	r.last, r.lastErr = &Build{Result: compiler.Result{Sources: b.Sources, Diagnostics: b.Diagnostics}}, r.publish(b)
	_, misused := errors.AsType[cli.UsageError](r.lastErr)
	switch code := model.CodeOf(r.lastErr); {
	case r.lastErr == nil:
	case misused, code == model.Unauthenticated, code == model.Forbidden:
		return r.lastErr
	case errors.Is(r.lastErr, cli.ErrReported):
		fmt.Fprintln(r.log, "The release stays as it was.")
	case !unchanged:
		fmt.Fprintf(r.log, "Not published: %s\n", cli.Printable(cli.WithCode(r.lastErr)))
	}
	return nil
}

// ServeWatch is the part of `serve` that publishes folders on save.
type ServeWatch struct {
	roots   []string
	channel string
	source  PackageSource
}

// ServeWatchFlags gives `serve` --watch and the flags that go with it.
func ServeWatchFlags(cmd *cobra.Command, limits *compiler.Limits) *ServeWatch {
	w := &ServeWatch{source: PackageSource{Limits: limits}}
	cmd.Flags().StringArrayVar(&w.roots, "watch", nil, "publish this package, or folder of packages, now and on every save; may be repeated")
	cmd.Flags().StringVar(&w.source.Setting, "setting", "", "with --watch, the setting to publish, if there are several")
	cmd.Flags().StringVar(&w.channel, "channel", model.LiveChannel, "with --watch, the channel to release on")
	return w
}

// Start publishes once. It returns a function that publishes on every save, until its context ends.
func (w *ServeWatch) Start(cmd *cobra.Command, service *publishing.Service, dataDir string) (run func(context.Context) error, err error) {
	if len(w.roots) == 0 {
		return func(context.Context) error { return nil }, nil
	}
	watcher, err := startWatching(cmd, &w.source, w.roots, dataDir, func(b *Build) error {
		done, err := w.publish(cmd.Context(), service, b)
		return cmp.Or(done.print(cmd), err)
	})
	if err != nil {
		return nil, err
	}
	return watcher.run, nil
}

func (w *ServeWatch) publish(ctx context.Context, service *publishing.Service, b *Build) (publishReport, error) {
	done := publishReport{compileReport: newCompileReport(nil, b.Diagnostics), Channel: w.channel}
	if b.Snapshot == nil {
		return done, nil
	}
	outcome, err := service.PublishCompiled(access.AsServer(ctx), b.Result,
		publishing.Publication{Files: b.Folder, Channel: w.channel, Note: "Published on save"})
	if err == nil {
		done.compileReport, done.Changed = newCompileReport(&b.Snapshot.Manifest, outcome.Diagnostics), outcome.Changed
	}
	return done, err
}

package content

import (
	"archive/zip"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/lorekeep/lorekeep/internal/edge/cli"
	"github.com/lorekeep/lorekeep/internal/edge/cli/client"
	"github.com/lorekeep/lorekeep/internal/edge/cli/client/generated"
	"github.com/lorekeep/lorekeep/internal/rules/authoring/edit"
	"github.com/lorekeep/lorekeep/internal/service/publishing"
	"github.com/lorekeep/lorekeep/model"
)

// pullReport is what `pull --json` prints.
type pullReport struct {
	Setting string `json:"setting"`
	Channel string `json:"channel"`
	// Changes counts the edits that the folder had not pulled, and Files lists what was written or deleted.
	Changes int      `json:"changes"`
	Files   []string `json:"files"`
}

// PullCommand returns `lorekeep pull`.
func PullCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use: "pull ROOT...", Short: "Write what drafts have published into your folders", Args: cobra.MinimumNArgs(1),
		Long: "Write what drafts have published into your folders. Your work on other values is kept, and a conflict writes nothing.\n" +
			"Commit the changed files together with " + edit.LockName + ". An empty or new folder gets all of the channel's sources.",
		Example: "  lorekeep pull my-game\n  lorekeep pull new-folder --channel staging",
	}
	source, server, asJSON := PackageFlags(cmd), client.Flags(cmd), cli.JSONFlag(cmd)
	channel := cmd.Flags().String("channel", model.LiveChannel, "the channel to pull from")
	cmd.RunE = func(cmd *cobra.Command, roots []string) error {
		pull := pullEdits
		if len(roots) == 1 && isEmptyFolder(roots[0]) {
			pull = pullSources
		}
		report, err := pull(cmd, server, source, roots, *channel)
		if err != nil {
			return err
		}
		if *asJSON {
			return cli.PrintJSON(cmd.OutOrStdout(), report)
		}
		report.print(cmd.OutOrStdout())
		return nil
	}
	return cmd
}

func (r pullReport) print(out io.Writer) {
	switch {
	case r.Changes > 0:
		fmt.Fprintf(out, "Pulled %s from %s on %s. Commit these files:\n", cli.Count(r.Changes, "edit"), r.Setting, r.Channel)
		for _, name := range r.Files {
			fmt.Fprintln(out, "  "+cli.Printable(name))
		}
	case len(r.Files) > 1:
		fmt.Fprintf(out, "Wrote the sources of %s on %s: %s\n", r.Setting, r.Channel, cli.Count(len(r.Files), "file"))
	default:
		fmt.Fprintf(out, "Nothing to pull: the folder has every edit of %s on %s\n", r.Setting, r.Channel)
	}
}

// isEmptyFolder is also true if there is no such folder, or if it has only hidden entries such as .git.
func isEmptyFolder(folder string) bool {
	entries, err := os.ReadDir(folder)
	isVisible := func(entry os.DirEntry) bool { return !strings.HasPrefix(entry.Name(), ".") }
	return errors.Is(err, fs.ErrNotExist) || err == nil && !slices.ContainsFunc(entries, isVisible)
}

// pullSources writes all of a channel's sources, and a lock file, into the one root.
func pullSources(cmd *cobra.Command, server *client.Client, source *PackageSource, roots []string, channel string) (pullReport, error) {
	setting, err := client.FindSetting(cmd.Context(), server, source.Setting)
	if err != nil {
		return pullReport{}, err
	}
	report := pullReport{Setting: setting.Key, Channel: channel}
	body, err := server.Download(cmd.Context(), nil, "application/zip", "sources", setting.Key, channel+".zip")
	if err != nil {
		return report, err
	}
	defer body.Close()
	saved, err := os.CreateTemp("", "lorekeep-*.zip")
	if err != nil {
		return report, err
	}
	defer os.Remove(saved.Name())
	defer saved.Close()
	size, err := io.Copy(saved, body)
	if err != nil {
		return report, fmt.Errorf("download the sources: %w", err)
	}
	archive, err := zip.NewReader(saved, size)
	if err != nil {
		return report, fmt.Errorf("read the sources: %w", err)
	}
	for _, file := range archive.File {
		report.Files = append(report.Files, filepath.ToSlash(filepath.Join(roots[0], file.Name)))
	}
	return report, os.CopyFS(roots[0], archive)
}

// pullEdits merges the edits that the roots lack into their files.
func pullEdits(cmd *cobra.Command, server *client.Client, source *PackageSource, roots []string, channel string) (pullReport, error) {
	b, err := source.Compile(roots)
	if err != nil {
		return pullReport{}, err
	}
	report := pullReport{Setting: b.Setting, Channel: channel, Files: []string{}}
	sources, err := b.Edit()
	if err != nil {
		return report, cmp.Or(cli.PrintDiagnostics(cmd.ErrOrStderr(), b.Diagnostics), err)
	}
	lock, lockText, err := b.readLock()
	if err != nil {
		return report, err
	}
	release, entries, err := unpulledEdits(cmd.Context(), server, model.World{Setting: b.Setting, Channel: channel}, lock)
	if err != nil || len(entries) == 0 && lock.Release(b.Setting, channel) != 0 {
		return report, err
	}
	edited := sources.Pull(edit.ChangesOf(entries))
	if err := cmp.Or(refusePull(entries, edited.Outcomes), edited.Err()); err != nil {
		return report, err
	}
	if err := b.Save(edited.Files); err != nil {
		return report, err
	}
	// The lock file comes last, so that a pull which is cut short is simply run again.
	lock.SetRelease(b.Setting, channel, int(release))
	if err := SaveFile(edit.File{Path: b.lockPath, Original: lockText, Data: lock.Encode()}); err != nil {
		return report, err
	}
	for _, file := range edited.Files {
		report.Files = append(report.Files, b.PathOf(file.Path))
	}
	report.Changes, report.Files = len(entries), append(report.Files, filepath.ToSlash(b.lockPath))
	// Each side's values may be right alone and wrong together. That is for the author to mend, and no reason to hold the edits back.
	if result := edited.Compile(); result.Snapshot == nil {
		_ = cli.PrintDiagnostics(cmd.ErrOrStderr(), b.Located(result.Diagnostics))
	}
	return report, nil
}

// unpulledEdits returns a channel's release and the edits that a lock file does not cover. Their files are downloaded when they are read.
func unpulledEdits(ctx context.Context, server *client.Client, world model.World, lock edit.Lock) (int64, []edit.Entry, error) {
	data, err := generated.UnpulledEdits(ctx, server, world.Setting, world.Channel, pulledReleases(lock, world.Setting))
	if err != nil {
		return 0, nil, err
	}
	if data.Setting == nil {
		return 0, nil, publishing.NotReleased(world)
	}
	var entries []edit.Entry
	err = json.Unmarshal(data.Setting.UnpulledEdits.Changes, &entries)
	for i, entry := range entries {
		entries[i].Change.Open = func() (io.ReadCloser, error) {
			return server.Download(ctx, nil, "application/octet-stream", "blobs", world.Setting, entry.Change.Blob())
		}
	}
	return data.Setting.UnpulledEdits.Release, entries, err
}

// refusePull names each edit that could not be merged.
func refusePull(entries []edit.Entry, outcomes []edit.Outcome) error {
	var lines strings.Builder
	for i, outcome := range outcomes {
		if model.IsRefusal(outcome.Err) {
			lines.WriteString("\n  " + cli.Printable(fmt.Sprintf("%v (by %s, in draft %q)", outcome.Err, entries[i].Actor, entries[i].Draft)))
		}
	}
	if lines.Len() == 0 {
		return nil
	}
	return model.Refusef(edit.CodeConflict, "nothing was written, because your files conflict with these edits:%s\n"+
		"Give each value what the draft gave it, and pull again; you can then change it as you like. "+
		"Or publish with --discard-edits to undo the edits", lines.String())
}

// readLock returns the lock file of the folders, and its bytes. Those are nil if there is none.
func (b *Build) readLock() (edit.Lock, []byte, error) {
	text, err := os.ReadFile(b.lockPath)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return edit.Lock{}, nil, err
	}
	lock, err := edit.ParseLock(text)
	return lock, text, err
}

// pulledReleases lists how far each of a setting's channels has been pulled.
func pulledReleases(lock edit.Lock, setting string) (releases []int64) {
	for _, release := range slices.Sorted(maps.Values(lock.Pulled[setting])) {
		releases = append(releases, int64(release))
	}
	return releases
}

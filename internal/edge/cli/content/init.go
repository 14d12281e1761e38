package content

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"

	"github.com/spf13/cobra"

	"github.com/lorekeep/lorekeep/internal/edge/app"
	"github.com/lorekeep/lorekeep/internal/edge/cli"
	"github.com/lorekeep/lorekeep/internal/rules/authoring/scaffold"
	"github.com/lorekeep/lorekeep/model"
)

// initReport is what `init --json` prints.
type initReport struct {
	Created []string `json:"created"`
	Updated []string `json:"updated"`
	// Added has the sourcePath of each new envelope for the folder's own files.
	Added       []string           `json:"added"`
	Guesses     []scaffold.Guess   `json:"guesses"`
	Diagnostics []model.Diagnostic `json:"diagnostics"`
}

// InitCommand returns `lorekeep init`.
func InitCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use: "init DIR", Short: "Make a folder into a package", Args: cobra.ExactArgs(1),
		Long: "Make a folder into a package. One without data gets a small working game. Beside JSON, YAML, CSV, TSV or .xlsx files,\n" +
			"it writes a package.json for them and the setting \"default\", and lists what it left out. Your data files are never changed.",
		Example: "  lorekeep init my-game\n  lorekeep init my-tables --infer\n  lorekeep init my-tables --update",
	}
	asJSON := cli.JSONFlag(cmd)
	limits := limitFlags(cmd)
	var options scaffold.Options
	cmd.Flags().StringVar(&options.Server, "url", "http://"+app.DefaultListen, "the server from which editors fetch the files' JSON Schemas")
	cmd.Flags().BoolVar(&options.Infer, "infer", false, "also guess references, keys of several fields, translations and assets")
	cmd.Flags().BoolVar(&options.Update, "update", false, "add to an existing package.json the files that it neither names nor excludes")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		options.Limits = *limits
		done, err := initialise(cmd.Context(), args[0], options)
		if err != nil {
			return err
		}
		if *asJSON {
			return cmp.Or(cli.PrintJSON(cmd.OutOrStdout(), done), cli.PrintDiagnostics(io.Discard, done.Diagnostics))
		}
		done.print(cmd.OutOrStdout(), options.Update)
		if err := cli.PrintDiagnostics(cmd.ErrOrStderr(), done.Diagnostics); err != nil {
			return err
		}
		if slices.ContainsFunc(done.Diagnostics, func(d model.Diagnostic) bool { return d.Code == scaffold.CodeSkipped }) {
			fmt.Fprintln(cmd.ErrOrStderr(),
				`To add a file that is left out, mend it, take it out of "exclude" in package.json, and use --update.`)
		}
		if !options.Update {
			fmt.Fprintln(cmd.ErrOrStderr(), "It compiles. With a server running, `lorekeep publish` releases it.")
		} else if len(done.Added) == 0 {
			fmt.Fprintln(cmd.ErrOrStderr(), "There is no new file to add.")
		}
		return nil
	}
	return cmd
}

func (r initReport) print(out io.Writer, listsAdded bool) {
	line := func(format string, args ...any) { fmt.Fprintln(out, cli.Printable(fmt.Sprintf(format, args...))) }
	for _, guess := range r.Guesses {
		line("Guessed that %s %s: %s", guess.Subject, guess.Conclusion, guess.Evidence)
	}
	for _, name := range r.Added {
		if listsAdded {
			line("Added %s", name)
		}
	}
	for _, name := range r.Created {
		line("Created %s", name)
	}
	for _, name := range r.Updated {
		line("Updated %s", name)
	}
}

// initialise writes a folder's package. It then compiles a new one from the disk, with the settings that the folder already had.
func initialise(ctx context.Context, dir string, options scaffold.Options) (initReport, error) {
	absolute, err := filepath.Abs(dir)
	if err == nil && !options.Update {
		err = os.MkdirAll(dir, 0o777)
	}
	if err != nil {
		return initReport{}, err
	}
	options.Name = filepath.Base(absolute)
	plan := scaffold.Plan(ctx, os.DirFS(dir), options)
	done := initReport{
		Created: []string{}, Updated: []string{}, Added: append([]string{}, plan.Added...), Guesses: append([]scaffold.Guess{}, plan.Guesses...),
		Diagnostics: (&Build{Roots: []string{"."}, typed: []string{dir}}).Located(plan.Diagnostics),
	}
	for _, file := range plan.Files {
		name := filepath.Join(dir, file.Path)
		if file.Exists {
			done.Updated, err = append(done.Updated, name), os.WriteFile(name, file.Data, 0o666)
		} else {
			done.Created, err = append(done.Created, name), cli.CreateFile(name, file.Data)
		}
		if err != nil {
			return done, err
		}
	}
	if plan.Files == nil || options.Update {
		return done, nil
	}
	b, err := (&PackageSource{Setting: "default", Limits: &options.Limits}).Compile([]string{dir})
	if err != nil {
		return done, err
	}
	done.Diagnostics = append(done.Diagnostics, b.Diagnostics...)
	return done, nil
}

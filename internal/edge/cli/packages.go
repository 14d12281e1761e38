package cli

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/lorekeep/lorekeep/internal/edge/app"
	"github.com/lorekeep/lorekeep/internal/rules/authoring/compiler"
	"github.com/lorekeep/lorekeep/model"
)

// packageSource compiles packages from this machine's folders.
type packageSource struct {
	setting string
	limits  *compiler.Limits
}

// packageFlags gives a command --setting and the compiler's limits.
func packageFlags(cmd *cobra.Command) *packageSource {
	config := app.DefaultConfig()
	source := &packageSource{limits: &config.Publishing.Limits}
	cmd.Flags().StringVar(&source.setting, "setting", "", "the setting's key; needed only when there are several")
	for _, limit := range config.Limits() {
		if slices.Contains([]string{"max-file-bytes", "max-files", "max-bundle-bytes", "max-json-depth"}, limit.Flag) {
			cmd.Flags().Var(limit, limit.Flag, limit.Description)
		}
	}
	return source
}

// build is a compilation, with what a server needs to repeat it.
type build struct {
	compiler.Result
	files map[string][]byte
	// roots are among files, and typed are the same as the user wrote them.
	roots, typed []string
}

func (s *packageSource) compile(typed []string) (*build, error) {
	b := &build{typed: slices.Clone(typed)}
	absolute := make([]string, len(typed))
	for i, root := range typed {
		b.typed[i] = packageFolder(root)
		var err error
		if absolute[i], err = filepath.Abs(b.typed[i]); err != nil {
			return nil, err
		}
	}
	top, err := commonFolder(absolute)
	if err != nil {
		return nil, err
	}
	for _, root := range absolute {
		// Each root is inside top.
		relative, _ := filepath.Rel(top, root)
		b.roots = append(b.roots, filepath.ToSlash(relative))
	}
	b.Result, b.files = compiler.Gather(os.DirFS(top), compiler.Options{Roots: b.roots, Setting: s.setting, Limits: *s.limits})
	b.Diagnostics = b.located(b.Diagnostics)
	return b, nil
}

// packageFolder lets a root be given by its package.json.
func packageFolder(root string) string {
	if filepath.Base(root) == compiler.ManifestName {
		return filepath.Dir(root)
	}
	return root
}

func commonFolder(paths []string) (string, error) {
	top := paths[0]
	for _, path := range paths[1:] {
		for relative, _ := filepath.Rel(top, path); !filepath.IsLocal(relative); relative, _ = filepath.Rel(top, path) {
			if top == filepath.Dir(top) {
				return "", errors.New("the roots must be on one drive")
			}
			top = filepath.Dir(top)
		}
	}
	return top, nil
}

// located names each diagnostic's file from its root as it was typed, so that a terminal can open it.
func (b *build) located(diagnostics []model.Diagnostic) []model.Diagnostic {
	located := append([]model.Diagnostic{}, diagnostics...)
	for i, d := range located {
		for j, root := range b.roots {
			if rest, err := filepath.Rel(root, d.File); d.File != "" && err == nil && filepath.IsLocal(rest) {
				located[i].File = filepath.ToSlash(filepath.Join(b.typed[j], rest))
				break
			}
		}
	}
	return located
}

// compileReport is what `compile --json` prints.
type compileReport struct {
	Revision    *string            `json:"revision"`
	Manifest    *model.Manifest    `json:"manifest"`
	Diagnostics []model.Diagnostic `json:"diagnostics"`
}

func newCompileReport(manifest *model.Manifest, diagnostics []model.Diagnostic) compileReport {
	if manifest == nil {
		return compileReport{Diagnostics: diagnostics}
	}
	return compileReport{&manifest.Revision, manifest, diagnostics}
}

// report prints diagnostics for people, and fails if one is an error.
func report(out io.Writer, diagnostics []model.Diagnostic) error {
	count := 0
	for _, d := range diagnostics {
		fmt.Fprintln(out, printable(d.String()))
		if d.Severity == model.SeverityError {
			count++
		}
	}
	if count == 0 {
		return nil
	}
	fmt.Fprintf(out, "%s.\n", counted(count, "error"))
	return errReported
}

// compileOrReport compiles for a command whose result is something else.
func (s *packageSource) compileOrReport(cmd *cobra.Command, roots []string) (*build, error) {
	b, err := s.compile(roots)
	if err != nil {
		return nil, err
	}
	return b, report(cmd.ErrOrStderr(), b.Diagnostics)
}

func counted(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprintf("%d %s", n, noun)
}

func describeManifest(manifest *model.Manifest) string {
	definitions := 0
	for _, artifact := range manifest.Artifacts {
		definitions += artifact.DefinitionCount
	}
	return printable(fmt.Sprintf("%s in %s, from %s", counted(definitions, "definition"), counted(len(manifest.Artifacts), "artifact"), strings.Join(manifest.Chain, ", ")))
}

func compileCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use: "compile ROOT...", Short: "Compile and validate packages, without a server", Args: cobra.MinimumNArgs(1),
		Long:    "Compile and validate packages, without a server. A root is a package, or a folder of packages.",
		Example: "  lorekeep compile examples/tidewrack",
	}
	source, asJSON := packageFlags(cmd), jsonFlag(cmd)
	cmd.RunE = func(cmd *cobra.Command, roots []string) error {
		b, err := source.compile(roots)
		if err != nil {
			return err
		}
		var manifest *model.Manifest
		if b.Snapshot != nil {
			manifest = &b.Snapshot.Manifest
		}
		if *asJSON {
			return cmp.Or(printJSON(cmd.OutOrStdout(), newCompileReport(manifest, b.Diagnostics)), report(io.Discard, b.Diagnostics))
		}
		if err := report(cmd.ErrOrStderr(), b.Diagnostics); err != nil {
			return err
		}
		fmt.Fprintf(cmd.OutOrStdout(), "Compiled %s: %s\nRevision %s\n", b.Setting, describeManifest(manifest), manifest.Revision)
		return nil
	}
	return cmd
}

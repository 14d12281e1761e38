// Package content holds the commands that compile, publish, compare and release packages.
package content

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/lorekeep/lorekeep/internal/edge/app"
	"github.com/lorekeep/lorekeep/internal/edge/cli"
	"github.com/lorekeep/lorekeep/internal/rules/authoring/compiler"
	"github.com/lorekeep/lorekeep/internal/rules/authoring/edit"
	"github.com/lorekeep/lorekeep/model"
)

// PackageSource compiles packages from this machine's folders.
type PackageSource struct {
	Setting string
	Limits  *compiler.Limits
}

var compilerLimits = []model.LimitFlag{
	model.MaxFileBytes, model.MaxFiles, model.MaxBundleBytes, model.MaxJSONDepth, model.MaxAssetBytes, model.MaxTotalAssetBytes,
}

// PackageFlags gives a command --setting and the compiler's limits.
func PackageFlags(cmd *cobra.Command) *PackageSource {
	source := &PackageSource{Limits: limitFlags(cmd)}
	cmd.Flags().StringVar(&source.Setting, "setting", "", "the setting's key; needed only when there are several")
	return source
}

func limitFlags(cmd *cobra.Command) *compiler.Limits {
	config := app.DefaultConfig()
	for _, limit := range config.Limits() {
		if slices.Contains(compilerLimits, limit.LimitFlag) {
			cmd.Flags().Var(limit, limit.Flag, limit.Description)
		}
	}
	return &config.Publishing.Limits
}

// Build is a compilation, with the files that a server needs to repeat it.
type Build struct {
	compiler.Result
	// Folder holds the files of Sources.
	Folder  fs.FS
	Options compiler.Options
	// Roots are paths within Folder. typed has the same folders as the user wrote them.
	Roots, typed []string
	// lockPath is where the lock file belongs: in the nearest folder that holds all the roots.
	lockPath string
}

// Compile compiles the packages at some roots, which are given as the user typed them.
func (s *PackageSource) Compile(typed []string) (*Build, error) {
	b := &Build{typed: slices.Clone(typed)}
	absolute := make([]string, len(typed))
	for i, root := range typed {
		b.typed[i] = packageFolder(root)
		var err error
		absolute[i], err = filepath.Abs(b.typed[i])
		if err != nil {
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
		b.Roots = append(b.Roots, filepath.ToSlash(relative))
	}
	// The top is at or above each root.
	up, _ := filepath.Rel(absolute[0], top)
	b.Folder, b.lockPath = os.DirFS(top), filepath.Join(b.typed[0], up, edit.LockName)
	b.Options = compiler.Options{Roots: b.Roots, Setting: s.Setting, Limits: *s.Limits}
	b.Result = compiler.Compile(b.Folder, b.Options)
	b.Diagnostics = b.Located(b.Diagnostics)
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

// Located returns the diagnostics with each file's path as the user would type it, so that a terminal can open it.
func (b *Build) Located(diagnostics []model.Diagnostic) []model.Diagnostic {
	located := append([]model.Diagnostic{}, diagnostics...)
	for i, d := range located {
		for j, root := range b.Roots {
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
	if diagnostics == nil {
		diagnostics = []model.Diagnostic{} // Printed as a list, not as null.
	}
	if manifest == nil {
		return compileReport{Diagnostics: diagnostics}
	}
	return compileReport{&manifest.Revision, manifest, diagnostics}
}

// compileOrReport compiles for a command whose result is something else.
func (s *PackageSource) compileOrReport(cmd *cobra.Command, roots []string) (*Build, error) {
	b, err := s.Compile(roots)
	if err != nil {
		return nil, err
	}
	return b, cli.PrintDiagnostics(cmd.ErrOrStderr(), b.Diagnostics)
}

func describeManifest(manifest *model.Manifest) string {
	definitions := 0
	for _, artifact := range manifest.Artifacts {
		definitions += artifact.DefinitionCount
	}
	return cli.Printable(fmt.Sprintf("%s in %s, from %s", cli.Count(definitions, "definition"),
		cli.Count(len(manifest.Artifacts), "artifact"), strings.Join(manifest.Chain, ", ")))
}

// CompileCommand returns `lorekeep compile`.
func CompileCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use: "compile ROOT...", Short: "Compile and validate packages, without a server", Args: cobra.MinimumNArgs(1),
		Long:    "Compile and validate packages, without a server. A root is a package, or a folder of packages.",
		Example: "  lorekeep compile examples/tidewrack",
	}
	source, asJSON := PackageFlags(cmd), cli.JSONFlag(cmd)
	cmd.RunE = func(cmd *cobra.Command, roots []string) error {
		b, err := source.Compile(roots)
		if err != nil {
			return err
		}
		var manifest *model.Manifest
		if b.Snapshot != nil {
			manifest = &b.Snapshot.Manifest
		}
		if *asJSON {
			return cmp.Or(cli.PrintJSON(cmd.OutOrStdout(), newCompileReport(manifest, b.Diagnostics)),
				cli.PrintDiagnostics(io.Discard, b.Diagnostics))
		}
		if err := cli.PrintDiagnostics(cmd.ErrOrStderr(), b.Diagnostics); err != nil {
			return err
		}
		fmt.Fprintf(cmd.OutOrStdout(), "Compiled %s: %s\nRevision %s\n", b.Setting, describeManifest(manifest), manifest.Revision)
		return nil
	}
	return cmd
}

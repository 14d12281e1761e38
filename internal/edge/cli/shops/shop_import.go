package shops

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/lorekeep/lorekeep/internal/edge/cli"
	"github.com/lorekeep/lorekeep/internal/rules/authoring/compiler"
	"github.com/lorekeep/lorekeep/internal/rules/economy/typewriter"
	"github.com/lorekeep/lorekeep/model"
)

type shopImportResult struct {
	Definitions []typewriter.Definition `json:"definitions"`
	Files       []string                `json:"files"`
	Diagnostics []model.Diagnostic      `json:"diagnostics"`
}

func shopImportCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use: "import PAGE.json... --into PACKAGE", Args: cobra.MinimumNArgs(1),
		Short:   "Turn TypeWriter pages into definitions, and list what could not be carried over",
		Example: "  lorekeep shop import plugins/Typewriter/pages --into shops",
	}
	asJSON := cli.JSONFlag(cmd)
	into := cmd.Flags().String("into", "", "the package's folder, which is made if it is not there")
	force := cmd.Flags().Bool("force", false, "replace the files of an earlier import")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if *into == "" {
			return cli.Usagef("name the package's folder with --into")
		}
		pages, err := readPages(args)
		if err != nil {
			return err
		}
		definitions, notes := typewriter.Import(pages)
		result := shopImportResult{append([]typewriter.Definition{}, definitions...), []string{}, append([]model.Diagnostic{}, notes...)}
		switch {
		case model.HasErrors(notes):
			err = errors.New("nothing was imported, because of the errors listed")
		case len(definitions) == 0:
			err = errors.New("nothing was imported: the pages hold no shop, pool, category, promotion or menu")
		default:
			result.Files, err = writeImport(*into, definitions, *force)
		}
		if *asJSON {
			return errors.Join(cli.PrintJSON(cmd.OutOrStdout(), result), err)
		}
		result.print(cmd, *into, err == nil)
		return err
	}
	return cmd
}

func (r shopImportResult) print(cmd *cobra.Command, into string, written bool) {
	out := cmd.OutOrStdout()
	for _, note := range r.Diagnostics {
		if note.Severity == model.SeverityWarning {
			note.Excerpt = ""
		}
		fmt.Fprintln(out, cli.Printable(note.String()))
	}
	if !written {
		return
	}
	for _, definition := range r.Definitions {
		fmt.Fprintln(out, cli.Printable(fmt.Sprintf("Imported %s as %s", definition.Key, filepath.Join(into, definition.File()))))
	}
	fmt.Fprintf(cmd.ErrOrStderr(), "Check the result with `lorekeep compile %s`.\n", into)
}

// readPages reads the files named, and the JSON files in the folders named.
func readPages(paths []string) ([]typewriter.Page, error) {
	var pages []typewriter.Page
	for _, path := range paths {
		info, err := os.Stat(path)
		switch {
		case err != nil:
			return nil, err
		case info.IsDir():
			inside, err := pagesIn(path)
			if err != nil {
				return nil, err
			}
			pages = append(pages, inside...)
			continue
		case info.Size() > compiler.DefaultLimits.FileBytes:
			return nil, fmt.Errorf("%s is larger than the %d bytes that a package's file may have", path, compiler.DefaultLimits.FileBytes)
		}
		data, err := os.ReadFile(path)
		if err != nil {
			return nil, err
		}
		pages = append(pages, typewriter.Page{Path: filepath.ToSlash(path), Data: data})
	}
	return pages, nil
}

func pagesIn(folder string) ([]typewriter.Page, error) {
	entries, err := os.ReadDir(folder)
	if err != nil {
		return nil, err
	}
	var paths []string
	for _, entry := range entries {
		if !entry.IsDir() && strings.EqualFold(filepath.Ext(entry.Name()), ".json") {
			paths = append(paths, filepath.Join(folder, entry.Name()))
		}
	}
	return readPages(paths)
}

// writeImport writes nothing unless it can write everything, and the manifest last.
func writeImport(into string, definitions []typewriter.Definition, force bool) ([]string, error) {
	files, err := importedFiles(into, definitions)
	if err != nil {
		return []string{}, err
	}
	names := slices.DeleteFunc(slices.Sorted(maps.Keys(files)), func(name string) bool { return name == compiler.ManifestName })
	for _, name := range names {
		if earlier, err := os.ReadFile(filepath.Join(into, name)); err == nil && !force && !bytes.Equal(earlier, files[name]) {
			return []string{}, fmt.Errorf("nothing was imported: %s exists with other contents; replace it with --force", filepath.Join(into, name))
		}
	}
	names = append(names, compiler.ManifestName)
	for i, name := range names {
		path := filepath.Join(into, name)
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, files[name], 0o644)); err != nil {
			return names[:i], err
		}
	}
	return names, nil
}

func importedFiles(into string, definitions []typewriter.Definition) (map[string][]byte, error) {
	files := map[string][]byte{}
	manifest, err := os.ReadFile(filepath.Join(into, compiler.ManifestName))
	if errors.Is(err, fs.ErrNotExist) {
		if inner, _ := fs.Glob(os.DirFS(into), "*/"+compiler.ManifestName); len(inner) > 0 {
			return nil, fmt.Errorf("%s is a folder of packages; name one of them, such as %s", into, filepath.Join(into, filepath.Dir(inner[0])))
		}
		absolute, _ := filepath.Abs(into) // Without one, the package gets a stock name.
		files = typewriter.NewPackage(filepath.Base(absolute))
		manifest, err = files[compiler.ManifestName], nil
	}
	if err != nil {
		return nil, err
	}
	added, err := typewriter.Files(definitions, manifest)
	maps.Copy(files, added)
	return files, err
}

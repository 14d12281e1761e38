package content

import (
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"github.com/lorekeep/lorekeep/internal/edge/cli"
	"github.com/lorekeep/lorekeep/internal/edge/cli/client/generated"
	"github.com/lorekeep/lorekeep/internal/rules/content/content"
	"github.com/lorekeep/lorekeep/internal/rules/json/jsondoc"
)

// ExportCommand returns `lorekeep export`.
func ExportCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use: "export [ROOT...]", Short: "Write a revision as one JSON file", Args: cobra.ArbitraryArgs,
		Long: "Write a revision's bundle, {artifacts, manifest}, in canonical form: the same revision always gives the same bytes.\n" +
			"With --download, write the translated file that /content/SETTING/download gives players, for a game to ship with.\n" +
			"With roots it compiles them, and needs no server.",
		Example: "  lorekeep export my-game --output bundle.json\n  lorekeep export --channel staging > bundle.json\n" +
			"  lorekeep export my-game --download --locale fr --output content.fr.json",
	}
	from := newRevisionFlags(cmd)
	output := cmd.Flags().StringP("output", "o", "", "the file to write, instead of standard output")
	cmd.Flags().Bool("json", true, "has no effect: a bundle is JSON")
	asDownload := newDownloadFlags(cmd)
	cmd.RunE = func(cmd *cobra.Command, roots []string) error {
		read := from.bundle
		switch {
		case asDownload.wanted:
			read = func(cmd *cobra.Command, roots []string) ([]byte, error) { return asDownload.read(cmd, from, roots) }
		case asDownload.locale.Locale != "" || asDownload.kinds != nil || asDownload.serverOnly:
			return cli.Usagef("--locale, --kinds and --server-only need --download; a bundle always has everything")
		}
		bundle, err := read(cmd, roots)
		if err != nil {
			return err
		}
		if *output != "" {
			return os.WriteFile(*output, bundle, 0o666)
		}
		_, err = cmd.OutOrStdout().Write(bundle)
		return err
	}
	return cmd
}

func (f *revisionFlags) bundle(cmd *cobra.Command, roots []string) ([]byte, error) {
	if len(roots) > 0 {
		b, err := f.compile(cmd, roots)
		if err != nil {
			return nil, err
		}
		return b.Snapshot.Bundle(), nil
	}
	r, err := f.find(cmd.Context())
	if err != nil {
		return nil, err
	}
	data, err := generated.Bundle(cmd.Context(), f.server, r.Setting, r.Channel, r.Hash)
	if err != nil {
		return nil, err
	}
	document, err := jsondoc.Parse(data.Setting.Revision.Bundle.Document, content.MaxBundleDepth)
	if err != nil {
		return nil, fmt.Errorf("read the server's bundle: %w", err)
	}
	return jsondoc.CanonicalOrdered.Append(nil, document), nil
}

package content

import (
	"bytes"
	"io"
	"net/url"

	"github.com/spf13/cobra"

	"github.com/lorekeep/lorekeep/internal/edge/cli"
	"github.com/lorekeep/lorekeep/internal/rules/content/download"
	"github.com/lorekeep/lorekeep/internal/rules/content/projection"
	"github.com/lorekeep/lorekeep/internal/rules/language/locale"
)

// downloadFlags are the flags of `export --download`.
type downloadFlags struct {
	wanted, serverOnly bool
	locale             *cli.LocaleValue
	kinds              []string
}

func newDownloadFlags(cmd *cobra.Command) *downloadFlags {
	f := &downloadFlags{}
	cmd.Flags().BoolVar(&f.wanted, "download", false, "write the file for clients that work offline, without serverOnly content")
	f.locale = cli.LocaleFlag(cmd, "with --download, the language (default: the source language)")
	cmd.Flags().StringSliceVar(&f.kinds, "kinds", nil, "with --download, only these kinds")
	cmd.Flags().BoolVar(&f.serverOnly, "server-only", false, "with --download, include the content that players may not see")
	return f
}

func (f *downloadFlags) read(cmd *cobra.Command, from *revisionFlags, roots []string) ([]byte, error) {
	if len(roots) == 0 {
		return f.fetch(cmd, from)
	}
	b, err := from.compile(cmd, roots)
	if err != nil {
		return nil, err
	}
	snapshot, languages := b.Snapshot, locale.Preference{}
	if !f.serverOnly {
		snapshot = projection.Of(snapshot)
	}
	if f.locale.Locale != "" {
		languages = locale.Prefer(f.locale.Locale)
	}
	var file bytes.Buffer
	err = download.Of(snapshot, languages, b.Presentation.SourceLocale, f.kinds).Write(&file, nil)
	return file.Bytes(), err
}

func (f *downloadFlags) fetch(cmd *cobra.Command, from *revisionFlags) ([]byte, error) {
	revision, err := from.find(cmd.Context())
	if err != nil {
		return nil, err
	}
	query := url.Values{"channel": {revision.Channel}, "locale": {string(f.locale.Locale)}, "kinds": f.kinds}
	if from.revision != "" {
		query.Set("revision", revision.Hash)
	}
	if !f.serverOnly {
		query.Set("serverOnly", "false")
	}
	body, err := from.server.Download(cmd.Context(), query, "application/json", "content", url.PathEscape(revision.Setting), "download")
	if err != nil {
		return nil, err
	}
	defer body.Close()
	return io.ReadAll(body)
}

package testkit

import (
	"encoding/base64"
	"fmt"
	"io/fs"
	"testing"
	"testing/fstest"

	"github.com/stretchr/testify/require"

	"github.com/lorekeep/lorekeep/internal/rules/content/contenttest"
	"github.com/lorekeep/lorekeep/model"
)

// Setting is the key of the setting that Package makes.
const Setting = contenttest.Setting

// Package makes one package and its setting from {kind: {key: body}}.
func Package(t testing.TB, definitions string) fstest.MapFS {
	return contenttest.Package(t, definitions)
}

// Upload turns a folder into a list of FileInput.
func Upload(t testing.TB, folder fs.FS) []Vars {
	t.Helper()
	var files []Vars
	require.NoError(t, fs.WalkDir(folder, ".", func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		data, err := fs.ReadFile(folder, path)
		files = append(files, Vars{"path": path, "base64": base64.StdEncoding.EncodeToString(data)})
		return err
	}))
	return files
}

// PublishMutation takes a RevisionPublishInput as $input.
const PublishMutation = `mutation($input: RevisionPublishInput!) { revisionPublish(input: $input) {
	release { revision { hash } } changed diagnostics { severity code message file line column pointer } userErrors { code message }
} }`

// Publish releases a Package on the live channel, and returns its revision.
func (s *Server) Publish(definitions string) string {
	s.t.Helper()
	return s.PublishFolder(model.LiveChannel, Package(s.t, definitions))
}

// PublishFolder releases the one setting of a folder, and returns its revision.
func (s *Server) PublishFolder(channel string, folder fs.FS) string {
	s.t.Helper()
	return s.Admin.Mutate(PublishMutation, Vars{"input": Vars{"channel": channel, "files": Upload(s.t, folder)}}).
		Text("/release/revision/hash")
}

// PublishEdition releases content that says which edition it is, under a display name.
func (s *Server) PublishEdition(channel string, edition int, displayName string) string {
	s.t.Helper()
	files := Package(s.t, fmt.Sprintf(`{"tools": {"awl": {"edition": %d}, "saw": {"edition": %[1]d}}}`, edition))
	files["settings/game.json"].Data = fmt.Appendf(nil, `{"settingId": "game", "displayName": %q, "packages": [{"packageId": "base"}]}`,
		displayName)
	return s.PublishFolder(channel, files)
}

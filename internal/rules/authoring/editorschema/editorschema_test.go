package editorschema_test

import (
	"bytes"
	"io/fs"
	"os"
	"strings"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"github.com/stretchr/testify/require"

	"github.com/lorekeep/lorekeep/examples"
	"github.com/lorekeep/lorekeep/internal/rules/authoring/editorschema"
	"github.com/lorekeep/lorekeep/internal/rules/content/contenttest"
	"github.com/lorekeep/lorekeep/internal/testkit/corpus"
)

const server = "lorekeep://server"

func validate(t *testing.T, subject, text string) error {
	t.Helper()
	compiler := jsonschema.NewCompiler()
	for _, name := range editorschema.Files() {
		document, err := jsonschema.UnmarshalJSON(bytes.NewReader(editorschema.File(name)))
		require.NoError(t, err, name)
		require.NoError(t, compiler.AddResource(server+editorschema.Route+name, document))
	}
	schema, err := compiler.Compile(editorschema.URL(server, subject))
	require.NoError(t, err)
	document, err := jsonschema.UnmarshalJSON(strings.NewReader(contenttest.JSON(t, text).String()))
	require.NoError(t, err)
	return schema.Validate(document)
}

func requireFit(t *testing.T, files fs.FS, subjects map[string]string) {
	for name, subject := range subjects {
		data, err := fs.ReadFile(files, name)
		require.NoError(t, err)
		require.NoError(t, validate(t, subject, string(data)), name)
	}
}

func TestSoundFilesFit(t *testing.T) {
	require.NoError(t, validate(t, "translations", `{"$schema": "x", "fr": {"_meta": {"locale": "fr"}, "strings": {"Rope": "Corde"},
		"overrides": {"items": {"rope": {"/lore": ["a"], "/name": "b"}}}}}`))
	requireFit(t, examples.Tidewrack, map[string]string{
		"base/package.json": "package", "storms/package.json": "package", "base/settings/tidewrack.json": "setting",
		"base/content/kinds.json": "kinds",
	})
	requireFit(t, os.DirFS(corpus.Path(t, "corpus")), map[string]string{
		"heroscript/configs/default/package.json":             "package",
		"heroscript/patch-sample/prototype-test/package.json": "package",
		"heroscript/configs/default/settings/default.json":    "setting",
		"marinara/ruleset-5e-2014.excerpt.pt-BR.json":         "translation",
	})
}

func TestFaultyFilesDoNot(t *testing.T) {
	for subject, text := range map[string]string{
		"package":      `{"packageId": "a", "version": "1", "content": [{"operation": "patch", "sourcePath": "a.json"}]}`,
		"setting":      `{"settingId": "a b", "packages": [{"packageId": "a"}]}`,
		"kinds":        `{"spells": {"schema": {"type": "text"}}}`,
		"translations": `{"fr": {"strings": {}}}`,
	} {
		require.Error(t, validate(t, subject, text), subject)
	}
}

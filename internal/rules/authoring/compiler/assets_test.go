package compiler_test

import (
	"testing"
	"testing/fstest"

	"github.com/stretchr/testify/require"

	"github.com/lorekeep/lorekeep/internal/rules/authoring/compiler"
	"github.com/lorekeep/lorekeep/internal/rules/content/content"
	"github.com/lorekeep/lorekeep/internal/rules/json/jsondoc"
)

func illustrated() map[string][]byte {
	return map[string][]byte{
		"base/package.json": []byte(`{"packageId": "base", "version": "1.0.0", "content": [
			{"operation": "asset", "sourcePath": "art/**/*.{svg,png}", "exclude": ["drafts"]}]}`),
		"base/settings/game.json": []byte(`{"settingId": "game", "packages": [{"packageId": "base"}, {"packageId": "mod"}]}`),
		"base/art/rope.svg":       []byte(`<svg width="1" height="1"/>`),
		"base/art/ui/torn.png":    []byte("not an image"),
		"base/art/drafts/new.svg": []byte(`<svg/>`),
		"mod/package.json": []byte(`{"packageId": "mod", "version": "1.0.0", "dependencies": [{"packageId": "base"}],
			"content": [{"operation": "asset", "sourcePath": "art/rope.svg"}]}`),
		"mod/art/rope.svg": []byte(`<?xml version="1.0" encoding="ISO-8859-1"?><svg width="100%" height="100%" viewBox="0,0,32,16"/>`),
	}
}

func TestALaterPackageReplacesAnAsset(t *testing.T) {
	files, folder := illustrated(), fstest.MapFS{}
	for name, data := range files {
		folder[name] = &fstest.MapFile{Data: data}
	}
	result := compiler.Compile(folder, compiler.Options{})
	require.Len(t, result.Diagnostics, 1)
	require.Equal(t, []string{"ASSET_SIZE_UNKNOWN", "base/art/ui/torn.png"}, []string{result.Diagnostics[0].Code, result.Diagnostics[0].File})
	require.Len(t, result.Snapshot.Definitions(content.KindOfAssets), 2)
	rope := result.Snapshot.Definition(content.KindOfAssets, "art/rope.svg")
	require.Equal(t, &content.Asset{
		Path: "art/rope.svg", SHA256: jsondoc.HashBytes(files["mod/art/rope.svg"]), MediaType: "image/svg+xml",
		Bytes: len(files["mod/art/rope.svg"]), Width: 32, Height: 16,
	}, content.AssetOf(rope))
	require.Equal(t, "mod", result.Snapshot.Provenance(rope)[0].Package.Key)

	upload, err := compiler.NewFiles(files)
	require.NoError(t, err)
	again := compiler.Recompile(compiler.Compile(upload, compiler.Options{}), upload, compiler.Options{})
	require.Equal(t, result.Snapshot.Manifest, again.Snapshot.Manifest)
	require.Equal(t, result.Diagnostics, again.Diagnostics)
	require.Equal(t, result.Sources, again.Sources)
	_, needed := compiler.FindNeeded(upload, compiler.Options{})
	require.Len(t, needed, len(result.Sources.Files))
}

func TestAssetsHaveTheirOwnLimits(t *testing.T) {
	upload, err := compiler.NewFiles(illustrated())
	require.NoError(t, err)
	for flag, limits := range map[string]compiler.Limits{
		"--max-asset-bytes": {AssetBytes: 50}, "--max-total-asset-bytes": {TotalAssetBytes: 50},
	} {
		require.Contains(t, compiler.Compile(upload, compiler.Options{Limits: limits}).Diagnostics[0].Message, flag)
	}
}

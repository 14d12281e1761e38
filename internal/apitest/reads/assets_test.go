package reads

import (
	"bytes"
	"image"
	"image/png"
	"net/http"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/lorekeep/lorekeep/internal/edge/app"
	"github.com/lorekeep/lorekeep/internal/rules/json/jsondoc"
	"github.com/lorekeep/lorekeep/internal/testkit"
	"github.com/lorekeep/lorekeep/model"
)

const drawing = `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 8 4"><script>alert(1)</script></svg>`

// illustratedGame has an image of the given width, which the item rope names by a path.
func illustratedGame(t *testing.T, width int, icon string) fstest.MapFS {
	files := testkit.Package(t, `{"kinds": {"items": {"assets": ["icon", "frames[]", "sounds{}"]}},
		"items": {"rope": {"icon": "`+icon+`", "frames": ["art/sign.SVG"], "sounds": {"use": "art/creak.ogg"}}}}`)
	var picture bytes.Buffer
	require.NoError(t, png.Encode(&picture, image.NewGray(image.Rect(0, 0, width, 2))))
	files["art/rope.png"], files["art/sign.SVG"] = &fstest.MapFile{Data: picture.Bytes()}, &fstest.MapFile{Data: []byte(drawing)}
	files["art/creak.ogg"] = &fstest.MapFile{Data: []byte("0123456789")}
	files["package.json"].Data = bytes.Replace(files["package.json"].Data, []byte(`"content": [`),
		[]byte(`"content": [{"operation": "asset", "sourcePath": "art/*"},`), 1)
	return files
}

const iconQuery = `query($channel: String) { setting(key: "game", channel: $channel) {
	revision { asset(path: "art/rope.png") { url } } } }`

func iconURL(c testkit.Client, channel string) string {
	return c.Query(iconQuery, testkit.Vars{"channel": channel}).Text("/setting/revision/asset/url")
}

func fetchFile(c testkit.Client, url string) testkit.Response {
	return c.At(url).Send(http.MethodGet, nil)
}

func TestAssetsAreDescribedAndServed(t *testing.T) {
	testkit.Each(t, func(t *testing.T, s *testkit.Server) {
		files := illustratedGame(t, 3, "art/rope.png")
		first := s.PublishFolder(model.LiveChannel, files)
		rope := s.Anyone.At("/content/game/graphql").Query(`{ item(key: "rope") { icon icon_asset { url mediaType width height }
			frames_asset { url width height } sounds { use_asset { url mediaType bytes width } } } }`, nil).At("/item")
		url := "/files/" + jsondoc.HashBytes(files["art/rope.png"].Data)
		rope.Is("/icon", `"art/rope.png"`)
		rope.Is("/icon_asset", `{"url": "`+url+`", "mediaType": "image/png", "width": 3, "height": 2}`)
		rope.Is("/frames_asset/0/width", "8")
		rope.Is("/sounds/use_asset/width", "null")

		picture := fetchFile(s.Anyone, url)
		require.Equal(t, string(files["art/rope.png"].Data), picture.Body)
		require.Equal(t, "public, max-age=31536000, immutable", picture.Header.Get("Cache-Control"))
		require.Equal(t, "234", fetchFile(s.Anyone.WithHeader("Range", "bytes=2-4"), rope.Text("/sounds/use_asset/url")).Body)
		sound := rope.Text("/sounds/use_asset/url")
		whole := fetchFile(s.Anyone.WithHeader("Range", "bytes=0-0,4-4"), sound)
		require.Equal(t, http.StatusOK, whole.Status, "several ranges are answered with the whole file")
		require.Equal(t, fetchFile(s.Anyone, sound).Body, whole.Body)
		sign := fetchFile(s.Anyone, rope.Text("/frames_asset/0/url")).Header
		require.Equal(t, "nosniff", sign.Get("X-Content-Type-Options"))
		require.Contains(t, sign.Get("Content-Security-Policy"), "sandbox")
		require.Equal(t, http.StatusNotFound, fetchFile(s.Admin, "/files/"+jsondoc.HashBytes(files["items.json"].Data)).Status)

		s.PublishFolder(model.LiveChannel, illustratedGame(t, 5, "art/rope.png"))
		s.Anyone.Query(`query($from: String!) { setting(key: "game") { revision { diff(from: $from) { definitions { nodes {
			key assetsBefore { width } assetsAfter { width } } } } } } }`, testkit.Vars{"from": first}).
			Is("/setting/revision/diff/definitions/nodes",
				`[{"key": "art/rope.png", "assetsBefore": [{"width": 3}], "assetsAfter": [{"width": 5}]}]`)
		require.Equal(t, http.StatusOK, fetchFile(s.Anyone, url).Status, "it was once on live")

		mistyped := s.Admin.Try(testkit.PublishMutation,
			testkit.Vars{"input": testkit.Vars{"files": testkit.Upload(t, illustratedGame(t, 5, "art/rop.png"))}})
		require.Contains(t, mistyped.Text("/diagnostics/0/message"), `did you mean "art/rope.png"?`)

		s.Restart(func(c *app.Config) { c.FilesURL = "https://cdn.example.com/files/" })
		require.True(t, strings.HasPrefix(iconURL(s.Anyone, "live"), "https://cdn.example.com/files/"))
	})
}

func TestAnAssetThatIsNotPublicHasASignedAddress(t *testing.T) {
	testkit.Each(t, func(t *testing.T, s *testkit.Server) {
		s.PublishFolder("staging", illustratedGame(t, 3, "art/rope.png"))
		signed := iconURL(s.Admin, "staging")
		bare, _, _ := strings.Cut(signed, "?")
		require.Equal(t, "image/png", fetchFile(s.Anyone, signed).Header.Get("Content-Type"))
		require.Equal(t, http.StatusNotFound, fetchFile(s.Anyone, bare).Status)
		require.Equal(t, http.StatusForbidden, fetchFile(s.Anyone, strings.Replace(signed, "image%2Fpng", "text%2Fhtml", 1)).Status)

		typed := "/content/game/graphql?channel=staging&query=%7Bitems%7Bnodes%7Bicon_asset%7Burl%7D%7D%7D%7D"
		require.Equal(t, "private, no-store", fetchFile(s.Admin, typed).Header.Get("Cache-Control"))
		s.Clock.Advance(15 * time.Minute)
		require.Contains(t, fetchFile(s.Anyone, signed).Message(), "expired")
		for _, fresh := range []string{iconURL(s.Admin, "staging"), fetchFile(s.Admin, typed).Text("/data/items/nodes/0/icon_asset/url")} {
			require.Equal(t, http.StatusOK, fetchFile(s.Anyone, fresh).Status)
		}

		s.Admin.Mutate(`mutation { revisionRelease(input: {setting: "game", fromChannel: "staging"}) { userErrors { code message } } }`, nil)
		require.Equal(t, bare, iconURL(s.Admin, "staging"))
		require.Equal(t, http.StatusOK, fetchFile(s.Anyone, bare).Status)

		s.Restart(func(c *app.Config) { c.Access.Private = true })
		player := s.Player("ada")
		require.Equal(t, http.StatusUnauthorized, fetchFile(s.Anyone, bare).Status)
		require.Equal(t, http.StatusOK, fetchFile(s.Anyone, iconURL(player, "live")).Status)
		require.Equal(t, "private, max-age=31536000, immutable", fetchFile(player, bare).Header.Get("Cache-Control"))
	})
}

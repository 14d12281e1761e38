// Package media tells the media type of an asset, and the size of an image. Both go into a revision's
// hash, so neither depends on the host, and changing either for a known extension changes revision ids.
package media

import (
	"cmp"
	"encoding/xml"
	"image"
	"image/gif"
	"image/jpeg"
	"image/png"
	"io"
	"math"
	"path"
	"strconv"
	"strings"

	"golang.org/x/image/bmp"
	"golang.org/x/image/webp"
)

var types = map[string]string{
	".png": "image/png", ".jpg": "image/jpeg", ".jpeg": "image/jpeg", ".gif": "image/gif", ".webp": "image/webp", ".bmp": "image/bmp",
	".svg": "image/svg+xml", ".avif": "image/avif", ".ico": "image/vnd.microsoft.icon", ".ktx2": "image/ktx2",
	".ogg": "audio/ogg", ".oga": "audio/ogg", ".opus": "audio/ogg", ".mp3": "audio/mpeg", ".wav": "audio/wav", ".flac": "audio/flac",
	".m4a": "audio/mp4", ".aac": "audio/aac", ".mp4": "video/mp4", ".webm": "video/webm", ".ogv": "video/ogg",
	".ttf": "font/ttf", ".otf": "font/otf", ".woff": "font/woff", ".woff2": "font/woff2",
	".glb": "model/gltf-binary", ".gltf": "model/gltf+json",
	".json": "application/json", ".xml": "application/xml", ".pdf": "application/pdf", ".zip": "application/zip",
	".txt": "text/plain", ".md": "text/markdown", ".csv": "text/csv", ".html": "text/html", ".htm": "text/html",
}

// TypeOf returns the media type that a file's extension stands for, in any letter case.
func TypeOf(name string) string {
	return cmp.Or(types[strings.ToLower(path.Ext(name))], "application/octet-stream")
}

var sizeReaders = map[string]func(io.Reader) (image.Config, error){
	"image/png": png.DecodeConfig, "image/jpeg": jpeg.DecodeConfig, "image/gif": gif.DecodeConfig,
	"image/webp": webp.DecodeConfig, "image/bmp": bmp.DecodeConfig, "image/svg+xml": svgSize,
}

// HasSize reports whether Size can read a media type.
func HasSize(mediaType string) bool { return sizeReaders[mediaType] != nil }

// Size reads an image's size in pixels from its start. Both are 0 for an SVG that states none.
func Size(mediaType string, file io.Reader) (width, height int, err error) {
	config, err := sizeReaders[mediaType](file)
	if err != nil {
		return 0, 0, err
	}
	return config.Width, config.Height, nil
}

// svgSize takes the root's width and height if both are in pixels, and otherwise the size of its viewBox.
func svgSize(file io.Reader) (image.Config, error) {
	const mostBytes = 1 << 20
	decoder := xml.NewDecoder(io.LimitReader(file, mostBytes))
	// Illustrator writes entities of its own, and only ASCII matters here.
	decoder.Strict, decoder.CharsetReader = false, func(_ string, input io.Reader) (io.Reader, error) { return input, nil }
	for {
		token, err := decoder.Token()
		if err != nil {
			return image.Config{}, err
		}
		root, isRoot := token.(xml.StartElement)
		if !isRoot {
			continue
		}
		attributes := map[string]string{}
		for _, attribute := range root.Attr {
			attributes[attribute.Name.Local] = attribute.Value
		}
		size := image.Config{Width: pixels(attributes["width"]), Height: pixels(attributes["height"])}
		if box := strings.Fields(strings.ReplaceAll(attributes["viewBox"], ",", " ")); len(box) == 4 && min(size.Width, size.Height) == 0 {
			size = image.Config{Width: pixels(box[2]), Height: pixels(box[3])}
		}
		return size, nil
	}
}

// pixels returns 0 for a length in any other unit.
func pixels(length string) int {
	n, err := strconv.ParseFloat(strings.TrimSuffix(strings.TrimSpace(length), "px"), 64)
	if err == nil && n > 0 && n < math.MaxInt32 {
		return int(math.Round(n))
	}
	return 0
}

// Package examples holds the example game that `serve --demo` publishes, and the web page that plays it.
package examples

import (
	"embed"
	"io/fs"
)

//go:embed tidewrack web/dist
var files embed.FS

// Tidewrack is a game of salvage divers on a drowned coast. Its root holds two
// packages: base, and the expansion storms, which patches it.
var Tidewrack, _ = fs.Sub(files, "tidewrack")

// Web is the build of a page that plays Tidewrack.
var Web, _ = fs.Sub(files, "web/dist")

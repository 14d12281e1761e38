// Package examples holds the example game that `serve --demo` publishes.
package examples

import (
	"embed"
	"io/fs"
)

//go:embed tidewrack
var files embed.FS

// Tidewrack is a game of salvage divers on a drowned coast. Its root holds two
// packages: base, and the expansion storms, which patches it.
var Tidewrack, _ = fs.Sub(files, "tidewrack")

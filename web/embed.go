// Package web serves the dashboard. Its build is committed in dist, so that
// compiling the program needs no Node.
package web

import (
	"embed"
	"io/fs"
)

//go:embed dist
var built embed.FS

var (
	dist, _   = fs.Sub(built, "dist")
	dashboard = siteOf(dist)
)

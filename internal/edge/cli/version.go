package cli

import (
	"runtime/debug"
)

// releaseVersion is set by the linker in a release archive.
var releaseVersion string

// Version returns the program's version.
func Version() string {
	if releaseVersion != "" {
		return releaseVersion
	}
	if build, ok := debug.ReadBuildInfo(); ok && build.Main.Version != "" && build.Main.Version != "(devel)" {
		return build.Main.Version
	}
	return "development"
}

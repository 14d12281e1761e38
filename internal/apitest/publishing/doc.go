// Package publishing tests publishing packages, releases and scheduled releases through a running server.
package publishing

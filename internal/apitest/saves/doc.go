// Package saves tests runs, character sheets and their migrations through a running server.
package saves

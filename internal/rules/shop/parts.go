package shop

import (
	"github.com/lorekeep/lorekeep/internal/rules/content"
	"github.com/lorekeep/lorekeep/internal/rules/shape"
)

// Constant refuses a value that the game would compute, and reads it, like null, as absent.
func Constant(n shape.Node) shape.Node { return constant(n) }

// ReadText reads a text field of a definition.
func ReadText(in *content.Definition, n shape.Node, fallback string) Text {
	return reader{definition: in}.text(n, fallback)
}

// ReadLines reads a field that is a list of texts.
func ReadLines(in *content.Definition, n shape.Node) []Text { return reader{definition: in}.lines(n) }

// Package token finds the {tokens} of a text. Every check of tokens uses it, so that they agree on what a token is.
package token

import (
	"regexp"
	"slices"
	"strings"
)

// pattern also takes names such as {player.name} and {0:N2}, which games fill in themselves.
var pattern = regexp.MustCompile(`\{\w[\w.:-]*\}`)

// All returns the tokens of a text with their braces, in the order written.
func All(text string) []string {
	if !strings.Contains(text, "{") {
		return nil
	}
	return pattern.FindAllString(text, -1)
}

// Name returns a token without its braces.
func Name(token string) string { return strings.Trim(token, "{}") }

// Unknown returns the tokens of a text whose names are not among the known ones.
func Unknown(text string, known ...string) []string {
	return slices.DeleteFunc(All(text), func(token string) bool { return slices.Contains(known, Name(token)) })
}

package compiler

import (
	"github.com/lorekeep/lorekeep/internal/rules/content"
)

// checks judge the kinds that the server itself interprets. They do not run
// while a file of such a kind is unreadable, since they would miss its definitions.
var checks = []content.Check{
	content.CheckDeclarations,
}

package compiler

import (
	"github.com/lorekeep/lorekeep/internal/rules/content/content"
	"github.com/lorekeep/lorekeep/internal/rules/economy/menu"
	"github.com/lorekeep/lorekeep/internal/rules/economy/moneyloop"
	"github.com/lorekeep/lorekeep/internal/rules/economy/notification"
	"github.com/lorekeep/lorekeep/internal/rules/economy/shop"
	"github.com/lorekeep/lorekeep/internal/rules/economy/snippet"
	"github.com/lorekeep/lorekeep/internal/rules/ruleset/ruleset"
	"github.com/lorekeep/lorekeep/internal/rules/typedschema/typedschema"
)

// checks judge the kinds that the server itself interprets. They do not run
// while a file of such a kind is unreadable, since they would miss its definitions.
var checks = []content.Check{
	content.CheckDeclarations,
	typedschema.Check,
	ruleset.CheckTranslations,
	notification.Check,
	shop.Check,
	moneyloop.Check,
	menu.Check,
	snippet.Check,
	ruleset.Check,
}

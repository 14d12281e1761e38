package compiler

import (
	"github.com/lorekeep/lorekeep/internal/rules/content"
	"github.com/lorekeep/lorekeep/internal/rules/contentschema"
	"github.com/lorekeep/lorekeep/internal/rules/menu"
	"github.com/lorekeep/lorekeep/internal/rules/moneyloop"
	"github.com/lorekeep/lorekeep/internal/rules/notification"
	"github.com/lorekeep/lorekeep/internal/rules/ruleset"
	"github.com/lorekeep/lorekeep/internal/rules/shop"
	"github.com/lorekeep/lorekeep/internal/rules/snippet"
)

// checks judge the kinds that the server itself interprets. They do not run
// while a file of such a kind is unreadable, since they would miss its definitions.
var checks = []content.Check{
	content.CheckDeclarations,
	contentschema.Check,
	ruleset.CheckTranslations,
	notification.Check,
	shop.Check,
	moneyloop.Check,
	menu.Check,
	snippet.Check,
	ruleset.Check,
}

// Package rulesets tests the ruleset library, its views and its commands through a running server.
package rulesets

package ruleset

import "github.com/lorekeep/lorekeep/internal/rules/json/jsondoc"

// otherFormats are the files that users confuse with a ruleset, each with a key that identifies it.
var otherFormats = []struct{ key, name string }{
	{"_meta", "a translation"},
	{"build", "a character sheet"},
	{"capabilityApi", "a package's manifest"},
	{"entries", "a catalog's file"},
	{"format", "a package file"},
	{"packageId", "the package.json of content packages"},
	{"packages", "a catalog's index or a setting"},
}

// mistakenFor says what a file is, if it is plainly something other than a
// ruleset. That helps more than a list of all the keys that it lacks.
func mistakenFor(root *jsondoc.Value) string {
	if isRulesetLike(root) {
		return ""
	}
	for _, format := range otherFormats {
		if root.Get(format.key) != nil {
			return format.name
		}
	}
	for _, member := range root.Fields() {
		if isRulesetLike(member.Value) {
			return "a package's map of rulesets, which `lorekeep compile` checks"
		}
	}
	return ""
}

func isRulesetLike(v *jsondoc.Value) bool {
	return v.Get("resolution") != nil || v.Get("coverage") != nil
}

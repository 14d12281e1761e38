package naming

import (
	"regexp"
	"slices"
	"strings"
	"unicode"
)

// Kind holds the names of one kind.
type Kind struct {
	// Type is the object type, such as "Spell".
	Type string
	// One and Many are the root fields, such as "spell" and "spells".
	One, Many string
}

var (
	plainKind = regexp.MustCompile(`^[a-z0-9]+([-_][a-z0-9]+)*$`)
	capitals  = regexp.MustCompile(`^[A-Z]*`)

	reservedTypes = []string{
		"Query", "Mutation", "Subscription", "Node", "Definition", "PageInfo",
		"String", "Int", "Float", "Boolean", "ID", "JSON", "BigInt", "Locale",
		// Generated TypeScript uses these.
		"Array", "Exact", "Id", "InputMaybe", "Json", "Maybe", "Scalars",
	}
)

// IsReserved reports whether a kind cannot have this type name. Two
// underscores mark a nested type.
func IsReserved(typeName string) bool {
	return slices.Contains(reservedTypes, typeName) || strings.Contains(typeName, "__")
}

// ForKind names a kind, given in lower case, after its declared type name if it has one.
func ForKind(kind, typeName string) Kind {
	names := derive(kind)
	if typeName == "" || typeName == names.Type {
		return names
	}
	one := lowerFirst(typeName)
	return Kind{Type: typeName, One: rootField(one), Many: rootField(plural(one))}
}

func derive(kind string) Kind {
	parts, suffix := strings.Split(kind, "-"), ""
	if !plainKind.MatchString(kind) {
		parts, suffix = words(kind), "_"+digest(kind)
	}
	if len(parts) == 0 {
		parts = []string{"kind"}
	}
	written := parts[0]
	for _, part := range parts[1:] {
		written += upperFirst(part)
	}
	one, many := singular(written), written
	if one == written {
		many = plural(written)
	}
	typeName := upperFirst(one) + suffix
	if startsWithDigit(typeName) || IsReserved(typeName) {
		typeName = "Kind" + typeName
	}
	return Kind{Type: typeName, One: rootField(one + suffix), Many: rootField(many + suffix)}
}

func rootField(name string) string {
	if name == "node" || startsWithDigit(name) {
		return "kind" + upperFirst(name)
	}
	return name
}

func startsWithDigit(name string) bool { return unicode.IsDigit(rune(name[0])) }

func upperFirst(name string) string { return strings.ToUpper(name[:1]) + name[1:] }

// lowerFirst lowers the first word: "NPC" gives "npc", and "NPCGroup" "npcGroup".
func lowerFirst(name string) string {
	n := len(capitals.FindString(name))
	if n > 1 && n < len(name) && unicode.IsLower(rune(name[n])) {
		n--
	}
	return strings.ToLower(name[:n]) + name[n:]
}

package cli

import (
	"slices"
	"strings"
)

// EnumValue reads a flag's value, in any letter case, as one of an enum's.
func EnumValue[Enum ~string](flag, written string, values []Enum) (Enum, error) {
	value := Enum(strings.ToUpper(written))
	if !slices.Contains(values, value) {
		return "", Usagef("--%s must be one of %s", flag, EnumChoices(values))
	}
	return value, nil
}

// EnumChoices lists an enum's values as a flag takes them.
func EnumChoices[Enum ~string](values []Enum) string {
	names := make([]string, len(values))
	for i, value := range values {
		names[i] = strings.ToLower(string(value))
	}
	return strings.Join(names, ", ")
}

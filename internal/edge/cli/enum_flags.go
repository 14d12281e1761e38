package cli

import (
	"slices"
	"strings"
)

// enumValue reads a flag's value, in any letter case, as one of an enum's.
func enumValue[Enum ~string](flag, written string, values []Enum) (Enum, error) {
	value := Enum(strings.ToUpper(written))
	if !slices.Contains(values, value) {
		return "", usagef("--%s must be one of %s", flag, enumChoices(values))
	}
	return value, nil
}

func enumChoices[Enum ~string](values []Enum) string {
	names := make([]string, len(values))
	for i, value := range values {
		names[i] = strings.ToLower(string(value))
	}
	return strings.Join(names, ", ")
}

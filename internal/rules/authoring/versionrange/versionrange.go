// Package versionrange reads the versions and ranges of packages. They resemble
// SemVer and npm's ranges but are neither: pre-releases compare as whole
// strings, and are ordinary candidates in every range.
package versionrange

import (
	"cmp"
	"errors"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// Version is three numbers and an optional pre-release.
type Version struct {
	numbers    [3]int64
	preRelease string
}

var (
	versionPattern = regexp.MustCompile(`^([0-9]+)(?:\.([0-9]+))?(?:\.([0-9]+))?(?:-([A-Za-z0-9.-]+))?$`)

	errVersion = errors.New(`write one to three numbers and an optional pre-release, like "1.4.0" or "2.0.0-beta", without "v" or "+build"`)
	errRange   = errors.New(`write a range like "*", "1.2.0", "^1.2", "~1.2", "1.x" or ">=1.2 <2"`)
)

// Parse reads a version. Missing numbers are 0.
func Parse(text string) (Version, error) {
	parts := versionPattern.FindStringSubmatch(strings.TrimSpace(text))
	if parts == nil {
		return Version{}, errVersion
	}
	v := Version{preRelease: parts[4]}
	for i := range v.numbers {
		n, ok := parseNumber(cmp.Or(parts[i+1], "0"))
		if !ok {
			return Version{}, errors.New("a version's numbers go up to 2147483647")
		}
		v.numbers[i] = n
	}
	return v, nil
}

func parseNumber(text string) (int64, bool) {
	n, err := strconv.ParseUint(text, 10, 31)
	return int64(n), err == nil
}

// Compare orders versions from lowest to highest.
func Compare(a, b Version) int {
	if byNumbers := slices.Compare(a.numbers[:], b.numbers[:]); byNumbers != 0 {
		return byNumbers
	}
	if a.preRelease == "" || b.preRelease == "" {
		// A release outranks its pre-releases.
		return cmp.Compare(len(b.preRelease), len(a.preRelease))
	}
	return strings.Compare(a.preRelease, b.preRelease)
}

// next returns the first release above all that share v's numbers up to index.
func (v Version) next(index int) Version {
	var above Version
	copy(above.numbers[:], v.numbers[:index+1])
	above.numbers[index]++
	return above
}

// Range is a set of versions. The zero Range holds them all.
type Range struct {
	prefix []int64
	bounds []bound
}

type bound struct {
	operator string
	version  Version
}

// Contains reports whether v is in the range.
func (r Range) Contains(v Version) bool {
	for _, b := range r.bounds {
		if relation := [...]string{"<", "=", ">"}[Compare(v, b.version)+1]; !strings.Contains(b.operator, relation) {
			return false
		}
	}
	return slices.Equal(r.prefix, v.numbers[:len(r.prefix)])
}

// ParseRange reads a range.
func ParseRange(text string) (Range, error) {
	text = strings.TrimSpace(text)
	switch {
	case text == "" || isWildcard(text):
		return Range{}, nil
	case text[0] == '^' || text[0] == '~':
		return parseCompatible(text)
	case strings.ContainsAny(text, "xX*"):
		return parseWildcard(text)
	case !strings.Contains(text, " ") && !strings.ContainsAny(text[:1], "<>="):
		return parseComparators("=" + text)
	}
	return parseComparators(text)
}

func isWildcard(text string) bool { return text == "*" || text == "x" || text == "X" }

func parseCompatible(text string) (Range, error) {
	from, err := Parse(text[1:])
	if err != nil {
		return Range{}, errRange
	}
	fixed := 1
	if text[0] == '^' {
		for fixed = 0; fixed < 2 && from.numbers[fixed] == 0; {
			fixed++
		}
	}
	return Range{bounds: []bound{{">=", from}, {"<", from.next(fixed)}}}, nil
}

func parseWildcard(text string) (Range, error) {
	parts := strings.Split(text, ".")
	major, ok := parseNumber(parts[0])
	if !ok || len(parts) > 3 {
		return Range{}, errRange
	}
	// The wildcard is not in the first part, so there is a second.
	if isWildcard(parts[1]) {
		return Range{prefix: []int64{major}}, nil
	}
	minor, ok := parseNumber(parts[1])
	if !ok {
		return Range{}, errRange
	}
	return Range{prefix: []int64{major, minor}}, nil
}

func parseComparators(text string) (Range, error) {
	var r Range
	for comparator := range strings.FieldsSeq(text) {
		rest := strings.TrimLeft(comparator, "<>=")
		operator := strings.TrimSuffix(comparator, rest)
		v, err := Parse(rest)
		if err != nil || !slices.Contains([]string{">=", "<=", ">", "<", "="}, operator) {
			return Range{}, errRange
		}
		r.bounds = append(r.bounds, bound{operator, v})
	}
	return r, nil
}

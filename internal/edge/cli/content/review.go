package content

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/lorekeep/lorekeep/internal/edge/cli/client/generated"
	"github.com/lorekeep/lorekeep/internal/rules/json/jsondoc"
	"github.com/lorekeep/lorekeep/model"
)

// largeFactor is how many times a number may grow or shrink before its change stands out.
const largeFactor = 5

// review is what `lorekeep diff` has found.
type review struct {
	// diff is nil if a diagnostic is an error.
	diff        *revisionDiff
	diagnostics []model.Diagnostic
	// build is the new side, or nil if that is on a server.
	build *Build
}

// change is one changed value of a definition, or a whole definition that was added or removed.
type change struct {
	generated.FieldChange
	kind, key string
	// field is the pointer as people read it: where that is known, it names the objects of arrays by their keys.
	field string
	// size is "" unless one number became another.
	size    string
	isLarge bool
}

// changes returns the changes of a diff, with the large ones first.
func (r review) changes() []change {
	var large, others []change
	pointers := jsondoc.KeyedPointers{}
	for _, definition := range r.diff.Definitions {
		for _, field := range definition.Fields {
			c := change{FieldChange: field, kind: definition.Kind, key: definition.Key, field: field.Pointer}
			if r.build != nil && field.Change != generated.ChangeTypeRemoved {
				c.field = pointers.ByKey(r.build.Snapshot.Definition(c.kind, c.key).Body, field.Pointer)
			}
			c.size, c.isLarge = sizeOfChange(string(field.Before), string(field.After))
			if c.isLarge {
				large = append(large, c)
			} else {
				others = append(others, c)
			}
		}
	}
	return slices.Concat(large, others)
}

// sizeOfChange compares two JSON values that are numbers, or texts of numbers as amounts of money are. For others it returns "".
func sizeOfChange(beforeJSON, afterJSON string) (size string, isLarge bool) {
	before, beforeErr := strconv.ParseFloat(strings.Trim(beforeJSON, `"`), 64)
	after, afterErr := strconv.ParseFloat(strings.Trim(afterJSON, `"`), 64)
	// Rounding must not make a change of exactly largeFactor times a larger one.
	const limit = largeFactor * (1 + 1e-12)
	factor := after / before
	switch {
	case cmp.Or(beforeErr, afterErr) != nil, math.IsNaN(before + after), math.IsInf(before+after, 0):
		return "", false
	case before == after:
		return "0%", false
	case before == 0:
		return "from 0", true
	case after == 0:
		return "to 0", true
	case factor < 0:
		return "other sign", true
	case factor > limit:
		return "×" + toOneDecimal(factor), true
	case 1/factor > limit:
		return "÷" + toOneDecimal(1/factor), true
	}
	return fmt.Sprintf("%+.3g%%", 100*(factor-1)), false
}

func toOneDecimal(x float64) string { return strings.TrimSuffix(fmt.Sprintf("%.1f", x), ".0") }

func (c change) definition() string { return c.kind + "/" + c.key }

func (d *revisionDiff) counts() string {
	return fmt.Sprintf("%d added, %d removed, %d changed", d.AddedCount, d.RemovedCount, d.ChangedCount)
}

// unlisted counts the definitions that --limit has left out.
func (d *revisionDiff) unlisted() int {
	return d.AddedCount + d.RemovedCount + d.ChangedCount - len(d.Definitions)
}

package sheet

import (
	"math"

	"github.com/lorekeep/lorekeep/internal/rules/json/jsondoc"
	"github.com/lorekeep/lorekeep/internal/rules/json/shape"
	"github.com/lorekeep/lorekeep/internal/rules/ruleset/ruletext"
)

// Rounding says how a product becomes a whole number.
type Rounding string

// The ways of rounding. Nearest sends halves up: 2.5 gives 3, and -1.5 gives -1.
const (
	RoundDown    Rounding = "down"
	RoundUp      Rounding = "up"
	RoundNearest Rounding = "nearest"
)

func readRounding(n shape.Node) Rounding {
	return shape.Word(n, RoundDown, RoundDown, RoundUp, RoundNearest)
}

func (r Rounding) apply(f float64) float64 {
	floor := math.Floor(f)
	if r == RoundUp || r == RoundNearest && f-floor >= 0.5 {
		return math.Ceil(f)
	}
	return floor
}

func clamp(f, least, most float64) float64 { return max(least, min(f, most)) }

// finite keeps a result writable as JSON, whatever numbers a sheet holds: an
// overflow saturates, and there is no negative zero.
func finite(f float64) float64 {
	if f == 0 || math.IsNaN(f) {
		return 0
	}
	return clamp(f, -math.MaxFloat64, math.MaxFloat64)
}

func numberOr(value *jsondoc.Value, fallback float64) float64 {
	if f, isNumber := value.Float(); isNumber {
		return f
	}
	return fallback
}

// stepTable maps a number to the value of the last threshold that it reaches.
type stepTable []struct{ threshold, value float64 }

func readStepTable(n shape.Node) stepTable {
	rows := n.Items(1, 100)
	table := make(stepTable, len(rows))
	for i, row := range rows {
		pair := row.Items(2, 2)
		if len(pair) != 2 {
			continue
		}
		table[i].threshold, table[i].value = ruletext.Number(pair[0], 0), ruletext.Number(pair[1], 0)
		if i > 0 && table[i].threshold <= table[i-1].threshold {
			pair[0].Failf("must be above the threshold before it")
		}
	}
	return table
}

// at gives the first value for an input below every threshold.
func (t stepTable) at(input float64) float64 {
	var value float64
	for i, row := range t {
		if i == 0 || row.threshold <= input {
			value = row.value
		}
	}
	return value
}

// abilityModifier turns a score into a modifier.
type abilityModifier func(score float64) float64

func readAbilityModifier(n shape.Node) abilityModifier {
	switch shape.Word(n.Key("op").Required(), "", "identity", "floorHalfMinusTen", "stepTable") {
	case "floorHalfMinusTen":
		return func(score float64) float64 { return math.Floor((score - 10) / 2) }
	case "stepTable":
		return readStepTable(n.Key("table").Required()).at
	}
	return func(score float64) float64 { return score }
}

package shop

import (
	"math"
	"slices"
	"sort"

	"github.com/lorekeep/lorekeep/internal/rules/json/shape"
	"github.com/lorekeep/lorekeep/model"
)

// Criterion compares one of a player's facts with a number.
type Criterion struct {
	Fact     string `json:"fact"`
	Operator string `json:"operator"`
	Value    int    `json:"value"`
}

// Operators are the comparisons that a criterion can make.
var Operators = []string{"==", "!=", "<", "<=", ">", ">="}

// Criteria pass when each of them does.
type Criteria []Criterion

// ReadCriteria reads a criteria field.
func ReadCriteria(n shape.Node) Criteria {
	return shape.Each(Constant(n), 0, shape.Unbounded, func(criterion shape.Node) Criterion {
		fact := readKey(criterion.Key("fact"), "")
		if fact == "" {
			criterion.Warnf(codeNoEffect, "names no fact, so it compares with 0 for every player")
		}
		return Criterion{
			Fact:     fact,
			Operator: shape.Word(criterion.Key("operator"), "==", Operators...),
			Value:    Constant(criterion.Key("value")).IntOr(0, math.MinInt32, math.MaxInt32),
		}
	})
}

// Pass judges a player's holdings. A fact that is not set reads 0.
func (c Criteria) Pass(holdings model.Holdings) bool {
	return !slices.ContainsFunc(c, func(criterion Criterion) bool { return !criterion.holds(holdings[model.FactAsset(criterion.Fact)]) })
}

// afterUnits judges a player who has bought some units of a bundle. It also returns for how many more units, up to limit,
// the result is sure to stay the same.
func (c Criteria) afterUnits(holdings model.Holdings, bundle *Bundle, bought, limit int) (pass bool, units int) {
	pass, units = true, limit
	for _, criterion := range c {
		asset := model.FactAsset(criterion.Fact)
		step := bundle.FixedChange(asset)
		fact := holdings[asset] + int64(bought)*step
		pass, units = pass && criterion.holds(fact), criterion.timesUnchanged(fact, step, units)
	}
	return pass, units
}

// timesUnchanged returns how many times in a row, up to limit, the criterion gives its first result for a fact that changes
// by step after each time.
func (c Criterion) timesUnchanged(fact, step int64, limit int) int {
	distance := int64(c.Value) - fact
	switch {
	case step == 0:
		return limit
	case c.Operator != "==" && c.Operator != "!=":
		return sort.Search(limit, func(times int) bool { return c.holds(fact+int64(times)*step) != c.holds(fact) })
	case distance == 0:
		return min(1, limit)
	case distance%step == 0 && distance/step > 0:
		return int(min(distance/step, int64(limit)))
	}
	return limit
}

// Ends reports whether the criterion fails for good once its fact has changed by step often enough. If so, once reports
// whether a player whose fact starts at 0 meets it only one time.
func (c Criterion) Ends(step int64) (ends, once bool) {
	switch c.Operator {
	case "==":
		return step != 0, step != 0
	case "<", "<=":
		ends = step > 0
	case ">", ">=":
		ends = step < 0
	}
	return ends, ends && c.holds(0) && !c.holds(step)
}

func (c Criterion) holds(fact int64) bool {
	value := int64(c.Value)
	switch c.Operator {
	case "!=":
		return fact != value
	case "<":
		return fact < value
	case "<=":
		return fact <= value
	case ">":
		return fact > value
	case ">=":
		return fact >= value
	}
	return fact == value
}

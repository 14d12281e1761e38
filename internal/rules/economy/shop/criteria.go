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

// timesMet returns how many times in a row, up to limit, the criterion holds for a fact that changes by step after each
// time. It must hold the first time.
func (c Criterion) timesMet(fact, step int64, limit int) int {
	if step == 0 {
		return limit
	}
	if c.Operator != "!=" {
		return sort.Search(limit, func(times int) bool { return !c.holds(fact + int64(times)*step) })
	}
	if distance := int64(c.Value) - fact; distance%step == 0 && distance/step > 0 {
		return int(min(distance/step, int64(limit)))
	}
	return limit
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

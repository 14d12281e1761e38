package loot

import (
	"fmt"
	"math"
	"math/rand/v2"
	"regexp"
	"strconv"
	"strings"
)

// Dice is the sum of Count dice with Sides sides each, plus Bonus. A fixed number has only a Bonus.
type Dice struct{ Count, Sides, Bonus int }

// Fixed returns the dice that always give n.
func Fixed(n int) Dice { return Dice{Bonus: n} }

var dicePattern = regexp.MustCompile(`^(?:([1-9]\d{0,2})?d([1-9]\d{0,3})([+-]\d{1,6})?|(\d{1,9}))$`)

// ParseDice reads "2d6", "d8+2" or "3", in any letter case and with any spaces. It returns false for anything else.
func ParseDice(text string) (Dice, bool) {
	parts := dicePattern.FindStringSubmatch(strings.ToLower(strings.ReplaceAll(text, " ", "")))
	if parts == nil {
		return Dice{}, false
	}
	number := func(part int) int {
		n, _ := strconv.Atoi(parts[part]) // A part that is left out counts as 0.
		return n
	}
	if parts[4] != "" {
		return Fixed(number(4)), true
	}
	return Dice{max(number(1), 1), number(2), number(3)}, true
}

// String prints the dice as ParseDice reads them.
func (d Dice) String() string {
	switch {
	case d.Count == 0:
		return strconv.Itoa(d.Bonus)
	case d.Bonus == 0:
		return fmt.Sprintf("%dd%d", d.Count, d.Sides)
	}
	return fmt.Sprintf("%dd%d%+d", d.Count, d.Sides, d.Bonus)
}

// Roll throws the dice. A sum below 0 counts as 0.
func (d Dice) Roll(random *rand.Rand) int {
	sum := d.Bonus
	for range d.Count {
		sum += 1 + random.IntN(d.Sides)
	}
	return max(sum, 0)
}

// Min is the lowest sum, which may be below 0.
func (d Dice) Min() int { return d.Count + d.Bonus }

// Max is the highest result.
func (d Dice) Max() int { return max(d.Count*d.Sides+d.Bonus, 0) }

// Mean is the average sum.
func (d Dice) Mean() float64 { return float64(d.Count*(d.Sides+1))/2 + float64(d.Bonus) }

// atLeastOnce returns the chance that an event happens at all, if the dice say how often it is tried. Min must not be below 0.
func (d Dice) atLeastOnce(chance float64) float64 {
	if d == Fixed(1) {
		return chance
	}
	// Each die adds one try for certain, and then from 0 to Sides-1 more.
	miss, missOfOneDie := 1-chance, 0.0
	for extra := range d.Sides {
		missOfOneDie += math.Pow(miss, float64(extra)) / float64(d.Sides)
	}
	return 1 - math.Pow(miss, float64(d.Min()))*math.Pow(missOfOneDie, float64(d.Count))
}

package model

import (
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"
)

// Money is an amount in hundredths of a currency's unit.
type Money int64

// MaxMoney is the largest amount or balance.
const MaxMoney Money = math.MaxInt64

var moneyPattern = regexp.MustCompile(`^(-?[0-9]+)(?:\.([0-9]+))?$`)

// ParseMoney reads a decimal such as "19.99". It never rounds.
func ParseMoney(text string) (Money, error) {
	parts := moneyPattern.FindStringSubmatch(text)
	if parts == nil {
		return 0, fmt.Errorf("%.40q is not an amount; write it like 19.99", text)
	}
	fraction := strings.TrimRight(parts[2], "0")
	if len(fraction) > 2 {
		return 0, fmt.Errorf("%.40q has more than two decimals", text)
	}
	cents, err := strconv.ParseInt(parts[1]+(fraction + "00")[:2], 10, 64)
	if err != nil || cents == math.MinInt64 {
		return 0, fmt.Errorf("%.40q is beyond the largest amount, %s", text, MaxMoney)
	}
	return Money(cents), nil
}

// String prints the amount with two decimals.
func (m Money) String() string { return string(m.Append(make([]byte, 0, 24))) }

// Append adds what String returns to a text.
func (m Money) Append(text []byte) []byte {
	whole, cents := m/100, m%100
	if m < 0 {
		text, whole, cents = append(text, '-'), -whole, -cents
	}
	return append(strconv.AppendInt(text, int64(whole), 10), '.', byte('0'+cents/10), byte('0'+cents%10))
}

// Add returns the sum, and false if it does not fit.
func (m Money) Add(other Money) (Money, bool) {
	sum := m + other
	return sum, (sum > m) == (other > 0)
}

// Package gamecurrency holds the rules of a currency that the game keeps: reading
// the balance that it reports, and writing the commands that change it.
package gamecurrency

import (
	"fmt"
	"regexp"
	"strings"
	"unicode"

	"github.com/shopspring/decimal"

	"github.com/lorekeep/lorekeep/model"
)

const maxBalanceBytes = 256

var (
	// colourCode is Minecraft's old formatting, whose digit is no part of the number.
	colourCode = regexp.MustCompile(`(?i)§[0-9a-fk-orx]`)
	// exponents are the powers of ten that a suffix stands for.
	exponents = map[string]int32{"k": 3, "m": 6, "b": 9, "t": 12}
)

// ParseBalance reads a balance as a game displays it, such as "1,250.5",
// "12.5k" or "($2M)".
func ParseBalance(text string) (decimal.Decimal, error) {
	unreadable := func() (decimal.Decimal, error) {
		return decimal.Zero, fmt.Errorf("%.40q cannot be read as a balance", text)
	}
	if len(text) > maxBalanceBytes {
		return unreadable()
	}
	before, number, after := splitAtDigits(keep(colourCode.ReplaceAllString(text, ""), isVisible))
	if number == "" || strings.ContainsFunc(number, unicode.IsLetter) {
		return unreadable()
	}
	exponent, suffixed := exponents[strings.ToLower(keep(after, unicode.IsLetter))]
	amount, err := decimal.NewFromString(plainNumber(keep(number, isNumeric), suffixed))
	if err != nil {
		return unreadable()
	}
	if strings.ContainsAny(before, "-−") || strings.HasPrefix(before, "(") && strings.HasSuffix(after, ")") {
		amount = amount.Neg()
	}
	return amount.Shift(exponent), nil
}

// Funds returns a balance as Money, rounded down and held within its range.
func Funds(balance decimal.Decimal) model.Money {
	limit := decimal.NewFromInt(int64(model.MaxMoney))
	return model.Money(decimal.Max(decimal.Min(balance.Shift(2).Floor(), limit), limit.Neg()).IntPart())
}

// splitAtDigits cuts text before its first digit and after its last. A leading
// separator joins the number, unless it ends an abbreviation such as "Rs.".
func splitAtDigits(text string) (before, number, after string) {
	first := strings.IndexFunc(text, isDigit)
	if first < 0 {
		return text, "", ""
	}
	end := strings.LastIndexFunc(text, isDigit) + 1
	before, number, after = text[:first], text[first:end], text[end:]
	if rest := strings.TrimRight(before, ".,"); len(rest) == first-1 && strings.TrimRightFunc(rest, unicode.IsLetter) == rest {
		return rest, "0" + before[first-1:] + number, after
	}
	return before, number, after
}

// plainNumber drops the grouping from digits and separators, and leaves "." as
// the decimal point.
func plainNumber(number string, suffixed bool) string {
	last := strings.LastIndexAny(number, ".,")
	if last < 0 {
		return number
	}
	point, grouping := ".", ","
	if number[last] == ',' {
		point, grouping = ",", "."
	}
	if !strings.Contains(number, grouping) {
		looksGrouped := len(number)-last-1 == 3 && number[0] != '0' && !suffixed
		if looksGrouped || strings.Count(number, point) > 1 {
			return strings.ReplaceAll(number, point, "")
		}
	}
	return strings.NewReplacer(grouping, "", point, ".").Replace(number)
}

func isDigit(r rune) bool   { return '0' <= r && r <= '9' }
func isNumeric(r rune) bool { return isDigit(r) || r == '.' || r == ',' }
func isVisible(r rune) bool { return !unicode.IsSpace(r) && !unicode.Is(unicode.Cf, r) }

func keep(text string, wanted func(rune) bool) string {
	return strings.Map(func(r rune) rune {
		if wanted(r) {
			return r
		}
		return -1
	}, text)
}

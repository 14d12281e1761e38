package resets

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"
)

// cronField is one of the five positions in an expression.
type cronField struct {
	name        string
	first, last int
	// words name the values from first on.
	words []string
}

var cronFields = [...]cronField{
	{"minute", 0, 59, nil},
	{"hour", 0, 23, nil},
	{"day of the month", 1, 31, nil},
	{"month", 1, 12, strings.Fields("JAN FEB MAR APR MAY JUN JUL AUG SEP OCT NOV DEC")},
	{"weekday", 0, 7, strings.Fields("SUN MON TUE WED THU FRI SAT")},
}

// parseCron reads a classic five-field expression.
func parseCron(expression string) (calendar, error) {
	texts := strings.Fields(expression)
	if len(texts) != len(cronFields) {
		return calendar{}, fmt.Errorf("it has %d fields and needs 5: minute, hour, day of the month, month and weekday", len(texts))
	}
	var c calendar
	for i, values := range []*set{&c.minutes, &c.hours, &c.days, &c.months, &c.weekdays} {
		for part := range strings.SplitSeq(texts[i], ",") {
			more, err := cronFields[i].parse(part)
			if err != nil {
				return calendar{}, err
			}
			*values |= more
		}
	}
	if c.weekdays.has(7) {
		c.weekdays |= only(int(time.Sunday))
	}
	// A date matches if either day field does, so a field that is * must match nothing for the other to take effect.
	switch {
	case texts[4] == "*":
		c.weekdays = 0
	case texts[2] == "*":
		c.days = 0
	}
	leapYear := time.Date(2000, time.January, 1, 0, 0, 0, 0, time.UTC)
	for i := range 366 {
		if c.matches(leapYear.AddDate(0, 0, i)) {
			return c, nil
		}
	}
	return calendar{}, errors.New("none of its months has such a day")
}

// parse reads `*`, `a` or `a-b`, each with an optional `/step`.
func (f cronField) parse(part string) (set, error) {
	bounds, stepText, stepped := strings.Cut(part, "/")
	first, last, err := f.bounds(bounds, stepped)
	if err != nil {
		return 0, err
	}
	step := uint64(1)
	if stepped {
		step, err = strconv.ParseUint(stepText, 10, 8)
		if err != nil || step < 1 || int(step) > f.last {
			return 0, fmt.Errorf("the step of its %s is %q and must be from 1 to %d", f.name, stepText, f.last)
		}
	}
	var values set
	for n := first; n <= last; n += int(step) {
		values |= only(n)
	}
	return values, nil
}

func (f cronField) bounds(text string, stepped bool) (first, last int, err error) {
	if text == "*" {
		return f.first, f.last, nil
	}
	from, to, ranged := strings.Cut(text, "-")
	first, err = f.value(from)
	if err != nil {
		return 0, 0, err
	}
	switch {
	case !ranged && stepped:
		return first, f.last, nil
	case !ranged:
		return first, first, nil
	case first > 0 && f.last == 7 && strings.EqualFold(to, "SUN"):
		return first, 7, nil
	}
	last, err = f.value(to)
	if err == nil && last < first {
		err = fmt.Errorf("its %s range %q runs backwards", f.name, text)
	}
	return first, last, err
}

func (f cronField) value(text string) (int, error) {
	if i := slices.Index(f.words, strings.ToUpper(text)); i >= 0 {
		return f.first + i, nil
	}
	n, err := strconv.ParseUint(text, 10, 8)
	if err != nil || int(n) < f.first || int(n) > f.last {
		return 0, fmt.Errorf("its %s is %q and must be from %d to %d", f.name, text, f.first, f.last)
	}
	return int(n), nil
}

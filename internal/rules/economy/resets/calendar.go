package resets

import (
	"iter"
	"math/bits"
	"time"
)

const day = 24 * time.Hour

// searchDays covers the longest wait of a valid policy: 29 February, across a
// century year that has none.
const searchDays = 9 * 366

// set holds numbers from 0 to 63.
type set uint64

func only(n int) set { return 1 << n }

func span(first, last int) set { return only(last+1) - only(first) }

func (s set) has(n int) bool { return s&only(n) != 0 }

func (s set) all() iter.Seq[int] {
	return func(yield func(int) bool) {
		for rest := uint64(s); rest != 0 && yield(bits.TrailingZeros64(rest)); {
			rest &= rest - 1
		}
	}
}

// calendar is a set of wall-clock times. A date matches when its month does,
// and either its day or its weekday.
type calendar struct {
	minutes, hours, months, days, weekdays set
	// clampDays makes a day beyond a month's end mean its last day.
	clampDays bool
}

func (c calendar) matches(date time.Time) bool {
	if !c.months.has(int(date.Month())) {
		return false
	}
	if c.clampDays && date.Add(day).Day() == 1 && c.days >= only(date.Day()) {
		return true
	}
	return c.days.has(date.Day()) || c.weekdays.has(int(date.Weekday()))
}

// next returns the first matching time after an instant. It searches from the day before the instant until the day after
// its first match, because a daylight saving gap can move a time past midnight and past later wall-clock times.
func (c calendar) next(after time.Time, zone *time.Location) (next time.Time) {
	year, month, today := after.In(zone).Date()
	for i, last := -1, searchDays; i <= last; i++ {
		date := time.Date(year, month, today+i, 0, 0, 0, 0, time.UTC)
		if !c.matches(date) {
			continue
		}
		for hour := range c.hours.all() {
			for minute := range c.minutes.all() {
				at := instant(date.Add(time.Duration(hour*60+minute)*time.Minute), zone)
				if at.After(after) && (next.IsZero() || at.Before(next)) {
					next, last = at, i+1
				}
			}
		}
	}
	return next
}

// instant returns when the zone's clocks show wall, which is given as if in UTC.
// time.Date leaves the choice open around a change of offset; here the earlier
// offset wins, which picks a repeated time's first occurrence and moves a
// missing one forward by the gap.
func instant(wall time.Time, zone *time.Location) time.Time {
	earlier, later := offset(wall.Add(-day), zone), offset(wall.Add(day), zone)
	at := wall.Add(-earlier)
	if earlier != later && offset(at, zone) != earlier && offset(wall.Add(-later), zone) == later {
		return wall.Add(-later)
	}
	return at
}

func offset(at time.Time, zone *time.Location) time.Duration {
	_, seconds := at.In(zone).Zone()
	return time.Duration(seconds) * time.Second
}

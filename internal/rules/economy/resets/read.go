package resets

import (
	"fmt"
	"math"
	"strings"
	"time"
	_ "time/tzdata" // A host without zone files must still know every zone.

	"github.com/lorekeep/lorekeep/internal/rules/json/jsondoc"
	"github.com/lorekeep/lorekeep/internal/rules/json/shape"
)

// The codes of the warnings that Read gives.
const (
	codeClamped       = "RESET_VALUE_CLAMPED"
	codeBothDayFields = "CRON_BOTH_DAY_FIELDS"
)

const (
	maxIntervalSeconds = math.MaxInt32
	maxCronLength      = 500
)

// Read reads a policy written as {"case": …, "value": {…}}. An absent or faulty
// one never resets.
func Read(node shape.Node) Policy {
	node = node.Nullable()
	if !node.Expect(jsondoc.Object) {
		return Policy{}
	}
	faults := node.Report().Errors()
	node.Only("case", "value")
	kind := shape.Word(node.Key("case").Required(), None, None, Interval, Daily, Weekly, Monthly, Cron)
	var policy Policy
	switch value := node.Key("value"); kind {
	case None:
		return Policy{}
	case Interval:
		policy = readInterval(value)
	case Daily:
		value.Only("hour", "minute")
		policy = atTimeOfDay(value, "daily", calendar{days: span(1, 31)})
	case Weekly:
		value.Only("day", "hour", "minute")
		weekday := time.Weekday(clamped(value.Key("day"), 1, 7) % 7)
		policy = atTimeOfDay(value, "weekly on "+weekday.String(), calendar{weekdays: only(int(weekday))})
	case Monthly:
		value.Only("day", "hour", "minute")
		date := clamped(value.Key("day"), 1, 31)
		policy = atTimeOfDay(value, fmt.Sprintf("monthly on day %d", date), calendar{days: only(date), clampDays: true})
	case Cron:
		policy = readCron(value)
	}
	if node.Report().Errors() > faults {
		return Policy{}
	}
	policy.kind = kind
	return policy
}

func readInterval(value shape.Node) Policy {
	value.Only("seconds")
	seconds := value.Key("seconds").IntOr(3600, 1, maxIntervalSeconds)
	return Policy{every: time.Duration(seconds) * time.Second, description: fmt.Sprintf("every %d s", seconds)}
}

func atTimeOfDay(value shape.Node, when string, dates calendar) Policy {
	hour, minute := clamped(value.Key("hour"), 0, 23), clamped(value.Key("minute"), 0, 59)
	dates.months, dates.hours, dates.minutes = span(1, 12), only(hour), only(minute)
	return Policy{calendar: dates, description: fmt.Sprintf("%s at %02d:%02d", when, hour, minute)}
}

// clamped moves a number into range with a warning, not an error, because TypeWriter's editor writes 0 for a day left alone.
func clamped(node shape.Node, least, most int) int {
	written := node.IntOr(least, math.MinInt32, math.MaxInt32)
	n := min(max(written, least), most)
	if n != written {
		node.Warnf(codeClamped, "is %d, outside %d to %d, and is read as %d", written, least, most, n)
	}
	return n
}

func readCron(value shape.Node) Policy {
	value.Only("expression")
	node, expression := value.Key("expression"), "0 0 * * *"
	if node.Expect(jsondoc.String) {
		expression = strings.Join(strings.Fields(node.Text(0, maxCronLength)), " ")
	}
	if len(expression) > maxCronLength {
		node.Failf("is too long for a cron expression")
		return Policy{}
	}
	times, err := parseCron(expression)
	if err != nil {
		node.Failf("is not a usable cron expression: %v", err)
	}
	if times.days != 0 && times.weekdays != 0 {
		node.Warnf(codeBothDayFields, "sets both a day of the month and a weekday; the shop resets when either matches")
	}
	return Policy{calendar: times, description: fmt.Sprintf("cron %q", strings.ToUpper(expression))}
}

// LoadZone returns the time zone with an IANA name. It refuses "Local", which
// would let two servers disagree.
func LoadZone(name string) (*time.Location, error) {
	zone, err := time.LoadLocation(name)
	if err != nil || name == "" || strings.EqualFold(name, "Local") || strings.EqualFold(name, "localtime") {
		return nil, fmt.Errorf("%.80q is not a time zone; use an IANA name such as Europe/Lisbon or UTC", name)
	}
	return zone, nil
}

// ReadZone reads a zone's name. It returns nil if none is written.
func ReadZone(node shape.Node) *time.Location {
	name := node.Nullable().TextOr("")
	if name == "" {
		return nil
	}
	zone, err := LoadZone(name)
	if err != nil {
		node.Failf("%v", err)
	}
	return zone
}

package resets_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/lorekeep/lorekeep/internal/rules/content/contenttest"
	"github.com/lorekeep/lorekeep/internal/rules/economy/resets"
	"github.com/lorekeep/lorekeep/internal/rules/json/jsondoc"
	"github.com/lorekeep/lorekeep/internal/rules/json/shape"
	"github.com/lorekeep/lorekeep/model"
)

const layout = "2006-01-02 15:04"

func read(t *testing.T, kind, value string) (resets.Policy, *shape.Report) {
	t.Helper()
	node, report := shape.Read(contenttest.JSON(t, fmt.Sprintf(`{"case": %q, "value": %s}`, kind, value)), "INVALID")
	return resets.Read(node), report
}

func utc(t *testing.T, text string) time.Time {
	t.Helper()
	at, err := time.Parse(layout, text)
	require.NoError(t, err)
	return at
}

func cron(expression string) string { return fmt.Sprintf(`{"expression": %q}`, expression) }

func TestNext(t *testing.T) {
	const newYork = "America/New_York"
	for _, c := range []struct {
		name, kind, value, zone string
		// times holds the start, then each reset after it, in UTC.
		times []string
	}{
		{"day 31 is the last day of a short month", "monthly", `{"day": 31}`, "UTC",
			[]string{"2028-01-31 00:00", "2028-02-29 00:00", "2028-03-31 00:00", "2028-04-30 00:00"}},
		{"a reset is strictly after the instant", "weekly", `{"day": 1, "hour": 6}`, "UTC", []string{"2027-03-01 06:00", "2027-03-08 06:00"}},
		{"a skipped time moves forward", "daily", `{"hour": 2, "minute": 30}`, newYork,
			[]string{"2027-03-13 12:00", "2027-03-14 07:30", "2027-03-15 06:30"}},
		{"a repeated time fires once", "cron", cron("30 1 * * *"), newYork, []string{"2027-11-07 00:00", "2027-11-07 05:30", "2027-11-08 06:30"}},
		{"day 30 fires once a month", "monthly", `{"day": 30}`, "UTC",
			[]string{"2027-01-30 00:00", "2027-02-28 00:00", "2027-03-30 00:00", "2027-04-30 00:00"}},
		{"weekly day 7 is Sunday", "weekly", `{"day": 7}`, "UTC", []string{"2027-03-01 06:00", "2027-03-07 00:00"}},
		{"default interval", "interval", `{}`, newYork, []string{"2027-11-07 05:10", "2027-11-07 06:10"}},
		{"default cron", "cron", `{}`, "Asia/Kolkata", []string{"2027-01-01 00:00", "2027-01-01 18:30"}},
		{"cron 7 is Sunday", "cron", cron("0 0 * * 7"), "UTC", []string{"2027-03-01 00:00", "2027-03-07 00:00"}},
		{"cron names", "cron", cron("0 0 * mar sat-SUN"), "UTC",
			[]string{"2027-01-01 00:00", "2027-03-06 00:00", "2027-03-07 00:00", "2027-03-13 00:00"}},
		{"steps start at the lowest value", "cron", cron("0 0 */2 */2 *"), "UTC",
			[]string{"2027-01-30 00:00", "2027-01-31 00:00", "2027-03-01 00:00", "2027-03-03 00:00"}},
		{"lists and open steps", "cron", cron("5,40/15 1-3/2 * * *"), "UTC",
			[]string{"2027-01-01 01:05", "2027-01-01 01:40", "2027-01-01 01:55", "2027-01-01 03:05"}},
		{"either day field", "cron", cron("0 0 3 * MON"), "UTC", []string{"2027-03-01 00:00", "2027-03-03 00:00", "2027-03-08 00:00"}},
		{"29 February across 2100", "cron", cron("0 0 29 2 *"), "UTC", []string{"2096-02-29 00:00", "2104-02-29 00:00"}},
		{"times that a gap merges", "cron", cron("15,45 2,3 * * *"), newYork,
			[]string{"2027-03-14 00:00", "2027-03-14 07:15", "2027-03-14 07:45", "2027-03-15 06:15"}},
		{"a gap of half an hour", "daily", `{"hour": 2, "minute": 15}`, "Australia/Lord_Howe",
			[]string{"2027-10-02 00:00", "2027-10-02 15:45", "2027-10-03 15:15"}},
		{"a missing midnight", "daily", `{}`, "America/Sao_Paulo", []string{"2018-11-03 12:00", "2018-11-04 03:00", "2018-11-05 02:00"}},
		{"a repeated time east of Greenwich", "daily", `{"hour": 2, "minute": 30}`, "Europe/Berlin",
			[]string{"2027-10-30 12:00", "2027-10-31 00:30", "2027-11-01 01:30"}},
	} {
		t.Run(c.name, func(t *testing.T) {
			policy, report := read(t, c.kind, c.value)
			require.Zero(t, report.Errors(), report.Problems)
			zone, err := resets.LoadZone(c.zone)
			require.NoError(t, err)
			for i, want := range c.times[1:] {
				next := policy.Next(utc(t, c.times[i]), zone)
				require.Equal(t, want, next.Format(layout))
			}
		})
	}
}

func TestCatchUp(t *testing.T) {
	for _, c := range []struct{ name, kind, now, want string }{
		{"an interval keeps its times", "interval", "2027-01-01 13:20", "2027-01-01 14:00"},
		{"on the grid", "interval", "2027-01-01 13:00", "2027-01-01 14:00"},
		{"on time", "interval", "2027-01-01 10:00", "2027-01-01 11:00"},
		{"days late", "daily", "2027-01-09 13:20", "2027-01-10 00:00"},
	} {
		policy, _ := read(t, c.kind, `{}`)
		next := policy.CatchUp(utc(t, "2027-01-01 10:00"), utc(t, c.now), time.UTC)
		require.Equal(t, c.want, next.Format(layout), c.name)
	}
}

func TestNoneNeverResets(t *testing.T) {
	policy, report := read(t, "none", `{"_dummy": false}`)
	require.Empty(t, report.Problems)
	require.Equal(t, resets.Policy{}, policy)
	require.Zero(t, policy.Next(time.Unix(0, 0), time.UTC))
}

func TestDescriptionsAreStable(t *testing.T) {
	for want, written := range map[string][2]string{
		"never":                             {"none", `{}`},
		"every 90 s":                        {"interval", `{"seconds": 90}`},
		"daily at 02:30 in UTC":             {"daily", `{"hour": 2, "minute": 30}`},
		"weekly on Friday at 18:00 in UTC":  {"weekly", `{"day": 5, "hour": 18}`},
		"monthly on day 31 at 00:00 in UTC": {"monthly", `{"day": 31}`},
		`cron "0 6 * * MON" in UTC`:         {"cron", cron(" 0  6 * * mon")},
	} {
		policy, _ := read(t, written[0], written[1])
		require.Equal(t, want, policy.Describe(time.UTC))
	}
}

func TestProblems(t *testing.T) {
	const refused, warned = model.SeverityError, model.SeverityWarning
	for _, c := range []struct {
		kind, value string
		severity    model.Severity
		want        string
	}{
		{"hourly", `{}`, refused, "must be one of none, interval"},
		{"interval", `{"seconds": 0}`, refused, "value.seconds: is 0; it must be from 1"},
		{"interval", `{"second": 5}`, refused, `did you mean "seconds"`},
		{"daily", `7`, refused, "value: must be"},
		{"cron", cron(""), refused, "it has 0 fields and needs 5"},
		{"cron", cron("60 0 * * *"), refused, `its minute is "60" and must be from 0 to 59`},
		{"cron", cron("*/0 0 * * *"), refused, `the step of its minute is "0"`},
		{"cron", cron("0 9-5 * * *"), refused, "runs backwards"},
		{"cron", cron("0 0 30 2 *"), refused, "none of its months has such a day"},
		{"cron", cron("0 0 1 * 1"), warned, "resets when either matches"},
		{"weekly", `{"day": 0}`, warned, "is read as 1"},
		{"daily", `{"hour": 24}`, warned, "is read as 23"},
	} {
		policy, report := read(t, c.kind, c.value)
		require.Len(t, report.Problems, 1, c.want)
		require.Equal(t, c.severity, report.Problems[0].Severity, c.want)
		require.Contains(t, report.Problems[0].Diagnostic().Message, c.want)
		require.Equal(t, c.severity == refused, policy.Kind() == resets.None, c.want)
	}
}

func TestZonesThatDependOnTheHostAreRefused(t *testing.T) {
	for _, name := range []string{"", "Local", "localtime", "Mars/Olympus", "../UTC"} {
		_, err := resets.LoadZone(name)
		require.ErrorContains(t, err, "is not a time zone")
	}
}

// An accepted expression always has a next reset, and it lies ahead.
func FuzzCron(f *testing.F) {
	for _, seed := range []string{"0 0 * * *", "*/7 1-5/2 29 FEB sun", "0 0 31 2,4 *", "1,,2 - / * *"} {
		f.Add(seed, uint32(1_825_563_000))
	}
	zone, err := resets.LoadZone("America/New_York")
	require.NoError(f, err)
	f.Fuzz(func(t *testing.T, expression string, seconds uint32) {
		root := contenttest.JSON(t, `{"case": "cron", "value": {}}`)
		root.Get("value").Set("expression", jsondoc.NewString(expression))
		node, report := shape.Read(root, "INVALID")
		now := time.Unix(int64(seconds), 0)
		next := resets.Read(node).Next(now, zone)
		require.Equal(t, report.Errors() == 0, !next.IsZero())
		require.Equal(t, !next.IsZero(), next.After(now))
	})
}

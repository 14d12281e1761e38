// Package resets works out when a shop resets. A wall-clock time that daylight
// saving skips moves forward by the gap, and one that it repeats fires once.
package resets

import (
	"cmp"
	"fmt"
	"time"
)

// Kind is the shape of a policy, spelled as in a shop's `reset` field.
type Kind string

// The kinds of policy.
const (
	None     Kind = "none"
	Interval Kind = "interval"
	Daily    Kind = "daily"
	Weekly   Kind = "weekly"
	Monthly  Kind = "monthly"
	Cron     Kind = "cron"
)

// Policy says when resets fall. The zero Policy never resets.
type Policy struct {
	kind        Kind
	description string
	every       time.Duration
	calendar    calendar
}

// Kind returns the policy's shape.
func (p Policy) Kind() Kind { return cmp.Or(p.kind, None) }

// Next returns the first reset strictly after an instant, in UTC. An interval
// starts counting there. It returns the zero time if the policy never resets.
func (p Policy) Next(after time.Time, zone *time.Location) time.Time {
	switch p.Kind() {
	case None:
		return time.Time{}
	case Interval:
		return after.Add(p.every).UTC()
	default:
		return p.calendar.next(after, zone)
	}
}

// CatchUp returns the next reset after the one that was due has been applied at now. Any number of missed resets count as
// one. An interval's resets stay a whole number of intervals after due.
func (p Policy) CatchUp(due, now time.Time, zone *time.Location) time.Time {
	if now.Before(due) {
		now = due
	}
	if p.kind == Interval {
		now = now.Add(-(now.Sub(due) % p.every))
	}
	return p.Next(now, zone)
}

// Describe puts the policy in words. The words are stored to notice a changed
// policy, so they must stay the same from one version to the next.
func (p Policy) Describe(zone *time.Location) string {
	switch p.Kind() {
	case None:
		return "never"
	case Interval:
		return p.description
	default:
		return fmt.Sprintf("%s in %s", p.description, zone)
	}
}

// clockSkew is how far the clocks of two servers may differ without one taking the other's for wrong.
const clockSkew = 5 * time.Minute

// TooFar reports whether a reset can only have been scheduled by a clock that was wrongly ahead: waiting
// for it would miss more than one reset. One is allowed, so that a small step back does not repeat a reset.
func (p Policy) TooFar(due, now time.Time, zone *time.Location) bool {
	if p.Kind() == None {
		return false
	}
	next := p.Next(now.Add(clockSkew), zone)
	return due.After(next) && due.After(p.Next(next, zone))
}

// Rewind returns the reset that replaces one that is TooFar. An interval's resets stay a whole number of intervals before due.
func (p Policy) Rewind(due, now time.Time, zone *time.Location) time.Time {
	if p.kind == Interval {
		return now.Add((due.Sub(now)-1)%p.every + 1).UTC()
	}
	return p.Next(now, zone)
}

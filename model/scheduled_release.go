package model

import (
	"strconv"
	"time"
)

// ScheduledReleaseState says what has become of a scheduled release.
type ScheduledReleaseState string

// The states of a scheduled release.
const (
	SchedulePending   ScheduledReleaseState = "PENDING"
	ScheduleReleased  ScheduledReleaseState = "RELEASED"
	ScheduleHeld      ScheduledReleaseState = "HELD"
	ScheduleCancelled ScheduledReleaseState = "CANCELLED"
)

// ScheduledRelease is a release that was planned for a later time.
type ScheduledRelease struct {
	Sequence int64
	World
	// SourceRelease is the release whose revision and presentation it will copy.
	SourceRelease int64
	// Series is shared by scheduled releases that were planned to follow one another. They do not hold each other back.
	Series int64
	At     time.Time
	State  ScheduledReleaseState
	Reason string
	// ResultingRelease is 0 until it has happened.
	ResultingRelease int64
	Note             string
	Actor            string
	CreatedAt        time.Time
}

// ID is the scheduled release's opaque id.
func (r *ScheduledRelease) ID() string {
	return NewID("ScheduledRelease", strconv.FormatInt(r.Sequence, 10))
}

// ReleaseConflict refuses to move a channel that is not where its author expected.
type ReleaseConflict struct {
	Refusal
	// Current is nil for a channel without a release.
	Current *Release
}

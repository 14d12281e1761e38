package model

import "time"

// Clock tells the time in UTC, to the microsecond, which is what both databases keep.
type Clock func() time.Time

// SystemClock is the real Clock.
func SystemClock() time.Time { return time.Now().UTC().Truncate(time.Microsecond) }

package model

import (
	"fmt"
	"math/rand/v2"
	"sync/atomic"
	"time"
)

// timeKeySerial keeps one server's keys in order within an instant. It starts
// at random, which keeps servers apart.
var timeKeySerial = func() *atomic.Int64 {
	var serial atomic.Int64
	serial.Store(rand.Int64N(1 << 62))
	return &serial
}()

// NewTimeKey returns a unique key that sorts by an instant.
func NewTimeKey(at time.Time) string {
	return fmt.Sprintf("%s%016x", FirstTimeKey(at), timeKeySerial.Add(1))
}

// FirstTimeKey returns a bound that sorts after the keys of all earlier
// instants, and before the others.
func FirstTimeKey(at time.Time) string { return fmt.Sprintf("%015x", max(at.UnixMicro(), 0)) }

// TimeAfterKey returns the first instant whose keys all sort after a key from NewTimeKey.
func TimeAfterKey(key string) (time.Time, error) {
	var micros int64
	if _, err := fmt.Sscanf(key, "%15x", &micros); err != nil {
		return time.Time{}, fmt.Errorf("read the time of the key %q: %w", key, err)
	}
	return time.UnixMicro(micros + 1).UTC(), nil
}

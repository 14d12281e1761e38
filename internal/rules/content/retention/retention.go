// Package retention decides which revisions a setting's log of releases still needs.
package retention

import (
	"cmp"
	"sort"
	"time"
)

// Release is an entry of the log.
type Release struct {
	Sequence          int64
	Channel, Revision string
	ReleasedAt        time.Time
	// Restored is the sequence that a rollback returned to, or 0.
	Restored int64
}

// Policy says how much of the past to keep.
type Policy struct {
	// Since keeps whatever was on a channel at or after it.
	Since time.Time
	// Rollbacks keeps what that many rollbacks in a row would return to.
	Rollbacks int
}

// Needed returns the hashes to keep. The log is in order of sequence.
func (p Policy) Needed(log []Release) map[string]bool {
	channels := map[string][]Release{}
	for _, release := range log {
		channels[release.Channel] = append(channels[release.Channel], release)
	}
	needed := map[string]bool{}
	for _, releases := range channels {
		for i, release := range releases {
			// A release's age counts from the moment when the next one replaced it.
			if i == len(releases)-1 || !releases[i+1].ReleasedAt.Before(p.Since) {
				needed[release.Revision] = true
			}
		}
		at := len(releases) - 1
		for range p.Rollbacks {
			at = stepBack(releases, at)
			if at < 0 {
				break
			}
			needed[releases[at].Revision] = true
		}
	}
	return needed
}

// stepBack returns where a rollback from a release leads, or -1. From a release
// that is a rollback itself, it goes on from what that one restored.
func stepBack(releases []Release, from int) int {
	origin := cmp.Or(releases[from].Restored, releases[from].Sequence)
	return sort.Search(len(releases), func(i int) bool { return releases[i].Sequence >= origin }) - 1
}

package webhooks

import (
	"context"
	"slices"
	"time"

	"github.com/lorekeep/lorekeep/db"
)

// clockSkew is how far ahead of this server's clock another's may be, before the times that it stored are corrected.
const clockSkew = time.Minute

// latestTimes returns the latest times that a correct clock can have stored by now.
func latestTimes(now time.Time) db.LatestTimes {
	now = now.Add(clockSkew)
	latest := db.LatestTimes{Due: []time.Time{now}, Pause: now.Add(maxPause), Lease: now.Add(lease)}
	for _, wait := range backoff {
		latest.Due = append(latest.Due, now.Add(wait+maxJitter(wait)))
	}
	return latest
}

// waitingWork reads what each webhook waits for. It first ends the waits that were stored while a clock was ahead, which
// would otherwise last as much longer as the clock has since stepped back.
func (s *Service) waitingWork(ctx context.Context) ([]db.WebhookWork, error) {
	read := func(tx *db.Session) ([]db.WebhookWork, error) { return tx.Webhooks().Work() }
	work, err := db.Query(ctx, s.database, read)
	if err != nil || len(work) == 0 {
		return nil, err
	}
	now := s.now()
	latest := latestTimes(now)
	// The work shows only each webhook's first delivery, so the others are checked from time to time.
	if !slices.ContainsFunc(work, latest.ExceededBy) && time.Since(s.correctedAt) < idleWait {
		return work, nil
	}
	s.correctedAt = time.Now()
	return db.Transact(ctx, s.database, func(tx *db.Session) ([]db.WebhookWork, error) {
		if err := tx.Webhooks().EndWaitsBeyond(latest, now); err != nil {
			return nil, err
		}
		return read(tx)
	})
}

package webhooks

import (
	"encoding/json"
	"math"
	"math/rand/v2"
	"net/http"
	"strconv"
	"time"

	"github.com/lorekeep/lorekeep/internal/service/platform/outbound"
	"github.com/lorekeep/lorekeep/model"
)

const (
	keptAttempts = 20
	// failurePause keeps the backlog of a dead endpoint from causing constant writes to the database.
	failurePause = 5 * time.Second
	// maxPause bounds the wait that an endpoint can ask for.
	maxPause = time.Hour
)

// backoff holds the wait after each failure: ten attempts, over three days.
var backoff = []time.Duration{
	5 * time.Second, 5 * time.Minute, 30 * time.Minute, 2 * time.Hour, 5 * time.Hour,
	10 * time.Hour, 14 * time.Hour, 20 * time.Hour, 24 * time.Hour,
}

// maxJitter is the most that is added at random to a wait.
func maxJitter(wait time.Duration) time.Duration { return wait / 10 }

// outcome is what came of one attempt.
type outcome struct {
	model.WebhookAttempt
	// pause is how long the endpoint asked to be left alone.
	pause time.Duration
	// gone is set if the endpoint must not be called again.
	gone bool
}

// isGone reports whether a status means that an endpoint no longer exists. Discord answers 404 for a deleted webhook, and
// restricts a client that calls it again. From other endpoints a 404 may be a passing fault, as during a deployment.
func isGone(format model.WebhookFormat, status int) bool {
	return status == http.StatusGone || status == http.StatusNotFound && format == model.WebhookFormatDiscord
}

func (o outcome) answered(status int) bool { return o.HTTPStatus != nil && *o.HTTPStatus == status }

// recordAttempt logs an attempt and decides the delivery's next one. Being told to
// slow down is no failure, and leaves the delivery first in line.
func recordAttempt(delivery *model.WebhookDelivery, o outcome, now time.Time) {
	delivery.Attempts = append(delivery.Attempts[max(len(delivery.Attempts)-keptAttempts+1, 0):], o.WebhookAttempt)
	switch {
	case o.Failure == nil:
		delivery.Status, delivery.NextAttemptAt = model.WebhookDeliveryStatusDelivered, nil
	case o.answered(http.StatusTooManyRequests):
	case o.gone, delivery.Failures >= len(backoff):
		delivery.Status, delivery.NextAttemptAt = model.WebhookDeliveryStatusFailed, nil
	default:
		wait := backoff[delivery.Failures]
		delivery.Failures++
		delivery.NextAttemptAt = new(now.Add(wait + rand.N(maxJitter(wait))).Truncate(time.Millisecond))
	}
}

// requestedPause reads the longest wait that an answer asks for, in the
// standard header or in Discord's ways.
func requestedPause(response *outbound.Response, now time.Time) time.Duration {
	var seconds float64
	consider := func(text string) {
		if n, err := strconv.ParseFloat(text, 64); err == nil && n > seconds {
			seconds = n
		}
	}
	if response.Header.Get("X-RateLimit-Remaining") == "0" {
		consider(response.Header.Get("X-RateLimit-Reset-After"))
	}
	if !response.OK() {
		consider(response.Header.Get("Retry-After"))
		if at, err := http.ParseTime(response.Header.Get("Retry-After")); err == nil {
			seconds = max(seconds, at.Sub(now).Seconds())
		}
	}
	var body struct {
		RetryAfter json.Number `json:"retry_after"`
	}
	if response.Status == http.StatusTooManyRequests && json.Unmarshal(response.Body, &body) == nil {
		consider(body.RetryAfter.String())
	}
	return time.Duration(math.Ceil(min(seconds, maxPause.Seconds())*1000)) * time.Millisecond
}

// pauseAfter returns how long to leave an endpoint alone after a round of attempts.
func pauseAfter(outcomes []outcome) (pause time.Duration) {
	accepted := false
	for _, o := range outcomes {
		pause = max(pause, o.pause)
		if o.pause == 0 && o.answered(http.StatusTooManyRequests) {
			pause = max(pause, failurePause)
		}
		accepted = accepted || o.Failure == nil
	}
	if pause == 0 && !accepted && len(outcomes) > 0 {
		return failurePause
	}
	return pause
}

package webhooks

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"sync"
	"time"

	"github.com/lorekeep/lorekeep/db"
	"github.com/lorekeep/lorekeep/internal/lib/signature"
	"github.com/lorekeep/lorekeep/internal/service/access"
	"github.com/lorekeep/lorekeep/internal/service/platform/events"
	"github.com/lorekeep/lorekeep/internal/service/platform/outbound"
	"github.com/lorekeep/lorekeep/model"
)

const (
	callTimeout = 15 * time.Second
	// lease is how long one server has a webhook to itself. It is longer than a round of calls, and is the longest
	// that a crashed server can delay a webhook.
	lease = 3 * callTimeout
	// roundSize is how many events one JSON endpoint is sent at once.
	roundSize = 16
	// maxWorkers bounds the endpoints that one server calls at once.
	maxWorkers = 64
	// idleWait is how long the outbox goes unread when nothing is known to be due.
	idleWait = time.Minute
	// wakeDelay lets the wake-ups from a burst of trades cause only one read of the outbox.
	wakeDelay = 10 * time.Millisecond
)

// Run sends what the outbox holds, until ctx ends. Each webhook has a worker of
// its own, so one that hangs delays no other.
func (s *Service) Run(ctx context.Context) {
	ctx = access.AsServer(ctx)
	var workers sync.WaitGroup
	defer workers.Wait()

	changed := s.bus.Watch(ctx, outboxTopic)
	busy, finished := map[int64]bool{}, make(chan int64, maxWorkers)
	for {
		ready, wait := s.readyWebhooks(ctx)
		for _, webhook := range ready {
			if busy[webhook] || len(busy) == maxWorkers {
				continue
			}
			busy[webhook] = true
			workers.Go(func() {
				s.work(ctx, webhook)
				finished <- webhook
			})
		}
		select {
		case webhook := <-finished:
			delete(busy, webhook)
		case <-changed:
		case <-time.After(wait):
		case <-ctx.Done():
		}
		if !events.Sleep(ctx, wakeDelay) {
			return
		}
	}
}

// readyWebhooks returns the webhooks to work on now, and the wait until the next one.
func (s *Service) readyWebhooks(ctx context.Context) (ready []int64, wait time.Duration) {
	waiting, err := s.waitingWork(ctx)
	if err != nil {
		s.warn(ctx, "could not read the webhook outbox", err)
		return nil, failurePause
	}
	now, wait := s.now(), idleWait
	for _, work := range waiting {
		if at := work.ReadyAt(); at.After(now) {
			wait = min(wait, at.Sub(now))
		} else {
			ready = append(ready, work.ID)
		}
	}
	return ready, wait
}

// work sends a webhook its events until none is due.
func (s *Service) work(ctx context.Context, webhook int64) {
	for {
		sent, err := s.round(ctx, webhook)
		if err != nil {
			s.warn(ctx, "could not work on a webhook's outbox", err)
			events.Sleep(ctx, failurePause)
		}
		if sent == 0 || err != nil {
			return
		}
	}
}

// round leases a webhook, makes a few attempts and records them. No transaction
// is open during the calls. A crash in between only means they are made again.
func (s *Service) round(ctx context.Context, sequence int64) (sent int, err error) {
	var webhook *model.Webhook
	var due []*model.WebhookDelivery
	now := s.now()
	err = s.database.Write(ctx, func(tx *db.Session) (err error) {
		webhook, err = tx.Webhooks().Lease(sequence, now, now.Add(lease))
		if webhook == nil {
			return err
		}
		size := roundSize
		if webhook.Format == model.WebhookFormatDiscord {
			size = 1 // Keeps messages in order, and obeys each answer's rate limit.
		}
		due, err = tx.Deliveries().Due(sequence, now, size)
		if err == nil && len(due) == 0 {
			_, err = tx.Webhooks().EndLease(sequence, now.Add(lease))
		}
		return err
	})
	if err != nil || webhook == nil || len(due) == 0 {
		return 0, err
	}
	outcomes := make([]outcome, len(due))
	var calls sync.WaitGroup
	for i, delivery := range due {
		calls.Go(func() { outcomes[i] = s.attempt(ctx, webhook, delivery) })
	}
	calls.Wait()
	return len(due), s.record(ctx, webhook, now.Add(lease), due, outcomes)
}

func (s *Service) attempt(ctx context.Context, webhook *model.Webhook, delivery *model.WebhookDelivery) outcome {
	o := outcome{WebhookAttempt: model.WebhookAttempt{At: s.now()}}
	response, err := s.call(ctx, webhook, delivery, o.At)
	o.Milliseconds = int(s.now().Sub(o.At).Milliseconds())
	if err != nil {
		o.Failure = new(err.Error())
		return o
	}
	o.HTTPStatus, o.pause = &response.Status, requestedPause(response, s.now())
	o.gone = isGone(webhook.Format, response.Status)
	if !response.OK() {
		o.Failure = new(response.Summary())
	}
	return o
}

func (s *Service) call(
	ctx context.Context, webhook *model.Webhook, delivery *model.WebhookDelivery, now time.Time,
) (*outbound.Response, error) {
	url, body := webhook.URL, []byte(delivery.Payload)
	if webhook.Format == model.WebhookFormatDiscord {
		var err error
		url, body, err = s.forDiscord(ctx, webhook, delivery)
		if err != nil {
			s.warn(ctx, "could not word a Discord message", err)
			return nil, errors.New("the message could not be worded; the server's log says why")
		}
	}
	message := outbound.Message{ID: delivery.EventID, At: now, Body: body, Secrets: []signature.Secret{webhook.Secret}}
	if webhook.Format == model.WebhookFormatDiscord {
		message.UserAgent = s.discordAgent
	}
	if now.Before(webhook.OldSecretUntil) {
		message.Secrets = append(message.Secrets, webhook.OldSecret)
	}
	return s.client.PostSigned(ctx, url, message, outbound.Bounds{Timeout: callTimeout})
}

// record ends the lease and logs the round. It runs during shutdown too, so that
// another server need not wait for the lease, and an attempt cut short by the
// shutdown does not count.
func (s *Service) record(
	ctx context.Context, webhook *model.Webhook, leasedUntil time.Time, due []*model.WebhookDelivery, outcomes []outcome,
) error {
	stopping := ctx.Err() != nil
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), callTimeout)
	defer cancel()
	now := s.now()
	var made []*model.WebhookDelivery
	for i, delivery := range due {
		if !stopping || outcomes[i].HTTPStatus != nil {
			recordAttempt(delivery, outcomes[i], now)
			made = append(made, delivery)
		}
	}
	return s.database.Write(ctx, func(tx *db.Session) error {
		if ours, err := tx.Webhooks().EndLease(webhook.Sequence, leasedUntil); !ours || len(made) == 0 {
			return err
		}
		for _, delivery := range made {
			if err := tx.Deliveries().Update(delivery); err != nil {
				return err
			}
		}
		if i := slices.IndexFunc(outcomes, func(o outcome) bool { return o.gone }); i >= 0 {
			status := *outcomes[i].HTTPStatus
			verb := fmt.Sprintf("on its answer of %d %s, disabled", status, http.StatusText(status))
			if err := s.audit(ctx, tx, webhook, "webhookUpdate", verb); err != nil {
				return err
			}
			return tx.Webhooks().Disable(webhook)
		}
		if pause := pauseAfter(outcomes); pause > 0 {
			return tx.Webhooks().Pause(webhook, now.Add(pause))
		}
		return nil
	})
}

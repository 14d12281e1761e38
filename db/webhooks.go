package db

import (
	"slices"
	"time"

	"gorm.io/gorm"

	"github.com/lorekeep/lorekeep/model"
)

type webhookRecord struct {
	ID             int64
	Setting        string
	Channel        string
	Webhook        string
	URL            string
	Format         model.WebhookFormat
	Events         []model.WebhookEventType `gorm:"serializer:json"`
	AllShops       bool
	Locale         model.Locale
	Enabled        bool
	Secret         []byte
	OldSecret      []byte
	OldSecretUntil time.Time
	PausedUntil    time.Time
	LeasedUntil    time.Time
	CreatedAt      time.Time
}

func (webhookRecord) TableName() string { return "webhooks" }

func newWebhookRecord(w *model.Webhook) *webhookRecord {
	return &webhookRecord{
		ID: w.Sequence, Setting: w.Setting, Channel: w.Channel, Webhook: w.Key, URL: w.URL, Format: w.Format,
		Events: append([]model.WebhookEventType{}, w.Events...), AllShops: w.AllShops, Locale: w.Locale, Enabled: w.Enabled,
		Secret: w.Secret, OldSecret: w.OldSecret, OldSecretUntil: w.OldSecretUntil, PausedUntil: w.PausedUntil, CreatedAt: w.CreatedAt,
	}
}

func (r *webhookRecord) webhook() *model.Webhook {
	return &model.Webhook{
		Sequence: r.ID, World: model.World{Setting: r.Setting, Channel: r.Channel}, Key: r.Webhook, URL: r.URL, Format: r.Format,
		Events: r.Events, AllShops: r.AllShops, Locale: r.Locale, Enabled: r.Enabled, Secret: r.Secret, OldSecret: r.OldSecret,
		OldSecretUntil: r.OldSecretUntil.UTC(), PausedUntil: r.PausedUntil.UTC(), CreatedAt: r.CreatedAt.UTC(),
	}
}

// WebhookStore holds the endpoints that are told of events.
type WebhookStore struct{ *Session }

// Webhooks returns the store of webhooks.
func (s *Session) Webhooks() WebhookStore { return WebhookStore{s} }

// Create stores a webhook, and sets its sequence.
func (s WebhookStore) Create(w *model.Webhook) error {
	record := newWebhookRecord(w)
	err := s.gorm.Create(record).Error
	w.Sequence = record.ID
	return err
}

// Update writes what an admin can change.
func (s WebhookStore) Update(w *model.Webhook) error {
	return s.gorm.Select("url", "format", "events", "all_shops", "locale", "enabled",
		"secret", "old_secret", "old_secret_until", "paused_until").Updates(newWebhookRecord(w)).Error
}

// Delete removes a webhook and its deliveries.
func (s WebhookStore) Delete(sequence int64) error {
	if err := s.gorm.Where("webhook_id = ?", sequence).Delete(&deliveryRecord{}).Error; err != nil {
		return err
	}
	return s.gorm.Delete(&webhookRecord{}, sequence).Error
}

// BySequence returns one webhook, or nil.
func (s WebhookStore) BySequence(sequence int64) (*model.Webhook, error) {
	return findFirst(s.gorm.Where("id = ?", sequence), (*webhookRecord).webhook)
}

// InWorld returns a world's webhooks, by key.
func (s WebhookStore) InWorld(world model.World) Queued[[]*model.Webhook] {
	return queueFindAll(s.Session, inWorld(s.build(), world).Order("webhook"), (*webhookRecord).webhook)
}

// WebhookWork is what a webhook with something to send is waiting for.
type WebhookWork struct {
	ID                       int64
	PausedUntil, LeasedUntil time.Time
	// DueAt and Failures are those of the delivery that is due first.
	DueAt    time.Time
	Failures int
}

// ReadyAt is when a server may next work on the webhook.
func (w WebhookWork) ReadyAt() time.Time {
	return slices.MaxFunc([]time.Time{w.DueAt, w.PausedUntil, w.LeasedUntil}, time.Time.Compare)
}

// Work lists the enabled webhooks that have something to send.
func (s WebhookStore) Work() (work []WebhookWork, err error) {
	err = s.gorm.Raw(`SELECT webhooks.id, due_at, failures, paused_until, leased_until FROM webhooks
		JOIN webhook_deliveries ON webhook_deliveries.id = (
			SELECT id FROM webhook_deliveries WHERE webhook_id = webhooks.id AND due_at IS NOT NULL ORDER BY due_at, id LIMIT 1)
		WHERE enabled`).Scan(&work).Error
	return work, err
}

// LatestTimes bound how long a webhook and its deliveries may wait.
type LatestTimes struct {
	// Due has a time for each count of a delivery's failures, from 0.
	Due          []time.Time
	Pause, Lease time.Time
}

// ExceededBy reports whether the work waits for a later time than it may.
func (l LatestTimes) ExceededBy(w WebhookWork) bool {
	return w.Failures < len(l.Due) && w.DueAt.After(l.Due[w.Failures]) || w.PausedUntil.After(l.Pause) || w.LeasedUntil.After(l.Lease)
}

// EndWaitsBeyond ends every wait that lasts beyond its latest time. The same clock has set a webhook's pause and its
// deliveries' times, so the pause also ends if one of those is too late.
func (s WebhookStore) EndWaitsBeyond(latest LatestTimes, now time.Time) error {
	tooLate := s.gorm.Where("1 = 0")
	for failures, due := range latest.Due {
		tooLate = tooLate.Or("failures = ? AND due_at > ?", failures, due)
	}
	webhooks := func() *gorm.DB { return s.gorm.Model(&webhookRecord{}) }
	deliveries := func() *gorm.DB {
		// The first condition lets the index of waiting deliveries be used.
		return s.gorm.Model(&deliveryRecord{}).Where("webhook_id IN (SELECT id FROM webhooks) AND due_at > ?", now).Where(tooLate)
	}
	if err := webhooks().Where("leased_until > ?", latest.Lease).Update("leased_until", time.Time{}).Error; err != nil {
		return err
	}
	paused := webhooks().Where("paused_until > ? OR id IN (?)", latest.Pause, deliveries().Select("webhook_id"))
	if err := paused.Update("paused_until", time.Time{}).Error; err != nil {
		return err
	}
	return deliveries().Update("due_at", now).Error
}

// Lease makes this server the only one to call a webhook until an instant. It
// returns nil if the webhook is not to be called now.
func (s WebhookStore) Lease(sequence int64, now, until time.Time) (*model.Webhook, error) {
	leased := s.gorm.Model(&webhookRecord{}).
		Where("id = ? AND enabled AND leased_until <= ? AND paused_until <= ?", sequence, now, now).Update("leased_until", until)
	if leased.RowsAffected == 0 {
		return nil, leased.Error
	}
	return s.BySequence(sequence)
}

// EndLease gives up the lease that runs to until, and reports false if another
// server has taken over since.
func (s WebhookStore) EndLease(sequence int64, until time.Time) (bool, error) {
	ended := s.gorm.Model(&webhookRecord{}).Where("id = ? AND leased_until = ?", sequence, until).Update("leased_until", time.Time{})
	return ended.RowsAffected > 0, ended.Error
}

// Pause stops calls to a webhook until an instant, unless its URL has changed.
func (s WebhookStore) Pause(w *model.Webhook, until time.Time) error {
	return s.withSameURL(w).Update("paused_until", until).Error
}

// Disable switches a webhook off, unless its URL has changed.
func (s WebhookStore) Disable(w *model.Webhook) error {
	return s.withSameURL(w).Update("enabled", false).Error
}

func (s WebhookStore) withSameURL(w *model.Webhook) *gorm.DB {
	return s.gorm.Model(&webhookRecord{}).Where("id = ? AND url = ?", w.Sequence, w.URL)
}

package db

import (
	"time"

	"gorm.io/gorm"

	"github.com/lorekeep/lorekeep/model"
)

type deliveryRecord struct {
	ID        int64
	WebhookID int64
	EventID   string
	EventType model.WebhookEventType
	Player    *string
	Payload   []byte
	Status    model.WebhookDeliveryStatus
	Failures  int
	Attempts  []model.WebhookAttempt `gorm:"serializer:json"`
	DueAt     *time.Time
	CreatedAt time.Time
}

func (deliveryRecord) TableName() string { return "webhook_deliveries" }

func newDeliveryRecord(d *model.WebhookDelivery) *deliveryRecord {
	return &deliveryRecord{
		ID: d.Sequence, WebhookID: d.WebhookSequence, EventID: d.EventID, EventType: d.EventType, Payload: []byte(d.Payload),
		Player: nullIfZero(d.Player), Status: d.Status, Failures: d.Failures, Attempts: d.Attempts,
		DueAt: d.NextAttemptAt, CreatedAt: d.CreatedAt,
	}
}

func (r *deliveryRecord) delivery() *model.WebhookDelivery {
	return &model.WebhookDelivery{
		Sequence: r.ID, WebhookSequence: r.WebhookID, EventID: r.EventID, EventType: r.EventType, Payload: string(r.Payload),
		Player: zeroIfNull(r.Player), Status: r.Status, Failures: r.Failures, Attempts: r.Attempts,
		NextAttemptAt: utc(r.DueAt), CreatedAt: r.CreatedAt.UTC(),
	}
}

// DeliveryStore holds the webhooks' outbox and its log.
type DeliveryStore struct{ *Session }

// Deliveries returns the store of deliveries.
func (s *Session) Deliveries() DeliveryStore { return DeliveryStore{s} }

// Add stores new deliveries. Their sequences are set by the time of the commit.
func (s DeliveryStore) Add(deliveries []*model.WebhookDelivery) {
	returned := 0
	queueInsert(s.Session, s.byColumns(), deliveries, newDeliveryRecord, func(row gorm.Rows) error {
		returned++
		return row.Scan(&deliveries[returned-1].Sequence)
	})
}

// Update writes how far a delivery has come.
func (s DeliveryStore) Update(d *model.WebhookDelivery) error {
	return s.gorm.Select("status", "failures", "attempts", "due_at").Updates(newDeliveryRecord(d)).Error
}

// BySequence returns one delivery, or nil.
func (s DeliveryStore) BySequence(sequence int64) (*model.WebhookDelivery, error) {
	return findFirst(s.gorm.Where("id = ?", sequence), (*deliveryRecord).delivery)
}

// Due returns a webhook's deliveries that should be tried now, the longest waiting first.
func (s DeliveryStore) Due(webhook int64, now time.Time, limit int) ([]*model.WebhookDelivery, error) {
	return findAll(s.of(webhook, nil).Where("due_at <= ?", now).Order("due_at, id").Limit(limit), (*deliveryRecord).delivery)
}

// List returns a webhook's deliveries older than before, newest first. A nil status means any.
func (s DeliveryStore) List(webhook int64, status *model.WebhookDeliveryStatus, before int64, limit int) ([]*model.WebhookDelivery, error) {
	return findAll(newestFirst(s.of(webhook, status), "id", before, limit), (*deliveryRecord).delivery)
}

// Count counts what List pages through.
func (s DeliveryStore) Count(webhook int64, status *model.WebhookDeliveryStatus) (int, error) {
	return count(s.of(webhook, status))
}

// CountWaiting counts the deliveries that enabled webhooks of any world have yet to be sent.
func (s DeliveryStore) CountWaiting() (int, error) {
	enabled := s.gorm.Model(&webhookRecord{}).Select("id").Where("enabled")
	return count(s.gorm.Model(&deliveryRecord{}).Where("due_at IS NOT NULL AND webhook_id IN (?)", enabled))
}

// Replay makes one delivery due now, and resets its count of failures.
func (s DeliveryStore) Replay(sequence int64, now time.Time) error {
	return replay(s.gorm.Where("id = ?", sequence), now).Error
}

// ReplayFailed replays a webhook's deliveries from an instant on that have failed, or that wait to be tried again
// after a failure. It counts them.
func (s DeliveryStore) ReplayFailed(webhook int64, since, now time.Time) (int, error) {
	failed := s.gorm.Where("status = ?", model.WebhookDeliveryStatusFailed).
		Or("status = ? AND failures > 0", model.WebhookDeliveryStatusPending)
	replayed := replay(s.of(webhook, nil).Where(failed).Where("created_at >= ?", since), now)
	return int(replayed.RowsAffected), replayed.Error
}

func replay(query *gorm.DB, now time.Time) *gorm.DB {
	return query.Select("status", "failures", "due_at").Updates(&deliveryRecord{Status: model.WebhookDeliveryStatusPending, DueAt: &now})
}

// DeleteBefore removes up to limit deliveries older than an instant, and counts them.
func (s DeliveryStore) DeleteBefore(cutoff time.Time, limit int) (int, error) {
	return deleteSome[deliveryRecord](s.gorm, "id", limit, "created_at < ?", cutoff)
}

func (s DeliveryStore) of(webhook int64, status *model.WebhookDeliveryStatus) *gorm.DB {
	query := s.gorm.Model(&deliveryRecord{}).Where("webhook_id = ?", webhook)
	if status != nil {
		query = query.Where("status = ?", *status)
	}
	return query
}

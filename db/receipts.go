package db

import (
	"time"

	"gorm.io/gorm"

	"github.com/lorekeep/lorekeep/model"
)

type receiptRecord struct {
	Setting     string `gorm:"primaryKey"`
	Channel     string `gorm:"primaryKey"`
	Player      string `gorm:"primaryKey"`
	RetryKey    string `gorm:"primaryKey"`
	ByToken     bool   `gorm:"primaryKey"`
	Fingerprint string
	Answer      []byte
	CreatedAt   time.Time
}

func (receiptRecord) TableName() string { return "receipts" }

// ReceiptStore holds the first answer to each idempotent request.
type ReceiptStore struct{ session *Session }

// Receipts returns the store of receipts.
func (s *Session) Receipts() ReceiptStore { return ReceiptStore{s} }

var receiptsByKey = newProbe("receipts", "player, retry_key, by_token, fingerprint, answer, created_at", "player", "retry_key")

// Find returns the receipts that exist for keys of one world. Their players must be locked.
func (s ReceiptStore) Find(keys ...model.RetryKey) Queued[map[model.RetryKey]model.Receipt] {
	var world model.World
	wanted := make([][]string, len(keys))
	for i, key := range keys {
		world, wanted[i] = key.Player.World, []string{key.Player.Key, key.Key}
	}
	receipts := map[model.RetryKey]model.Receipt{}
	receiptsByKey.queue(s.session, world, wanted, func(row gorm.Rows) error {
		var r receiptRecord
		err := row.Scan(&r.Player, &r.RetryKey, &r.ByToken, &r.Fingerprint, &r.Answer, &r.CreatedAt)
		key := model.RetryKey{Player: model.Player{World: world, Key: r.Player}, ByToken: r.ByToken, Key: r.RetryKey}
		receipts[key] = model.Receipt{RetryKey: key, Fingerprint: r.Fingerprint, Answer: r.Answer, CreatedAt: r.CreatedAt.UTC()}
		return err
	})
	return queued(s.session, &receipts)
}

// Add stores new receipts.
func (s ReceiptStore) Add(receipts ...model.Receipt) {
	queueInsert(s.session, s.session.byColumns(), receipts, func(r model.Receipt) receiptRecord {
		return receiptRecord{r.Player.Setting, r.Player.Channel, r.Player.Key, r.Key, r.ByToken, r.Fingerprint, r.Answer, r.CreatedAt}
	}, nil)
}

// Delete removes a receipt, which frees its key.
func (s ReceiptStore) Delete(key model.RetryKey) error {
	return ofPlayer(s.session.gorm, key.Player).Where("retry_key = ? AND by_token = ?", key.Key, key.ByToken).Delete(&receiptRecord{}).Error
}

// DeleteBefore removes up to limit receipts older than an instant, and counts them.
func (s ReceiptStore) DeleteBefore(cutoff time.Time, limit int) (int, error) {
	return deleteSome[receiptRecord](s.session.gorm, "setting, channel, player, retry_key, by_token", limit, "created_at < ?", cutoff)
}

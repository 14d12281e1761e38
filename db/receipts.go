package db

import (
	"time"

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

// Find returns the receipts that exist for keys of one world. Their players must be locked.
func (s ReceiptStore) Find(keys ...model.RetryKey) (map[model.RetryKey]model.Receipt, error) {
	receipts := map[model.RetryKey]model.Receipt{}
	if len(keys) == 0 {
		return receipts, nil
	}
	world := keys[0].Player.World
	wanted := make([][]string, len(keys))
	for i, key := range keys {
		wanted[i] = []string{key.Player.Key, key.Key}
	}
	found, err := probe(s.session, world, []string{"player", "retry_key"}, wanted, func(r *receiptRecord) *receiptRecord { return r })
	for _, r := range found {
		key := model.RetryKey{Player: model.Player{World: world, Key: r.Player}, ByToken: r.ByToken, Key: r.RetryKey}
		receipts[key] = model.Receipt{RetryKey: key, Fingerprint: r.Fingerprint, Answer: r.Answer, CreatedAt: r.CreatedAt.UTC()}
	}
	return receipts, err
}

// Add stores new receipts.
func (s ReceiptStore) Add(receipts ...model.Receipt) error {
	return insert(s.session.gorm.Clauses(byColumns{}), receipts, func(r model.Receipt) receiptRecord {
		return receiptRecord{r.Player.Setting, r.Player.Channel, r.Player.Key, r.Key, r.ByToken, r.Fingerprint, r.Answer, r.CreatedAt}
	})
}

// Delete removes a receipt, which frees its key.
func (s ReceiptStore) Delete(key model.RetryKey) error {
	return ofPlayer(s.session.gorm, key.Player).Where("retry_key = ? AND by_token = ?", key.Key, key.ByToken).Delete(&receiptRecord{}).Error
}

// DeleteBefore removes up to limit receipts older than an instant, and counts them.
func (s ReceiptStore) DeleteBefore(cutoff time.Time, limit int) (int, error) {
	return deleteSome[receiptRecord](s.session.gorm, "setting, channel, player, retry_key, by_token", limit, "created_at < ?", cutoff)
}

package db

import (
	"cmp"
	"slices"
	"time"

	"gorm.io/gorm"

	"github.com/lorekeep/lorekeep/model"
)

// transactionPartRecord is what one transaction did to one player.
type transactionPartRecord struct {
	Setting    string `gorm:"primaryKey"`
	Channel    string `gorm:"primaryKey"`
	Player     string `gorm:"primaryKey"`
	ID         string `gorm:"primaryKey"`
	Source     string
	Steps      []*model.TransactionStep `gorm:"serializer:json"`
	Reason     string
	Actor      string
	Revision   string
	CreatedAt  time.Time
	ReversedAt *time.Time
}

func (transactionPartRecord) TableName() string { return "transaction_parts" }

// TransactionStore holds the transactions that games have applied.
type TransactionStore struct{ *Session }

// Transactions returns the store of transactions.
func (s *Session) Transactions() TransactionStore { return TransactionStore{s} }

// Add stores a new transaction.
func (s TransactionStore) Add(t *model.Transaction) {
	queueInsert(s.Session, s.byColumns(), t.Players, func(player string) transactionPartRecord {
		steps := slices.DeleteFunc(slices.Clone(t.Steps), func(step *model.TransactionStep) bool { return step.Player != player })
		return transactionPartRecord{
			Setting: t.World.Setting, Channel: t.World.Channel, Player: player, ID: t.Key, Source: t.Source, Steps: steps,
			Reason: t.Reason, Actor: t.Actor, Revision: t.Revision, CreatedAt: t.CreatedAt,
		}
	}, nil)
}

// Find returns one transaction, or nil.
func (s TransactionStore) Find(world model.World, key string) (*model.Transaction, error) {
	found, err := s.load(world, s.parts(world).Where("id = ?", key))
	if len(found) == 0 {
		return nil, err
	}
	return found[0], nil
}

// List returns the transactions with keys below before, newest first. A nil player means any.
func (s TransactionStore) List(world model.World, player *string, before string, limit int) ([]*model.Transaction, error) {
	return s.load(world, s.parts(world).Where("id IN (?)", newestKeysFirst(s.keys(world, player), before, limit)))
}

// Count counts what List pages through.
func (s TransactionStore) Count(world model.World, player *string) (int, error) {
	return count(s.keys(world, player))
}

// MarkReversed notes when a transaction was reversed. Its players must be locked.
func (s TransactionStore) MarkReversed(t *model.Transaction, at time.Time) error {
	return s.parts(t.World).Where("player IN ? AND id = ?", t.Players, t.Key).Update("reversed_at", at).Error
}

func (s TransactionStore) parts(world model.World) *gorm.DB {
	return inWorld(s.gorm.Model(&transactionPartRecord{}), world)
}

func (s TransactionStore) keys(world model.World, player *string) *gorm.DB {
	return whereSet(s.parts(world), "player = ?", player).Distinct("id")
}

// load puts together the transactions whose parts a query finds.
func (s TransactionStore) load(world model.World, query *gorm.DB) (found []*model.Transaction, err error) {
	var parts []transactionPartRecord
	if err := query.Order("id DESC").Find(&parts).Error; err != nil {
		return nil, err
	}
	for _, part := range parts {
		if len(found) == 0 || found[len(found)-1].Key != part.ID {
			found = append(found, &model.Transaction{
				Key: part.ID, World: world, Source: part.Source, Reason: part.Reason, Actor: part.Actor, Revision: part.Revision,
				CreatedAt: part.CreatedAt.UTC(), ReversedAt: utc(part.ReversedAt),
			})
		}
		t := found[len(found)-1]
		for _, step := range part.Steps {
			step.Player = part.Player
		}
		t.Players, t.Steps = append(t.Players, part.Player), append(t.Steps, part.Steps...)
	}
	for _, t := range found {
		slices.Sort(t.Players)
		slices.SortFunc(t.Steps, func(a, b *model.TransactionStep) int { return cmp.Compare(a.Index, b.Index) })
	}
	return found, nil
}

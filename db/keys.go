package db

import (
	"time"

	"gorm.io/gorm"
	"gorm.io/gorm/clause"

	"github.com/lorekeep/lorekeep/model"
)

type keyRecord struct {
	Prefix     string `gorm:"primaryKey"`
	SecretHash string
	Name       string
	Role       model.Role
	Settings   []string       `gorm:"serializer:json"`
	Channels   []string       `gorm:"serializer:json"`
	Locales    []model.Locale `gorm:"serializer:json"`
	CreatedAt  time.Time
	RevokedAt  *time.Time
}

func (keyRecord) TableName() string { return "api_keys" }

func (r *keyRecord) key() *model.APIKey {
	return &model.APIKey{
		Prefix: r.Prefix, Name: r.Name, Role: r.Role, Settings: r.Settings, Channels: r.Channels, Locales: r.Locales,
		CreatedAt: r.CreatedAt.UTC(), RevokedAt: utc(r.RevokedAt),
	}
}

type secretRecord struct {
	Name  string `gorm:"primaryKey"`
	Value []byte
}

func (secretRecord) TableName() string { return "secrets" }

// KeyStore holds API keys, and the server's own secrets.
type KeyStore struct{ gorm *gorm.DB }

// Keys returns the store of API keys.
func (s *Session) Keys() KeyStore { return KeyStore{s.gorm} }

// Create stores a key under the hash of its secret.
func (s KeyStore) Create(key *model.APIKey, secretHash string) error {
	return s.gorm.Create(&keyRecord{
		Prefix: key.Prefix, SecretHash: secretHash, Name: key.Name, Role: key.Role,
		Settings: key.Settings, Channels: key.Channels, Locales: key.Locales, CreatedAt: key.CreatedAt,
	}).Error
}

// ByHash returns every key, revoked ones too, under the hash of its secret.
func (s KeyStore) ByHash() (map[string]*model.APIKey, error) {
	var found []keyRecord
	err := s.gorm.Find(&found).Error
	keys := make(map[string]*model.APIKey, len(found))
	for _, record := range found {
		keys[record.SecretHash] = record.key()
	}
	return keys, err
}

// Revoke ends a key.
func (s KeyStore) Revoke(prefix string, at time.Time) error {
	return s.gorm.Model(&keyRecord{}).Where("prefix = ?", prefix).Update("revoked_at", at).Error
}

// Secret returns a named secret, or nil.
func (s KeyStore) Secret(name string) ([]byte, error) {
	record, err := findOne[secretRecord](s.gorm.Where("name = ?", name))
	if record == nil {
		return nil, err
	}
	return record.Value, nil
}

// SetSecret stores or replaces a named secret.
func (s KeyStore) SetSecret(name string, value []byte) error {
	return s.gorm.Clauses(clause.OnConflict{UpdateAll: true}).Create(&secretRecord{name, value}).Error
}

package main

import (
	"errors"
	"time"

	"gorm.io/driver/postgres"
	"gorm.io/gorm"
	"gorm.io/gorm/logger"

	"github.com/lorekeep/lorekeep/tools/bench/game"
)

// connections is Lorekeep's default too.
const connections = 20

type creature struct {
	ID      string
	Threat  int
	Habitat string
}

type creatureText struct {
	Locale      string `gorm:"primaryKey"`
	CreatureID  string `gorm:"primaryKey"`
	Name        string
	Description string
}

type shopText struct {
	Shop   string `gorm:"primaryKey"`
	Locale string `gorm:"primaryKey"`
	Title  string
}

type item struct {
	ID          string
	Shop        string `gorm:"index"`
	Place       int
	Price       game.Cents
	StockMax    int
	Steps       int
	PlayerLimit int
	Stock       int
	LastPrice   game.Cents
}

func (i item) product() game.Product {
	return game.Product{Key: i.ID, Price: i.Price, StockMax: i.StockMax, Steps: i.Steps, PlayerLimit: i.PlayerLimit}
}

type itemText struct {
	ItemID string `gorm:"primaryKey"`
	Locale string `gorm:"primaryKey"`
	Name   string
}

type wallet struct {
	Player  string `gorm:"primaryKey"`
	Balance game.Cents
}

// holding is both the inventory and the count against a limit, since nobody sells.
type holding struct {
	Player   string `gorm:"primaryKey"`
	ItemID   string `gorm:"primaryKey"`
	Quantity int
}

type trade struct {
	ID        int64
	Player    string `gorm:"uniqueIndex:trades_by_retry_key"`
	RetryKey  string `gorm:"uniqueIndex:trades_by_retry_key"`
	ItemID    string
	Quantity  int
	Total     game.Cents
	CreatedAt time.Time
}

type ledgerEntry struct {
	ID      int64
	Player  string `gorm:"index"`
	Asset   string
	Delta   int64
	TradeID int64
}

// openStore follows GORM's page on performance: prepared statements, and no implicit transactions.
func openStore(url string) (*store, error) {
	db, err := gorm.Open(postgres.Open(url), &gorm.Config{
		PrepareStmt: true, SkipDefaultTransaction: true, CreateBatchSize: 1000, Logger: logger.Discard,
	})
	if err != nil {
		return nil, err
	}
	pool, err := db.DB()
	if err != nil {
		return nil, err
	}
	pool.SetMaxOpenConns(connections)
	pool.SetMaxIdleConns(connections)
	if err := db.AutoMigrate(&creature{}, &creatureText{}, &shopText{}, &item{}, &itemText{},
		&wallet{}, &holding{}, &trade{}, &ledgerEntry{}); err != nil {
		return nil, err
	}
	return &store{db}, errors.Join(fillCreatures(db), fillShops(db), db.Exec(creaturesFunction).Error, db.Exec("ANALYZE").Error)
}

// creaturesFunction is the list as PostGraphile serves it: from a stable SQL function, which the planner inlines.
const creaturesFunction = `
DO $do$ BEGIN
	CREATE SCHEMA api;
	CREATE TYPE api.creature AS (key text, name text, description text, threat integer, habitat text);
	CREATE FUNCTION api.creatures(locale text) RETURNS SETOF api.creature LANGUAGE sql STABLE AS $$
		SELECT c.id, t.name, t.description, c.threat::integer, c.habitat
		FROM public.creatures c JOIN public.creature_texts t ON t.creature_id = c.id AND t.locale = $1 ORDER BY c.id
	$$;
END $do$`

func fillCreatures(db *gorm.DB) error {
	var creatures []creature
	var texts []creatureText
	for locale, all := range game.NewContent().Creatures {
		for _, c := range all {
			texts = append(texts, creatureText{locale, c.Key, c.Name, c.Description})
			if locale == game.Locale {
				creatures = append(creatures, creature{c.Key, c.Threat, c.Habitat})
			}
		}
	}
	return errors.Join(db.Create(creatures).Error, db.Create(texts).Error)
}

func fillShops(db *gorm.DB) error {
	var titles []shopText
	var items []item
	var names []itemText
	for _, shop := range game.Shops() {
		titles = append(titles, shopText{shop.Key, game.Locale, game.Translate(shop.Title, game.Locale)})
		for place, w := range shop.Products {
			items = append(items, item{w.Key, shop.Key, place, w.Price, w.StockMax, w.Steps, w.PlayerLimit, w.StockMax, 0})
			names = append(names, itemText{w.Key, game.Locale, game.Translate(w.Name, game.Locale)})
		}
	}
	wallets := make([]wallet, game.Players)
	for i := range wallets {
		wallets[i] = wallet{game.Player(i), game.Funds}
	}
	return errors.Join(db.Create(titles).Error, db.Create(items).Error, db.Create(names).Error, db.Create(wallets).Error)
}

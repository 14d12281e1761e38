package main

import (
	"context"
	"strconv"

	"gorm.io/gorm"
	"gorm.io/gorm/clause"

	"github.com/lorekeep/lorekeep/tools/bench/baseline/generated"
	"github.com/lorekeep/lorekeep/tools/bench/game"
)

type store struct{ db *gorm.DB }

// creatures takes one join.
func (s *store) creatures(ctx context.Context, first int, locale string) (*game.CreaturePage, error) {
	var page game.CreaturePage
	return &page, s.db.WithContext(ctx).Model(&creature{}).Select("id AS key, name, description, threat, habitat").
		Joins("JOIN creature_texts ON creature_id = id AND locale = ?", locale).Order("id").Limit(first).Scan(&page.Nodes).Error
}

// storefront takes two statements, whatever the size of the shop.
func (s *store) storefront(ctx context.Context, shop, player, locale string) (*game.Storefront, error) {
	db := s.db.WithContext(ctx)
	var head struct {
		Title   string
		Balance game.Cents
	}
	err := db.Model(&shopText{}).Select("title, balance").Joins("JOIN wallets ON player = ?", player).
		Where("shop = ? AND locale = ?", shop, locale).Take(&head).Error
	if err != nil {
		return nil, err
	}
	var rows []struct {
		Item   item `gorm:"embedded"`
		Name   string
		Bought int
	}
	err = db.Model(&item{}).Select("items.*, name, coalesce(quantity, 0) AS bought").
		Joins("JOIN item_texts ON item_texts.item_id = id AND locale = ?", locale).
		Joins("LEFT JOIN holdings ON holdings.item_id = id AND player = ?", player).
		Where("shop = ?", shop).Order("place").Scan(&rows).Error
	front := &game.Storefront{Title: game.Text{Plain: head.Title}}
	for _, row := range rows {
		now := game.PurchaseState{Stock: row.Item.Stock, LastPrice: row.Item.LastPrice, Bought: row.Bought, Balance: head.Balance}
		front.Items.Nodes = append(front.Items.Nodes, row.Item.product().Shown(row.Item.Place, row.Name, now))
	}
	return front, err
}

var forUpdate = clause.Locking{Strength: clause.LockingStrengthUpdate}

// buy is one transaction over five tables. It locks the item last, so that buyers wait for each other as little as they can.
func (s *store) buy(ctx context.Context, order generated.ShopBuyInput) (*game.Purchase, error) {
	purchase := &game.Purchase{}
	return purchase, s.db.WithContext(ctx).Transaction(func(tx *gorm.DB) error {
		var purse wallet
		if err := tx.Clauses(forUpdate).Take(&purse, "player = ?", order.Player).Error; err != nil {
			return err
		}
		var earlier trade
		found := tx.Limit(1).Find(&earlier, "player = ? AND retry_key = ?", order.Player, order.IdempotencyKey)
		if found.Error != nil || found.RowsAffected > 0 {
			purchase.Trade = earlier.shown()
			return found.Error
		}
		held := holding{Player: order.Player, ItemID: order.Item}
		if err := tx.Limit(1).Find(&held).Error; err != nil {
			return err
		}
		var offer item
		if err := tx.Clauses(forUpdate).Take(&offer, "id = ? AND shop = ?", order.Item, order.Shop).Error; err != nil {
			return err
		}
		now := game.PurchaseState{Stock: offer.Stock, Bought: held.Quantity, Balance: purse.Balance}
		if refusal := offer.product().Refusal(now, order.Quantity); refusal != nil {
			purchase.UserErrors = append(purchase.UserErrors, refusal)
			return nil
		}
		return settle(tx, order, offer, purse, held, purchase)
	})
}

func settle(tx *gorm.DB, order generated.ShopBuyInput, offer item, purse wallet, held holding, purchase *game.Purchase) error {
	product := offer.product()
	made := trade{
		Player: order.Player, RetryKey: order.IdempotencyKey, ItemID: order.Item, Quantity: order.Quantity,
		Total: product.Total(offer.Stock, order.Quantity),
	}
	after := game.PurchaseState{
		Stock: offer.Stock - order.Quantity, LastPrice: product.BuyPrice(offer.Stock), Balance: purse.Balance - made.Total,
	}
	held.Quantity += order.Quantity
	if err := tx.Model(&offer).Select("stock", "last_price").Updates(item{Stock: after.Stock, LastPrice: after.LastPrice}).Error; err != nil {
		return err
	}
	if err := tx.Model(&purse).Update("balance", after.Balance).Error; err != nil {
		return err
	}
	if err := tx.Clauses(clause.OnConflict{UpdateAll: true}).Create(&held).Error; err != nil {
		return err
	}
	if err := tx.Create(&made).Error; err != nil {
		return err
	}
	purchase.Trade, purchase.State, purchase.Wallet = made.shown(), new(product.State(after)), &game.Wallet{Balance: after.Balance.String()}
	return tx.Create([]ledgerEntry{
		{Player: order.Player, Asset: game.Currency, Delta: -int64(made.Total), TradeID: made.ID},
		{Player: order.Player, Asset: order.Item, Delta: int64(order.Quantity), TradeID: made.ID},
	}).Error
}

func (t trade) shown() *game.Trade {
	return &game.Trade{Key: strconv.FormatInt(t.ID, 10), Quantity: t.Quantity, Total: t.Total.String()}
}

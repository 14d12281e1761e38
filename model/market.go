package model

import (
	"strconv"
	"strings"
	"time"
)

// The GraphQL types of a bag and a market day. A day's id has its number after the parts of its run's.
const (
	TypeBag       = "Bag"
	TypeMarketDay = "MarketDay"
)

// BagContents counts coins by their id, and items by their reference. Only a reference has a slash.
type BagContents map[string]int64

// Bag is what one sheet of a run carries.
type Bag struct {
	Sheet    *Sheet
	Contents BagContents
}

// ID is the bag's opaque id.
func (b *Bag) ID() string { return b.Sheet.id(TypeBag) }

// BagAsset names the count of a coin or an item in the bag of the sheet with that number.
func BagAsset(sheet int64, key string) Asset {
	return Asset{AssetBag, strconv.FormatInt(sheet, 10) + "/" + key}
}

// InBag returns what these holdings have in the bag of the sheet with that number.
func (h Holdings) InBag(sheet int64) BagContents {
	contents, prefix := BagContents{}, BagAsset(sheet, "").Key
	for asset, amount := range h {
		if key, inBag := strings.CutPrefix(asset.Key, prefix); inBag && asset.Kind == AssetBag && amount != 0 {
			contents[key] = amount
		}
	}
	return contents
}

// MarketDay is one visit of a run to a place.
type MarketDay struct {
	Run *Run `json:"-"`
	// Number counts the run's visits from 1.
	Number    int
	Place     string
	StartedAt time.Time
	MarketState
}

// MarketState is what was rolled for a market day, and what has been traded on it.
type MarketState struct {
	// Seed decides the day's roll of every limited item, so that the state does not grow with the catalog.
	Seed uint64 `json:"seed"`
	// Stock is what is left of each seller's rolled stock, by seller and then by item.
	Stock map[string]map[string]int64 `json:"stock"`
	// Bought counts the units that were bought against each item's limit.
	Bought map[string]int64 `json:"bought"`
	// PaidOut is what the sellers have paid from the purse, by family of coins and in its smallest coin.
	PaidOut map[string]int64 `json:"paidOut"`
}

// ID is the day's opaque id.
func (d *MarketDay) ID() string { return d.Run.id(TypeMarketDay, strconv.Itoa(d.Number)) }

package main

import (
	"encoding/json"
	"fmt"
	"strconv"

	"github.com/lorekeep/lorekeep/model"
	"github.com/lorekeep/lorekeep/tools/internal/rig"
)

// The game is small, so that its stock, limits and money run out all the time.
// Every shop has its own wallet and items, and so a history of its own.
const (
	setting = "chaos"
	shops   = 3
	players = 4

	// A unit of ore costs orePrice at full stock, and one coin more for each unit gone.
	oreStock, orePrice, oreReward = 8, 10, 6
	// Gems are limited, and cannot be sold.
	gemPrice, gemsPerPlayer, gemsInAll = 1, 3, 7

	// A gift is some ore with giftCoins. A chest costs chestPrice, and holds a random number of shells.
	giftCoins, chestPrice = 5, 3
	// A bundle is a product that takes bundleCost besides its price. It gives bundleRebate, and rolls a chest.
	bundlePrice, bundleCost, bundleRebate = 2, 3, 1

	// pages is the number of definitions that change with each publication.
	pages = 100
)

func shopKey(shop int) string   { return "shop" + strconv.Itoa(shop) }
func walletKey(shop int) string { return "coins" + strconv.Itoa(shop) }
func oreKey(shop int) string    { return "ore" + strconv.Itoa(shop) }
func gemKey(shop int) string    { return "gem" + strconv.Itoa(shop) }
func shellKey(shop int) string  { return "shell" + strconv.Itoa(shop) }
func bundleKey(shop int) string { return "bundle" + strconv.Itoa(shop) }
func chestKey(shop int) string  { return "chest" + strconv.Itoa(shop) }

// playerKey gives the shops one player in common. If they shared all, the
// locks on those would hide a missing lock on a shop.
func playerKey(shop, player int) string {
	if player == 0 {
		return "regular"
	}
	return fmt.Sprintf("player%d.%d", shop, player)
}

// money is in cents, and travels as the scalar Money.
type money model.Money

func coins(n int) money { return money(100 * n) }

func (m money) String() string { return model.Money(m).String() }

// UnmarshalText implements encoding.TextUnmarshaler.
func (m *money) UnmarshalText(text []byte) error {
	parsed, err := model.ParseMoney(string(text))
	*m = money(parsed)
	return err
}

// gameFiles returns the game as a list of FileInput. Only its pages differ between editions.
func gameFiles(edition string) []rig.Vars {
	items, definitions, chests, book := rig.Vars{}, rig.Vars{}, rig.Vars{}, rig.Vars{}
	for shop := range shops {
		items[oreKey(shop)], items[gemKey(shop)] = rig.Vars{"name": "Ore"}, rig.Vars{"name": "Gem"}
		items[shellKey(shop)] = rig.Vars{"name": "Shell"}
		chests[chestKey(shop)] = rig.Vars{"entries": []rig.Vars{{"item": shellKey(shop), "count": "1d100"}}}
		curve := rig.Vars{"stockMax": oreStock, "price": orePrice, "max": orePrice + oreStock, "step": 0, "sellPrice": oreReward}
		definitions[shopKey(shop)] = rig.Vars{"wallet": walletKey(shop), "items": []rig.Vars{
			{"item": oreKey(shop), "dynamicPricing": curve},
			{"item": gemKey(shop), "priceMode": "FIXED", "fixedBuyPrice": gemPrice, "playerLimit": gemsPerPlayer, "globalLimit": gemsInAll},
			{
				"key": bundleKey(shop), "item": shellKey(shop), "priceMode": "FIXED", "fixedBuyPrice": bundlePrice,
				"costs":  []rig.Vars{{"currency": walletKey(shop), "amount": bundleCost}},
				"grants": []rig.Vars{{"roll": chestKey(shop)}, {"currency": walletKey(shop), "amount": bundleRebate}},
			},
		}}
	}
	for page := range pages {
		book["page"+strconv.Itoa(page)] = rig.Vars{"name": edition}
	}

	files := []rig.Vars{file("settings/chaos.json", rig.Vars{"settingId": setting, "packages": []rig.Vars{{"packageId": "base"}}})}
	var content []rig.Vars
	add := func(kind string, body rig.Vars) {
		files = append(files, file(kind+".json", body))
		content = append(content, rig.Vars{"kind": kind, "sourcePath": kind + ".json", "artifactPath": kind + "/all.json"})
	}
	add("items", items)
	add("shop-definitions", definitions)
	add("economy-loot-tables", chests)
	add("pages", book)
	return append(files, file("package.json", rig.Vars{"packageId": "base", "version": "1.0.0", "content": content}))
}

func file(path string, body rig.Vars) rig.Vars {
	text, err := json.Marshal(body)
	if err != nil {
		panic(fmt.Sprintf("%s holds only strings and numbers: %v", path, err))
	}
	return rig.Vars{"path": path, "text": string(text)}
}

package main

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/lorekeep/lorekeep/tools/internal/rig"
)

var languages = strings.Fields("de es fr it ja ko nl pl pt ru sv tr")

// game is the definitions of a setting, by kind and key.
type game map[string]rig.Vars

// market has a shop whose prices move with every unit, a shop with the smallest step, and a note of one mebibyte.
func market() game {
	items := rig.Vars{}
	products := func(count int, step float64) (list []rig.Vars) {
		for i := range count {
			key := fmt.Sprint("item", i)
			items[key] = rig.Vars{"name": fmt.Sprint("Item ", i)}
			list = append(list, rig.Vars{"item": key, "dynamicPricing": rig.Vars{
				"stockMax": 1_000_000, "price": 1, "max": 33.33, "sellPrice": 0.5, "step": step,
			}})
		}
		return list
	}
	shops := rig.Vars{"store": rig.Vars{"items": products(500, 0)}, "fine": rig.Vars{"items": products(200, 0.0001)}}
	return game{"items": items, "shop-definitions": shops, "notes": {"long": rig.Vars{"name": strings.Repeat("a", mebibyte)}}}
}

// book has many definitions in twelve languages. Its editions differ in every one of them.
func book(definitions, edition int) game {
	pages, translations := rig.Vars{}, rig.Vars{}
	for i := range definitions {
		pages[fmt.Sprint("page", i)] = rig.Vars{"name": fmt.Sprintf("Page %d of the book, edition %d", i, edition)}
	}
	for _, language := range languages {
		translations[language] = rig.Vars{"_meta": rig.Vars{"locale": language}, "strings": rig.Vars{"Book": language}}
	}
	return game{"pages": pages, "translations": translations, "covers": {"front": rig.Vars{"name": "Book"}}}
}

// fair has a hundred shops with a currency each, and a thousand dated promotions.
func fair(edition int) game {
	shops, promotions := rig.Vars{}, rig.Vars{}
	for i := range 100 {
		rope := rig.Vars{"item": "rope", "priceMode": "FIXED", "fixedBuyPrice": 10 + edition, "fixedSellPrice": 1}
		shops[fmt.Sprint("shop", i)] = rig.Vars{"wallet": fmt.Sprint("coins", i), "items": []rig.Vars{rope}}
	}
	for i := range 1000 {
		promotions[fmt.Sprint("sale", i)] = rig.Vars{
			"targetShop": "shop0", "discountPercent": 5, "startsAt": fmt.Sprint(2100+i, "-01-01T00:00:00Z"), "durationSeconds": 3600,
		}
	}
	return game{"items": {"rope": rig.Vars{}}, "shop-definitions": shops, "shop-promotions": promotions}
}

func publishAll(ctx context.Context, server *rig.Server, size size) error {
	for edition := range size.releases {
		if err := book(size.definitions, edition).publish(ctx, server, "book", "live"); err != nil {
			return err
		}
	}
	for i, channel := range []string{"staging", "beta"} {
		if err := book(size.definitions, size.releases+i).publish(ctx, server, "book", channel); err != nil {
			return err
		}
	}
	return market().publish(ctx, server, "market", "live")
}

func (g game) publish(ctx context.Context, server *rig.Server, setting, channel string) error {
	var files, content []rig.Vars
	add := func(path string, body rig.Vars) {
		text, _ := json.Marshal(body) // Strings and numbers always marshal.
		files = append(files, rig.Vars{"path": path, "text": string(text)})
	}
	for _, kind := range slices.Sorted(maps.Keys(g)) {
		add(kind+".json", g[kind])
		content = append(content, rig.Vars{"kind": kind, "sourcePath": kind + ".json", "artifactPath": kind + "/all.json"})
	}
	add("package.json", rig.Vars{"packageId": "base", "version": "1.0.0", "content": content})
	add("settings/"+setting+".json", rig.Vars{"settingId": setting, "packages": []rig.Vars{{"packageId": "base"}}})
	return mutate(ctx, server, rig.AdminKey, "revisionPublish", "RevisionPublishInput", rig.Vars{"channel": channel, "files": files})
}

// mutate runs a mutation, and fails if it is refused.
func mutate(ctx context.Context, server *rig.Server, credential, field, inputType string, input rig.Vars) error {
	var data struct {
		Payload struct{ UserErrors []*rig.Error }
	}
	query := fmt.Sprintf(`mutation($input: %s!) { payload: %s(input: $input) { userErrors { message } } }`, inputType, field)
	err := server.Call(ctx, credential, query, rig.Vars{"input": input}, &data)
	if err == nil && len(data.Payload.UserErrors) > 0 {
		err = data.Payload.UserErrors[0]
	}
	if err != nil {
		return fmt.Errorf("%s: %w", field, err)
	}
	return nil
}

package ruleset

import (
	"slices"

	"github.com/lorekeep/lorekeep/internal/rules/json/jsondoc"
	"github.com/lorekeep/lorekeep/internal/rules/language/translation"
)

// Document returns the view in the shape of ruleset.json. With entries, every
// catalog has its entries inline; without, only its header. The result shares
// parts with the ruleset, and is only for writing out.
func (l *Layered) Document(translate Translate, entries bool) *jsondoc.Value {
	r := l.Ruleset
	// Layers move and remove texts, so each is translated first, while it is still at its address.
	doc := r.baseDocument(translate)
	if l.Applied != 0 {
		doc = l.layerItems(l.layerFields(l.layerLadder(l.layerGuidance(doc))))
	}
	if !entries {
		return doc
	}
	return updateEach(doc, "/catalogs", func(i int, header *jsondoc.Value) *jsondoc.Value {
		shown := jsondoc.NewArray()
		for _, entry := range r.Catalogs[i].Entries {
			if !l.Hides(entry) {
				shown.Items = append(shown.Items, l.EntryDocument(entry, translate))
			}
		}
		return with(without(header, "asset"), "entries", shown)
	})
}

// Size returns the bytes that the catalogs' entries take as JSON, and those of the rest.
func (r *Ruleset) Size() (entries, rest int) { return r.entryBytes, r.docBytes }

// EntryDocument returns one entry as Document has it.
func (l *Layered) EntryDocument(entry *Entry, translate Translate) *jsondoc.Value {
	repriced := entry.Item != nil && l.Price(entry.Item.Cost) != entry.Item.Cost
	if !repriced && translate == nil {
		return jsondoc.Verbatim(entry.json)
	}
	doc := entry.Doc()
	if repriced {
		doc = update(doc, "/item", func(item *jsondoc.Value) *jsondoc.Value { return l.reprice(item, "cost", entry.Item.Cost) })
	}
	return jsondoc.Verbatim(l.Ruleset.translated(doc, entry.Address, translate).String())
}

// baseDocument returns the ruleset with no layer applied. It lists the layers that other packages added too.
func (r *Ruleset) baseDocument(translate Translate) *jsondoc.Value {
	doc := r.translated(r.doc, translation.Address{}, translate)
	layers := slices.Clone(doc.Get("layers").Elements())
	if len(layers) == len(r.Layers) {
		return doc
	}
	for _, added := range r.Layers[len(layers):] {
		layers = append(layers, r.translated(added.doc, added.address, translate))
	}
	return with(doc, "layers", jsondoc.NewArray(layers...))
}

// layerIn returns a layer's part of the ruleset's document.
func (l *Layered) layerIn(doc *jsondoc.Value, layer *Layer) *jsondoc.Value {
	return doc.Get("layers").Items[slices.Index(l.Ruleset.Layers, layer)]
}

func (l *Layered) layerGuidance(doc *jsondoc.Value) *jsondoc.Value {
	layered := l.GM()
	gm := with(doc.Get("gm"), "checkGuidance", jsondoc.NewString(layered.CheckGuidance))
	return with(doc, "gm", with(gm, "worldGuidance", textOrAbsent(layered.WorldGuidance)))
}

func (l *Layered) layerLadder(doc *jsondoc.Value) *jsondoc.Value {
	if _, layer := l.Ladder(); layer != nil {
		return with(doc, "resolution", with(doc.Get("resolution"), "difficultyLadder", l.layerIn(doc, layer).Get("difficultyLadder")))
	}
	return doc
}

func (l *Layered) layerFields(doc *jsondoc.Value) *jsondoc.Value {
	narrowings := l.narrowings()
	return updateEach(doc, "/sheet/fields", func(_ int, field *jsondoc.Value) *jsondoc.Value {
		left, narrowed := narrowings[field.Get("id").Str()]
		if !narrowed {
			return field
		}
		field = updateEach(field, "/values", func(_ int, value *jsondoc.Value) *jsondoc.Value {
			return keepIf(slices.Contains(left.Values, value.Text), value)
		})
		field = update(field, "/valueLabels", func(labels *jsondoc.Value) *jsondoc.Value {
			removed := func(label jsondoc.Member) bool { return !slices.Contains(left.Values, label.Key) }
			return jsondoc.NewObject(slices.DeleteFunc(slices.Clone(labels.Members), removed)...)
		})
		return with(field, "default", textOrAbsent(left.Default))
	})
}

func (l *Layered) layerItems(doc *jsondoc.Value) *jsondoc.Value {
	items := &l.Ruleset.Items
	doc = updateEach(doc, "/items/currencies", func(i int, family *jsondoc.Value) *jsondoc.Value {
		currency := items.Currencies[i]
		family = updateEach(family, "/units", func(i int, unit *jsondoc.Value) *jsondoc.Value {
			return keepIf(!l.Applied.Meets(currency.Coins[i].RemovedBy), unit)
		})
		return keepIf(!l.Applied.Meets(currency.RemovedBy), family)
	})
	// A line for a removed coin stays: it drops nothing, but still weighs on the other lines' odds.
	doc = updateEach(doc, "/items/lootTables", func(i int, base *jsondoc.Value) *jsondoc.Value {
		table := l.LootTable(items.LootTables[i])
		if table.Layer == nil {
			return base
		}
		return l.layerIn(doc, table.Layer).At("/items/lootTables").Items[slices.Index(table.Layer.lootTables, table)]
	})
	return update(doc, "/items/market", l.layerMarket)
}

func (l *Layered) layerMarket(doc *jsondoc.Value) *jsondoc.Value {
	market := l.Ruleset.Items.Market
	doc = updateEach(doc, "/places", func(i int, place *jsondoc.Value) *jsondoc.Value {
		return l.reprice(place, "purse", market.Places[i].Purse)
	})
	doc = updateEach(doc, "/sellers", func(i int, seller *jsondoc.Value) *jsondoc.Value {
		return keepIf(l.SellerRemovedBy(market.Sellers[i]) == 0, seller)
	})
	unsold := slices.Clone(doc.Get("unsold").Elements())
	for _, layer := range l.Layers() {
		unsold = append(unsold, layer.doc.At("/items/market/unsold").Elements()...)
	}
	return with(doc, "unsold", keepIf(len(unsold) > 0, jsondoc.NewArray(unsold...)))
}

// reprice restates the cost that an object holds under key.
func (l *Layered) reprice(holder *jsondoc.Value, key string, cost Cost) *jsondoc.Value {
	switch price := l.Price(cost); {
	case price == cost:
		return holder
	case price.Coin == nil:
		return without(holder, key)
	default:
		restated := with(holder.Get(key), "amount", jsondoc.NewInt(price.Amount))
		return with(holder, key, with(restated, "unit", jsondoc.NewString(price.Coin.Key)))
	}
}

// update returns doc with the value at a pointer of object keys changed, if there is one.
func update(doc *jsondoc.Value, pointer string, change func(*jsondoc.Value) *jsondoc.Value) *jsondoc.Value {
	if doc.At(pointer) == nil {
		return doc
	}
	var descend func(v *jsondoc.Value, keys []string) *jsondoc.Value
	descend = func(v *jsondoc.Value, keys []string) *jsondoc.Value {
		if len(keys) == 0 {
			return change(v)
		}
		return with(v, keys[0], descend(v.Get(keys[0]), keys[1:]))
	}
	return descend(doc, jsondoc.Segments(pointer))
}

// updateEach changes every item of an array, and leaves out those changed to nil.
func updateEach(doc *jsondoc.Value, pointer string, change func(int, *jsondoc.Value) *jsondoc.Value) *jsondoc.Value {
	return update(doc, pointer, func(list *jsondoc.Value) *jsondoc.Value {
		changed := jsondoc.NewArray()
		for i, item := range list.Items {
			item = change(i, item)
			if item != nil {
				changed.Items = append(changed.Items, item)
			}
		}
		return changed
	})
}

func keepIf(keep bool, v *jsondoc.Value) *jsondoc.Value {
	if !keep {
		return nil
	}
	return v
}

func textOrAbsent(text string) *jsondoc.Value { return keepIf(text != "", jsondoc.NewString(text)) }

package shop

import (
	"github.com/lorekeep/lorekeep/internal/rules/content/content"
	"github.com/lorekeep/lorekeep/internal/rules/json/jsondoc"
	"github.com/lorekeep/lorekeep/internal/rules/json/shape"
)

// Text is something that a player reads, in MiniMessage and untranslated. It carries the address at which it is written,
// or would be if it is a default, because a translation can apply to one address.
type Text struct {
	Source string
	// Kind and Key are empty for a text that no definition holds.
	Kind, Key, Pointer string
}

// Or returns the text, or fallback if the text is empty.
func (t Text) Or(fallback Text) Text {
	if t.Source == "" {
		return fallback
	}
	return t
}

// Texts holds a shop's text fields, with their defaults filled in.
type Texts struct {
	Title, PriceFormat, DefaultNameFormat, CooldownFormat Text
	PriceLore, DefaultLoreFormat, InfoMessage             []Text

	Purchase, Sell                                     Text
	CannotAfford, CannotAffordItems, InventoryFull     Text
	CannotSell, NotEnoughItems, LimitReached           Text
	CriteriaFail, InvalidAmount, NoEconomy             Text
	OutOfStock, PriceChanged, Paused                   Text
	TradePending, BalanceFull                          Text
	SubMenuTitle, BuyAmountPrompt, SellAmountPrompt    Text
	AmountConfirmButton, AmountInputLabel              Text
	AmountInputPlaceholder                             Text
	TrendUpIcon, TrendDownIcon, TrendStableIcon        Text
	ItemPriceLineFormat, MissingItem, MissingSeparator Text
	UnknownItemName, DefaultItemName, NoPrice          Text
	GrantLine, CostLine, OddsLine, PityLine, Rolled    Text
}

type textField struct {
	text          *Text
	key, fallback string
}

func (t *Texts) fields() []textField {
	return []textField{
		{&t.Title, "title", ""},
		{&t.PriceFormat, "priceFormat", "{amount}"},
		{&t.DefaultNameFormat, "defaultNameFormat", ""},
		{&t.CooldownFormat, "cooldownFormat", "{d}d:{h}h:{m}m:{s}s"},
		{&t.Purchase, "purchaseMessage", "<green>Purchased x{amount} for {price}"},
		{&t.Sell, "sellMessage", "<green>Sold x{amount} for {price}"},
		{&t.CannotAfford, "cannotAffordMessage", "<red>You cannot afford this purchase"},
		{&t.CannotAffordItems, "cannotAffordItemsMessage", "<red>You are missing: {missing}"},
		{&t.InventoryFull, "inventoryFullMessage", "<red>Not enough inventory space"},
		{&t.CannotSell, "cannotSellMessage", "<red>This item cannot be sold"},
		{&t.NotEnoughItems, "notEnoughItemsMessage", "<red>You don't have enough items to sell"},
		{&t.LimitReached, "limitReachedMessage", "<red>Purchase limit reached"},
		{&t.CriteriaFail, "criteriaFailMessage", "<red>You cannot access this shop"},
		{&t.InvalidAmount, "invalidAmountMessage", "<red>Please enter a valid amount"},
		{&t.NoEconomy, "noEconomyMessage", "<red>No economy available"},
		{&t.OutOfStock, "outOfStockMessage", "<red>Not enough in stock"},
		{&t.PriceChanged, "priceChangedMessage", "<red>The total is now {price}"},
		{&t.Paused, "pausedMessage", "<red>Trading is paused"},
		{&t.TradePending, "tradePendingMessage", "<yellow>Your last trade is still being settled"},
		{&t.BalanceFull, "balanceFullMessage", "<red>You cannot hold that much money"},
		{&t.SubMenuTitle, "subMenuTitle", "<yellow>{item_name} Options"},
		{&t.BuyAmountPrompt, "buyAmountPrompt", "<yellow>Enter amount to buy:"},
		{&t.SellAmountPrompt, "sellAmountPrompt", "<yellow>Enter amount to sell:"},
		{&t.AmountConfirmButton, "amountConfirmButton", "<green>Confirm"},
		{&t.AmountInputLabel, "amountInputLabel", "<white>Amount"},
		{&t.AmountInputPlaceholder, "amountInputPlaceholder", ""},
		{&t.TrendUpIcon, "trendUpIcon", "<red>▲</red>"},
		{&t.TrendDownIcon, "trendDownIcon", "<green>▼</green>"},
		{&t.TrendStableIcon, "trendStableIcon", "<gray>●</gray>"},
		{&t.ItemPriceLineFormat, "itemPriceLineFormat", "- {amount} × {name}"},
		{&t.MissingItem, "missingItemFormat", "{amount} × {name}"},
		{&t.MissingSeparator, "missingItemSeparator", ", "},
		{&t.UnknownItemName, "unknownItemName", "unknown item"},
		{&t.DefaultItemName, "defaultItemName", "Item"},
		{&t.NoPrice, "noPriceText", "—"},
	}
}

// termFields are the texts that only products with grants or costs use.
func (t *Texts) termFields() []textField {
	return []textField{
		{&t.GrantLine, "grantLineFormat", "<green>+ {entry}"},
		{&t.CostLine, "costLineFormat", "<red>- {entry}"},
		{&t.OddsLine, "oddsLineFormat", "<gray>  {percent}%: {entry}"},
		{&t.PityLine, "pityLineFormat", "<gray>  At least one {tag} in every {after} picks"},
		{&t.Rolled, "rolledMessage", "<gold>You got: {granted}"},
	}
}

func (r reader) texts(n shape.Node) Texts {
	var texts Texts
	for _, field := range texts.fields() {
		*field.text = ReadText(r.definition, n.Key(field.key), field.fallback)
	}
	for _, field := range texts.termFields() {
		*field.text = ReadText(r.definition, addedKey(n.Key(field.key), jsondoc.String), field.fallback)
	}
	texts.PriceLore = ReadLines(r.definition, n.Key("priceLore"), "<yellow>Buy: {buy}", "<red>Sell: {sell}")
	texts.DefaultLoreFormat = ReadLines(r.definition, n.Key("defaultLoreFormat"))
	texts.InfoMessage = ReadLines(r.definition, n.Key("infoMessage"))
	return texts
}

func textAt(definition *content.Definition, pointer, source string) Text {
	return Text{Source: source, Kind: definition.Kind, Key: definition.Key, Pointer: pointer}
}

// ReadText reads a text field of a definition.
func ReadText(in *content.Definition, n shape.Node, fallback string) Text {
	return textAt(in, n.Pointer(), Constant(n).TextOr(fallback))
}

// ReadLines reads a field that is a list of texts.
func ReadLines(in *content.Definition, n shape.Node, fallback ...string) []Text {
	n = Constant(n)
	if n.Present() {
		return shape.Each(n, 0, shape.Unbounded, func(line shape.Node) Text { return ReadText(in, line, "") })
	}
	var lines []Text
	for i, source := range fallback {
		lines = append(lines, textAt(in, jsondoc.Index(n.Pointer(), i), source))
	}
	return lines
}

// VisitTexts calls visit with every text that a player can meet in the shops, defaults included, once for each address.
func (s *Set) VisitTexts(visit func(Text)) {
	seen := map[Text]bool{}
	each := func(texts ...Text) {
		for _, text := range texts {
			if text.Source != "" && !seen[text] {
				seen[text] = true
				visit(text)
			}
		}
	}
	for _, shop := range s.Shops {
		shop.visitTexts(each)
	}
}

// VisitLabels calls visit with the labels of items that have no name. Such a label is made from the material or the key.
func (s *Set) VisitLabels(visit func(product *Product, label string)) {
	for _, shop := range s.Shops {
		for _, product := range shop.AllProducts() {
			if product.Item.hasDerivedLabel() {
				visit(product, product.Item.Label().Source)
			}
			for _, cost := range product.BarterPrice {
				if cost.Item.hasDerivedLabel() {
					visit(product, cost.Item.Label().Source)
					visit(product, cost.Item.labelInList().Source)
				}
			}
		}
	}
}

func (s *Shop) visitTexts(each func(...Text)) {
	for _, field := range s.Texts.fields() {
		each(*field.text)
	}
	each(s.Texts.PriceLore...)
	each(s.Texts.DefaultLoreFormat...)
	each(s.Texts.InfoMessage...)
	for _, product := range s.AllProducts() {
		each(product.Name, product.Item.Name)
		each(product.Lore...)
		each(product.Item.Lore...)
		for _, cost := range product.BarterPrice {
			each(cost.Item.Name)
		}
		if product.HasOwnTerms() {
			each(s.Texts.GrantLine, s.Texts.CostLine, s.Texts.OddsLine, s.Texts.PityLine, s.Texts.Rolled)
		}
	}
	for _, pool := range s.Pools {
		each(pool.LimitedLore, pool.UnlimitedLore)
	}
	for _, category := range s.Categories {
		each(category.DisplayName)
	}
	for _, promotion := range s.Promotions {
		each(promotion.DisplayName)
	}
}

package menu

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/lorekeep/lorekeep/internal/rules/content/content"
	"github.com/lorekeep/lorekeep/internal/rules/economy/richtext"
	"github.com/lorekeep/lorekeep/internal/rules/economy/shop"
	"github.com/lorekeep/lorekeep/internal/rules/json/jsondoc"
	"github.com/lorekeep/lorekeep/internal/rules/json/shape"
	"github.com/lorekeep/lorekeep/model"
)

const (
	placeholderPrefix = "%typewriter_shop:"
	playerPlaceholder = "%player_name%"
)

var (
	shopKeys    = []string{"name", "entryid", "cooldown"}
	productKeys = []string{"buy_price", "sell_price", "stock", "stock_max", "has_promotion", "trend", "trend_icon", "price_delta"}
)

// placeholder is a question about a shop, or about one of its products.
type placeholder struct {
	shop    *shop.Shop
	product *shop.Product
	key     string
	// format follows "cooldown_".
	format string
}

// parsePlaceholder reads a placeholder, with or without its percent signs. The fault says why it has no value, or is "".
func parsePlaceholder(shops *shop.Set, written string) (asked placeholder, fault string) {
	body, ok := strings.CutPrefix("%"+strings.Trim(written, "%"), placeholderPrefix)
	name, rest, _ := strings.Cut(body, ":")
	if !ok {
		return asked, "does not start with " + placeholderPrefix
	}
	asked.shop = shops.Shop(name)
	if at := slices.IndexFunc(shops.Shops, func(s *shop.Shop) bool { return s.Name == name }); at >= 0 {
		asked.shop = shops.Shops[at]
	}
	if asked.shop == nil {
		return asked, "names no shop" + shops.SuggestShop(name)
	}
	keys := shopKeys
	asked.key = rest
	if format, ok := strings.CutPrefix(rest, "cooldown_"); ok {
		asked.key, asked.format = "cooldown", format
	} else if colon := strings.LastIndexByte(rest, ':'); colon >= 0 {
		keys, asked.key = productKeys, rest[colon+1:]
		asked.product = asked.shop.ProductByKeyOrIndex(rest[:colon])
		if asked.product == nil {
			return asked, "names no item of that shop" + asked.shop.SuggestProduct(rest[:colon])
		}
	}
	if !slices.Contains(keys, asked.key) {
		return asked, "must end in one of " + strings.Join(keys, ", ")
	}
	return asked, ""
}

// Placeholder answers one %typewriter_shop:…% placeholder. It returns false for
// an unknown shop, product or key, and for the cooldown of a shop that never resets.
func (r Renderer) Placeholder(written string) (richtext.Text, bool) {
	asked, fault := parsePlaceholder(shop.Of(r.Wording.Snapshot), written)
	switch {
	case fault != "":
		return richtext.Text{}, false
	case asked.key == "name":
		return richtext.Literal(r.Wording.ShopName(asked.shop)), true
	case asked.key == "entryid":
		return richtext.Literal(asked.shop.Key), true
	}
	other := r.storefrontOf(asked.shop)
	switch {
	case other == nil:
		return richtext.Text{}, false
	case asked.product != nil:
		return r.aboutProduct(other, asked.product, asked.key), true
	case other.NextResetAt() == nil:
		return richtext.Text{}, false
	case asked.format == "":
		asked.format = r.text(asked.shop.Texts.CooldownFormat)
	}
	return formatCooldown(asked.format, other.NextResetAt().Sub(other.Now)), true
}

// aboutProduct answers a placeholder about a product. It does not fill the tokens of the shop's texts, so a placeholder
// can never expand to itself.
func (r Renderer) aboutProduct(other *shop.Storefront, product *shop.Product, key string) richtext.Text {
	listing, texts := other.Listing(product, other.PlayerKey()), &other.Shop.Texts
	switch {
	case key == "stock":
		return number(orZero(listing.Stock))
	case key == "stock_max":
		return number(product.StockMax)
	case key == "has_promotion":
		promoted := len(other.PromotionsOn(product, model.Buy, other.Customer))+len(other.PromotionsOn(product, model.Sell, other.Customer)) > 0
		return richtext.Literal(strconv.FormatBool(promoted))
	case key == "trend":
		return richtext.Literal(strings.ToLower(string(listing.Trend)))
	case key == "trend_icon":
		return richtext.Markup(r.text(trendIcon(texts, listing.Trend)))
	case key == "price_delta":
		return shortAmount(listing.PriceDelta)
	case product.Mode == shop.Barter:
		return richtext.Markup(r.text(texts.NoPrice))
	case key == "buy_price":
		return shortAmount(orZero(listing.ListBuyPrice))
	}
	return shortAmount(orZero(listing.ListSellPrice))
}

func trendIcon(texts *shop.Texts, trend shop.Trend) shop.Text {
	switch trend {
	case shop.TrendUp:
		return texts.TrendUpIcon
	case shop.TrendDown:
		return texts.TrendDownIcon
	}
	return texts.TrendStableIcon
}

// shortAmount prints 500.0, 12.5 or 19.99: the form that conditions on a placeholder compare with.
func shortAmount(amount model.Money) richtext.Text {
	return richtext.Literal(strings.TrimSuffix(amount.String(), "0"))
}

func formatCooldown(format string, left time.Duration) richtext.Text {
	seconds := int(max(left, 0) / time.Second)
	twoDigits := func(n int) richtext.Text { return richtext.Literal(fmt.Sprintf("%02d", n)) }
	return richtext.Fill(format, richtext.Values{
		"d": number(seconds / 86400), "h": twoDigits(seconds / 3600 % 24), "m": twoDigits(seconds / 60 % 60), "s": twoDigits(seconds % 60),
	})
}

var placeholderPattern = regexp.MustCompile(placeholderPrefix + `[^%]*%`)

func checkPlaceholders(snapshot *content.Snapshot) []content.Finding {
	var findings []content.Finding
	for _, kind := range []string{shop.KindShops, shop.KindPools, shop.KindMenus} {
		for _, definition := range snapshot.Definitions(kind) {
			snapshot.Kind(kind).VisitTexts(definition.Body, func(pointer string, text *jsondoc.Value) {
				for _, written := range placeholderPattern.FindAllString(text.Text, -1) {
					if _, fault := parsePlaceholder(shop.Of(snapshot), written); fault != "" {
						findings = append(findings, content.Finding{Definition: definition, Problem: shape.Problem{
							Severity: model.SeverityWarning, Code: codePlaceholder, Pointer: pointer,
							Message: fmt.Sprintf("%.80s is shown as nothing: it %s", written, fault),
						}})
					}
				}
			})
		}
	}
	return findings
}

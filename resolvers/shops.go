package resolvers

import (
	"context"

	"github.com/lorekeep/lorekeep/graph/bind"
	"github.com/lorekeep/lorekeep/graph/request"
	"github.com/lorekeep/lorekeep/internal/rules/economy/shop"
	"github.com/lorekeep/lorekeep/internal/rules/language/locale"
	"github.com/lorekeep/lorekeep/internal/service/access"
	"github.com/lorekeep/lorekeep/internal/service/economy/trading"
	"github.com/lorekeep/lorekeep/model"
)

func viewerOf(ctx context.Context, player *string, locale *model.Locale) trading.Viewer {
	return trading.Viewer{Player: player, Language: request.Preference(ctx, locale)}
}

func (r settingResolver) Shop(
	ctx context.Context, setting *bind.Setting, key string, player *string, locale *model.Locale,
) (*bind.Shop, error) {
	front, err := r.TradingService.Storefront(ctx, setting.Release, key, viewerOf(ctx, player, locale))
	return bind.NewShop(front), err
}

func (r settingResolver) Shops(
	ctx context.Context, setting *bind.Setting, player *string, locale *model.Locale, first int, after *string,
) (*bind.ShopConnection, error) {
	snapshot, err := r.PublishingService.Snapshot(ctx, setting.Release.Revision)
	if err != nil {
		return nil, err
	}
	// The page is chosen first, so that only its shops are read, and all at once.
	var chosen []*shop.Shop
	shops := shop.Of(snapshot.Whole()).Shops
	page, err := bind.PageByKey(bind.Page{First: first, After: after}, shops, func(s *shop.Shop) string { return s.Key },
		func(s *shop.Shop) *bind.Shop {
			chosen = append(chosen, s)
			return &bind.Shop{}
		})
	if err != nil {
		return nil, err
	}
	fronts, err := r.TradingService.Storefronts(ctx, setting.Release, snapshot, chosen, viewerOf(ctx, player, locale))
	for i, front := range fronts {
		page.Nodes[i].Front = front
	}
	return page, err
}

func (r settingResolver) Currencies(ctx context.Context, setting *bind.Setting) ([]*shop.Currency, error) {
	snapshot, err := r.PublishingService.Snapshot(ctx, setting.Release.Revision)
	if err != nil {
		return nil, err
	}
	return bind.Pointers(shop.Of(snapshot.Whole()).Wallets()), nil
}

func (r subscriptionResolver) StockChanged(
	ctx context.Context, setting string, channel *string, shopKey string, player *string,
) (<-chan *shop.ItemState, error) {
	return r.TradingService.WatchStock(ctx, access.From(ctx).World(setting, channel), shopKey, player)
}

func (r subscriptionResolver) ShopChanged(
	ctx context.Context, setting string, channel *string, shopKey string,
) (<-chan *shop.Status, error) {
	return r.TradingService.WatchShop(ctx, access.From(ctx).World(setting, channel), shopKey)
}

// storefrontOf fetches the storefront of an id that starts with a world, a shop
// and a player, who is "" for nobody in particular.
func (r *Resolver) storefrontOf(ctx context.Context, parts []string, language locale.Preference) (*trading.Storefront, error) {
	release, viewer := r.PublishingService.Current(ctx, worldOf(parts)), trading.Viewer{Nobody: parts[3] == "", Language: language}
	if release == nil {
		return nil, nil
	}
	if !viewer.Nobody {
		player, err := visiblePlayer(ctx, release.World, &parts[3])
		if player == nil {
			return nil, err
		}
		viewer.Player = &player.Key
	}
	return r.TradingService.Storefront(ctx, release, parts[2], viewer)
}

func (r *Resolver) findShop(ctx context.Context, parts []string) (*bind.Shop, error) {
	front, err := r.storefrontOf(ctx, parts, locale.ParseAcceptLanguage(parts[4]))
	return bind.NewShop(front), err
}

func (r *Resolver) findShopItem(ctx context.Context, parts []string) (*bind.ShopItem, error) {
	found, err := r.findShop(ctx, parts)
	if found == nil {
		return nil, err
	}
	return found.Item(parts[5]), nil
}

func (r *Resolver) findShopState(ctx context.Context, parts []string) (*shop.Status, error) {
	front, err := r.storefrontOf(ctx, append(parts, ""), locale.Preference{})
	if front == nil {
		return nil, err
	}
	return front.Status(front.Release.World), nil
}

func (r *Resolver) findShopItemState(ctx context.Context, parts []string) (*shop.ItemState, error) {
	front, err := r.storefrontOf(ctx, parts, locale.Preference{})
	if front == nil {
		return nil, err
	}
	return itemStateIn(front, parts[4]), nil
}

// itemStateIn returns nil without a storefront or the item.
func itemStateIn(front *trading.Storefront, key string) *shop.ItemState {
	if front == nil || front.Shop.Product(key) == nil {
		return nil
	}
	return front.ItemState(front.Release.World, front.Shop.Product(key), front.PlayerKey())
}

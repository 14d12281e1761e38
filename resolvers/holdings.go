package resolvers

import (
	"context"
	"time"

	"github.com/vikstrous/dataloadgen"

	"github.com/lorekeep/lorekeep/graph/bind"
	"github.com/lorekeep/lorekeep/graph/generated"
	"github.com/lorekeep/lorekeep/graph/request"
	"github.com/lorekeep/lorekeep/internal/rules/authoring/interpreted"
	"github.com/lorekeep/lorekeep/internal/rules/content/content"
	"github.com/lorekeep/lorekeep/internal/rules/economy/shop"
	"github.com/lorekeep/lorekeep/internal/service/economy/trading"
	"github.com/lorekeep/lorekeep/model"
)

// loaderWait is how long the first player of a list waits for the others, to be read with them.
const loaderWait = 500 * time.Microsecond

type (
	playerResolver         struct{ *Resolver }
	walletResolver         struct{ *Resolver }
	inventoryEntryResolver struct{ *Resolver }
)

func (r root) Player() generated.PlayerResolver                 { return playerResolver(r) }
func (r root) Wallet() generated.WalletResolver                 { return walletResolver(r) }
func (r root) InventoryEntry() generated.InventoryEntryResolver { return inventoryEntryResolver(r) }

// noContent stands in while this server has yet to hear of a world's first release.
var noContent = content.New(interpreted.BuiltIn(), model.Manifest{}, nil)

// wordingOf returns a world's current content in the reader's language, to describe what players hold.
func (r *Resolver) wordingOf(ctx context.Context, world model.World, locale *model.Locale) (shop.Wording, error) {
	release := r.PublishingService.Current(ctx, world)
	if release == nil {
		return shop.Wording{Snapshot: noContent}, nil
	}
	snapshot, err := r.PublishingService.Snapshot(ctx, release.Revision)
	if err != nil {
		return shop.Wording{}, err
	}
	return shop.NewWording(snapshot, request.Preference(ctx, locale), release.SourceLocale), nil
}

func (r *Resolver) shopsOf(ctx context.Context, world model.World) (*shop.Set, error) {
	wording, err := r.wordingOf(ctx, world, nil)
	if err != nil {
		return nil, err
	}
	return shop.Of(wording.Snapshot), nil
}

func (r *Resolver) gameItem(ctx context.Context, world model.World, key string, locale *model.Locale) (*bind.GameItem, error) {
	wording, err := r.wordingOf(ctx, world, locale)
	if err != nil {
		return nil, err
	}
	return bind.NewGameItem(wording, shop.Of(wording.Snapshot).Items.Get(key)), nil
}

// loadFor reads one value of a player, together with those of the other players in the response.
func loadFor[T any](
	ctx context.Context, player *model.Player, read func(context.Context, model.World, ...string) (map[string]T, error),
) (T, error) {
	type loaderKey struct{ model.World }
	loader, _ := request.Once(ctx, loaderKey{player.World}, func() (*dataloadgen.Loader[string, T], error) {
		return dataloadgen.NewLoader(func(ctx context.Context, keys []string) ([]T, []error) {
			found, err := read(ctx, player.World, keys...)
			if err != nil {
				return nil, []error{err}
			}
			return bind.Map(keys, func(key string) T { return found[key] }), nil
		}, dataloadgen.WithWait(loaderWait)), nil
	})
	// Nothing stays cached, because a later mutation of the same request may change it.
	defer loader.Clear(player.Key)
	return loader.Load(ctx, player.Key)
}

// holdingsOf returns the holdings of one kind that are worth showing, in order of key.
func (r *Resolver) holdingsOf(ctx context.Context, player *model.Player, kind model.AssetKind) ([]model.Holding, error) {
	shops, err := r.shopsOf(ctx, player.World)
	if err != nil {
		return nil, err
	}
	customer, err := loadFor(ctx, player, r.LedgerService.Holdings)
	if err != nil {
		return nil, err
	}
	return bind.Map(shops.VisibleKeys(customer.Holdings, kind), func(key string) model.Holding {
		asset := model.Asset{Kind: kind, Key: key}
		return model.Holding{Player: *player, Asset: asset, Amount: customer.Holdings[asset]}
	}), nil
}

func holdingKey(holding model.Holding) string { return holding.Key }

func (r playerResolver) DisplayName(ctx context.Context, player *model.Player) (*string, error) {
	name, err := loadFor(ctx, player, r.LedgerService.DisplayNames)
	if name == "" {
		return nil, err
	}
	return &name, nil
}

func (r playerResolver) Wallets(ctx context.Context, player *model.Player) ([]*bind.Wallet, error) {
	holdings, err := r.holdingsOf(ctx, player, model.AssetWallet)
	return bind.Map(holdings, bind.NewWallet), err
}

func (r playerResolver) Inventory(
	ctx context.Context, player *model.Player, first int, after *string,
) (*bind.InventoryEntryConnection, error) {
	holdings, err := r.holdingsOf(ctx, player, model.AssetItem)
	if err != nil {
		return nil, err
	}
	return bind.PageByKey(bind.Page{First: first, After: after}, holdings, holdingKey, bind.NewInventoryEntry)
}

func (r playerResolver) Facts(ctx context.Context, player *model.Player, first int, after *string) (*bind.FactConnection, error) {
	holdings, err := r.holdingsOf(ctx, player, model.AssetFact)
	if err != nil {
		return nil, err
	}
	return bind.PageByKey(bind.Page{First: first, After: after}, holdings, holdingKey, bind.NewFact)
}

func (r walletResolver) Currency(ctx context.Context, wallet *bind.Wallet) (*shop.Currency, error) {
	shops, err := r.shopsOf(ctx, wallet.Holding.Player.World)
	if err != nil {
		return nil, err
	}
	return new(shops.Wallet(wallet.Holding.Key)), nil
}

func (r inventoryEntryResolver) Item(ctx context.Context, entry *bind.InventoryEntry, locale *model.Locale) (*bind.GameItem, error) {
	return r.gameItem(ctx, entry.Holding.Player.World, entry.Holding.Key, locale)
}

func (r settingResolver) Players(
	ctx context.Context, setting *bind.Setting, search string, first int, after *string,
) (*bind.PlayerConnection, error) {
	world := setting.Release.World
	return bind.PageByText(bind.Page{First: first, After: after}, bind.Stored[string, *model.Player]{
		Fetch: func(past string, limit int) ([]*model.Player, error) {
			return r.LedgerService.Players(ctx, world, search, past, limit)
		},
		Count:    func() (int, error) { return r.LedgerService.CountPlayers(ctx, world, search) },
		Position: func(player *model.Player) string { return player.Key },
	}, bind.Same)
}

// holdingFinder fetches a holding by an id of its world, player and key.
func holdingFinder[T any](kind model.AssetKind, show func(model.Holding) *T) func(*Resolver, context.Context, []string) (*T, error) {
	return func(r *Resolver, ctx context.Context, parts []string) (*T, error) {
		player, err := r.findPlayer(ctx, parts)
		if player == nil {
			return nil, err
		}
		customer, err := loadFor(ctx, player, r.LedgerService.Holdings)
		if err != nil {
			return nil, err
		}
		asset := model.Asset{Kind: kind, Key: parts[3]}
		return show(model.Holding{Player: *player, Asset: asset, Amount: customer.Holdings[asset]}), nil
	}
}

func (r subscriptionResolver) WalletChanged(ctx context.Context, setting string, channel, playerKey *string) (<-chan *bind.Wallet, error) {
	player, err := subject(ctx, setting, channel, playerKey)
	if err != nil {
		return nil, err
	}
	return trading.WatchHoldings(ctx, r.TradingService, player, model.AssetWallet, bind.NewWallet)
}

func (r subscriptionResolver) InventoryChanged(
	ctx context.Context, setting string, channel, playerKey *string,
) (<-chan *bind.InventoryEntry, error) {
	player, err := subject(ctx, setting, channel, playerKey)
	if err != nil {
		return nil, err
	}
	return trading.WatchHoldings(ctx, r.TradingService, player, model.AssetItem, bind.NewInventoryEntry)
}

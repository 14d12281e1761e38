package resolvers

import (
	"context"

	"github.com/lorekeep/lorekeep/graph/bind"
	"github.com/lorekeep/lorekeep/graph/generated"
	"github.com/lorekeep/lorekeep/graph/generated/api"
	"github.com/lorekeep/lorekeep/graph/request"
	"github.com/lorekeep/lorekeep/internal/service/access"
	"github.com/lorekeep/lorekeep/internal/service/platform/outbound"
	"github.com/lorekeep/lorekeep/model"
)

type (
	currencyEndpointResolver struct{ *Resolver }
	shopResolver             struct{ *Resolver }
)

func (r root) Shop() generated.ShopResolver { return shopResolver(r) }
func (r root) CurrencyEndpoint() generated.CurrencyEndpointResolver {
	return currencyEndpointResolver(r)
}

func (currencyEndpointResolver) Host(_ context.Context, endpoint *model.CurrencyEndpoint) (string, error) {
	return outbound.Host(endpoint.URL), nil
}

func (r settingResolver) CurrencyEndpoint(ctx context.Context, setting *bind.Setting) (*model.CurrencyEndpoint, error) {
	return r.GameBank.Endpoint(ctx, setting.Release.World)
}

func (r mutationResolver) CurrencyEndpointSet(
	ctx context.Context, input api.CurrencyEndpointSetInput,
) (*api.CurrencyEndpointPayload, error) {
	endpoint, secret, err := r.GameBank.SetEndpoint(ctx, access.From(ctx).World(input.Setting, input.Channel), input.URL, input.RotateSecret)
	payload := &api.CurrencyEndpointPayload{CurrencyEndpoint: endpoint}
	if secret != nil {
		payload.Secret = new(secret.String())
	}
	payload.UserErrors, err = refusals(err)
	return payload, err
}

func (r mutationResolver) CurrencyEndpointDelete(
	ctx context.Context, input api.CurrencyEndpointDeleteInput,
) (*api.CurrencyEndpointPayload, error) {
	userErrors, err := refusals(r.GameBank.DeleteEndpoint(ctx, access.From(ctx).World(input.Setting, input.Channel)))
	return &api.CurrencyEndpointPayload{UserErrors: userErrors}, err
}

// askedBalance keeps aliases from calling the game several times for one balance.
type askedBalance struct {
	player model.Player
	shop   string
}

func (r shopResolver) ExternalBalance(ctx context.Context, shop *bind.Shop) (*model.Money, error) {
	player := shop.Player()
	if player == nil || !shop.Currency().External() || !shop.Currency().Usable() {
		return nil, nil
	}
	return request.Once(ctx, askedBalance{*player, shop.Key()}, func() (*model.Money, error) {
		balance, err := r.GameBank.Balance(ctx, *player, shop.Front.Shop)
		if err == nil {
			return &balance, nil
		}
		// The cause names the game's host, which is not a player's to know.
		if access.From(ctx).Player != nil {
			return nil, model.Errorf(model.Unavailable, "the game gave no balance")
		}
		return nil, model.Errorf(model.Unavailable, "the game gave no balance: %v", err)
	})
}

func (r settingResolver) PendingTrades(
	ctx context.Context, setting *bind.Setting, first int, after *string,
) (*bind.PendingTradeConnection, error) {
	world := setting.Release.World
	return bind.PageByText(bind.Page{First: first, After: after}, bind.Stored[string, *model.PendingTrade]{
		Fetch: func(past string, limit int) ([]*model.PendingTrade, error) {
			return r.TradingService.Pending(ctx, world, past, limit)
		},
		Count:    func() (int, error) { return r.TradingService.CountPending(ctx, world) },
		Position: func(trade *model.PendingTrade) string { return trade.Key },
	}, bind.Same)
}

func (r playerResolver) PendingTrade(ctx context.Context, player *model.Player) (*model.PendingTrade, error) {
	return r.TradingService.PendingOf(ctx, *player)
}

func (r *Resolver) findPendingTrade(ctx context.Context, parts []string) (*model.PendingTrade, error) {
	return r.TradingService.FindPending(ctx, worldOf(parts), parts[2])
}

func (r mutationResolver) PendingTradeRetry(ctx context.Context, input api.PendingTradeRetryInput) (*api.PendingTradePayload, error) {
	world := access.From(ctx).World(input.Setting, input.Channel)
	return r.pendingPayload(ctx, world, input.Trade, r.TradingService.RetryPending(ctx, world, input.Trade))
}

func (r mutationResolver) PendingTradeResolve(ctx context.Context, input api.PendingTradeResolveInput) (*api.PendingTradePayload, error) {
	world, applied := access.From(ctx).World(input.Setting, input.Channel), input.Outcome == api.PendingTradeOutcomeApplied
	return r.pendingPayload(ctx, world, input.Trade, r.TradingService.ResolvePending(ctx, world, input.Trade, applied, input.Reason))
}

func (r *Resolver) pendingPayload(ctx context.Context, world model.World, key string, failure error) (*api.PendingTradePayload, error) {
	if failure != nil {
		userErrors, err := refusals(failure)
		return &api.PendingTradePayload{UserErrors: userErrors}, err
	}
	// The pending trade is read first, so that one that settles between the reads is not taken for a released one.
	pending, err := r.TradingService.FindPending(ctx, world, key)
	if pending != nil || err != nil {
		return &api.PendingTradePayload{PendingTrade: pending}, err
	}
	trade, err := r.TradingService.FindTrade(ctx, world, key)
	return &api.PendingTradePayload{Trade: trade}, err
}

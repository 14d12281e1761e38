package resolvers

import (
	"context"

	"github.com/lorekeep/lorekeep/graph/bind"
	"github.com/lorekeep/lorekeep/graph/generated"
	"github.com/lorekeep/lorekeep/graph/generated/api"
	"github.com/lorekeep/lorekeep/graph/request"
	"github.com/lorekeep/lorekeep/internal/rules/economy/menu"
	"github.com/lorekeep/lorekeep/internal/rules/economy/richtext"
	"github.com/lorekeep/lorekeep/internal/service/economy/menus"
	"github.com/lorekeep/lorekeep/internal/service/economy/trading"
	"github.com/lorekeep/lorekeep/model"
)

const maxTemplateBytes = 4096

type menuEventResolver struct{ *Resolver }

func (r root) MenuEvent() generated.MenuEventResolver { return menuEventResolver(r) }

func (r mutationResolver) MenuClick(ctx context.Context, input api.MenuClickInput) (*api.MenuClickPayload, error) {
	result, err := r.MenuService.Click(ctx, menus.Press{
		Token: input.Ticket, Slot: input.Slot, Click: input.Click, Amount: input.Amount,
		MaxTotal: input.MaxTotal, MinTotal: input.MinTotal, IdempotencyKey: input.IdempotencyKey,
	})
	if err != nil {
		return nil, err
	}
	traded, err := tradePayload(result.Outcome, result.Refusal)
	payload := &api.MenuClickPayload{
		Trade: traded.Trade, State: traded.State, Wallet: traded.Wallet, Inventory: traded.Inventory, Replayed: traded.Replayed,
		Messages: bind.Pointers(result.Messages), Sound: result.Sound, Menu: bind.NewMenu(result.Screen), UserErrors: traded.UserErrors,
	}
	if result.Action != "" {
		payload.Action = &result.Action
	}
	return payload, err
}

func (r mutationResolver) MenuOpen(ctx context.Context, input api.MenuOpenInput) (*api.MenuOpenPayload, error) {
	player, err := subject(ctx, input.Setting, input.Channel, input.Player)
	if err != nil {
		return nil, err
	}
	screen, err := r.MenuService.Open(ctx, player, menu.Position{Shop: input.Shop, View: valueOr(input.View, "")},
		menuReader(ctx, input.Locale))
	userErrors, err := refusals(err)
	return &api.MenuOpenPayload{Menu: bind.NewMenu(screen), UserErrors: userErrors}, err
}

func (r mutationResolver) MenuRefresh(ctx context.Context, input api.MenuPlayerInput) (*api.MenuPlayerPayload, error) {
	return changeOpenMenu(ctx, input, r.MenuService.Refresh)
}

func (r mutationResolver) MenuClose(ctx context.Context, input api.MenuPlayerInput) (*api.MenuPlayerPayload, error) {
	return changeOpenMenu(ctx, input, r.MenuService.Close)
}

func changeOpenMenu(
	ctx context.Context, input api.MenuPlayerInput, change func(context.Context, model.Player) error,
) (*api.MenuPlayerPayload, error) {
	player, err := subject(ctx, input.Setting, input.Channel, input.Player)
	if err != nil {
		return nil, err
	}
	userErrors, err := refusals(change(ctx, player))
	return &api.MenuPlayerPayload{Player: &player, UserErrors: userErrors}, err
}

func menuReader(ctx context.Context, locale *model.Locale) menus.Reader {
	return menus.Reader{Language: request.Preference(ctx, locale), Named: locale != nil}
}

func (r playerResolver) OpenMenu(ctx context.Context, player *model.Player, locale *model.Locale) (*bind.Menu, error) {
	screen, err := r.MenuService.Current(ctx, *player, menuReader(ctx, locale))
	return bind.NewMenu(screen), err
}

func (r subscriptionResolver) MenuChanged(
	ctx context.Context, setting string, channel, playerKey *string, locale *model.Locale,
) (<-chan *menus.Event, error) {
	player, err := subject(ctx, setting, channel, playerKey)
	if err != nil {
		return nil, err
	}
	return r.MenuService.Watch(ctx, player, menuReader(ctx, locale))
}

func (menuEventResolver) Menu(_ context.Context, event *menus.Event) (*bind.Menu, error) {
	return bind.NewMenu(event.Screen), nil
}

func (r settingResolver) Placeholder(
	ctx context.Context, setting *bind.Setting, name string, player *string, locale *model.Locale,
) (*richtext.Text, error) {
	front, err := r.TradingService.EmptyStorefront(ctx, setting.Release, viewerOf(ctx, player, locale))
	if err != nil {
		return nil, err
	}
	return trading.Render(front, func(renderer menu.Renderer) *richtext.Text {
		if value, known := renderer.Placeholder(name); known {
			return &value
		}
		return nil
	})
}

func (r settingResolver) ExpandText(
	ctx context.Context, setting *bind.Setting, template string, player *string, locale *model.Locale,
) (*richtext.Text, error) {
	if len(template) > maxTemplateBytes {
		return nil, model.Errorf(model.BadUserInput, "a template has at most %d bytes", maxTemplateBytes)
	}
	front, err := r.TradingService.EmptyStorefront(ctx, setting.Release, viewerOf(ctx, player, locale))
	if err != nil {
		return nil, err
	}
	return trading.Render(front, func(renderer menu.Renderer) *richtext.Text { return new(renderer.Expand(template)) })
}

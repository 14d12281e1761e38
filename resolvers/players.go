package resolvers

import (
	"context"

	"github.com/lorekeep/lorekeep/graph/bind"
	"github.com/lorekeep/lorekeep/internal/service/access"
	"github.com/lorekeep/lorekeep/model"
)

// subject reads the setting, channel and player of a mutation's input.
func subject(ctx context.Context, setting string, channel, player *string) (model.Player, error) {
	caller := access.From(ctx)
	return caller.Subject(caller.World(setting, channel), player)
}

// visiblePlayer reads a query's player. One whom the caller may not know of is nil.
func visiblePlayer(ctx context.Context, world model.World, key *string) (*model.Player, error) {
	player, err := access.From(ctx).Subject(world, key)
	switch {
	case err == nil:
		return &player, nil
	case model.CodeOf(err) == model.Forbidden, model.CodeOf(err) == model.Unauthenticated:
		return nil, nil
	}
	return nil, err
}

func (r settingResolver) Player(ctx context.Context, setting *bind.Setting, key *string) (*model.Player, error) {
	return visiblePlayer(ctx, setting.Release.World, key)
}

func (r *Resolver) findPlayer(ctx context.Context, parts []string) (*model.Player, error) {
	if r.PublishingService.Current(ctx, worldOf(parts)) == nil {
		return nil, nil
	}
	return visiblePlayer(ctx, worldOf(parts), &parts[2])
}

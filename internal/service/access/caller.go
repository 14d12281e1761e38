// Package access knows who is calling and what they may reach: API keys with
// roles, player tokens, and the audit log of what keys changed.
package access

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"github.com/lorekeep/lorekeep/model"
)

// DefaultMaxKeyBytes bounds a player's key and an idempotency key.
const DefaultMaxKeyBytes = 128

// Caller is whoever sent a request. With neither Key nor Player, it is anonymous.
type Caller struct {
	// Key is set for an API key.
	Key *model.APIKey
	// Player is set for a player's token.
	Player *model.Player
	// ExpiresAt is when a token ends.
	ExpiresAt time.Time

	// private is set when the server is: nothing is public, so a credential reaches only its own settings.
	private     bool
	maxKeyBytes int
	// changing is set during a mutation, which is when a key's limit to channels applies.
	changing bool
}

type callerKey struct{}

// With returns a context that carries the caller.
func With(ctx context.Context, caller Caller) context.Context {
	return context.WithValue(ctx, callerKey{}, caller)
}

// From returns the caller of a request. A context without one may do nothing.
func From(ctx context.Context) Caller {
	if caller, ok := ctx.Value(callerKey{}).(Caller); ok {
		return caller
	}
	return Caller{private: true}
}

// ForChanging returns the context of a mutation. In it, a key that is limited to channels reaches only those.
func ForChanging(ctx context.Context) context.Context {
	caller := From(ctx)
	caller.changing = true
	return With(ctx, caller)
}

// ForReading undoes ForChanging, for a part of a mutation that changes nothing.
func ForReading(ctx context.Context) context.Context {
	caller := From(ctx)
	caller.changing = false
	return With(ctx, caller)
}

// AsServer returns a context for work that the server does of its own accord.
func AsServer(ctx context.Context) context.Context {
	return With(ctx, Caller{Key: &model.APIKey{Name: "server", Role: model.RoleAdmin}})
}

// Anonymous reports whether the caller showed no credential.
func (c Caller) Anonymous() bool { return c.Key == nil && c.Player == nil }

// CheckAdmitted fails for an anonymous caller of a private server.
func (c Caller) CheckAdmitted() error {
	if c.private && c.Anonymous() {
		return model.Errorf(model.Unauthenticated, "this server is private; send a key or a player token as \"Authorization: Bearer …\"")
	}
	return nil
}

// Has reports whether the caller holds a key with one of the roles. An admin
// has every role, and every key has the reader's role.
func (c Caller) Has(roles ...model.Role) bool {
	return c.Key != nil && (c.Key.Role == model.RoleAdmin || slices.Contains(roles, c.Key.Role) || slices.Contains(roles, model.RoleReader))
}

// Actor names the caller in logs of what was done.
func (c Caller) Actor() string {
	switch {
	case c.Player != nil:
		return "player " + c.Player.Key
	case c.Key == nil:
		return "anyone"
	case c.Key.Prefix == "":
		return c.Key.Name
	}
	return c.Key.Name + " (" + c.Key.Prefix + ")"
}

// World fills in the channel of a request: the token's, else the live one.
func (c Caller) World(setting string, channel *string) model.World {
	switch {
	case channel != nil:
		return model.World{Setting: setting, Channel: *channel}
	case c.Player != nil && c.Player.Setting == setting:
		return c.Player.World
	}
	return model.World{Setting: setting, Channel: model.LiveChannel}
}

// covers reports whether the caller holds a key that reaches a setting.
func (c Caller) covers(setting string) bool {
	return c.Key != nil && (c.Key.Settings == nil || slices.Contains(c.Key.Settings, setting))
}

// isBarredFrom reports whether the caller is making a change on a channel that its key is not for.
func (c Caller) isBarredFrom(channel string) bool {
	return c.changing && c.Key != nil && c.Key.Channels != nil && channel != "" && !slices.Contains(c.Key.Channels, channel)
}

// ReadsServerOnly reports whether the caller may read what a setting hides from players.
func (c Caller) ReadsServerOnly(setting string) bool { return c.covers(setting) }

// Channels lists the channels of a setting that the caller may read. Nil means all.
func (c Caller) Channels(setting string) []string {
	switch {
	case c.covers(setting):
		return nil
	case c.Player != nil && c.Player.Setting == setting:
		return []string{model.LiveChannel, c.Player.Channel}
	case c.private:
		return []string{}
	}
	return []string{model.LiveChannel}
}

// Reads reports whether the caller may read a world's content.
func (c Caller) Reads(world model.World) bool {
	channels := c.Channels(world.Setting)
	return channels == nil || slices.Contains(channels, world.Channel)
}

// CheckWorld fails unless the caller's credential is for that world. Roles are
// checked before a field runs; this checks which worlds the key or token is for.
func (c Caller) CheckWorld(world model.World) error {
	switch {
	case c.covers(world.Setting) && c.isBarredFrom(world.Channel):
		return model.Errorf(model.Forbidden, "this key may change only the channels %s", strings.Join(c.Key.Channels, ", "))
	case c.covers(world.Setting), c.Player != nil && c.Player.World == world:
		return nil
	case c.Player != nil:
		return model.Errorf(model.Forbidden, "this token is for setting %q on channel %q", c.Player.Setting, c.Player.Channel)
	case c.Key != nil:
		return model.Errorf(model.Forbidden, "this key is limited to the settings %s", strings.Join(c.Key.Settings, ", "))
	}
	return model.Errorf(model.Unauthenticated, "this needs a key or a player token")
}

// CheckAllChannels fails if the caller is making a change with a key that is limited to channels.
func (c Caller) CheckAllChannels() error {
	if c.changing && c.Key != nil && c.Key.Channels != nil {
		return model.Errorf(model.Forbidden, "this affects every channel, so it needs a key that is not limited to some")
	}
	return nil
}

// CheckAllSettings fails unless the caller's key is for every setting and, in a mutation, for every channel.
func (c Caller) CheckAllSettings() error {
	if c.Key == nil || c.Key.Settings != nil {
		return model.Errorf(model.Forbidden, "this affects every setting, so it needs a key that is not limited to some")
	}
	return c.CheckAllChannels()
}

// Sees reports whether the caller may know of what belongs to a player.
func (c Caller) Sees(player model.Player) bool {
	if c.Player != nil {
		return *c.Player == player
	}
	return c.covers(player.Setting) && !c.isBarredFrom(player.Channel) && c.Has(model.RoleOperator, model.RoleBackend)
}

// Subject returns the player whom a request is for: a token's own, or the one that a key names.
func (c Caller) Subject(world model.World, named *string) (model.Player, error) {
	if err := c.CheckWorld(world); err != nil {
		return model.Player{}, err
	}
	if named == nil {
		if c.Player == nil {
			return model.Player{}, model.Errorf(model.BadUserInput, "name the player: only a player's own token implies one")
		}
		return *c.Player, nil
	}
	player := model.Player{World: world, Key: *named}
	if !c.Sees(player) {
		return model.Player{}, model.Errorf(model.Forbidden, "only an OPERATOR or BACKEND key may name another player")
	}
	return player, c.checkKey("the player's key", player.Key)
}

// RetryKey scopes an idempotency key to the player and the kind of caller.
func (c Caller) RetryKey(player model.Player, key string) (model.RetryKey, error) {
	return model.RetryKey{Player: player, ByToken: c.Player != nil, Key: key}, c.checkKey("the idempotency key", key)
}

func (c Caller) checkKey(what, key string) error {
	if limit := cmp.Or(c.maxKeyBytes, DefaultMaxKeyBytes); len(key) > limit {
		return model.OverLimit(what+", in bytes,", int64(limit), model.MaxKeyBytes)
	}
	if key == "" || !model.IsPlainText(key) {
		return model.Errorf(model.BadUserInput, "%s must be UTF-8, and must not be empty or hold control characters", what)
	}
	return nil
}

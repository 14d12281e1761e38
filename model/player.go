package model

import "time"

// Player is a key chosen by the game, within one world. It needs no sign-up.
type Player struct {
	World
	Key string
}

// ID is the player's opaque id.
func (p *Player) ID() string { return NewID("Player", p.Setting, p.Channel, p.Key) }

// RetryKey identifies one request that may be sent more than once.
type RetryKey struct {
	Player Player
	// ByToken keeps a player from using up the keys that a backend will choose.
	ByToken bool
	Key     string
}

// Receipt is the stored answer to the first request with a RetryKey.
type Receipt struct {
	RetryKey
	// Fingerprint is a digest of the request's input.
	Fingerprint string
	Answer      []byte
	CreatedAt   time.Time
}

package model

import "time"

// CurrencyEndpoint is where a world asks the game for the money of its PLACEHOLDER shops.
type CurrencyEndpoint struct {
	World
	URL       string
	Secret    []byte
	UpdatedAt time.Time
}

// PendingTrade is a trade that waits to hear whether the game moved its money.
// It is stored as JSON, so its names and those of Trade must stay readable.
type PendingTrade struct {
	Trade
	// Command is what the game is sent, in every attempt.
	Command string
	// PrivateStock says that the stock reserved is the player's own.
	PrivateStock bool
	// Request and Fingerprint are those of the order, whose receipt awaits the outcome.
	Request     RetryKey
	Fingerprint string
	// The shop's message for each outcome, as an encoded draft in the order's language.
	IfSettled, IfRefused, WhilePending string
	// Language lists the languages that the order asked for, in which a bundle's contents are worded once they are known.
	Language string `json:",omitempty"`

	// Attempts counts the calls that brought no answer, and Failure explains the last.
	Attempts      int       `json:"-"`
	Failure       string    `json:"-"`
	NextAttemptAt time.Time `json:"-"`
}

// ID is the pending trade's opaque id. Once settled, it is a Trade with an id of its own.
func (p *PendingTrade) ID() string {
	return NewID("PendingTrade", p.World.Setting, p.World.Channel, p.Key)
}

// Owner is the player who trades.
func (p *PendingTrade) Owner() Player { return Player{World: p.World, Key: p.Player} }

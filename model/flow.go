package model

import "math/big"

// Flow is the money of one currency that was put into wallets, and taken out of them, in cents.
type Flow struct{ Created, Destroyed *big.Int }

// Net returns what was created less what was destroyed.
func (f Flow) Net() *big.Int { return new(big.Int).Sub(f.Created, f.Destroyed) }

// SourceFlow is the flow of one cause and source.
type SourceFlow struct {
	Cause LedgerCause
	// Source is that of the ledger entries, and may be empty.
	Source string
	Flow
}

// DayFlow is the flow of one currency on one day.
type DayFlow struct {
	Currency string
	// Day is a date in UTC, such as "2030-01-31".
	Day string
	Flow
	// Supply is the sum of all wallets at the day's end, in cents.
	Supply *big.Int
	// Sources is in order of cause and source.
	Sources []*SourceFlow
}

package model

import "time"

// PackState is the state of the language packs of one version of a ruleset that came from the registry.
type PackState struct {
	Ruleset string
	Version int
	// Packs has every language that the registry last listed for the version.
	Packs []LanguagePack
	// Retries counts the downloads that a read started and that failed in a row, and RetryAt is when the next may start.
	Retries int
	RetryAt time.Time
}

// LanguagePack is the state of one language.
type LanguagePack struct {
	Locale Locale `json:"locale"`
	// Hash is the SHA-256 of the pack that the library holds, or "".
	Hash string `json:"hash,omitempty"`
	// Failure says why the last attempt gave no pack, or is "".
	Failure string `json:"failure,omitempty"`
}

package rulesetview

import (
	"slices"

	"github.com/lorekeep/lorekeep/internal/rules/language/translation"
)

func each[S, T any](items []S, convert func(S) T) []T {
	converted := make([]T, len(items))
	for i, item := range items {
		converted[i] = convert(item)
	}
	return converted
}

// eachAt is each for the items of the array at an address.
func eachAt[S, T any](array translation.Address, items []S, convert func(translation.Address, S) T) []T {
	converted := make([]T, len(items))
	for i, item := range items {
		converted[i] = convert(array.Item(i), item)
	}
	return converted
}

// where returns the items that pass, in a new slice.
func where[T any](items []T, passes func(T) bool) []T {
	passed := make([]T, 0, len(items))
	for _, item := range items {
		if passes(item) {
			passed = append(passed, item)
		}
	}
	return passed
}

func first[T any](items []*T, matches func(*T) bool) *T {
	if i := slices.IndexFunc(items, matches); i >= 0 {
		return items[i]
	}
	return nil
}

// maybe converts a value that may be absent.
func maybe[S, T any](value *S, convert func(*S) *T) *T {
	if value == nil {
		return nil
	}
	return convert(value)
}

// optional turns an empty text into an absent one.
func optional(text string) *string {
	if text == "" {
		return nil
	}
	return &text
}

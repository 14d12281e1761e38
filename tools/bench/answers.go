package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"slices"
	"sync/atomic"

	"github.com/lorekeep/lorekeep/tools/bench/game"
	"github.com/lorekeep/lorekeep/tools/bench/load"
)

// response is the body of a response whose data holds a value at a path.
func response[T any](value T, path ...string) []byte {
	body := json.RawMessage(encode(value))
	for _, key := range slices.Backward(path) {
		body = encode(game.Object{key: body})
	}
	return encode(game.Object{"data": body})
}

// expect checks that answers are the same JSON as want. It parses only one
// that is spelled differently from the last right one.
func expect(want []byte) func(answer []byte) error {
	var right atomic.Pointer[[]byte]
	return func(answer []byte) error {
		if last := right.Load(); last != nil && bytes.Equal(answer, *last) {
			return nil
		}
		got, wanted := canonical(answer), canonical(want)
		if !bytes.Equal(got, wanted) {
			same := 0
			for same < min(len(got), len(wanted)) && got[same] == wanted[same] {
				same++
			}
			from := max(same-80, 0)
			return fmt.Errorf("wrong answer:\n got …%.400s\nwant …%.400s", got[from:], wanted[from:])
		}
		right.Store(new(bytes.Clone(answer)))
		return nil
	}
}

// canonical sorts the keys of JSON, and returns anything else as it is.
func canonical(data []byte) []byte {
	var value any
	if json.Unmarshal(data, &value) != nil {
		return data
	}
	return encode(value)
}

// repeat makes one request over and over.
func repeat(credential string, request, want []byte) func(int) load.Exchange {
	exchange := load.Exchange{Credential: credential, Body: request, Check: expect(want)}
	return func(int) load.Exchange { return exchange }
}

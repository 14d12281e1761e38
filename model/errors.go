// Package model holds the nouns that every other package shares. It knows
// nothing of storage or transport.
package model

import (
	"errors"
	"fmt"
)

// ErrorCode classifies a request that could not be carried out at all.
type ErrorCode string

// The codes of top-level errors.
const (
	Unauthenticated ErrorCode = "UNAUTHENTICATED"
	Forbidden       ErrorCode = "FORBIDDEN"
	BadUserInput    ErrorCode = "BAD_USER_INPUT"
	LimitExceeded   ErrorCode = "LIMIT_EXCEEDED"
	Unavailable     ErrorCode = "UNAVAILABLE"
	Internal        ErrorCode = "INTERNAL"
)

// Error is a failure whose message is fit for a client to read. The text of
// any other error stays in the server's log.
type Error struct {
	Code    ErrorCode
	Message string
	// Cause is for the log only.
	Cause error
	// Full is the flag of the limit that left no room, if the request was shed for load.
	Full string
}

func (e *Error) Error() string { return e.Message }
func (e *Error) Unwrap() error { return e.Cause }

// Errorf returns an Error with a formatted message.
func Errorf(code ErrorCode, format string, args ...any) error {
	return &Error{Code: code, Message: fmt.Sprintf(format, args...)}
}

// OverLimit reports a passed limit with its value and the flag that raises it.
func OverLimit(what string, limit int64, flag string) error {
	return Errorf(LimitExceeded, "%s is over the limit of %d; raise it with --%s", what, limit, flag)
}

// Overloaded sheds a request that may succeed once others have finished.
func Overloaded(what string, limit int64, flag string) error {
	return &Error{Code: Unavailable, Full: flag,
		Message: fmt.Sprintf("the server is at its limit of %d %s; try again shortly, or raise it with --%s", limit, what, flag)}
}

// CodeOf returns the code that a client sees for err.
func CodeOf(err error) ErrorCode {
	if coded, ok := errors.AsType[*Error](err); ok {
		return coded.Code
	}
	return Internal
}

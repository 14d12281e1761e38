// Package model holds the types that every other package shares. It knows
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
	// LimitFlag is the flag of the limit that was reached, if the request was refused because the server is overloaded.
	LimitFlag string
}

func (e *Error) Error() string { return e.Message }
func (e *Error) Unwrap() error { return e.Cause }

// Errorf returns an Error with a formatted message.
func Errorf(code ErrorCode, format string, args ...any) error {
	return &Error{Code: code, Message: fmt.Sprintf(format, args...)}
}

// CodeOf returns the code that a client sees for err.
func CodeOf(err error) ErrorCode {
	if coded, ok := errors.AsType[*Error](err); ok {
		return coded.Code
	}
	return Internal
}

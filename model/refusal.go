package model

import (
	"errors"
	"fmt"
)

// UserError is a refusal by the rules. Services return it as an error, which
// rolls their transaction back, and the API shows it as data in `userErrors`.
// A type that adds details embeds Refusal.
type UserError interface {
	error
	Reason() *Refusal
}

// Refusal is a UserError without details.
type Refusal struct {
	Code    string
	Message string
	// Field is the path of the input field at fault, if there is one.
	Field []string
}

// Refusal codes that several subjects share.
const (
	CodeNotFound            = "NOT_FOUND"
	CodeInvalidInput        = "INVALID_INPUT"
	CodeVersionConflict     = "VERSION_CONFLICT"
	CodeIdempotencyConflict = "IDEMPOTENCY_CONFLICT"
)

// Refusef returns a Refusal with a formatted message.
func Refusef(code, format string, args ...any) *Refusal {
	return &Refusal{Code: code, Message: fmt.Sprintf(format, args...)}
}

// At names the input field at fault.
func (r *Refusal) At(field ...string) *Refusal {
	r.Field = field
	return r
}

func (r *Refusal) Error() string { return r.Message }

// Reason implements UserError.
func (r *Refusal) Reason() *Refusal { return r }

// IsRefusal reports whether an error is or wraps a UserError.
func IsRefusal(err error) bool {
	_, refused := errors.AsType[UserError](err)
	return refused
}

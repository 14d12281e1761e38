// Package bind holds the Go types behind the schema that are not types of the
// model: scalars, connections, and values that carry what their fields need.
package bind

import (
	"errors"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/99designs/gqlgen/graphql"

	"github.com/lorekeep/lorekeep/internal/rules/language/locale"
	"github.com/lorekeep/lorekeep/model"
)

// Node is an object that can be fetched again by its id.
type Node interface{ ID() string }

// MarshalInt writes an Int.
func MarshalInt(n int) graphql.Marshaler { return graphql.MarshalInt(n) }

// UnmarshalInt reads an Int, which GraphQL limits to 32 bits.
func UnmarshalInt(input any) (int, error) {
	n, err := graphql.UnmarshalInt32(input)
	return int(n), err
}

// MarshalString writes a String.
func MarshalString(text string) graphql.Marshaler { return graphql.MarshalString(text) }

// UnmarshalString reads a String. U+0000 is refused on both databases, since PostgreSQL cannot store it.
func UnmarshalString(input any) (string, error) {
	text, ok := input.(string)
	if !ok {
		return "", errors.New("must be a string")
	}
	if strings.ContainsRune(text, 0) {
		return "", errors.New("a string cannot hold U+0000")
	}
	return text, nil
}

// MarshalLocale writes a Locale.
func MarshalLocale(l model.Locale) graphql.Marshaler { return graphql.MarshalString(string(l)) }

// UnmarshalLocale reads a Locale in any spelling.
func UnmarshalLocale(input any) (model.Locale, error) {
	text, err := UnmarshalString(input)
	if err != nil {
		return "", err
	}
	return locale.Parse(text)
}

// MarshalMoney writes Money with two decimals.
func MarshalMoney(amount model.Money) graphql.Marshaler {
	return graphql.MarshalString(amount.String())
}

// UnmarshalMoney reads Money from a string, or from a number exactly as it was written.
func UnmarshalMoney(input any) (model.Money, error) {
	if literal, ok := input.(float64); ok {
		return model.ParseMoney(strconv.FormatFloat(literal, 'f', -1, 64))
	}
	return model.ParseMoney(fmt.Sprint(input))
}

// MarshalDateTime writes an instant in UTC.
func MarshalDateTime(t time.Time) graphql.Marshaler {
	return graphql.MarshalString(t.UTC().Format(time.RFC3339Nano))
}

// UnmarshalDateTime reads an instant, which must name its offset.
func UnmarshalDateTime(input any) (time.Time, error) {
	text, _ := input.(string)
	t, err := time.Parse(time.RFC3339, text)
	// An offset can carry a time out of the years that RFC 3339 can write in UTC.
	if year := t.UTC().Year(); err != nil || year < 0 || year > 9999 {
		return t, errors.New(`must be an RFC 3339 time, such as "2030-01-31T18:00:00Z"`)
	}
	return t.UTC().Truncate(time.Microsecond), nil
}

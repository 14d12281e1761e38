package token_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/lorekeep/lorekeep/internal/rules/language/token"
)

func TestOnlyANameInBracesIsAToken(t *testing.T) {
	require.Equal(t, []string{"{a}", "{item_2}", "{player.name}", "{0:N2}", "{a}"}, token.All("{a} {item_2}{player.name} {0:N2} {{a}}"))
	require.Empty(t, token.All(`{} {two words} {"key":1} {-a} {open`))
}

func TestUnknownLeavesOutTheKnownNames(t *testing.T) {
	require.Equal(t, []string{"{amount2}", "{Player}"}, token.Unknown("pay {player} {amount2} {Player}", "player", "amount"))
}

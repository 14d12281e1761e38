package gamecurrency

import (
	"regexp"

	"github.com/lorekeep/lorekeep/internal/rules/economy/richtext"
	"github.com/lorekeep/lorekeep/model"
)

// CodeUnsafePlayerKey refuses a player whose key cannot stand in a command.
const CodeUnsafePlayerKey = "UNSAFE_PLAYER_KEY"

// oneWord lists what is allowed, since we do not know the game's command
// syntax. A leading "-" could be read as an option, and "@" as a selector.
var oneWord = regexp.MustCompile(`^[\pL\pN_.][\pL\pM\pN_.:@|+=/-]*$`)

// issuedKey matches the keys that issuers make and that may start with a sign: a phone
// number, and 32 bytes in either alphabet of base64, as Microsoft Entra and AD FS write them.
var issuedKey = regexp.MustCompile(`^(\+\d+|[\w-]{43}|[A-Za-z0-9+/]{43}=)$`)

// CheckPlayer refuses a key that could add words to a command.
func CheckPlayer(player string) error {
	if !oneWord.MatchString(player) && !issuedKey.MatchString(player) {
		return model.Refusef(CodeUnsafePlayerKey,
			"the player key %.80q cannot be put in a command: use letters, digits, _ and . and, after the first, also - : @ | + = /",
			player).At("player")
	}
	return nil
}

// Command fills {player} and {amount} in a shop's addCommand or removeCommand.
func Command(template, player string, amount model.Money) (string, error) {
	if err := CheckPlayer(player); err != nil {
		return "", err
	}
	return richtext.Substitute(template, map[string]string{"player": player, "amount": amount.String()}), nil
}

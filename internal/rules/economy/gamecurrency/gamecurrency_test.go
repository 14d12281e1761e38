package gamecurrency_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/lorekeep/lorekeep/internal/rules/economy/gamecurrency"
	"github.com/lorekeep/lorekeep/model"
)

func TestParseBalance(t *testing.T) {
	const unreadable = ""
	for name, cases := range map[string]map[string]string{
		"usual displays": {
			"1,250.5": "1250.5", "12.5k": "12500", "1.234,56": "1234.56", "1 234,56 EUR": "1234.56",
			"12,34": "12.34", "1,234": "1234", "($2M)": "-2000000", "n/a": unreadable,
		},
		"edge cases": {"0.125": "0.125", "1.250k": "1250", "$-50": "-50", "100 SEK": "100", "1.0E7": unreadable},
		"separators": {
			"1,234,567": "1234567", "1\u202f234\u00a0567,8": "1234567.8", "1'234.50": "1234.5", "1.2345": "1.2345",
			"$.500": "0.5", "Rs. 50": "50", "12,50 kr.": "12.5", "1,2.3.4": unreadable,
		},
		"signs and suffixes": {"−7": "-7", "3 B": "3000000000", "1t$": "1000000000000", "5 (gold)": "5", "0": "0"},
		"other":              {"§61,000§r": "1000", "": unreadable, "%vault_eco_balance%": unreadable, strings.Repeat("9", 300): unreadable},
	} {
		t.Run(name, func(t *testing.T) {
			for text, want := range cases {
				balance, err := gamecurrency.ParseBalance(text)
				if want == unreadable {
					require.ErrorContains(t, err, "cannot be read as a balance", text)
					continue
				}
				require.NoError(t, err, text)
				require.Equal(t, want, balance.String(), text)
			}
		})
	}
}

func TestFundsRoundDownAndSaturate(t *testing.T) {
	for text, want := range map[string]model.Money{"0.129": 12, "-0.001": -1, "999999999t": model.MaxMoney, "-999999999t": -model.MaxMoney} {
		balance, err := gamecurrency.ParseBalance(text)
		require.NoError(t, err)
		require.Equal(t, want, gamecurrency.Funds(balance), text)
	}
}

func TestCommand(t *testing.T) {
	for _, player := range []string{
		"Ada_99", ".bedrock", "069a79f4-44e9-4726", "steam:7656", "ada+game@example.com", "José", "auth0|65ab", "oauth2|discord|8035",
		"001234.5f2c.0912", "https://steamcommunity.com/openid/id/7656", "CgQxMjM0EgVsb2NhbA==", "+15550100",
		"-" + strings.Repeat("aB_", 14), "/" + strings.Repeat("aB+", 14) + "=",
	} {
		command, err := gamecurrency.Command("eco take {player} {amount}", player, 1999)
		require.NoError(t, err)
		require.Equal(t, "eco take "+player+" 19.99", command)
	}
	for _, player := range []string{"", "ada 0", "ada\n", "ada\u00a00", "a;b", "|b", "@a", "*", "-s", `"a"`, "{amount}", "%x%", "a\u202eb"} {
		_, err := gamecurrency.Command("eco take {player} {amount}", player, 1999)
		var refusal *model.Refusal
		require.ErrorAs(t, err, &refusal, player)
		require.Equal(t, gamecurrency.CodeUnsafePlayerKey, refusal.Code)
	}
}

// No text panics, and what was read survives being printed as Money and read again.
func FuzzParseBalance(f *testing.F) {
	for _, seed := range []string{"1,250.5", "($2M)", ".,5", "§", "\xff1.\xff2"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		balance, err := gamecurrency.ParseBalance(text)
		if err != nil {
			return
		}
		funds := gamecurrency.Funds(balance)
		again, err := gamecurrency.ParseBalance(funds.String())
		require.NoError(t, err)
		require.Equal(t, funds, gamecurrency.Funds(again))
	})
}

func FuzzCommandKeepsItsWords(f *testing.F) {
	f.Add("ada")
	f.Add("ada\u2028op")
	f.Fuzz(func(t *testing.T, player string) {
		if command, err := gamecurrency.Command("take {player} {amount}", player, 100); err == nil {
			require.Equal(t, []string{"take", player, "1.00"}, strings.Fields(command))
		}
	})
}

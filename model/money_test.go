package model_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/lorekeep/lorekeep/model"
)

func TestMoneyReadsAndPrints(t *testing.T) {
	for text, want := range map[string]string{
		"19.99": "19.99", "5": "5.00", "0.1": "0.10", "-0.05": "-0.05", "1.500": "1.50",
		"92233720368547758.07": "92233720368547758.07",
	} {
		amount, err := model.ParseMoney(text)
		require.NoError(t, err)
		require.Equal(t, want, amount.String())
	}
}

func TestMoneyIsNeverRoundedOrGuessed(t *testing.T) {
	for text, want := range map[string]string{
		"1.005": "more than two decimals", "1,50": "not an amount", "1e3": "not an amount", "": "not an amount",
		"92233720368547758.08": "largest amount",
	} {
		_, err := model.ParseMoney(text)
		require.ErrorContains(t, err, want)
	}
}

func TestMoneyAddReportsOverflow(t *testing.T) {
	_, ok := model.MaxMoney.Add(1)
	require.False(t, ok)
	for _, delta := range []model.Money{0, -1} {
		sum, ok := model.MaxMoney.Add(delta)
		require.True(t, ok)
		require.Equal(t, model.MaxMoney+delta, sum)
	}
}

func FuzzMoney(f *testing.F) {
	f.Add("-19.990")
	f.Add("92233720368547758.07")
	f.Fuzz(func(t *testing.T, text string) {
		if amount, err := model.ParseMoney(text); err == nil {
			again, err := model.ParseMoney(amount.String())
			require.NoError(t, err)
			require.Equal(t, amount, again)
		}
	})
}

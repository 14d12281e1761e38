package access_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/lorekeep/lorekeep/internal/service/access"
)

func FuzzParseIssuer(f *testing.F) {
	f.Add("issuer=https://id.example,jwks=https://id.example/keys?v=2,audience=shop,setting=a,setting=b")
	f.Add("issuer=a,issuer=b,,setting=")
	f.Fuzz(func(t *testing.T, text string) {
		issuer, err := access.ParseIssuer(text)
		if err != nil {
			return
		}
		again, err := access.ParseIssuer("jwks=" + issuer.KeysURL + ",audience=" + issuer.Audience + ",issuer=" + issuer.Name +
			",setting=" + strings.Join(issuer.Settings, ",setting="))
		require.NoError(t, err)
		require.Equal(t, issuer, again)
	})
}

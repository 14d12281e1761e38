package operations_test

import (
	"crypto"
	"crypto/ecdsa"
	"crypto/ed25519"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/rsa"
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"net/http/httptest"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/go-jose/go-jose/v4"
	"github.com/golang-jwt/jwt/v5"
	"github.com/stretchr/testify/require"

	"github.com/lorekeep/lorekeep/internal/edge/app"
	"github.com/lorekeep/lorekeep/internal/service/access"
	"github.com/lorekeep/lorekeep/internal/testkit"
)

const viewerQuery = `{ viewer { playerKey } }`

type signer struct {
	id     string
	method jwt.SigningMethod
	key    crypto.Signer
}

func newSigner(t *testing.T, id string) signer {
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	require.NoError(t, err)
	return signer{id, jwt.SigningMethodES256, key}
}

// issuer is a game's login service, and a server that trusts it.
type issuer struct {
	*testkit.Server
	t *testing.T
	// published is nil while the issuer is down.
	published atomic.Pointer[string]
	fetches   atomic.Int64
}

func newIssuer(t *testing.T, options ...testkit.Option) *issuer {
	i := &issuer{t: t}
	keys := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		i.fetches.Add(1)
		if set := i.published.Load(); set != nil {
			fmt.Fprint(w, *set)
		} else {
			w.WriteHeader(http.StatusBadGateway)
		}
	}))
	t.Cleanup(keys.Close)
	i.Server = open(t, func(c *app.Config) {
		c.Outbound.AllowPrivate = true
		c.Access.Issuers = []access.Issuer{{Name: "https://id.example", KeysURL: keys.URL, Audience: "shop", Settings: []string{"game"}}}
		for _, option := range options {
			option(c)
		}
	})
	return i
}

func (i *issuer) publish(signers ...signer) {
	set := `{"keys": [{"kty": "unheard-of"}, {"kty": "oct", "kid": "shared", "k": "c2VjcmV0"}`
	for _, s := range signers {
		text, err := json.Marshal(jose.JSONWebKey{Key: s.key.Public(), KeyID: s.id})
		require.NoError(i.t, err)
		set += "," + string(text)
	}
	i.published.Store(new(set + "]}"))
}

// token is good unless changes spoil it. A nil removes a claim.
func (i *issuer) token(id string, method jwt.SigningMethod, changes vars) *jwt.Token {
	claims := jwt.MapClaims{
		"iss": "https://id.example", "aud": []string{"forum", "shop"}, "sub": "ida", "exp": i.Clock.Now().Add(3 * time.Hour).Unix(),
	}
	maps.Copy(claims, changes)
	maps.DeleteFunc(claims, func(name string, _ any) bool { return claims[name] == nil })
	token := jwt.NewWithClaims(method, claims)
	token.Header["kid"] = id
	return token
}

func (i *issuer) holder(by signer, changes vars) testkit.Client {
	text, err := i.token(by.id, by.method, changes).SignedString(by.key)
	require.NoError(i.t, err)
	return i.With(text)
}

func TestAnIssuersTokenIsAPlayerOfItsSettingsAndNoMore(t *testing.T) {
	i := newIssuer(t)
	_, edwards, err := ed25519.GenerateKey(rand.Reader)
	require.NoError(t, err)
	classic, err := rsa.GenerateKey(rand.Reader, 2048)
	require.NoError(t, err)
	key := newSigner(t, "ec")
	signers := []signer{key, {"ed", jwt.SigningMethodEdDSA, edwards}, {"rsa", jwt.SigningMethodRS256, classic}}
	i.publish(signers...)
	for _, by := range signers {
		i.holder(by, nil).Query(viewerQuery, nil).Is("/viewer/playerKey", `"ida"`)
	}
	i.holder(key, vars{"exp": strconv.FormatInt(i.Clock.Now().Add(time.Hour).Unix(), 10)}).Query(viewerQuery, nil)
	customer(i.Server, "ida")
	i.holder(key, nil).Mutate(buyMutation, vars{"key": "a"})
	require.Equal(t, "FORBIDDEN", i.holder(key, vars{"role": "ADMIN"}).Do(`{ auditLog { totalCount } }`, nil).Code())

	now := i.Clock.Now()
	for cause, changes := range map[string]vars{
		"an issuer that it trusts": {"iss": "https://other.example"},
		"audience":                 {"aud": "forum"},
		"aud and exp":              {"exp": nil},
		"expired":                  {"exp": now.Unix()},
		"24 hours":                 {"exp": now.Add(48 * time.Hour).Unix()},
		"not valid yet":            {"nbf": now.Add(time.Hour).Unix()},
		"setting":                  {"setting": "other"},
		"channel":                  {"channel": "a b"},
		"sub":                      {"sub": nil},
		"wrong type":               {"sub": 123},
	} {
		refused := i.holder(key, changes).Do(viewerQuery, nil)
		require.Equal(t, http.StatusUnauthorized, refused.Status, cause)
		require.Contains(t, refused.Message(), cause)
	}
	symmetric, err := i.token("shared", jwt.SigningMethodHS256, nil).SignedString([]byte("secret"))
	require.NoError(t, err)
	unsigned, err := i.token("ec", jwt.SigningMethodNone, nil).SignedString(jwt.UnsafeAllowNoneSignatureType)
	require.NoError(t, err)
	for _, holder := range []testkit.Client{
		i.With(symmetric), i.With(unsigned), i.holder(newSigner(t, "ec"), nil), i.holder(newSigner(t, "unknown"), nil),
	} {
		require.Contains(t, holder.Do(viewerQuery, nil).Message(), "not signed by a current key")
	}
	require.EqualValues(t, 1, i.fetches.Load())

	brief := i.holder(key, vars{"exp": now.Add(time.Minute).Unix()})
	brief.Query(viewerQuery, nil)
	i.Clock.Advance(time.Minute)
	require.Contains(t, brief.Do(viewerQuery, nil).Message(), "expired")
}

func TestAnIssuerRotatesItsKeysAndSurvivesAnOutage(t *testing.T) {
	i := newIssuer(t)
	old, next := newSigner(t, "1"), newSigner(t, "2")
	before, after := i.holder(old, nil), i.holder(next, nil)
	require.Equal(t, http.StatusServiceUnavailable, before.Do(viewerQuery, nil).Status)

	i.publish(old)
	i.Clock.Advance(10 * time.Second)
	before.Query(viewerQuery, nil)
	i.publish(old, next)
	i.Clock.Advance(10 * time.Second)
	after.Query(viewerQuery, nil)

	k := connect(t, i.URL+"/graphql", before.Credential)
	i.publish(next)
	i.Clock.Advance(5 * time.Minute)
	k.closes(4403, "current key")
	require.Equal(t, http.StatusUnauthorized, before.Do(viewerQuery, nil).Status)

	i.published.Store(nil)
	i.Clock.Advance(59 * time.Minute)
	after.Query(viewerQuery, nil)
	i.Clock.Advance(time.Minute)
	require.Equal(t, http.StatusServiceUnavailable, after.Do(viewerQuery, nil).Status)
}

// namedMethod signs as another method does, under its own name.
type namedMethod struct {
	jwt.SigningMethod
	name string
}

func (m namedMethod) Alg() string { return m.name }

func TestEd25519IsAcceptedUnderBothNames(t *testing.T) {
	i := newIssuer(t)
	public, private, err := ed25519.GenerateKey(rand.Reader)
	require.NoError(t, err)
	_, stranger, err := ed25519.GenerateKey(rand.Reader)
	require.NoError(t, err)
	for _, published := range []string{"", "EdDSA", "Ed25519"} {
		set, err := json.Marshal(jose.JSONWebKeySet{Keys: []jose.JSONWebKey{{Key: public, KeyID: "ed", Algorithm: published}}})
		require.NoError(t, err)
		i.published.Store(new(string(set)))
		i.Clock.Advance(5 * time.Minute)
		status := func(name string, key crypto.Signer) int {
			return i.holder(signer{"ed", namedMethod{jwt.SigningMethodEdDSA, name}, key}, nil).Do(viewerQuery, nil).Status
		}
		require.Equal(t, []int{200, 200, 401, 401},
			[]int{status("Ed25519", private), status("EdDSA", private), status("Ed25519", stranger), status("ES256", private)}, published)
	}
}

func TestOneIssuerHasAnAudienceForEachSetting(t *testing.T) {
	i := newIssuer(t, func(c *app.Config) {
		second := c.Access.Issuers[0]
		second.Audience, second.Settings = "sequel-shop", []string{"sequel"}
		c.Access.Issuers = append(c.Access.Issuers, second)
	})
	key := newSigner(t, "1")
	i.publish(key)
	settingOf := func(changes vars) string {
		caller, err := i.Access.Authenticate(t.Context(), i.holder(key, changes).Credential)
		if err != nil {
			return err.Error()
		}
		return caller.Player.Setting
	}
	both := []string{"shop", "sequel-shop"}
	require.Equal(t, "game", settingOf(vars{"aud": "shop"}))
	require.Equal(t, "sequel", settingOf(vars{"aud": "sequel-shop"}))
	require.Equal(t, "sequel", settingOf(vars{"aud": both, "setting": "sequel"}))
	require.Contains(t, settingOf(vars{"aud": both}), "needs a claim setting")
	require.Contains(t, settingOf(vars{"aud": "shop", "setting": "sequel"}), "needs a claim setting")
	require.Contains(t, settingOf(vars{"aud": "forum"}), `audience "shop" or "sequel-shop"`)
	require.EqualValues(t, 1, i.fetches.Load())
}

func TestAnUnreadableKeyIsLoggedOnceAndKeysAreFetchedAfterTheClockStepsBack(t *testing.T) {
	var log record
	i := newIssuer(t, logTo(&log))
	old, next := newSigner(t, "1"), newSigner(t, "2")
	i.publish(old)
	i.holder(old, nil).Query(viewerQuery, nil)
	i.publish(next)
	i.Clock.Advance(-24 * time.Hour)
	require.Equal(t, http.StatusUnauthorized, i.holder(old, nil).Do(viewerQuery, nil).Status)
	i.holder(next, nil).Query(viewerQuery, nil)

	require.Equal(t, 2, strings.Count(log.String(), "key cannot be read"), log.String())
	require.Contains(t, log.String(), "kid=shared")
	require.NotContains(t, log.String(), "c2VjcmV0")
}

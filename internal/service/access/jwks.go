package access

import (
	"context"
	"crypto/ed25519"
	"encoding/json"
	"errors"
	"log/slog"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/go-jose/go-jose/v4"

	"github.com/lorekeep/lorekeep/internal/service/platform/outbound"
	"github.com/lorekeep/lorekeep/model"
)

const (
	// keySetLife is how long a key that its issuer has withdrawn may still be trusted.
	keySetLife = 5 * time.Minute
	// keySetGrace is how long the last key set serves while the issuer cannot be reached.
	keySetGrace = time.Hour
	// fetchPause keeps tokens with made-up key ids from flooding the issuer.
	fetchPause   = 10 * time.Second
	fetchTimeout = 5 * time.Second
)

// keySet is an issuer's signing keys, as of one fetch.
type keySet struct {
	keys      []jose.JSONWebKey
	fetchedAt time.Time
}

// has reports whether the set has a key with the id. An empty id matches any key.
func (k *keySet) has(id string) bool {
	return k != nil && (id == "" || slices.ContainsFunc(k.keys, func(key jose.JSONWebKey) bool { return key.KeyID == id }))
}

// verify returns a token's payload, if one of the keys signed it.
func (k *keySet) verify(token string) (payload []byte, ok bool) {
	signed, err := jose.ParseSignedCompact(token, issuerAlgorithms)
	if err != nil {
		return nil, false
	}
	header := signed.Signatures[0].Header
	for _, key := range k.keys {
		if header.KeyID != "" && key.KeyID != header.KeyID || key.Algorithm != "" && !sameAlgorithm(key.Algorithm, header.Algorithm) {
			continue
		}
		verifier := key.Key
		if public, ok := key.Key.(ed25519.PublicKey); ok {
			verifier = ed25519Verifier(public)
		}
		if payload, err := signed.Verify(verifier); err == nil {
			return payload, true
		}
	}
	return nil, false
}

// ed25519Algorithm is the newer name of EdDSA with an Ed25519 key. go-jose knows only the older one.
const ed25519Algorithm jose.SignatureAlgorithm = "Ed25519"

func isEd25519(algorithm string) bool {
	return algorithm == string(ed25519Algorithm) || algorithm == string(jose.EdDSA)
}

func sameAlgorithm(a, b string) bool { return a == b || isEd25519(a) && isEd25519(b) }

// ed25519Verifier accepts both names of its algorithm.
type ed25519Verifier ed25519.PublicKey

// VerifyPayload implements jose.OpaqueVerifier.
func (v ed25519Verifier) VerifyPayload(payload, signature []byte, algorithm jose.SignatureAlgorithm) error {
	if !isEd25519(string(algorithm)) || !ed25519.Verify(ed25519.PublicKey(v), payload, signature) {
		return jose.ErrCryptoFailure
	}
	return nil
}

// keySource fetches an issuer's keys when they are needed. It is written here because the libraries for this
// trust the last keys for ever during an outage, and do not tell an outage from an unknown key.
type keySource struct {
	name, url string
	client    *outbound.Client
	now       model.Clock
	log       *slog.Logger

	current atomic.Pointer[keySet]

	fetching sync.Mutex
	triedAt  time.Time
	// unusable holds the keys of the last fetch that could not be used, so that each is logged once.
	unusable map[string]bool
}

// fresh returns the key set, or nil if it is due to be fetched.
func (k *keySource) fresh() *keySet { return k.within(keySetLife) }

func (k *keySource) within(age time.Duration) *keySet {
	if set := k.current.Load(); set != nil && k.now().Sub(set.fetchedAt).Abs() < age {
		return set
	}
	return nil
}

// keysFor returns the keys by which to judge a token that names one of them.
func (k *keySource) keysFor(ctx context.Context, id string) (*keySet, error) {
	if set := k.fresh(); set.has(id) {
		return set, nil
	}
	if !k.fetching.TryLock() {
		// Another request is fetching. Wait for it only if the last key set lacks this key.
		if set := k.within(keySetGrace); set.has(id) {
			return set, nil
		}
		k.fetching.Lock()
	}
	defer k.fetching.Unlock()
	// The time since is negative after the clock has stepped back.
	if k.now().Sub(k.triedAt).Abs() >= fetchPause {
		k.triedAt = k.now()
		if err := k.fetch(context.WithoutCancel(ctx)); err != nil {
			k.log.WarnContext(ctx, "could not fetch a token issuer's keys", "issuer", k.name, "error", err)
		}
	}
	// Without this key, the token is refused only if the latest fetch succeeded. Otherwise the key may be a new one.
	if set := k.within(keySetGrace); set.has(id) || set != nil && set.fetchedAt.Equal(k.triedAt) {
		return set, nil
	}
	return nil, model.Errorf(model.Unavailable, "the keys of this token's issuer cannot be fetched; try again")
}

func (k *keySource) fetch(ctx context.Context) error {
	response, err := k.client.Get(ctx, k.url, outbound.Bounds{Timeout: fetchTimeout})
	if err != nil {
		return err
	}
	if !response.OK() {
		return errors.New(response.Summary())
	}
	var document struct{ Keys []json.RawMessage }
	if json.Unmarshal(response.Body, &document) != nil || document.Keys == nil {
		return errors.New("the answer is not a JSON Web Key Set")
	}
	set := &keySet{fetchedAt: k.triedAt}
	unusable := map[string]bool{}
	for i, text := range document.Keys {
		var label struct{ Kid, Use string }
		_ = json.Unmarshal(text, &label) // readKey reports a key that is malformed.
		if label.Use == "enc" {
			continue
		}
		key, err := readKey(text)
		if err == nil {
			set.keys = append(set.keys, key)
			continue
		}
		// A key of an unknown kind must not spoil the others (RFC 7517, section 5).
		unusable[string(text)] = true
		if !k.unusable[string(text)] {
			k.log.WarnContext(ctx, "a token issuer's key cannot be read, so tokens signed with it are refused",
				"issuer", k.name, "kid", label.Kid, "index", i, "error", err)
		}
	}
	k.unusable = unusable
	k.current.Store(set)
	return nil
}

func readKey(text []byte) (key jose.JSONWebKey, err error) {
	err = key.UnmarshalJSON(text)
	if err == nil && !key.IsPublic() {
		err = errors.New("it is a private key or a shared secret, with which anyone could sign")
	}
	return key, err
}

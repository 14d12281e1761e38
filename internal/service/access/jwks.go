package access

import (
	"context"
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
		if header.KeyID != "" && key.KeyID != header.KeyID || key.Algorithm != "" && key.Algorithm != header.Algorithm {
			continue
		}
		if payload, err := signed.Verify(key.Key); err == nil {
			return payload, true
		}
	}
	return nil, false
}

// keySource fetches an issuer's keys when they are needed. It is written here because the libraries for this
// trust the last keys for ever during an outage, and do not tell an outage from an unknown key.
type keySource struct {
	Issuer
	client *outbound.Client
	now    model.Clock
	log    *slog.Logger

	current atomic.Pointer[keySet]

	fetching sync.Mutex
	triedAt  time.Time
}

// fresh returns the key set, or nil if it is due to be fetched.
func (k *keySource) fresh() *keySet { return k.within(keySetLife) }

func (k *keySource) within(age time.Duration) *keySet {
	if set := k.current.Load(); set != nil && k.now().Sub(set.fetchedAt) < age {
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
	if k.now().Sub(k.triedAt) >= fetchPause {
		k.triedAt = k.now()
		if err := k.fetch(context.WithoutCancel(ctx)); err != nil {
			k.log.WarnContext(ctx, "could not fetch a token issuer's keys", "issuer", k.Name, "error", err)
		}
	}
	// Without this key, the token is refused only if the latest fetch succeeded. Otherwise the key may be a new one.
	if set := k.within(keySetGrace); set.has(id) || set != nil && !set.fetchedAt.Before(k.triedAt) {
		return set, nil
	}
	return nil, model.Errorf(model.Unavailable, "the keys of this token's issuer cannot be fetched; try again")
}

func (k *keySource) fetch(ctx context.Context) error {
	response, err := k.client.Get(ctx, k.KeysURL, outbound.Bounds{Timeout: fetchTimeout})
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
	for _, text := range document.Keys {
		// A key of an unknown kind must not spoil the others (RFC 7517, section 5).
		var key jose.JSONWebKey
		if key.UnmarshalJSON(text) == nil && key.IsPublic() && key.Use != "enc" {
			set.keys = append(set.keys, key)
		}
	}
	k.current.Store(set)
	return nil
}

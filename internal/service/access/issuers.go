package access

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/go-jose/go-jose/v4"
	"github.com/go-jose/go-jose/v4/jwt"

	"github.com/lorekeep/lorekeep/model"
)

// clockSkew is how far ahead of ours an issuer's clock may be.
const clockSkew = time.Minute

// issuerAlgorithms are those that need a private key to sign, so that a published key cannot be used to forge a token.
var issuerAlgorithms = []jose.SignatureAlgorithm{
	jose.RS256, jose.RS384, jose.RS512, jose.PS256, jose.PS384, jose.PS512, jose.ES256, jose.ES384, jose.ES512, jose.EdDSA,
	ed25519Algorithm,
}

// recognizedAlgorithms are used only to find a token's issuer, so that a token with a refused algorithm gets that issuer's error.
var recognizedAlgorithms = slices.Concat(issuerAlgorithms, []jose.SignatureAlgorithm{jose.HS256, jose.HS384, jose.HS512, "none"})

// Issuer is a game's own source of player tokens. Several may have one name and one KeysURL, to give settings different audiences.
type Issuer struct {
	// Name is what its tokens have as "iss".
	Name string
	// KeysURL leads to its JSON Web Key Set.
	KeysURL  string
	Audience string
	// Settings are those for which it may name players.
	Settings []string
}

// ParseIssuer reads "issuer=…,jwks=…,audience=…,setting=…", where setting may be repeated.
func ParseIssuer(text string) (Issuer, error) {
	var issuer Issuer
	single := map[string]*string{"issuer": &issuer.Name, "jwks": &issuer.KeysURL, "audience": &issuer.Audience}
	for field := range strings.SplitSeq(text, ",") {
		switch name, value, _ := strings.Cut(field, "="); {
		case name == "setting" && model.IsIdentifier(value):
			issuer.Settings = append(issuer.Settings, value)
		case name == "setting":
			return Issuer{}, fmt.Errorf("%q cannot be a setting's key", value)
		case single[name] == nil:
			return Issuer{}, fmt.Errorf("%q is not issuer, jwks, audience or setting", name)
		case *single[name] != "":
			return Issuer{}, fmt.Errorf("%s is given twice", name)
		default:
			*single[name] = value
		}
	}
	if issuer.Name == "" || issuer.KeysURL == "" || issuer.Audience == "" || issuer.Settings == nil {
		return Issuer{}, errors.New("give all of issuer=…,jwks=…,audience=…,setting=…")
	}
	return issuer, nil
}

func (s *Service) trust(issuers []Issuer) error {
	s.issuers = map[string]*keySource{}
	for _, issuer := range issuers {
		if issuer.Name == tokenIssuer {
			return model.Errorf(model.BadUserInput, "--token-issuer: the name %q is taken", issuer.Name)
		}
		if err := s.outbound.CheckURL(issuer.KeysURL); err != nil {
			return model.Errorf(model.BadUserInput, "--token-issuer: jwks: %v", err)
		}
		source := s.issuers[issuer.Name]
		if source == nil {
			source = &keySource{name: issuer.Name, url: issuer.KeysURL, client: s.outbound, now: s.now, log: s.config.Log}
			s.issuers[issuer.Name] = source
		}
		if source.url != issuer.KeysURL {
			return model.Errorf(model.BadUserInput, "--token-issuer: %q is given with two different jwks", issuer.Name)
		}
	}
	return nil
}

// issuerOf returns the issuer that a credential claims to be from, if it is one that is trusted.
func (s *Service) issuerOf(credential string) (source *keySource, keyID string) {
	if len(s.issuers) == 0 || !isToken(credential) {
		return nil, ""
	}
	signed, err := jose.ParseSignedCompact(credential, recognizedAlgorithms)
	if err != nil {
		return nil, ""
	}
	// Only "iss" is read here, so that another claim of the wrong type is not reported as an unknown issuer.
	var claimed struct {
		Issuer string `json:"iss"`
	}
	if json.Unmarshal(signed.UnsafePayloadWithoutVerification(), &claimed) != nil {
		return nil, ""
	}
	return s.issuers[claimed.Issuer], signed.Signatures[0].Header.KeyID
}

// verified is an issuer's token whose signature need not be checked again while keys is current.
type verified struct {
	caller Caller
	source *keySource
	keys   *keySet
}

func (s *Service) recall(token string) (Caller, bool) {
	if len(s.issuers) == 0 {
		return Caller{}, false
	}
	known, ok := s.verified.Get(token)
	return known.caller, ok && s.now().Before(known.caller.ExpiresAt) && known.source.fresh() == known.keys
}

func (s *Service) verifyIssued(ctx context.Context, source *keySource, keyID, token string) (Caller, error) {
	keys, err := source.keysFor(ctx, keyID)
	if err != nil {
		return Caller{}, err
	}
	payload, ok := keys.verify(token)
	if !ok {
		return Caller{}, badToken("was not signed by a current key of its issuer")
	}
	var parsed claims
	if json.Unmarshal(payload, &parsed) != nil {
		return Caller{}, badToken("has a claim of the wrong type; sub, setting and channel are strings, and exp is a number")
	}
	if err := parsed.check(s.now()); err != nil {
		return Caller{}, err
	}
	settings, err := s.settingsFor(source.name, parsed.Audience)
	if err != nil {
		return Caller{}, err
	}
	caller, err := s.playerOf(settings, parsed)
	if err != nil {
		return Caller{}, err
	}
	s.verified.Set(token, verified{caller, source, keys})
	return caller, nil
}

// check checks the standard claims of an issuer's token.
func (c claims) check(now time.Time) error {
	switch {
	case c.Expiry == "" || len(c.Audience) == 0:
		return badToken("needs the claims aud and exp")
	case !now.Before(timeOf(c.Expiry)):
		return errExpired
	case now.Add(clockSkew).Before(timeOf(c.NotBefore)):
		return badToken("is not valid yet")
	}
	return nil
}

// settingsFor returns the settings in which an issuer's token for an audience may name a player.
func (s *Service) settingsFor(name string, audience jwt.Audience) ([]string, error) {
	var settings, others []string
	for _, issuer := range s.config.Issuers {
		switch {
		case issuer.Name != name:
		case audience.Contains(issuer.Audience):
			settings = append(settings, issuer.Settings...)
		default:
			others = append(others, strconv.Quote(issuer.Audience))
		}
	}
	if len(settings) == 0 {
		return nil, badToken("is not for the audience %s", strings.Join(others, " or "))
	}
	slices.Sort(settings)
	return slices.Compact(settings), nil
}

func (s *Service) playerOf(settings []string, parsed claims) (Caller, error) {
	world := model.World{Setting: parsed.Setting, Channel: cmp.Or(parsed.Channel, model.LiveChannel)}
	if world.Setting == "" && len(settings) == 1 {
		world.Setting = settings[0]
	}
	caller := Caller{
		Player: &model.Player{World: world, Key: parsed.Subject}, ExpiresAt: timeOf(parsed.Expiry), maxKeyBytes: s.config.MaxKeyBytes,
	}
	switch {
	case caller.ExpiresAt.Sub(s.now()) > MaxTokenLife+clockSkew:
		return Caller{}, badToken("lasts more than %.0f hours", MaxTokenLife.Hours())
	case !slices.Contains(settings, world.Setting):
		return Caller{}, badToken("needs a claim setting that its issuer and audience are trusted for")
	case !model.IsIdentifier(world.Channel):
		return Caller{}, badToken("has a claim channel that cannot name one")
	}
	if err := caller.checkKey("the player's key", parsed.Subject); err != nil {
		return Caller{}, badToken("has a bad claim sub: %v", err)
	}
	return caller, nil
}

func badToken(format string, args ...any) error {
	return model.Errorf(model.Unauthenticated, "this player token "+format, args...)
}

package access

import (
	"bytes"
	"context"
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/go-jose/go-jose/v4"
	"github.com/go-jose/go-jose/v4/jwt"

	"github.com/lorekeep/lorekeep/db"
	"github.com/lorekeep/lorekeep/model"
)

const (
	// MaxTokenLife keeps a leaked token from being useful for long.
	MaxTokenLife = 24 * time.Hour

	tokenIssuer       = "lorekeep"
	signingSecretName = "player-tokens"
)

var errExpired = badToken("has expired; get a new one")

func isToken(credential string) bool { return strings.Count(credential, ".") == 2 }

// claims never hold a role: a token is a player and nothing more.
type claims struct {
	Issuer   string       `json:"iss"`
	Subject  string       `json:"sub"`
	Audience jwt.Audience `json:"aud,omitempty"`
	// The times are seconds since 1970. Some issuers put them in quotes, which json.Number accepts.
	IssuedAt  json.Number `json:"iat,omitempty"`
	NotBefore json.Number `json:"nbf,omitempty"`
	Expiry    json.Number `json:"exp"`

	Setting string `json:"setting"`
	Channel string `json:"channel"`
	// Minter is the prefix of the key that asked for the token.
	Minter string `json:"minter"`
}

func secondsOf(t time.Time) json.Number { return json.Number(strconv.FormatInt(t.Unix(), 10)) }

// timeOf returns the start of 1970 for a claim that is missing.
func timeOf(seconds json.Number) time.Time {
	value, _ := seconds.Float64()
	return time.Unix(int64(value), 0).UTC()
}

func (c claims) sign(secret []byte) (string, error) {
	signer, err := jose.NewSigner(jose.SigningKey{Algorithm: jose.HS256, Key: secret}, new(jose.SignerOptions).WithType("JWT"))
	if err != nil {
		return "", err
	}
	return jwt.Signed(signer).Claims(c).Serialize()
}

// MintToken returns a token for a player, and when it expires.
func (s *Service) MintToken(ctx context.Context, player model.Player, life time.Duration) (string, time.Time, error) {
	if life <= 0 || life > MaxTokenLife {
		return "", time.Time{}, model.Refusef(model.CodeInvalidInput, "a token lasts from 1 to %.0f seconds",
			MaxTokenLife.Seconds()).At("ttlSeconds")
	}
	now := s.now()
	expiry := now.Add(life).Truncate(time.Second)
	token, err := claims{
		Issuer: tokenIssuer, Subject: player.Key, IssuedAt: secondsOf(now), Expiry: secondsOf(expiry),
		Setting: player.Setting, Channel: player.Channel, Minter: From(ctx).Key.Prefix,
	}.sign(s.ring.Load().signingSecret)
	if err != nil {
		return "", time.Time{}, fmt.Errorf("sign a token: %w", err)
	}
	err = s.database.Write(ctx, func(tx *db.Session) error {
		return Audit(ctx, tx, model.AuditEntry{At: now, Action: "playerTokenCreate", World: player.World,
			Player: player.Key, Summary: "minted a token for player " + player.Key})
	})
	return token, expiry, err
}

// minted is a token of this server's whose signature has been checked.
type minted struct {
	player    model.Player
	expiresAt time.Time
	minter    string
	secret    []byte
}

func (s *Service) verifyToken(ring *keyring, token string) (Caller, error) {
	known, ok := s.minted.Get(token)
	if !ok || !bytes.Equal(known.secret, ring.signingSecret) {
		var err error
		known, err = parseMinted(token, ring.signingSecret)
		if err != nil {
			return Caller{}, err
		}
		s.minted.Set(token, known)
	}
	switch minter := ring.byPrefix[known.minter]; {
	case !s.now().Before(known.expiresAt):
		return Caller{}, errExpired
	case minter == nil:
		return Caller{}, errUnknownToken
	case minter.RevokedAt != nil:
		return Caller{}, model.Errorf(model.Unauthenticated, "the key that minted this player token has been revoked")
	}
	return Caller{Player: new(known.player), ExpiresAt: known.expiresAt, maxKeyBytes: s.config.MaxKeyBytes}, nil
}

func parseMinted(token string, secret []byte) (*minted, error) {
	signed, err := jwt.ParseSigned(token, []jose.SignatureAlgorithm{jose.HS256})
	if err != nil {
		return nil, errUnknownToken
	}
	var parsed claims
	if err := signed.Claims(secret, &parsed); err != nil || parsed.Issuer != tokenIssuer {
		return nil, errUnknownToken
	}
	player := model.Player{World: model.World{Setting: parsed.Setting, Channel: parsed.Channel}, Key: parsed.Subject}
	return &minted{player, timeOf(parsed.Expiry), parsed.Minter, secret}, nil
}

// RotateSigningSecret ends every token that the server has minted.
func (s *Service) RotateSigningSecret(ctx context.Context) (time.Time, error) {
	if err := From(ctx).CheckAllSettings(); err != nil {
		return time.Time{}, err
	}
	now := s.now()
	return now, s.change(ctx, func(tx *db.Session) error {
		if err := newSigningSecret(tx); err != nil {
			return err
		}
		return Audit(ctx, tx, model.AuditEntry{At: now, Action: "playerTokenSecretRotate", Summary: "ended all minted player tokens"})
	})
}

func ensureSigningSecret(tx *db.Session) error {
	if secret, err := tx.Keys().Secret(signingSecretName); err != nil || secret != nil {
		return err
	}
	return newSigningSecret(tx)
}

func newSigningSecret(tx *db.Session) error {
	secret := make([]byte, 32)
	rand.Read(secret)
	return tx.Keys().SetSecret(signingSecretName, secret)
}

// Sign returns a signature of some values that only the servers of this installation can make. No token has such a signature.
func (s *Service) Sign(purpose string, values ...string) string {
	mac := hmac.New(sha256.New, s.ring.Load().signingSecret)
	fmt.Fprintf(mac, "%s %q", purpose, values)
	return base64.RawURLEncoding.EncodeToString(mac.Sum(nil))
}

package access

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"log/slog"
	"sync"
	"sync/atomic"
	"time"

	"github.com/lorekeep/lorekeep/db"
	"github.com/lorekeep/lorekeep/internal/lib/cache"
	"github.com/lorekeep/lorekeep/internal/service/platform/events"
	"github.com/lorekeep/lorekeep/internal/service/platform/outbound"
	"github.com/lorekeep/lorekeep/model"
)

const (
	// outageGrace is how long credentials are trusted while they cannot be checked.
	outageGrace = 5 * time.Minute
	// maxVerified bounds the tokens that are remembered, of this server's and of issuers'.
	maxVerified = 20_000
)

// After either error the credentials are read again, since another server may have just made the credential.
var (
	errUnknownKey   = model.Errorf(model.Unauthenticated, "this is not a key of this server, nor a player token")
	errUnknownToken = badToken("was not signed by this server or an issuer that it trusts, or the secret has been rotated")
)

// Topic changes when a key or the signing secret does.
var Topic = events.NewTopic("credentials")

// Config holds the operator's choices about access.
type Config struct {
	// Private refuses callers without a credential, and hides from the others every setting that theirs is not for.
	Private     bool
	MaxKeyBytes int

	Issuers []Issuer
	// Outbound and Log are for fetching the issuers' keys.
	Outbound outbound.Options
	Log      *slog.Logger
}

// Service checks credentials against a copy in memory, and manages them.
type Service struct {
	database *db.DB
	bus      *events.Bus
	now      model.Clock
	config   Config

	ring atomic.Pointer[keyring]
	// refreshing keeps an older read from replacing a newer one.
	refreshing sync.Mutex
	// reads counts the reads that have begun.
	reads  atomic.Int64
	minted cache.Cache[string, *minted]

	issuers  map[string]*keySource
	outbound *outbound.Client
	verified cache.Cache[string, verified]
}

// keyring is every credential, as of one read.
type keyring struct {
	byHash, byPrefix map[string]*model.APIKey
	signingSecret    []byte
	readAt           time.Time
	number           int64
}

// New loads the credentials, making the signing secret if there is none yet.
func New(ctx context.Context, database *db.DB, bus *events.Bus, now model.Clock, config Config) (*Service, error) {
	s := &Service{database: database, bus: bus, now: now, config: config}
	s.minted, s.verified = cache.Counted[string, *minted](maxVerified), cache.Counted[string, verified](maxVerified)
	// HTTPS is required, because whoever could alter a key set in transit could sign in as any player.
	config.Outbound.RequireHTTPS = !config.Outbound.AllowPrivate
	s.outbound = outbound.New(config.Outbound)
	if err := s.trust(config.Issuers); err != nil {
		return nil, err
	}
	if err := s.change(ctx, ensureSigningSecret); err != nil {
		return nil, err
	}
	return s, s.refresh(ctx)
}

// Run follows other servers' changes until ctx ends.
func (s *Service) Run(ctx context.Context) {
	defer s.outbound.Close()
	s.bus.RefreshOnChange(ctx, Topic, "the keys", s.refresh)
}

// Authenticate identifies the holder of a credential; an empty one gives an anonymous caller.
// A bad credential is an error, never anonymous.
func (s *Service) Authenticate(ctx context.Context, credential string) (Caller, error) {
	caller, err := s.holderOf(ctx, credential)
	caller.private = s.config.Private
	return caller, err
}

func (s *Service) holderOf(ctx context.Context, credential string) (Caller, error) {
	if credential == "" {
		return Caller{maxKeyBytes: s.config.MaxKeyBytes}, nil
	}
	if caller, ok := s.recall(credential); ok {
		return caller, nil
	}
	if source, keyID := s.issuerOf(credential); source != nil {
		return s.verifyIssued(ctx, source, keyID, credential)
	}
	ring := s.ring.Load()
	caller, err := s.identify(ring, credential)
	unknown := errors.Is(err, errUnknownKey) || errors.Is(err, errUnknownToken)
	// Another server may have made the key a moment ago, or revoked it during an outage.
	if s.database.Shared() && (unknown || err == nil && s.now().Sub(ring.readAt).Abs() > outageGrace) {
		if err := s.refresh(ctx); err != nil {
			return Caller{}, err
		}
		return s.identify(s.ring.Load(), credential)
	}
	return caller, err
}

func (s *Service) identify(ring *keyring, credential string) (Caller, error) {
	key, known := ring.byHash[hashSecret(credential)]
	switch {
	case known && key.RevokedAt != nil:
		return Caller{}, model.Errorf(model.Unauthenticated, "this key has been revoked")
	case known:
		return Caller{Key: key, maxKeyBytes: s.config.MaxKeyBytes}, nil
	case isToken(credential):
		return s.verifyToken(ring, credential)
	}
	return Caller{}, errUnknownKey
}

// Keys are long and random, so a fast hash is enough.
func hashSecret(secret string) string {
	sum := sha256.Sum256([]byte(secret))
	return hex.EncodeToString(sum[:])
}

// refresh makes sure that the keyring was read after this call began. Callers that wait at the same time share one read.
func (s *Service) refresh(ctx context.Context) error {
	begun := s.reads.Load()
	s.refreshing.Lock()
	defer s.refreshing.Unlock()
	if ring := s.ring.Load(); ring != nil && ring.number > begun {
		return nil
	}
	ring := &keyring{byPrefix: map[string]*model.APIKey{}, readAt: s.now(), number: s.reads.Add(1)}
	err := s.database.Read(ctx, func(session *db.Session) (err error) {
		ring.byHash, err = session.Keys().ByHash()
		if err != nil {
			return err
		}
		ring.signingSecret, err = session.Keys().Secret(signingSecretName)
		return err
	})
	if err != nil {
		return err
	}
	for _, key := range ring.byHash {
		ring.byPrefix[key.Prefix] = key
	}
	s.ring.Store(ring)
	return nil
}

// change alters credentials, one change at a time, and has taken effect here when it returns.
func (s *Service) change(ctx context.Context, write func(*db.Session) error) error {
	err := s.database.Write(ctx, func(tx *db.Session) error {
		if err := tx.Lock("credentials"); err != nil {
			return err
		}
		return write(tx)
	})
	if err != nil {
		return err
	}
	// The change stands even if this read fails, and Run will try again.
	_ = s.refresh(context.WithoutCancel(ctx))
	s.bus.Publish(Topic)
	return nil
}

// WhileValid returns a context that ends when the credential expires or is
// revoked, for connections that outlive their first check.
func (s *Service) WhileValid(ctx context.Context, credential string) (context.Context, context.CancelFunc) {
	ctx, cancel := context.WithCancelCause(ctx)
	if credential != "" {
		go s.watchCredential(ctx, credential, cancel)
	}
	return ctx, func() { cancel(nil) }
}

func (s *Service) watchCredential(ctx context.Context, credential string, end context.CancelCauseFunc) {
	changed := s.bus.Watch(ctx, Topic)
	for ctx.Err() == nil {
		if _, err := s.Authenticate(ctx, credential); err != nil {
			end(err)
		}
		select {
		case <-changed:
		case <-time.After(time.Second):
		case <-ctx.Done():
		}
	}
}

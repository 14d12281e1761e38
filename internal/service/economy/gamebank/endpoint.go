// Package gamebank talks to a game that holds its players' money itself. It
// keeps each world's endpoint and speaks the protocol of
// docs/external-currency.md. Package trading decides what an answer means for a trade.
package gamebank

import (
	"context"
	"time"

	"github.com/lorekeep/lorekeep/db"
	"github.com/lorekeep/lorekeep/internal/lib/signature"
	"github.com/lorekeep/lorekeep/internal/service/access"
	"github.com/lorekeep/lorekeep/internal/service/platform/outbound"
	"github.com/lorekeep/lorekeep/internal/service/publishing"
	"github.com/lorekeep/lorekeep/model"
)

// Service calls the games of every world.
type Service struct {
	database *db.DB
	client   *outbound.Client
	now      model.Clock
	timeout  time.Duration
}

// New returns a service whose calls last at most timeout.
func New(database *db.DB, client *outbound.Client, now model.Clock, timeout time.Duration) *Service {
	return &Service{database, client, now, timeout}
}

// Endpoint returns a world's endpoint, or nil.
func (s *Service) Endpoint(ctx context.Context, world model.World) (*model.CurrencyEndpoint, error) {
	if err := access.From(ctx).CheckWorld(world); err != nil {
		return nil, err
	}
	return db.Query(ctx, s.database, func(tx *db.Session) (*model.CurrencyEndpoint, error) { return tx.CurrencyEndpoints().Of(world) })
}

// SetEndpoint points a world at a URL. It returns the secret if it made one,
// which it does for a new endpoint and on request.
func (s *Service) SetEndpoint(
	ctx context.Context, world model.World, url string, rotate bool,
) (*model.CurrencyEndpoint, signature.Secret, error) {
	if err := s.client.CheckEndpoint(url); err != nil {
		return nil, nil, err
	}
	endpoint := &model.CurrencyEndpoint{World: world, URL: url, UpdatedAt: s.now()}
	var made signature.Secret
	summary := "set the currency endpoint to " + outbound.Host(url)
	err := s.change(ctx, world, "currencyEndpointSet", summary, func(tx *db.Session, current *model.CurrencyEndpoint) error {
		if current == nil || rotate {
			made = signature.NewSecret()
			endpoint.Secret = made
		} else {
			made, endpoint.Secret = nil, current.Secret
		}
		return tx.CurrencyEndpoints().Put(endpoint)
	})
	if err != nil {
		return nil, nil, err
	}
	return endpoint, made, nil
}

// DeleteEndpoint removes a world's endpoint. Its pending trades wait for the next one.
func (s *Service) DeleteEndpoint(ctx context.Context, world model.World) error {
	return s.change(ctx, world, "currencyEndpointDelete", "deleted the currency endpoint",
		func(tx *db.Session, current *model.CurrencyEndpoint) error {
			if current == nil {
				return model.Refusef(model.CodeNotFound, "%v", errNoEndpoint)
			}
			return tx.CurrencyEndpoints().Delete(world)
		})
}

func (s *Service) change(
	ctx context.Context, world model.World, action, summary string, work func(*db.Session, *model.CurrencyEndpoint) error,
) error {
	if err := access.From(ctx).CheckWorld(world); err != nil {
		return err
	}
	return s.database.Write(ctx, func(tx *db.Session) error {
		if err := publishing.LockIntegrations(tx, world); err != nil {
			return err
		}
		current, err := tx.CurrencyEndpoints().Of(world)
		if err != nil {
			return err
		}
		if err := work(tx, current); err != nil {
			return err
		}
		return access.Audit(ctx, tx, model.AuditEntry{At: s.now(), Action: action, World: world, Summary: summary})
	})
}

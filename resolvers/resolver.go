// Package resolvers joins the schema to the services, one file per subject. A
// resolver unpacks arguments, calls a service and shapes the answer. Roles have
// been checked from the schema before any of them runs.
package resolvers

import (
	"context"
	"errors"

	"github.com/99designs/gqlgen/graphql"

	"github.com/lorekeep/lorekeep/graph"
	"github.com/lorekeep/lorekeep/graph/generated"
	"github.com/lorekeep/lorekeep/graph/generated/api"
	"github.com/lorekeep/lorekeep/internal/service/access"
	"github.com/lorekeep/lorekeep/internal/service/assets"
	"github.com/lorekeep/lorekeep/internal/service/blobs"
	"github.com/lorekeep/lorekeep/internal/service/drafts"
	"github.com/lorekeep/lorekeep/internal/service/economy/gamebank"
	"github.com/lorekeep/lorekeep/internal/service/economy/history"
	"github.com/lorekeep/lorekeep/internal/service/economy/ledger"
	"github.com/lorekeep/lorekeep/internal/service/economy/menus"
	"github.com/lorekeep/lorekeep/internal/service/economy/trading"
	"github.com/lorekeep/lorekeep/internal/service/economy/transactions"
	"github.com/lorekeep/lorekeep/internal/service/publishing"
	"github.com/lorekeep/lorekeep/internal/service/rulesets/library"
	"github.com/lorekeep/lorekeep/internal/service/rulesets/registry"
	"github.com/lorekeep/lorekeep/internal/service/saves/bags"
	"github.com/lorekeep/lorekeep/internal/service/saves/runs"
	"github.com/lorekeep/lorekeep/internal/service/saves/sheets"
	"github.com/lorekeep/lorekeep/internal/service/upkeep"
	"github.com/lorekeep/lorekeep/internal/service/webhooks"
	"github.com/lorekeep/lorekeep/model"
)

// Resolver holds what the resolvers call.
type Resolver struct {
	Version string
	Limits  []*api.Limit
	Now     model.Clock

	LedgerService      *ledger.Service
	TradingService     *trading.Service
	MenuService        *menus.Service
	TransactionService *transactions.Service

	WebhookService *webhooks.Service
	GameBank       *gamebank.Service
	HistoryService *history.Service
	UpkeepService  *upkeep.Service

	AccessService     *access.Service
	AssetService      *assets.Service
	BlobService       *blobs.Service
	PublishingService *publishing.Service
	DraftService      *drafts.Service

	LibraryService  *library.Service
	RegistryService *registry.Service
	RunService      *runs.Service
	SheetService    *sheets.Service
	BagService      *bags.Service
}

// Executable returns the API, ready for a handler.
func (r *Resolver) Executable() graphql.ExecutableSchema {
	schema, _ := graph.Schema()
	return generated.NewExecutableSchema(generated.Config{Schema: schema, Resolvers: root{r}})
}

// root hands out the resolver of each type. Its methods stand beside those resolvers.
type root struct{ *Resolver }

type (
	queryResolver        struct{ *Resolver }
	mutationResolver     struct{ *Resolver }
	subscriptionResolver struct{ *Resolver }
)

func (r root) Query() generated.QueryResolver               { return queryResolver(r) }
func (r root) Mutation() generated.MutationResolver         { return mutationResolver(r) }
func (r root) Subscription() generated.SubscriptionResolver { return subscriptionResolver(r) }

func (r queryResolver) Server(context.Context) (*api.Server, error) {
	return &api.Server{Version: r.Version, Time: r.Now(), Limits: r.Limits}, nil
}

// refusals splits a service's error into what the payload shows and what fails the field.
func refusals(err error) ([]model.UserError, error) {
	if refusal, ok := errors.AsType[model.UserError](err); ok {
		return []model.UserError{refusal}, nil
	}
	return nil, err
}

// valueOr reads an optional argument.
func valueOr[T any](argument *T, fallback T) T {
	if argument == nil {
		return fallback
	}
	return *argument
}

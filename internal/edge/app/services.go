package app

import (
	"context"

	"github.com/lorekeep/lorekeep/db"
	"github.com/lorekeep/lorekeep/graph/bind"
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
	"github.com/lorekeep/lorekeep/internal/service/platform/events"
	"github.com/lorekeep/lorekeep/internal/service/platform/expiry"
	"github.com/lorekeep/lorekeep/internal/service/platform/idempotency"
	"github.com/lorekeep/lorekeep/internal/service/platform/outbound"
	"github.com/lorekeep/lorekeep/internal/service/publishing"
	"github.com/lorekeep/lorekeep/internal/service/rulesets/library"
	"github.com/lorekeep/lorekeep/internal/service/rulesets/registry"
	"github.com/lorekeep/lorekeep/internal/service/saves/bags"
	"github.com/lorekeep/lorekeep/internal/service/saves/runs"
	"github.com/lorekeep/lorekeep/internal/service/saves/sheets"
	"github.com/lorekeep/lorekeep/internal/service/upkeep"
	"github.com/lorekeep/lorekeep/internal/service/webhooks"
	"github.com/lorekeep/lorekeep/resolvers"
)

// Services are the parts of a running server.
type Services struct {
	Database *db.DB
	Bus      *events.Bus

	Access *access.Service

	Ledger       *ledger.Service
	Trading      *trading.Service
	Menus        *menus.Service
	Transactions *transactions.Service

	Webhooks *webhooks.Service
	GameBank *gamebank.Service
	History  *history.Service

	Blobs      *blobs.Service
	Publishing *publishing.Service
	Drafts     *drafts.Service
	Assets     *assets.Service

	Library  *library.Service
	Registry *registry.Service
	Runs     *runs.Service
	Sheets   *sheets.Service
	Bags     *bags.Service
}

func (a *App) startServices(ctx context.Context) (err error) {
	c := a.config
	a.Bus = events.New(a.Database, c.Log, c.PollInterval)
	a.background(a.Bus.Run)
	a.background(func(ctx context.Context) {
		expiry.Run(ctx, a.Database, c.Now, c.Log, idempotency.Expiry, webhooks.Expiry, menus.Expiry)
	})

	a.Access, err = access.New(ctx, a.Database, a.Bus, c.Now, c.Access)
	if err != nil {
		return err
	}
	a.background(a.Access.Run)

	a.Blobs = blobs.New(a.Database, c.Now, c.Log)
	a.Publishing, err = publishing.New(ctx, a.Database, a.Bus, a.Blobs, c.Now, c.Log, c.Publishing)
	if err != nil {
		return err
	}
	a.background(a.Publishing.Run)
	a.Drafts = drafts.New(a.Database, a.Bus, a.Blobs, a.Publishing, c.Now, c.Publishing.Limits)
	a.Assets = assets.New(a.Database, a.Access, a.Publishing, a.Blobs, c.Now, c.FilesURL)

	a.Library, err = library.New(ctx, a.Database, a.Bus, c.Now, c.Library)
	if err != nil {
		return err
	}
	a.background(a.Library.Run)
	a.Ledger = ledger.New(a.Database, a.Bus, a.Publishing, c.Now, c.MaxFacts)
	a.Runs = runs.New(a.Database, a.Publishing, a.Library, a.Ledger, c.Now, c.MaxRuns)
	a.Sheets = sheets.New(a.Database, a.Publishing, a.Runs, a.Ledger, c.Now, c.Sheets)
	a.Bags = bags.New(a.Database, a.Bus, a.Publishing, a.Ledger, a.Runs, a.Sheets)

	forRegistry := registry.Dependencies{Database: a.Database, Library: a.Library, Bus: a.Bus, Now: c.Now, Log: c.Log, Outbound: c.Outbound}
	a.Registry, err = registry.New(ctx, forRegistry, c.Registry)
	if err != nil {
		return err
	}
	a.background(a.Registry.Run)

	caller := outbound.New(c.Outbound)
	context.AfterFunc(a.workers, caller.Close)
	a.GameBank, a.History = gamebank.New(a.Database, caller, c.Now, c.CurrencyTimeout), history.New(a.Database)

	a.background(func(ctx context.Context) { a.History.Run(ctx, c.Log) })
	a.Transactions = transactions.New(a.Database, a.Ledger, c.MaxFacts)
	a.Trading = trading.New(a.Database, a.Bus, a.Publishing, a.Ledger, a.GameBank, c.Now, c.Log, c.Trading)
	a.background(a.Trading.Run)
	a.Menus = menus.New(a.Database, a.Bus, a.Publishing, a.Trading, c.Now)

	a.Webhooks = webhooks.New(a.Database, a.Bus, a.Publishing, caller, c.Now, c.Log, c.Version)
	a.background(a.Webhooks.Run)

	a.addHooks()
	a.addReleaseChecks()
	// This starts after addHooks, because a pending trade that it completes must run the hooks too.
	a.background(a.Trading.RunPending)
	return nil
}

// addHooks lists everything that runs inside the transaction of a release, a trade or a game's transaction, in the order in which it runs.
func (a *App) addHooks() {
	a.Publishing.OnRelease(a.Trading.FollowRelease)
	a.Publishing.OnRelease(a.Assets.MarkPublic)
	a.Publishing.OnRelease(a.Webhooks.AnnounceRelease)

	a.Trading.OnTrades(history.Tally)
	a.Trading.OnTrades(countTrades(a.config.Server.Metrics))
	a.Trading.OnTradesPrepared(a.Webhooks.AnnounceTrades)

	a.Transactions.OnTransaction(a.Webhooks.AnnounceTransaction)
}

// addReleaseChecks lists everything that warns of a release, in the order of the warnings.
func (a *App) addReleaseChecks() {
	a.Publishing.AddCheck(publishing.WarnOfServerOnly)
	a.Publishing.AddCheck(a.Trading.WarnOfMoneyLoops)
	a.Publishing.AddCheck(a.Ledger.WarnOfRemovedItems)
	a.Publishing.AddCheck(publishing.WarnOfLostTranslations)
	a.Publishing.AddCheck(publishing.WarnOfMovedOverrides)
}

func (a *App) resolver() *resolvers.Resolver {
	return &resolvers.Resolver{
		Version: a.config.Version,
		Now:     a.config.Now,
		Limits: bind.Map(a.config.Limits(), func(l Limit) *api.Limit {
			return &api.Limit{Flag: "--" + l.Flag, Description: l.Description, Value: l.Value()}
		}),

		LedgerService:      a.Ledger,
		TradingService:     a.Trading,
		MenuService:        a.Menus,
		TransactionService: a.Transactions,

		WebhookService: a.Webhooks,
		GameBank:       a.GameBank,
		HistoryService: a.History,
		UpkeepService:  upkeep.New(a.Database, a.Bus, a.Publishing, a.Blobs, a.config.Now),

		AccessService:     a.Access,
		AssetService:      a.Assets,
		BlobService:       a.Blobs,
		PublishingService: a.Publishing,
		DraftService:      a.Drafts,

		LibraryService:  a.Library,
		RegistryService: a.Registry,
		RunService:      a.Runs,
		SheetService:    a.Sheets,
		BagService:      a.Bags,
	}
}

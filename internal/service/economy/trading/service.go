// Package trading runs the shops: it shows them, carries out trades, and applies operators'
// changes. It decides with the pure rules, moves value through the ledger in the same
// transaction, and answers only after the commit.
package trading

import (
	"context"
	"log/slog"
	"time"

	"golang.org/x/sync/singleflight"

	"github.com/lorekeep/lorekeep/db"
	"github.com/lorekeep/lorekeep/internal/lib/coalesce"
	"github.com/lorekeep/lorekeep/internal/rules/content/content"
	"github.com/lorekeep/lorekeep/internal/rules/economy/shop"
	"github.com/lorekeep/lorekeep/internal/service/economy/gamebank"
	"github.com/lorekeep/lorekeep/internal/service/economy/ledger"
	"github.com/lorekeep/lorekeep/internal/service/platform/events"
	"github.com/lorekeep/lorekeep/internal/service/publishing"
	"github.com/lorekeep/lorekeep/model"
)

const checkInterval = time.Minute

// Config holds the operator's choices about trading.
type Config struct {
	// TimeZone is that of shops that name none.
	TimeZone *time.Location
	// MaxUnits bounds one trade, and QueueSize the trades that wait for one shop.
	MaxUnits, QueueSize int
}

// DefaultConfig is what applies without flags.
var DefaultConfig = Config{TimeZone: time.UTC, MaxUnits: 1_000_000, QueueSize: 1024}

// Recorder takes part in each transaction that stores or reverses trades. It should only queue statements: while it waits
// for an answer, no other trade of the same shops can commit. New trades have no Number yet.
type Recorder func(ctx context.Context, tx *db.Session, snapshot *content.Snapshot, trades []*model.Trade) error

// PrepareRecorder queues what a recorder needs to read, when a transaction that may store trades of some players begins.
type PrepareRecorder func(tx *db.Session, world model.World, players []string) Recorder

// Service runs the shops of every world.
type Service struct {
	database   *db.DB
	bus        *events.Bus
	publishing *publishing.Service
	ledger     *ledger.Service
	now        model.Clock
	log        *slog.Logger
	config     Config
	recorders  []PrepareRecorder
	queues     *queues
	bank       *gamebank.Service
	// attempts holds the calls in flight for pending trades.
	attempts singleflight.Group
	// storefrontReads is given the key of each reader's player.
	storefrontReads coalesce.Group[shownShop, string, *shopsRead]

	// What subscribers share.
	stockReads  events.SharedReads[shopView[shop.ItemState]]
	statusReads events.SharedReads[shopView[shop.Status]]
	tradeReads  events.SharedReads[*tradeLog]
}

// New returns the service.
func New(
	database *db.DB, bus *events.Bus, content *publishing.Service, holdings *ledger.Service, bank *gamebank.Service, now model.Clock,
	log *slog.Logger, config Config,
) *Service {
	s := &Service{database: database, bus: bus, publishing: content, ledger: holdings, bank: bank, now: now, log: log, config: config}
	s.queues = newQueues(config.QueueSize, min(max(database.ConcurrentWrites()/2, 1), maxBatchesAtOnce), s.commit)
	return s
}

// OnTrades adds a recorder that reads nothing. Call it before serving.
func (s *Service) OnTrades(recorder Recorder) {
	s.OnTradesPrepared(func(*db.Session, model.World, []string) Recorder { return recorder })
}

// OnTradesPrepared adds a recorder that reads. Call it before serving.
func (s *Service) OnTradesPrepared(prepare PrepareRecorder) {
	s.recorders = append(s.recorders, prepare)
}

// Run applies due resets each minute until ctx ends, and then lets the queued trades finish.
func (s *Service) Run(ctx context.Context) {
	defer s.queues.close()
	for ok := true; ok; ok = events.Sleep(ctx, checkInterval) {
		if err := s.ApplyDue(ctx); err != nil && ctx.Err() == nil {
			s.log.WarnContext(ctx, "could not apply due shop resets", "error", err)
		}
	}
}

// ShopTopic changes with a shop's stock, prices, promotions and pauses, and with each of its trades.
func ShopTopic(world model.World, shop string) events.Topic {
	return events.NewTopic("shop", world.Setting, world.Channel, shop)
}

func tradesTopic(world model.World) events.Topic {
	return events.NewTopic("trades", world.Setting, world.Channel)
}

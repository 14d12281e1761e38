// Package app puts a server together from its configuration. The program and
// the tests both start it here.
package app

import (
	"log/slog"
	"time"

	"github.com/lorekeep/lorekeep/db"
	"github.com/lorekeep/lorekeep/internal/edge/http/server"
	"github.com/lorekeep/lorekeep/internal/edge/telemetry"
	"github.com/lorekeep/lorekeep/internal/rules/authoring/compiler"
	"github.com/lorekeep/lorekeep/internal/service/access"
	"github.com/lorekeep/lorekeep/internal/service/economy/gamebank"
	"github.com/lorekeep/lorekeep/internal/service/economy/ledger"
	"github.com/lorekeep/lorekeep/internal/service/economy/trading"
	"github.com/lorekeep/lorekeep/internal/service/platform/events"
	"github.com/lorekeep/lorekeep/internal/service/platform/outbound"
	"github.com/lorekeep/lorekeep/internal/service/publishing"
	"github.com/lorekeep/lorekeep/internal/service/rulesets/library"
	"github.com/lorekeep/lorekeep/internal/service/rulesets/registry"
	"github.com/lorekeep/lorekeep/internal/service/saves/runs"
	"github.com/lorekeep/lorekeep/internal/service/saves/sheets"
	"github.com/lorekeep/lorekeep/model"
)

// Where a server is unless told otherwise.
const (
	DefaultListen  = "127.0.0.1:4400"
	DefaultDataDir = "./lorekeep-data"
)

// Config is everything that an operator, or a test, can choose.
type Config struct {
	Listen          string
	AdminKey        string
	Demo            bool
	PollInterval    time.Duration
	CurrencyTimeout time.Duration
	FilesURL        string

	TLSCert, TLSKey string
	DrainDelay      time.Duration
	DatabaseTimeout time.Duration
	Traces          telemetry.TraceConfig

	Database   db.Config
	Server     server.Config
	Access     access.Config
	Outbound   outbound.Options
	Publishing publishing.Config
	Library    library.Config
	Trading    trading.Config
	Registry   registry.Config

	MaxFacts int

	MaxRuns int
	Sheets  sheets.Limits

	Version string
	Now     model.Clock
	Log     *slog.Logger
}

// DefaultConfig is what `serve` uses without flags.
func DefaultConfig() Config {
	return Config{
		Listen:          DefaultListen,
		PollInterval:    events.DefaultPollInterval,
		CurrencyTimeout: gamebank.DefaultTimeout,
		DatabaseTimeout: db.DefaultTimeout,
		Traces:          telemetry.TraceConfig{Ratio: 1},

		Database:   db.Config{DataDir: DefaultDataDir, Connections: db.DefaultConnections},
		Server:     server.Config{Limits: server.DefaultLimits, ReadTimeout: server.DefaultReadTimeout, PingInterval: server.DefaultPingInterval},
		Access:     access.Config{MaxKeyBytes: access.DefaultMaxKeyBytes},
		Publishing: publishing.Config{Limits: compiler.DefaultLimits, CacheBytes: publishing.DefaultCacheBytes},
		Library:    library.Config{CacheBytes: library.DefaultCacheBytes},
		Trading:    trading.DefaultConfig,
		Registry:   registry.Config{Timeout: registry.DefaultTimeout},

		MaxFacts: ledger.DefaultMaxFacts,

		MaxRuns: runs.DefaultMaxRuns,
		Sheets:  sheets.DefaultLimits,

		Now: model.SystemClock,
		Log: slog.Default(),
	}
}

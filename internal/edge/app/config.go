// Package app puts a server together from its configuration. The program and
// the tests both start it here.
package app

import (
	"log/slog"
	"time"

	"github.com/lorekeep/lorekeep/db"
	"github.com/lorekeep/lorekeep/internal/edge/server"
	"github.com/lorekeep/lorekeep/internal/edge/telemetry"
	"github.com/lorekeep/lorekeep/internal/rules/compiler"
	"github.com/lorekeep/lorekeep/internal/service/access"
	"github.com/lorekeep/lorekeep/internal/service/catalog"
	"github.com/lorekeep/lorekeep/internal/service/events"
	"github.com/lorekeep/lorekeep/internal/service/gamebank"
	"github.com/lorekeep/lorekeep/internal/service/library"
	"github.com/lorekeep/lorekeep/internal/service/outbound"
	"github.com/lorekeep/lorekeep/internal/service/publishing"
	"github.com/lorekeep/lorekeep/internal/service/runs"
	"github.com/lorekeep/lorekeep/internal/service/sheets"
	"github.com/lorekeep/lorekeep/internal/service/trading"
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
	Catalog    catalog.Config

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
		Catalog:    catalog.Config{Timeout: catalog.DefaultTimeout},

		MaxRuns: runs.DefaultMaxRuns,
		Sheets:  sheets.DefaultLimits,

		Now: model.SystemClock,
		Log: slog.Default(),
	}
}

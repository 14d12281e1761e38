package admin

import (
	"errors"
	"io"
	"log/slog"
	"net"
	"net/url"
	"strings"
	"time"

	"github.com/spf13/pflag"

	"github.com/lorekeep/lorekeep/internal/edge/app"
	"github.com/lorekeep/lorekeep/internal/edge/cli"
	"github.com/lorekeep/lorekeep/internal/rules/economy/resets"
	"github.com/lorekeep/lorekeep/internal/service/access"
	"github.com/lorekeep/lorekeep/internal/service/platform/outbound"
)

func serveFlags(flags *pflag.FlagSet, c *app.Config) {
	flags.SortFlags = false
	flags.StringVar(&c.Listen, "listen", c.Listen, "the address to listen on; :4400 is every interface")
	addDatabaseFlags(flags, &c.Database, "the folder for admin.key and the SQLite database")
	flags.IntVar(&c.Database.Connections, "database-connections", c.Database.Connections, "the most connections to the database")
	flags.DurationVar(&c.DatabaseTimeout, "database-timeout", c.DatabaseTimeout, "how long PostgreSQL may be silent before it counts as down")
	flags.StringVar(&c.AdminKey, "admin-key", "", "the first admin key, instead of a generated one")
	flags.BoolVar(&c.Demo, "demo", false, "publish the example game")
	flags.BoolVar(&c.Access.Private, "private", false, "answer nobody who has no key or player token")
	flags.BoolVar(&c.Outbound.AllowPrivate, outbound.AllowFlag, false,
		"let webhooks, currency endpoints and the catalog be at private or loopback addresses")
	flags.Var(cli.LocaleList{Locales: &c.Library.Locales}, "locales",
		"keep and fetch the library's translations only for these languages, such as ru,pt-BR (default: all)")
	flags.Func("time-zone", "the time `zone` of shops that name none, such as Europe/Lisbon (default UTC)", func(name string) (err error) {
		c.Trading.TimeZone, err = resets.LoadZone(name)
		return err
	})
	flags.StringVar(&c.Registry.URL, "catalog-url", "", "the https URL of a catalog's index, from which rulesets can be installed")
	flags.DurationVar(&c.Registry.Timeout, "catalog-timeout", c.Registry.Timeout,
		"the time to fetch a package file, and again to fetch its language packs")
	flags.DurationVar(&c.CurrencyTimeout, "currency-timeout", c.CurrencyTimeout, "how long a game has to answer about a PLACEHOLDER currency")
	flags.DurationVar(&c.PollInterval, "poll-interval", c.PollInterval, "how soon another server's change is seen if its notification is lost")
	networkFlags(flags, c)

	for _, limit := range c.Limits() {
		flags.Var(limit, limit.Flag, limit.Description)
	}
}

// networkFlags say who reaches the server, and how.
func networkFlags(flags *pflag.FlagSet, c *app.Config) {
	flags.StringVar(&c.TLSCert, "tls-cert", "",
		"serve HTTPS with the certificate chain in this PEM `file`, which is read again when it changes")
	flags.StringVar(&c.TLSKey, "tls-key", "", "the PEM `file` with that certificate's private key")
	const filesUsage = "the `URL` at which a CDN serves this server's /files, such as https://cdn.example.com/files"
	flags.Func("files-url", filesUsage, func(text string) error {
		address, err := url.Parse(text)
		if err != nil || address.Scheme != "http" && address.Scheme != "https" || address.Host == "" || strings.ContainsAny(text, "?#") {
			return errors.New("it must start with https:// or http://, and have no query")
		}
		c.FilesURL = text
		return nil
	})
	flags.Var(&c.Server.Origins, "allowed-origins",
		"other sites whose pages may call the server, such as https://play.example.com,https://*.example.org, or *")
	flags.Var(&c.Server.TrustedProxies, "trusted-proxies", "addresses or ranges whose X-Forwarded-For and X-Request-Id are believed")
	const issuerUsage = "accept a game's own player tokens, given these `fields`: " +
		"issuer=NAME,jwks=URL,audience=NAME,setting=KEY; may be repeated"
	flags.Func("token-issuer", issuerUsage, func(list string) error {
		// An environment variable cannot be repeated, so spaces also separate issuers.
		for text := range strings.FieldsSeq(list) {
			issuer, err := access.ParseIssuer(text)
			if err != nil {
				return err
			}
			c.Access.Issuers = append(c.Access.Issuers, issuer)
		}
		return nil
	})
	flags.DurationVar(&c.Server.ReadTimeout, "read-timeout", c.Server.ReadTimeout,
		"a client's time to send a request, or a websocket's connection_init; a large upload gets 30 times as long")
	flags.DurationVar(&c.Server.PingInterval, "ping-interval", c.Server.PingInterval,
		"how often a stream is pinged; a websocket that is silent for two intervals is closed")
	flags.DurationVar(&c.DrainDelay, "drain-delay", 0,
		"how long to keep serving after SIGTERM, with /readyz failing, so that a load balancer can notice")
}

// telemetryFlags returns a function that makes the logger that the flags ask for.
func telemetryFlags(flags *pflag.FlagSet, c *app.Config) func(io.Writer) *slog.Logger {
	level, asJSON := slog.LevelInfo, false
	flags.Func("log-level", "the least `level` that is logged: debug, info, warn or error (default info)", func(text string) error {
		if level.UnmarshalText([]byte(text)) != nil {
			return errors.New("it must be debug, info, warn or error")
		}
		return nil
	})
	flags.Func("log-format", "the log's `format`: text or json (default text)", func(text string) error {
		asJSON = text == "json"
		if !asJSON && text != "text" {
			return errors.New("it must be text or json")
		}
		return nil
	})
	flags.BoolVar(&c.Server.LogRequests, "log-requests", false, "log a line for every request")
	flags.Var(&c.Server.MetricsFrom, "metrics-from",
		"addresses or ranges that may read /metrics without a key, or none (default: this machine, unless --private)")
	flags.StringVar(&c.Traces.Endpoint, "otlp-endpoint", "",
		"send OpenTelemetry traces to this OTLP/HTTP `URL`, such as http://localhost:4318")
	// This is parsed later, because pflag quotes a bad value in its error, and this value is a secret.
	flags.StringVar(&c.Traces.Headers, "otlp-headers", "", "`headers` for that endpoint, as name=value,name=value")
	flags.Float64Var(&c.Traces.Ratio, "trace-ratio", c.Traces.Ratio, "the share of requests that are traced, from 0 to 1")
	return func(out io.Writer) *slog.Logger {
		options := &slog.HandlerOptions{Level: level}
		if asJSON {
			return slog.New(slog.NewJSONHandler(out, options))
		}
		return slog.New(slog.NewTextHandler(out, options))
	}
}

func checkServeFlags(c *app.Config) error {
	for flag, duration := range map[string]time.Duration{
		"read-timeout": c.Server.ReadTimeout, "ping-interval": c.Server.PingInterval, "poll-interval": c.PollInterval,
		"database-timeout": c.DatabaseTimeout, "currency-timeout": c.CurrencyTimeout, "catalog-timeout": c.Registry.Timeout,
	} {
		if duration <= 0 {
			return cli.Usagef("--%s must be above 0, such as 10s", flag)
		}
	}
	switch {
	case !hasPort(c.Listen):
		return cli.Usagef("--listen takes an address and a port, such as %s, or :4400 for every interface", app.DefaultListen)
	case c.DrainDelay < 0:
		return cli.Usagef("--drain-delay must not be negative")
	case c.Database.Connections < 2:
		return cli.Usagef("--database-connections must be at least 2")
	case !(c.Traces.Ratio >= 0 && c.Traces.Ratio <= 1):
		return cli.Usagef("--trace-ratio must be from 0 to 1")
	case (c.TLSCert == "") != (c.TLSKey == ""):
		return cli.Usagef("give --tls-cert and --tls-key together")
	case c.Database.Pooler && c.Database.URL == "":
		return cli.Usagef("--database-pooler needs --database-url")
	}
	return nil
}

func hasPort(address string) bool {
	_, port, err := net.SplitHostPort(address)
	return err == nil && port != ""
}

package cli

import (
	"errors"
	"io"
	"log/slog"
	"strings"

	"github.com/spf13/pflag"

	"github.com/lorekeep/lorekeep/internal/edge/app"
	"github.com/lorekeep/lorekeep/internal/service/access"
)

// networkFlags say who reaches the server, and how.
func networkFlags(flags *pflag.FlagSet, c *app.Config) {
	flags.StringVar(&c.TLSCert, "tls-cert", "", "serve HTTPS with the certificate chain in this PEM `file`, which is read again when it changes")
	flags.StringVar(&c.TLSKey, "tls-key", "", "the PEM `file` with that certificate's private key")
	flags.Var(&c.Server.Origins, "allowed-origins", "other sites whose pages may call the server, such as https://play.example.com,https://*.example.org, or *")
	flags.Var(&c.Server.TrustedProxies, "trusted-proxies", "addresses or ranges whose X-Forwarded-For and X-Request-Id are believed")
	flags.Func("token-issuer", "accept a game's own player tokens, given these `fields`: issuer=NAME,jwks=URL,audience=NAME,setting=KEY; may be repeated", func(list string) error {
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
	flags.DurationVar(&c.Server.ReadTimeout, "read-timeout", c.Server.ReadTimeout, "a client's time to send a request, or a websocket's connection_init; a large upload gets 30 times as long")
	flags.DurationVar(&c.Server.PingInterval, "ping-interval", c.Server.PingInterval, "how often a stream is pinged; a websocket that is silent for two intervals is closed")
	flags.DurationVar(&c.DrainDelay, "drain-delay", 0, "how long to keep serving after SIGTERM, with /readyz failing, so that a load balancer can notice")
	flags.DurationVar(&c.DatabaseTimeout, "database-timeout", c.DatabaseTimeout, "how long PostgreSQL may be silent before it counts as down")
	flags.BoolVar(&c.Pooler, "database-pooler", false, "--database-url is a pooler in transaction mode, such as PgBouncer: prepare no statements, and poll instead of listening")
}

// telemetryFlags returns what makes the log that the flags ask for.
func telemetryFlags(flags *pflag.FlagSet, c *app.Config) func(io.Writer) *slog.Logger {
	level, asJSON := slog.LevelInfo, false
	flags.Func("log-level", "the least `level` that is logged: debug, info, warn or error (default info)", func(text string) error {
		if level.UnmarshalText([]byte(text)) != nil {
			return errors.New("it must be debug, info, warn or error")
		}
		return nil
	})
	flags.Func("log-format", "the log's `format`: text or json (default text)", func(text string) error {
		if asJSON = text == "json"; !asJSON && text != "text" {
			return errors.New("it must be text or json")
		}
		return nil
	})
	flags.BoolVar(&c.Server.LogRequests, "log-requests", false, "log a line for every request")
	flags.Var(&c.Server.MetricsFrom, "metrics-from", "addresses or ranges that may read /metrics without a key, or none (default: this machine, unless --private)")
	flags.StringVar(&c.Traces.Endpoint, "otlp-endpoint", "", "send OpenTelemetry traces to this OTLP/HTTP `URL`, such as http://localhost:4318")
	flags.StringToStringVar(&c.Traces.Headers, "otlp-headers", nil, "`headers` for that endpoint, as name=value,name=value")
	flags.Float64Var(&c.Traces.Ratio, "trace-ratio", c.Traces.Ratio, "the share of requests that are traced, from 0 to 1")
	return func(out io.Writer) *slog.Logger {
		options := &slog.HandlerOptions{Level: level}
		if asJSON {
			return slog.New(slog.NewJSONHandler(out, options))
		}
		return slog.New(slog.NewTextHandler(out, options))
	}
}

func checkOperationFlags(c *app.Config) error {
	switch {
	case c.Server.ReadTimeout <= 0 || c.Server.PingInterval <= 0 || c.DatabaseTimeout <= 0:
		return usagef("--read-timeout, --ping-interval and --database-timeout must be above 0")
	case !(c.Traces.Ratio >= 0 && c.Traces.Ratio <= 1):
		return usagef("--trace-ratio must be from 0 to 1")
	case (c.TLSCert == "") != (c.TLSKey == ""):
		return usagef("give --tls-cert and --tls-key together")
	case c.Pooler && c.Database.URL == "":
		return usagef("--database-pooler needs --database-url")
	}
	return nil
}

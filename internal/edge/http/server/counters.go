package server

import "github.com/lorekeep/lorekeep/internal/edge/telemetry"

// counters are the metrics that serving a request raises.
type counters struct{ errors, shed, cache func(label string) }

func newCounters(metrics *telemetry.Metrics) counters {
	return counters{
		errors: metrics.Counter("errors_total", "Top-level GraphQL errors shown to clients, other than those of syntax and validation.", "code"),
		shed:   metrics.Counter("shed_total", "Requests refused because the server was at a limit.", "limit"),
		cache:  metrics.Counter("content_answers_total", "Answers about content, by whether the response cache had them.", "cache"),
	}
}
